//! Replays a stored counterexample. Nothing else can make a refutation.

pub(crate) mod refutation;
