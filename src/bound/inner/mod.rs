//! The dual's inner problem: a piecewise function, less a penalty for moving from one point.
//!
//! `piecewise` holds a function's pieces on a slice, and `problem` bounds them around a point, each by the
//! method that suits it; `screen` rules most of them out where they are many. `defined` uses these
//! to show that a function is defined. `prepare` demands that, splits the function, and keeps the result for
//! every atom in the same slice.

pub(crate) mod defined;
pub(crate) mod piecewise;
pub(crate) mod prepare;
pub(crate) mod problem;
mod screen;
