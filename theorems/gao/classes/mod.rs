//! The laws and classes of losses on which the guarantees of Sections 4 and 5 are tested.
//!
//! A `guarantee` is what a statement promises, and a `setting` is a class under a law, with the constants that a
//! guarantee takes from it and the probability that some member breaks it. The `catalogue` lists every family of
//! settings with the hypotheses that it meets, and tests a guarantee on all that meet its own, starting from the
//! instances of `sharp`. `formulas` opens their closed forms to the tests, and the other files are the families.

pub mod bumps;
pub mod catalogue;
mod cliff;
pub mod finite;
pub mod formulas;
mod gated;
pub mod gaussian_loss;
pub mod guarantee;
pub mod labels;
pub mod linear;
pub mod predictors;
pub mod quadratic;
pub mod ripples;
pub mod setting;
pub mod sharp;
pub mod subsets;
