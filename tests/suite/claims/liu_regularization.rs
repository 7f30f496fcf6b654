//! The expected verdicts of theorems/liu/regularization.

expect! {}
