//! The optimization problems as plain data, shared by the solvers and the verifier.

pub mod continuous;
pub mod distance;
pub mod finite;
