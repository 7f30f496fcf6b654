//! The maximum, the envelope and the Lipschitz constants.

use super::coupling::destination;
use super::{EXACT_TOLERANCE, arithmetics, rays};
use crate::bound::{Aim, Goal, InnerProblem, Kink, Objectives, Penalty, Supremum, find_kink};
use crate::certificate::Certificate;
use crate::certificate::continuous::{HasObjectives, SupremumProof};
use crate::number::{Extended, Real};
use crate::problem::continuous::{Envelope, Lipschitz, Maximum, Smoothness};
use crate::solve::solver::{Accuracy, Enclosure, Solvable, SolveError};

/// The width below which a supremum near 0 is not narrowed.
const WIDTH_FLOOR: f64 = 1e-24;

/// Proofs of lower bounds that a bounded supremum suggests.
fn witnesses(inner: &InnerProblem, supremum: &Supremum, is_norm: bool, exact: bool) -> Vec<SupremumProof> {
    let (piecewise, end) = (&inner.piecewise, destination(inner, &supremum.maximizer));
    let proof = |point, direction| SupremumProof {
        point: piecewise.slice.embed(point),
        direction,
        ceiling: Extended::Infinity,
        exact,
    };
    // A derivative jumps at the edge of its cell, so the point must be on the right side.
    let mut proofs = vec![match supremum.maximizer.piece.filter(|_| is_norm) {
        Some(piece) => proof(piecewise.nudged(piece, end), None),
        None => proof(end, None),
    }];
    if supremum.bound == Extended::Infinity {
        let rays = rays::suggested(inner, supremum).into_iter();
        proofs.extend(rays.map(|(start, direction)| proof(start, Some(piecewise.slice.embed_direction(direction)))));
    }
    proofs
}

/// A lower bound, and a proof of it that also holds a ceiling.
fn bracket(
    problem: &dyn HasObjectives,
    objectives: &Objectives,
    penalty: &Penalty,
    accuracy: &Accuracy,
    exact: bool,
    work: &mut u64,
) -> Result<(Extended, SupremumProof), SolveError> {
    let (mut best, mut ceiling) = (None::<(Extended, SupremumProof)>, Extended::NegativeInfinity);
    for (index, piecewise) in objectives.functions.iter().enumerate() {
        let inner = problem.inner(piecewise, penalty, exact).map_err(SolveError::Invalid)?;
        let aim = Aim::Within { absolute: WIDTH_FLOOR, relative: 0.7 * accuracy.tolerance, base: inner.level.to_f64() };
        let budget = accuracy.budget.saturating_sub(*work) / (objectives.functions.len() - index) as u64;
        let supremum = inner.supremum(penalty, Goal::new(aim, budget), work);
        ceiling =
            ceiling.max(supremum.bound.finite().map_or(Extended::Infinity, |bound| (bound + &inner.level).into()));
        for proof in witnesses(&inner, &supremum, objectives.is_norm, exact) {
            let lower = problem.attained(objectives, &proof, penalty)?;
            if lower == Extended::Infinity {
                return Ok((lower, proof));
            }
            best = best.filter(|best| best.0 >= lower).or(Some((lower, proof)));
        }
    }
    let (lower, proof) = best.expect("a domain has a slice");
    Ok((lower, SupremumProof { ceiling, ..proof }))
}

fn solve(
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
        let (lower, mut proof) =
            bracket(problem, &objectives, &penalty, &Accuracy { budget, ..*accuracy }, exact, &mut work)?;
        if may_jump {
            proof.ceiling = Extended::Infinity;
        }
        let value = objectives.quantity(Real::between(lower, proof.ceiling.clone()));
        let is_narrow = value.is_finite() && value.width() <= accuracy.tolerance * value.to_f64().abs();
        if attempts.is_empty() || is_narrow || value.is_infinite() {
            return Ok((Enclosure { value, work }, proof));
        }
    }
}

macro_rules! solvable {
    ($($problem:ty),*) => {$(
        impl Solvable for $problem {
            fn enclose(&self, accuracy: &Accuracy) -> Result<Enclosure, SolveError> {
                Ok(solve(self, accuracy, accuracy.tolerance <= EXACT_TOLERANCE)?.0)
            }

            fn certify(&self, accuracy: &Accuracy) -> Result<Certificate<Self>, SolveError> {
                Ok(Certificate::new(self.clone(), solve(self, accuracy, true)?.1)?)
            }
        }
    )*};
}

solvable!(Maximum, Envelope, Lipschitz, Smoothness);
