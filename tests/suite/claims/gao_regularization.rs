//! The expected verdicts of theorems/gao/regularization.

expect! {
    variation_expansion: "gao/variation-expansion" => Supported,
    duality: "gao/duality" => Supported,
    lemma_1: "gao/lemma-1" => Supported,
    lemma_2: "gao/lemma-2" => Refuted,
    proposition_1: "gao/proposition-1" => Refuted,
}
