//! The expected verdicts of theorems/gao/localization.

expect! {
    lemma_3: "gao/lemma-3" => Supported with gaps,
    lemma_4: "gao/lemma-4" => Supported with gaps,
    theorem_2: "gao/theorem-2" => Supported with gaps,
    corollary_4: "gao/corollary-4" => Supported with gaps,
    corollary_5: "gao/corollary-5" => Refuted with gaps,
    theorem_3: "gao/theorem-3" => Supported with gaps,
    corollary_6: "gao/corollary-6" => Refuted with gaps,
    lemma_10: "gao/lemma-10" => Supported,
    lemma_11: "gao/lemma-11" => Supported,
    lemma_12: "gao/lemma-12" => Supported with gaps,
    lemma_13: "gao/lemma-13" => Supported,
    lemma_14: "gao/lemma-14" => Supported with gaps,
    lemma_15: "gao/lemma-15" => Supported with gaps,
}
