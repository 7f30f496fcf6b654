//! The solvers. Each proposes an answer in floats, and returns it only with a proof that the verifier accepts.
//!
//! `finite` and `lp` find the worst case on a finite domain, by the dual and by the primal. `continuous` finds it
//! on a product of intervals, `decision` minimizes that, and `distance` finds the Wasserstein distance. `solver` is
//! what they have in common.

pub mod continuous;
pub mod decision;
pub mod distance;
pub mod finite;
pub mod lp;
pub mod solver;
