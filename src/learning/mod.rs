//! The function classes of nonparametric regression, and their estimators.
//!
//! `network` has norm-constrained networks, exact or trained. `spline` has the shallow ones with fixed inner
//! weights, whose worst-case risk can be minimized with a known gap.

pub mod network;
pub mod spline;
