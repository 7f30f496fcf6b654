//! The worst-case risk of a sample.
//!
//! `run` reads the tables and the `loss` as the `options` say, and hands them to `finite` or `continuous`. Each gives
//! an `outcome` for printing, and keeps its problem, from which the `files` are made on request.

mod continuous;
mod files;
mod finite;
mod loss;
mod options;
mod outcome;
mod run;

pub use options::{Method, SolveOptions};
pub use outcome::Risk;
pub use run::solve;
