//! Numbers that never lie: exact rationals, and enclosures that contain the true value.
//!
//! [`Ratio`] is exact. [`Real`] is exact while it can be, and otherwise an enclosure with rational
//! ends, as narrow as asked. `Interval` is the fast enclosure in `f64` that the solvers search with.

mod elementary;
mod extended;
mod fraction;
mod interval;
mod operators;
mod parse;
mod range;
mod ratio;
mod real;
mod series;
mod shortest;

pub use extended::Extended;
pub use interval::Interval;
pub use parse::{MAX_DIGITS, MAX_EXPONENT, MAX_STORED_DIGITS, NumberError};
pub use range::{Range, RangeError};
pub use ratio::{Ratio, ratio};
pub use real::Real;
pub use shortest::Shortest;
