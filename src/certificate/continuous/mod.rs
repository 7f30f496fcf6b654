//! Checks proofs about continuous domains.
//!
//! A lower bound is a distribution, a point or a ray, at which the function is evaluated. An upper bound is a
//! stated ceiling, toward which the solver's subdivision is run again, by the rules of `src/bound/`.
//! `worst_case` and `supremum` check the two kinds of proof with the `rules` that they share, and `limits`
//! says how much work a proof may ask for. `general` brings problems with extras, and tails, to the same rules.

mod general;
pub(crate) mod limits;
mod rules;
mod supremum;
mod worst_case;

pub use general::CvarProof;
pub(crate) use supremum::HasObjectives;
pub use supremum::SupremumProof;
pub use worst_case::{ContinuousProof, Escape, Move, SeparableSearch};
