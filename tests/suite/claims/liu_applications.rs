//! The expected verdicts of theorems/liu/applications.

expect! {}
