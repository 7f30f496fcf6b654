//! Interval bounds on a smooth function, on a box and far away.

pub(crate) mod growth;
pub(crate) mod linear;
pub(crate) mod smooth;
pub(crate) mod tape;
