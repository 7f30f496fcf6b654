//! Keeps the best decision and the best lower bound, each only once it is certified.

use std::fmt;

use super::region::{feasible, short};
use crate::certificate::Certificate;
use crate::certificate::continuous::Move;
use crate::certificate::continuous::limits::grown;
use crate::certificate::decision::form::Loss;
use crate::certificate::decision::{DecisionProof, LowerProof};
use crate::number::{Extended, Ratio, Real};
use crate::problem::decision::DecisionProblem;
use crate::solve::continuous::{ContinuousSolution, Shortfall};
use crate::solve::solver::{Accuracy, Progress, SolveError};

/// A gain counts as at least this share of the size of the loss.
const LEAST_GAIN: f64 = 1e-3;
/// The search for a decision gets so many times the budget of one worst case.
const BUDGETS: u64 = 2;

/// Why no decision is given.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DecisionError {
    /// No decision meets the constraints.
    #[error("the problem is infeasible: no decision in the ranges meets every constraint")]
    Infeasible,
    /// The worst case is proved to fall without end along this direction.
    #[error("the problem is unbounded: the worst case falls without end")]
    Unbounded(Vec<Ratio>),
    /// The worst case of this decision has no answer.
    #[error("{1}")]
    At(Vec<Ratio>, SolveError),
    /// The problem is malformed.
    #[error(transparent)]
    Solve(#[from] SolveError),
}

/// Why an enclosure of the least worst case is wider than the tolerance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    /// The decision's own worst case is wide.
    Worst(Shortfall),
    /// The worst case is infinite at every decision that was tried.
    Infinite,
    /// The loss is not shown to be convex, and has too many variables for subdivision.
    NotConvex,
    /// No lower bound was found where a range is unbounded.
    Range,
    /// The work ran out.
    Budget,
    /// The search came to rest.
    Stalled,
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cause = match self {
            Gap::Worst(shortfall) => return write!(f, "for the decision's own worst case, {shortfall}"),
            Gap::Infinite => "the worst case is infinite at every decision that was tried",
            Gap::NotConvex => {
                "the loss is not convex in the decision by its form, and there are more than three variables"
            }
            Gap::Range => "no narrow lower bound was found on the unbounded ranges of the decision",
            Gap::Budget => "the work ran out",
            Gap::Stalled => "the search came to rest before its two bounds met",
        };
        write!(f, "{cause}, so a better decision may exist")
    }
}

/// A decision, with an enclosure of the least worst case of any.
#[derive(Clone, Debug)]
pub struct DecisionSolution {
    /// The value of each variable. They meet the constraints exactly.
    pub decision: Vec<Ratio>,
    /// The least worst case. Its upper end bounds that of the decision.
    pub value: Real,
    /// The decision's own worst case.
    pub worst: ContinuousSolution,
    /// Why the value is wider than the tolerance, if it is.
    pub gap: Option<Gap>,
    /// The work spent.
    pub work: u64,
    threshold: Option<Ratio>,
    lower: Option<LowerProof>,
}

impl DecisionSolution {
    /// The checked certificate of this solution to a problem.
    pub fn certificate(&self, problem: &DecisionProblem) -> Result<Certificate<DecisionProblem>, SolveError> {
        let DecisionSolution { decision, threshold, lower, worst, .. } = self.clone();
        Ok(Certificate::new(problem.clone(), DecisionProof { decision, threshold, worst: worst.proof, lower })?)
    }
}

struct Tried {
    decision: Vec<Ratio>,
    worst: ContinuousSolution,
    threshold: Option<Ratio>,
}

pub struct Judge<'a> {
    pub loss: &'a Loss<'a>,
    pub accuracy: Accuracy,
    report: &'a dyn Fn(Progress),
    /// The size of the loss at the start of the search.
    pub size: f64,
    best: Option<Tried>,
    lower: Option<(Extended, LowerProof)>,
    pub work: u64,
    budget: u64,
}

/// The width that a tolerance allows, for a decision with this gain and this size of its nominal loss.
pub fn allowed(tolerance: f64, gain: f64, size: f64, first_size: f64) -> f64 {
    tolerance * gain.max(LEAST_GAIN * size.max(LEAST_GAIN * first_size))
}

impl<'a> Judge<'a> {
    pub fn new(loss: &'a Loss<'a>, accuracy: Accuracy, size: f64, report: &'a dyn Fn(Progress)) -> Judge<'a> {
        let budget = grown(accuracy.budget, &loss.problem.worst.base);
        Judge { loss, accuracy, report, size, best: None, lower: None, work: 0, budget: budget.saturating_mul(BUDGETS) }
    }

    /// A decision with few digits that is about within a distance of a point, if that nearly meets the constraints.
    pub fn near(&self, point: &[f64], distance: impl Fn(usize) -> f64) -> Vec<Ratio> {
        let DecisionProblem { ranges, constraints, .. } = self.loss.problem;
        let start: Vec<Ratio> = point.iter().enumerate().map(|(axis, &value)| short(value, distance(axis))).collect();
        feasible(ranges, constraints, &start).expect("the problem is feasible")
    }

    /// Certifies the worst case of a decision to a quarter of the tolerance, and gives the moves that attain it.
    pub fn try_decision(&mut self, decision: Vec<Ratio>) -> Result<Vec<Move>, DecisionError> {
        let problem = self.loss.problem;
        let accuracy = Accuracy { tolerance: self.accuracy.tolerance / 4.0, ..self.accuracy };
        let report = |progress: Progress| self.tell(progress.work);
        let solved = match problem.tail_at(&decision) {
            Some(tail) => tail.solve_with(&accuracy, &report).map(|found| (found.worst, Some(found.threshold))),
            None => problem.at(&decision).solve_with(&accuracy, &report).map(|worst| (worst, None)),
        };
        let (worst, threshold) = solved.map_err(|error| DecisionError::At(decision.clone(), error))?;
        self.work += worst.work + 1000;
        let moves = worst.moves.clone();
        if self.best.as_ref().is_none_or(|best| worst.value.upper() <= best.worst.value.upper()) {
            self.best = Some(Tried { decision, worst, threshold });
        }
        Ok(moves)
    }

    /// Checks a lower bound, and gives it.
    pub fn try_lower(&mut self, proof: LowerProof) -> f64 {
        self.work += proof.work(self.loss);
        let bound = proof.check(self.loss).unwrap_or(Extended::NegativeInfinity);
        let float = bound.to_f64();
        if bound > self.lower() {
            self.lower = Some((bound, proof));
        }
        float
    }

    pub fn lower(&self) -> Extended {
        self.lower.as_ref().map_or(Extended::NegativeInfinity, |(bound, _)| bound.clone())
    }

    pub fn upper(&self) -> f64 {
        self.best.as_ref().map_or(f64::INFINITY, |best| best.worst.value.upper().to_f64())
    }

    /// The width that is allowed at the best decision.
    pub fn goal(&self) -> f64 {
        let Some(Tried { worst, .. }) = self.best.as_ref().filter(|_| self.upper().is_finite()) else { return 0.0 };
        allowed(self.accuracy.tolerance, worst.gain.lower().to_f64(), worst.nominal.to_f64().abs(), self.size)
    }

    pub fn is_narrow(&self) -> bool {
        self.upper() - self.lower().to_f64() <= self.goal()
    }

    /// Reports the progress, with work that is not yet counted.
    pub fn tell(&self, more: u64) {
        let width = (self.upper() - self.lower().to_f64()) / self.goal() * self.accuracy.tolerance;
        (self.report)(Progress { work: self.work + more, budget: self.budget, width });
    }

    pub fn is_spent(&self, more: u64) -> bool {
        self.tell(more);
        self.work + more >= self.budget
    }

    /// The answer, once a decision has been tried. `cause` is to blame if it is wide for no reason seen here.
    pub fn conclude(self, cause: Gap) -> DecisionSolution {
        let (is_narrow, goal) = (self.is_narrow(), self.goal());
        let Tried { decision, worst, threshold } = self.best.expect("a decision was tried");
        let (lower, proof) =
            self.lower.map_or((Extended::NegativeInfinity, None), |(bound, proof)| (bound, Some(proof)));
        let cause = match worst.shortfall {
            _ if worst.value.is_infinite() => Gap::Infinite,
            Some(shortfall) if worst.value.width() > goal / 2.0 && cause != Gap::NotConvex => Gap::Worst(shortfall),
            _ => cause,
        };
        let value = Real::between(lower, worst.value.upper().clone());
        DecisionSolution {
            decision,
            value,
            worst,
            gap: (!is_narrow).then_some(cause),
            work: self.work,
            threshold,
            lower: proof,
        }
    }
}
