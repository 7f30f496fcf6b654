//! Shows that the worst case falls without end along a direction.
//!
//! If loss(w + s·d, z) ≤ loss(w, z) + s·rate(z) for all s ≥ 0, the worst case at w + s·d is at most that at w plus s
//! times that of the rate, for a mean and for a tail alike.

use itertools::Itertools;

use super::judge::Judge;
use super::region::{feasible, short};
use crate::certificate::decision::curve::Curve;
use crate::certificate::decision::form::{Form, Operation, Term};
use crate::expr::Expr;
use crate::number::{Extended, Ratio};
use crate::problem::continuous::{Domain, Range};
use crate::problem::decision::{Constraint, DecisionProblem};
use crate::solve::solver::Solvable;

/// A bound on the rate at which a form grows along a direction, from any decision.
fn rate(form: &Form<Expr>, direction: &[Ratio]) -> Option<Expr> {
    let of_term = |term: &Term<Expr>| {
        if term.arguments.iter().all(|argument| is_still(argument, direction)) {
            return Some(0.into());
        }
        term.factor.as_constant().filter(|factor| factor.is_positive())?;
        let rates: Vec<Expr> =
            term.arguments.iter().map(|argument| rate(argument, direction)).collect::<Option<_>>()?;
        let is_affine = term.arguments.iter().all(|argument| argument.terms.is_empty());
        let rate = match &term.operation {
            Operation::Max | Operation::LogAddExp => rates[0].max(&rates[1]),
            Operation::Curve(Curve::Softplus) => rates[0].relu(),
            Operation::Curve(Curve::Huber(threshold)) if is_affine => threshold * rates[0].abs(),
            Operation::Norm if is_affine => Expr::norm(&rates, Some(2.into())),
            _ => return None,
        };
        Some(&term.factor * rate)
    };
    let linear = form.linear.iter().map(|(variable, factor)| Some(factor * &direction[*variable]));
    let parts: Vec<Expr> = linear.chain(form.terms.iter().map(of_term)).collect::<Option<_>>()?;
    Some(parts.into_iter().tree_reduce(|a, b| a + b).unwrap_or_else(|| 0.into()))
}

/// Whether none of a form's variables changes along a direction.
fn is_still(form: &Form<Expr>, direction: &[Ratio]) -> bool {
    form.linear.iter().all(|(variable, _)| direction[*variable].is_zero())
        && form.terms.iter().flat_map(|term| &term.arguments).all(|argument| is_still(argument, direction))
}

/// A direction near a guess along which every decision stays feasible and the worst case falls at a proved rate.
pub fn falls_along(judge: &Judge, guess: &[f64]) -> Option<Vec<Ratio>> {
    let problem = judge.loss.problem;
    let longest = guess.iter().fold(0.0, |most, x| x.abs().max(most));
    (judge.upper().is_finite() && longest.is_normal()).then_some(())?;
    let cone = |end: Extended| if end.finite().is_some() { Extended::ZERO } else { end };
    let ranges = problem.ranges.ranges.iter().map(|range| Range::between(cone(range.lower()), cone(range.upper())));
    let rows = problem.constraints.iter().map(|row| Constraint { bound: Ratio::ZERO, ..row.clone() }).collect_vec();
    let start = guess.iter().map(|entry| short(entry / longest, 1e-5)).collect_vec();
    let direction = feasible(&Domain::new(ranges.collect()), &rows, &start)?;
    let mut growth: DecisionProblem = problem.clone();
    growth.worst.base.loss = rate(&judge.loss.form, &direction)?;
    let worst = match growth.tail_at(&direction) {
        Some(tail) => tail.enclose(&judge.accuracy),
        None => growth.at(&direction).enclose(&judge.accuracy),
    };
    worst.ok()?.value.is_below(0).then_some(direction)
}
