//! The search for a counterexample.

pub(crate) mod climb;
pub(crate) mod course;
pub(crate) mod needed;
pub(crate) mod prober;
pub(crate) mod shrink;
pub(crate) mod tally;
