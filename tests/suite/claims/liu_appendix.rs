//! The expected verdicts of theorems/liu/appendix.

expect! {
    lemma_a_7: "liu/lemma-a.7" => Supported,
    lemma_a_8: "liu/lemma-a.8" => Supported,
    lemma_a_9: "liu/lemma-a.9" => Supported,
    lemma_a_10: "liu/lemma-a.10" => Refuted,
    lemma_a_11: "liu/lemma-a.11" => Supported,
    lemma_a_12: "liu/lemma-a.12" => Supported with gaps,
    lemma_a_13: "liu/lemma-a.13" => Supported with gaps,
    lemma_a_14: "liu/lemma-a.14" => Supported with gaps,
    lemma_a_15: "liu/lemma-a.15" => Supported,
}
