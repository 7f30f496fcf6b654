//! Puts the theorems of Wasserstein distributionally robust optimization to the test.
//!
//! Floats propose and exact arithmetic decides: every computed quantity is a rational or an
//! enclosure of the true value, and every optimum comes with a certificate that can be checked
//! without a solver.

mod api;
mod bound;
pub mod certificate;
pub mod expr;
mod learning;
pub mod number;
pub mod problem;
mod solve;
pub mod stats;
pub mod table;

#[path = "../checks/mod.rs"]
pub mod checks;
#[path = "../theorems/mod.rs"]
pub mod theorems;

pub use api::*;
pub use learning::{network, spline};
pub use solve::solver;

/// The worst-case risk: the largest mean loss of any distribution in a Wasserstein ball.
pub mod worst_case {
    pub use crate::solve::{continuous, finite, lp};
}

/// Distributions, ground costs and the Wasserstein distance.
pub mod transport {
    pub use crate::problem::{Distribution, DistributionError, Ground, GroundError, Norm, Order, Point};
    pub use crate::solve::distance;
}
