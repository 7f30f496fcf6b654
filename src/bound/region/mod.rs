//! Where a move may go, and what it is charged.
//!
//! A `slice` is the box that a point can reach, `moves` are offsets within it, and a `penalty` prices their lengths.

pub(crate) mod moves;
pub(crate) mod penalty;
pub(crate) mod slice;
