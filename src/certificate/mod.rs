//! Turns a problem and a proof into a checked enclosure. Nothing here imports a solver.

pub mod continuous;
pub mod distance;
mod envelope;
pub mod finite;
mod stored;

pub use envelope::{Certificate, Checkable, FORMAT, Rejection};
pub use stored::{Verified, verify_json};
