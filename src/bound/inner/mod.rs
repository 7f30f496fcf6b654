//! The dual's inner problem: a piecewise function, less a penalty for moving from one point.

pub(crate) mod defined;
pub(crate) mod piecewise;
pub(crate) mod problem;
