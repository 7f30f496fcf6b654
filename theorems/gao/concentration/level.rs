//! The confidence level `t` of a bound, and the radius `ρ = √(τt/n)` that goes with it.

use crate::checks::prelude::*;
use crate::theorems::gao::inequalities::FAILURE;

/// The two ways in which a concentration bound is stated.
#[derive(Clone, Copy)]
pub enum Form {
    /// From a deviation ε to a probability, through the rate function.
    Tail,
    /// From a radius to a deviation, through the regularizer.
    Deviation,
}

/// The factor on a constant that leaves it as printed.
pub const PRINTED: Ratio = Ratio::ONE;

/// The factor on a constant with which a sharp bound fails.
pub fn tighter() -> Ratio {
    ratio(9, 10)
}

/// `e^(−t)`. Far below any probability that is compared with it, it is only bounded.
pub fn decay(t: impl Into<Real>) -> Real {
    const FAR: i64 = 2000;
    let t = t.into();
    if Real::from(FAR).is_below(&t) { Real::from(-FAR).exp().hull(&Real::ZERO) } else { (-t).exp() }
}

/// The level `t = nρ²/τ` at which the radius is `ρ`.
pub fn level(size: usize, radius: impl Into<Real>, tau: &Ratio) -> Real {
    radius.into().square() * Ratio::integer(size) / tau
}

/// The same, shown in a counterexample, whose instance holds the radius and not the level.
pub fn shown_level(case: &mut Case, size: usize, radius: impl Into<Real>, tau: &Ratio) -> Real {
    let t = level(size, radius, tau);
    case.show("t", &t);
    t
}

/// The radius `√(τt/n)`.
pub fn radius(size: usize, t: &Ratio, tau: &Ratio) -> Real {
    Real::from(tau * t / Ratio::integer(size)).sqrt()
}

/// The claim that a bound fails with probability at most `e^(−t)`, which the statement writes as `formula`.
pub fn fails_at_most(probability: Real, formula: &str, t: impl Into<Real>) -> Comparison {
    union_fails_at_most(probability, formula, 1, t)
}

/// The same with `count · e^(−t)`, for a union of so many events.
pub fn union_fails_at_most(probability: Real, formula: &str, count: impl Into<Real>, t: impl Into<Real>) -> Comparison {
    probability_at_most(probability, count.into() * decay(t)).named(FAILURE, formula)
}
