//! The expected verdicts of theorems/liu/networks.

expect! {}
