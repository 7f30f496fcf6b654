//! The forms of hypotheses and of bounds that recur throughout the paper.

use crate::checks::prelude::*;

/// The name of the left side of a statement that holds with high probability.
pub const FAILURE: &str = "the probability of failure";

/// The comparison `left < right`.
pub fn below(left: impl Into<Real>, right: impl Into<Real>) -> Comparison {
    Comparison::new(left, Relation::Below, right)
}

/// The comparison `0 < value`.
pub fn positive(value: impl Into<Real>) -> Comparison {
    below(0, value)
}

/// Names a term inside an event that has one value for each member of a class, of which `largest` is the largest.
///
/// Returns the exact factor to put on each of those values, which is 1 unless the term is being shrunk.
pub fn class_term(case: &mut Case, name: &str, largest: &Real) -> Real {
    let size = Ratio::from_f64(largest.to_f64()).unwrap_or(Ratio::ONE);
    let named = case.event_term(name, &size);
    if size.is_zero() { Real::ONE } else { named / size }
}
