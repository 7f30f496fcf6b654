//! The expected verdicts of theorems/gao/examples.

expect! {}
