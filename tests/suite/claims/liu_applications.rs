//! The expected verdicts of theorems/liu/applications.

expect! {
    minimax_inequality: "liu/minimax-inequality" => Supported,
    theorem_5_1: "liu/theorem-5.1" => Supported with gaps,
    theorem_5_2: "liu/theorem-5.2" => Supported with gaps,
    proposition_5_3: "liu/proposition-5.3" => Supported with gaps,
    proposition_5_4: "liu/proposition-5.4" => Supported with gaps,
    corollary_5_5: "liu/corollary-5.5" => Supported with gaps,
    proposition_5_6: "liu/proposition-5.6" => Supported with gaps,
    classification_comparison: "liu/classification-comparison" => Supported,
    proposition_5_7: "liu/proposition-5.7" => Supported with gaps,
    corollary_5_8: "liu/corollary-5.8" => Supported with gaps,
}
