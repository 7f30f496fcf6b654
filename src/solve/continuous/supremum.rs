//! The maximum, the envelope and the Lipschitz constants.

use super::method::{EXACT_TOLERANCE, arithmetics};
use super::rays;
use super::source::destination;
use crate::bound::{Aim, Goal, InnerProblem, Kink, Objectives, Penalty, Piecewise, find_kink};
use crate::certificate::Certificate;
use crate::certificate::continuous::{HasObjectives, SupremumProof};
use crate::number::{Extended, Ratio, Real};
use crate::problem::continuous::{Envelope, Lipschitz, Maximum, Smoothness};
use crate::solve::solver::{Accuracy, Enclosure, Solvable, SolveError};

/// The width below which a supremum near 0 is not narrowed, as a share of 1 and then of what that leaves.
pub(super) const WIDTH_FLOOR: f64 = 1e-24;
/// The work spent on a second floor while the supremum may still be 0.
const SECOND_EFFORT: u64 = 10_000;

/// The search for both bounds on the largest of some objectives.
struct Bracket<'a> {
    problem: &'a dyn HasObjectives,
    objectives: &'a Objectives,
    penalty: &'a Penalty,
    tolerance: f64,
    exact: bool,
    /// The best lower bound, and its proof.
    best: Option<(Extended, SupremumProof)>,
}

impl Bracket<'_> {
    fn lower(&self) -> Extended {
        self.best.as_ref().map_or(Extended::NegativeInfinity, |best| best.0.clone())
    }

    /// Whether an upper bound is within the tolerance of the lower one.
    fn is_met_by(&self, ceiling: &Extended) -> bool {
        let is_near = |(lower, upper): (&Ratio, &Ratio)| {
            Ratio::from_f64(self.tolerance).is_some_and(|tolerance| upper - lower <= tolerance * lower.abs())
        };
        self.lower() >= *ceiling || self.lower().finite().zip(ceiling.finite()).is_some_and(is_near)
    }

    /// Keeps a point, or a ray from it, if that gives the best lower bound so far.
    fn offer(
        &mut self,
        piecewise: &Piecewise,
        point: Vec<Ratio>,
        direction: Option<Vec<Ratio>>,
    ) -> Result<(), SolveError> {
        if self.lower() < Extended::Infinity {
            let proof = SupremumProof {
                point: piecewise.slice.embed(point),
                direction: direction.map(|direction| piecewise.slice.embed_direction(direction)),
                ceiling: Extended::Infinity,
                exact: self.exact,
            };
            let lower = self.problem.attained(self.objectives, &proof, self.penalty)?;
            self.best = self.best.take().filter(|best| best.0 >= lower).or(Some((lower, proof)));
        }
        Ok(())
    }

    /// An upper bound on one objective by subdivision, whose best move and rays are offered as lower bounds.
    fn subdivide(
        &mut self,
        inner: &InnerProblem,
        floor: f64,
        budget: u64,
        work: &mut u64,
    ) -> Result<Extended, SolveError> {
        let aim = Aim::Within { absolute: floor, relative: 0.7 * self.tolerance, base: inner.level.to_f64() };
        let (supremum, piecewise) = (inner.supremum(self.penalty, Goal::new(aim, budget), work), &inner.piecewise);
        let end = destination(inner, &supremum.maximizer);
        // A derivative jumps at the edge of its cell, so the point must be on the right side.
        match supremum.maximizer.piece.filter(|_| self.objectives.is_norm) {
            Some(piece) => self.offer(piecewise, piecewise.nudged(piece, end), None)?,
            None => self.offer(piecewise, end, None)?,
        }
        let Some(bound) = supremum.bound.finite() else {
            for (start, direction) in rays::suggested(inner, &supremum) {
                self.offer(piecewise, start, Some(direction))?;
            }
            return Ok(Extended::Infinity);
        };
        Ok((bound + &inner.level).into())
    }

    /// An upper bound on one objective, with all work ending at a limit.
    fn ceiling_of(&mut self, index: usize, limit: u64, work: &mut u64) -> Result<Extended, SolveError> {
        let (piecewise, (known, points)) = (&self.objectives.functions[index], self.objectives.shortcut(index));
        for point in points {
            *work += 100;
            self.offer(piecewise, point.clone(), None)?;
            if self.is_met_by(&known) {
                return Ok(known);
            }
        }
        let inner = self.problem.inner(piecewise, self.penalty, self.exact).map_err(SolveError::Invalid)?;
        let ceiling = known.min(self.subdivide(&inner, WIDTH_FLOOR, limit.saturating_sub(*work), work)?);
        let enclosure = Real::between(self.lower(), ceiling.clone());
        if self.is_met_by(&ceiling) || enclosure.width() > 2.0 * WIDTH_FLOOR {
            return Ok(ceiling);
        }
        let effort = if enclosure.contains(&Real::ZERO) { SECOND_EFFORT } else { u64::MAX };
        let (floor, budget) = (WIDTH_FLOOR * enclosure.width(), limit.saturating_sub(*work).min(effort));
        Ok(ceiling.min(self.subdivide(&inner, floor, budget, work)?))
    }

    /// A lower bound, and a proof of it that also holds a ceiling.
    fn run(mut self, budget: u64, work: &mut u64) -> Result<(Extended, SupremumProof), SolveError> {
        let (mut ceiling, count) = (Extended::NegativeInfinity, self.objectives.functions.len());
        for index in 0..count {
            let limit = *work + budget.saturating_sub(*work) / (count - index) as u64;
            ceiling = ceiling.max(self.ceiling_of(index, limit, work)?);
            if self.lower() == Extended::Infinity {
                return Ok(self.best.expect("a lower bound has a proof"));
            }
        }
        let (lower, proof) = self.best.expect("a domain has a slice");
        Ok((lower, SupremumProof { ceiling, ..proof }))
    }
}

pub(super) fn solve_supremum(
    problem: &dyn HasObjectives,
    accuracy: &Accuracy,
    wants_exact: bool,
) -> Result<(Enclosure, SupremumProof), SolveError> {
    let mut work = 10;
    let objectives = problem.objectives(&mut work)?;
    let mut may_jump = false;
    for split in &objectives.splits {
        match find_kink(split) {
            Kink::Nowhere => {}
            Kink::Unknown => may_jump = true,
            Kink::At(point) => {
                let proof = SupremumProof {
                    point: split.slice.embed(point),
                    direction: None,
                    ceiling: Extended::Infinity,
                    exact: true,
                };
                return Ok((Enclosure { value: Real::INFINITY, work }, proof));
            }
        }
    }
    let penalty = problem.penalty();
    // With no charge to absorb rounding errors, only exact arithmetic bounds an affine piece far away.
    let functions = objectives.functions.iter().map(|piecewise| &**piecewise);
    let mut attempts =
        if penalty.is_none() { vec![true] } else { arithmetics(functions, &penalty, accuracy, wants_exact) };
    loop {
        let exact = attempts.remove(0);
        let budget = if attempts.is_empty() { accuracy.budget } else { (accuracy.budget / 4).min(300_000) };
        let tolerance = accuracy.tolerance;
        let bracket = Bracket { problem, objectives: &objectives, penalty: &penalty, tolerance, exact, best: None };
        let (lower, mut proof) = bracket.run(budget, &mut work)?;
        if may_jump {
            proof.ceiling = Extended::Infinity;
        }
        let value = objectives.quantity(Real::between(lower, proof.ceiling.clone()));
        if attempts.is_empty() || accuracy.is_met_by(&value) || value.is_infinite() {
            return Ok((Enclosure { value, work }, proof));
        }
    }
}

macro_rules! solvable {
    ($($problem:ty),*) => {$(
        impl Solvable for $problem {
            fn enclose(&self, accuracy: &Accuracy) -> Result<Enclosure, SolveError> {
                Ok(solve_supremum(self, accuracy, accuracy.tolerance <= EXACT_TOLERANCE)?.0)
            }

            fn certify(&self, accuracy: &Accuracy) -> Result<Certificate<Self>, SolveError> {
                Ok(Certificate::new(self.clone(), solve_supremum(self, accuracy, true)?.1)?)
            }
        }
    )*};
}

solvable!(Maximum, Envelope, Lipschitz, Smoothness);
