//! Statistical and numerical evidence, which can make a statement suspect but never refute it.
//!
//! An experiment gets its random streams from a `lab` and returns a `measurement`, perhaps with a `plot`.
//! `rate` judges a fitted slope against the predicted one.

pub(crate) mod lab;
pub(crate) mod measurement;
pub mod plot;
pub(crate) mod rate;
