//! An affine or quadratic function, less a penalty, on a polyhedron.

pub(crate) mod exact;
pub(crate) mod projection;
pub(crate) mod relaxation;
pub(crate) mod simplex;
