//! Bounds on a function's derivatives that its form gives on a whole slice at once, with no subdivision.
//!
//! `slopes` finds a set that holds every gradient, and `curvature` matrices that dominate every Hessian; both measure
//! with a `gram` matrix. They hold for any function that they accept, and are tight for a convex one on the whole
//! space, where the steepest slope is met far away. `steepness` settles the inner problem at order 1 with it.

pub(crate) mod curvature;
pub(crate) mod gram;
pub(crate) mod slopes;
pub(crate) mod steepness;
