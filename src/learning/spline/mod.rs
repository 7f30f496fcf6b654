//! Shallow networks with fixed inner weights, and their fits.
//!
//! A [`Spline`] in one variable, or a sum of [`Ridges`] in two, is linear in its outer weights. Its
//! worst-case risk is then convex in them, so a [`WorstCase`] can be minimized with a known optimality
//! gap. Everything here is in floats.

mod banded;
mod expansion;
mod loss;
mod newton;
mod order_one;
mod order_two;
mod ridges;
mod uniform;
mod worst_case;

pub use expansion::{Expansion, Observation};
pub use loss::Loss;
pub use ridges::Ridges;
pub use uniform::{Degree, Spline};
pub use worst_case::{Bracket, Fit, FitError, WorstCase};
