//! The options and output that `solve` and `distance` share.
