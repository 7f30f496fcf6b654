//! Instance families that claims of both papers share.
//!
//! This file has the quantities that both papers define, such as a regularizer or a gradient penalty. `tables` reads
//! losses on a few points, where they are exact, `classes` has finite classes of them, and `curves` follows a worst
//! case along a range of radii.

pub mod classes;
pub mod curves;
pub mod tables;

use crate::checks::prelude::*;
use crate::expr::Expr;
use crate::problem::continuous::ContinuousProblem;
use crate::problem::distance::DistanceProblem;

/// The function `z ↦ slope · z`.
pub fn linear(slope: &[Ratio]) -> Expr {
    slope.iter().enumerate().map(|(axis, entry)| Expr::coordinate(axis) * entry).sum()
}

/// The worst-case risk less the mean loss.
pub fn gain(case: &mut Case, problem: &ContinuousProblem) -> Outcome<Real> {
    Ok(case.optimum(problem)? - problem.sample.mean(|point| problem.loss.at(point)))
}

/// The dual norm of a function's gradient; undefined at a kink.
pub fn gradient_norm(function: &Expr, point: &[Ratio], norm: Norm) -> Real {
    function.gradient(point).map_or_else(Real::undefined, |gradient| norm.dual().of(gradient))
}

/// The penalty `(E ‖∇f‖_*^q)^(1/q)` of a finite order above 1, where `q` is the order's conjugate.
pub fn gradient_penalty(problem: &ContinuousProblem) -> Real {
    let conjugate = conjugate(&problem.ground.order);
    let moment = problem.sample.mean(|point| gradient_norm(&problem.loss, point, problem.ground.norm).pow(&conjugate));
    moment.pow(1 / conjugate)
}

/// The `q` with `1/k + 1/q = 1`, for a finite order `k` above 1.
pub fn conjugate(order: &Order) -> Ratio {
    order.exponent() / (order.exponent() - 1)
}

/// A distribution on one line, as in `1/3 at (0, 1), 2/3 at (2, 0)`.
pub fn written(distribution: &Distribution) -> String {
    tables::listed(distribution.points(), distribution.weights()).to_string()
}

/// The Wasserstein distance itself, the root of the least cost.
pub fn wasserstein(case: &mut Case, first: &Distribution, second: &Distribution, ground: Ground) -> Outcome<Real> {
    let root = 1 / ground.order.exponent();
    Ok(case.optimum(&DistanceProblem { first: first.clone(), second: second.clone(), ground })?.max(0).pow(root))
}
