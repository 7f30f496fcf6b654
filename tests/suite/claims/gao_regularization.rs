//! The expected verdicts of theorems/gao/regularization.

expect! {}
