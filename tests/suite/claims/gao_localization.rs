//! The expected verdicts of theorems/gao/localization.

expect! {}
