//! Heuristics in floats. They choose where to look, and no bound depends on their being right.

pub(crate) mod pivoting;
pub(crate) mod projection;
pub(crate) mod proposal;
