//! The expected verdicts of theorems/liu/appendix.

expect! {}
