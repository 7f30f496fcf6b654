//! The expected verdicts of theorems/liu/networks.

expect! {
    network_lipschitz: "liu/network-lipschitz" => Supported,
    theorem_3_3: "liu/theorem-3.3" => Supported,
    theorem_3_4: "liu/theorem-3.4" => Supported,
    remark_3_5: "liu/remark-3.5" => Supported,
    minimax_optimality: "liu/minimax-optimality" => Supported with gaps,
    lemma_a_1: "liu/lemma-a.1" => Supported,
    lemma_a_2: "liu/lemma-a.2" => Supported,
    lemma_a_3: "liu/lemma-a.3" => Supported,
    lemma_a_4: "liu/lemma-a.4" => Supported,
    lemma_a_5: "liu/lemma-a.5" => Supported,
    lemma_a_6: "liu/lemma-a.6" => Supported,
}
