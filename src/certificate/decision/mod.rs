//! Checks that a decision is as good as any, to within an enclosure.
//!
//! The upper bound is the decision's own worst case, with the proof of a continuous problem. For the lower bound the
//! `proof` divides the decisions into cells, each with a distribution in the ball, which `tail` checks. Against it
//! the loss is a function of the decision alone. Its `form` is a nest of sums, `curve`s and kinks, from which `plane`
//! makes an affine function that lies below it on the cell. The least value of that is the cell's bound.

pub(crate) mod curve;
pub(crate) mod form;
pub(crate) mod plane;
mod proof;
pub(crate) mod tail;

pub(crate) use proof::MAX_WORK;
pub use proof::{Cell, DecisionProof, LowerProof};
pub use tail::{Change, Leaf, Portion, Variant};
