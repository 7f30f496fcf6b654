//! Statistical instruments: slopes, exact tails and Rademacher averages.
//!
//! `tails` encloses probabilities, and `rademacher` averages over signs; a refutation may rest on either. `slope` fits
//! rates in floats, which is only evidence.

pub mod rademacher;
mod slope;
pub mod tails;

pub use slope::{Estimate, SlopeFit};
