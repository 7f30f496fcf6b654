//! The confidence level `t` of a bound, and the radius `ρ = √(τt/n)` that goes with it.

use crate::checks::prelude::*;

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
