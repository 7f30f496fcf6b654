//! The expected verdicts of theorems/gao/concentration.

expect! {
    root_n_radius: "gao/root-n-radius" => Supported,
    transport_inequalities: "gao/transport-inequalities" => Supported,
    theorem_1: "gao/theorem-1" => Supported with gaps,
    corollary_1: "gao/corollary-1" => Supported with gaps,
    corollary_2: "gao/corollary-2" => Refuted with gaps,
    corollary_3: "gao/corollary-3" => Refuted with gaps,
    lemma_5: "gao/lemma-5" => Supported,
    lemma_6: "gao/lemma-6" => Supported,
    lemma_7: "gao/lemma-7" => Supported with gaps,
    lemma_8: "gao/lemma-8" => Refuted with gaps,
    lemma_9: "gao/lemma-9" => Supported,
}
