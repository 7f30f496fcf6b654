//! The expected verdicts of theorems/liu/regularization.

expect! {
    example_1: "liu/example-1" => Supported,
    order_monotonicity: "liu/order-monotonicity" => Supported,
    adversarial_risk: "liu/adversarial-risk" => Supported,
    lemma_2_2: "liu/lemma-2.2" => Supported,
    square_root_lasso: "liu/square-root-lasso" => Supported,
    lemma_2_3: "liu/lemma-2.3" => Refuted,
    lemma_2_4: "liu/lemma-2.4" => Ambiguous,
    lemma_2_5: "liu/lemma-2.5" => Ambiguous with gaps,
    label_noise_distance: "liu/label-noise-distance" => Supported,
}
