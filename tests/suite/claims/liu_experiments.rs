//! The expected verdicts of theorems/liu/experiments.

expect! {}
