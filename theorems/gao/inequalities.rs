//! The forms of hypotheses and of bounds that recur throughout the paper.

use crate::checks::prelude::*;

/// The name of the left side of a statement that holds with high probability.
const FAILURE: &str = "the probability of failure";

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

/// `e^(−t)`. Far below any probability that is compared with it, it is only bounded.
pub fn decay(t: impl Into<Real>) -> Real {
    const FAR: i64 = 2000;
    let t = t.into();
    if Real::from(FAR).is_below(&t) { Real::from(-FAR).exp().hull(&Real::ZERO) } else { (-t).exp() }
}

/// The claim that a bound fails with probability at most `e^(−t)`, which the statement writes as `formula`.
pub fn fails_at_most(probability: Real, formula: &str, t: impl Into<Real>) -> Comparison {
    union_fails_at_most(probability, formula, 1, t)
}

/// The same with `count · e^(−t)`, for a union of so many events.
pub fn union_fails_at_most(probability: Real, formula: &str, count: impl Into<Real>, t: impl Into<Real>) -> Comparison {
    probability_at_most(probability, count.into() * decay(t)).named(FAILURE, formula)
}
