//! Puts the theorems of Wasserstein distributionally robust optimization to the test.
//!
//! Floats propose and exact arithmetic decides: every computed quantity is a rational or an
//! enclosure of the true value, and every optimum comes with a certificate that can be checked
//! without a solver.
//!
//! The layers import one way, from the last row to the first:
//!
//! | layer | modules |
//! |---|---|
//! | numbers and functions | [`number`], [`expr`], [`bound`] |
//! | problems and their proofs | [`transport`], [`problem`], [`certificate`] |
//! | solvers and instruments | [`solver`], [`worst_case`], [`transport::distance`], [`network`], [`spline`], [`stats`] |
//! | how a claim is tested | [`checks`] |
//! | the audited papers | [`theorems`] |

pub mod bound;
pub mod certificate;
pub mod expr;
pub mod network;
pub mod number;
pub mod problem;
pub mod solver;
pub mod spline;
pub mod stats;
pub mod transport;
pub mod worst_case;

#[path = "../checks/mod.rs"]
pub mod checks;
#[path = "../theorems/mod.rs"]
pub mod theorems;
