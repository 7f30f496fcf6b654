//! Solving a small finite version of a worst case twice: by the primal LP and by the direct dual.

use std::any::Any;

use itertools::Itertools;

use super::stop::{Outcome, Stop};
use crate::number::Real;
use crate::problem::Point;
use crate::problem::continuous::ContinuousProblem;
use crate::problem::finite::FiniteProblem;
use crate::solve::lp;
use crate::solve::solver::{Accuracy, Solvable, SolveError};

/// The most points in a problem that is solved twice.
const MAX_POINTS: usize = 64;

/// Checks a solved worst case against the other routes, and says whether there was one to check.
pub(crate) fn cross_check(problem: &dyn Any, value: &Real) -> Outcome<bool> {
    if let Some(finite) = problem.downcast_ref::<FiniteProblem>() {
        return Ok(both_routes(finite)?.is_some());
    }
    let Some(continuous) = problem.downcast_ref::<ContinuousProblem>() else { return Ok(false) };
    match both_routes(&on_a_stencil(continuous))? {
        Some(part) if value.is_below(&part) => Err(Stop::broken(format!(
            "the worst case on a domain, {value:.12}, is below that on a part of it, {part:.12}"
        ))),
        part => Ok(part.is_some()),
    }
}

/// The value of a small problem, if both routes give one. Disagreement breaks the check.
fn both_routes(problem: &FiniteProblem) -> Outcome<Option<Real>> {
    let mut losses = problem.nominal_losses.iter().chain(&problem.support_losses);
    if problem.nominal_losses.len() + problem.support.len() > MAX_POINTS || !losses.all(Real::is_finite) {
        return Ok(None);
    }
    let primal = match lp::solve(problem) {
        // A float LP that fails its own check gives no answer, and so no disagreement.
        Err(SolveError::Unchecked(_) | SolveError::Invalid(_)) => return Ok(None),
        solved => solved?.value,
    };
    let dual = problem.enclose(&Accuracy::FINITE)?.value;
    if !primal.overlaps(&dual) {
        return Err(Stop::broken(format!("the primal LP gives {primal:.17}, but the direct dual gives {dual:.17}")));
    }
    Ok(Some(dual))
}

/// The same problem on the atoms, and on the points of the domain one and three radii from them along an axis.
fn on_a_stencil(problem: &ContinuousProblem) -> FiniteProblem {
    let ContinuousProblem { loss, sample, domain, ground, radius } = problem;
    let axes = (0..sample.dimension()).filter(|axis| !ground.fixed.contains(axis));
    let shifted = itertools::iproduct!(sample.points(), axes, [1, -1, 3, -3]).map(|(point, axis, steps)| {
        let mut point: Point = point.clone();
        point[axis] += steps * radius;
        point
    });
    let support = shifted.filter(|point| domain.contains(point)).take(MAX_POINTS / 2).collect_vec();
    FiniteProblem::tabulate(sample.clone(), support, |point| loss.at(point), ground.clone(), radius.clone())
}
