//! Splines, which are shallow networks with fixed inner weights, and their robust fits.
//!
//! A [`Spline`] is linear in its outer weights. Its worst-case risk and its network's norm are then convex in them, so
//! a [`WorstCase`] can be minimized under a norm budget with a known optimality gap. Everything here is in floats.
//!
//! `worst_case` states the problem on a weighted `sample`. `order_one` and `order_two` turn it into a program for the
//! `interior` point method, and bound its value from both sides; `fit` chooses between them. A `row` is a linear
//! form in a few coefficients, and `banded` serves plain least squares.

mod banded;
mod fit;
mod interior;
mod loss;
mod order_one;
mod order_two;
mod row;
mod sample;
mod uniform;
mod worst_case;

pub use loss::Loss;
pub use sample::{Response, Site};
pub use uniform::{Degree, Spline};
pub use worst_case::{Ball, Bracket, Fit, FitError, WorstCase};
