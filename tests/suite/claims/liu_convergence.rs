//! The expected verdicts of theorems/liu/convergence.

expect! {
    assumption_1: "liu/assumption-1" => Ambiguous,
    theorem_4_2: "liu/theorem-4.2" => Supported with gaps,
    corollary_4_3: "liu/corollary-4.3" => Supported with gaps,
    theorem_4_4: "liu/theorem-4.4" => Supported with gaps,
    corollary_4_5: "liu/corollary-4.5" => Supported with gaps,
    theorem_4_6: "liu/theorem-4.6" => Refuted with gaps,
    corollary_4_7: "liu/corollary-4.7" => Supported with gaps,
}
