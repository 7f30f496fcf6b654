//! The expected verdicts of theorems/liu/convergence.

expect! {}
