//! Norm-constrained networks and their estimators.
//!
//! [`Network`] is the mathematical object, in rationals or floats. [`estimator`] trains networks
//! against a Wasserstein adversary.

mod derivatives;
pub mod estimator;
mod repu;
mod scalar;

pub use repu::{Layer, Network, ShapeError};
pub use scalar::{Field, Signal, absolute_sum, infinity_norm};
