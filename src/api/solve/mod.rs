//! The worst-case risk of a sample.
//!
//! The `statement` spells out what the `options` say of the columns, with their `vectors`, the `variables` of a
//! decision and the terms of the `loss`. `run` reads the tables, and hands them to `finite` or `continuous`. Each gives
//! an `outcome` for printing, and keeps its problem, from which the `files` are made on request.

mod continuous;
mod files;
mod finite;
mod loss;
mod options;
mod outcome;
mod run;
mod statement;
mod variables;
mod vectors;

pub use options::{Method, SolveOptions};
pub use outcome::{Choice, Risk};
pub use run::solve;
