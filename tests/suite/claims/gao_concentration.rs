//! The expected verdicts of theorems/gao/concentration.

expect! {}
