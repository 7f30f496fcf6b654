//! The worst case on a finite domain, by its primal linear program.
//!
//! This route shares no search with the dual. `good_lp` solves the program in floats, with microlp.
//! The vertex on the support of its solution is then found in rationals, and priced against every
//! column. If the floats stopped short, exact simplex pivots go on from there. The value is the mean
//! loss of that vertex, and it is returned only if the verifier proves it optimal.
//!
//! `primal` has the program in floats, `simplex` the exact pivots, and `export` writes the program for other solvers.

mod export;
mod primal;
mod simplex;

pub use export::export;
pub use primal::{MAX_MOVES, solve, solve_to};
