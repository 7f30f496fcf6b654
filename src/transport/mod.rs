//! Distributions, ground costs and the Wasserstein distance.

pub mod distance;
mod distribution;
mod ground;

pub use distribution::{Distribution, DistributionError, Point};
pub use ground::{Ground, GroundError, Norm, Order};
