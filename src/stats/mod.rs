//! Statistical instruments: slopes, exact tails and Rademacher averages.

pub mod rademacher;
mod slope;
pub mod tails;

pub use slope::{Estimate, SlopeFit};
