//! Turns a problem and a proof into a checked enclosure. Nothing here imports a solver.

pub mod continuous;
pub mod distance;
mod envelope;
pub mod finite;

pub use envelope::{Certificate, Checkable, FORMAT, Rejection};
