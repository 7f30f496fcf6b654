//! The optimization problems as plain data, shared by the solvers and the verifier.
//!
//! Each is made of a [`Distribution`] and a [`Ground`] cost: the worst case on a [`finite`] or a [`continuous`]
//! domain, and the [`distance`] between two distributions. A [`general`] one has scales, prices, cuts or indicators.
//! In [`transport`] a matrix gives every cost.
//! A [`decision`] minimizes a worst case.

pub mod continuous;
pub mod decision;
pub mod distance;
mod distribution;
pub mod finite;
pub mod general;
mod ground;
pub mod transport;

pub use distribution::{Distribution, DistributionError, Point};
pub use ground::{Ground, GroundError, Norm, Order};
