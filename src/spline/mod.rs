//! Uniform splines as shallow networks of rectified power units, and their fits.

mod banded;
mod uniform;

pub use uniform::{Degree, Spline};
