//! The maximum, the envelope and the Lipschitz constants.

use super::coupling::destination;
use super::{EXACT_TOLERANCE, arithmetics, rays};
use crate::bound::{Aim, Goal, Kink, Landscape, Peak, Penalty, Survey, find_kink};
use crate::certificate::Certificate;
use crate::certificate::continuous::{SupremumProof, Surveyed};
use crate::number::{Extended, Real};
use crate::problem::continuous::{Envelope, Lipschitz, Maximum, Smoothness};
use crate::solver::{Accuracy, Enclosure, Solvable, SolveError};

/// The width below which a supremum near 0 is not narrowed.
const WIDTH_FLOOR: f64 = 1e-24;

/// Proofs of lower bounds that a peak suggests.
fn witnesses(landscape: &Landscape, peak: &Peak, is_norm: bool, exact: bool) -> Vec<SupremumProof> {
    let (terrain, end) = (&landscape.terrain, destination(landscape, &peak.spot));
    let proof = |point, direction| SupremumProof {
        point: terrain.slice.embed(point),
        direction,
        ceiling: Extended::Infinity,
        exact,
    };
    // A derivative jumps at the edge of its cell, so the point must be on the right side.
    let mut proofs = vec![match peak.spot.piece.filter(|_| is_norm) {
        Some(piece) => proof(terrain.nudged(piece, end), None),
        None => proof(end, None),
    }];
    if peak.bound == Extended::Infinity {
        let rays = rays::suggested(landscape, peak).into_iter();
        proofs.extend(rays.map(|(start, direction)| proof(start, Some(terrain.slice.embed_direction(direction)))));
    }
    proofs
}

/// A lower bound, and a proof of it that also holds a ceiling.
fn bracket(
    problem: &dyn Surveyed,
    survey: &Survey,
    penalty: &Penalty,
    accuracy: &Accuracy,
    exact: bool,
    work: &mut u64,
) -> Result<(Extended, SupremumProof), SolveError> {
    let (mut best, mut ceiling) = (None::<(Extended, SupremumProof)>, Extended::NegativeInfinity);
    for (index, terrain) in survey.terrains.iter().enumerate() {
        let landscape = problem.landscape(terrain, penalty, exact).map_err(SolveError::Invalid)?;
        let aim =
            Aim::Within { absolute: WIDTH_FLOOR, relative: 0.7 * accuracy.tolerance, base: landscape.level.to_f64() };
        let budget = accuracy.budget.saturating_sub(*work) / (survey.terrains.len() - index) as u64;
        let peak = landscape.peak(penalty, Goal::new(aim, budget), work);
        ceiling =
            ceiling.max(peak.bound.finite().map_or(Extended::Infinity, |bound| (bound + &landscape.level).into()));
        for proof in witnesses(&landscape, &peak, survey.is_norm, exact) {
            let lower = problem.attained(survey, &proof, penalty)?;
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
    problem: &dyn Surveyed,
    accuracy: &Accuracy,
    wants_exact: bool,
) -> Result<(Enclosure, SupremumProof), SolveError> {
    let mut work = 10;
    let survey = problem.survey(&mut work)?;
    let mut may_jump = false;
    for chart in &survey.charts {
        match find_kink(chart) {
            Kink::Nowhere => {}
            Kink::Unknown => may_jump = true,
            Kink::At(point) => {
                let proof = SupremumProof {
                    point: chart.slice.embed(point),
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
    let terrains = survey.terrains.iter().map(|terrain| &**terrain);
    let mut attempts =
        if penalty.is_none() { vec![true] } else { arithmetics(terrains, &penalty, accuracy, wants_exact) };
    loop {
        let exact = attempts.remove(0);
        let budget = if attempts.is_empty() { accuracy.budget } else { (accuracy.budget / 4).min(300_000) };
        let (lower, mut proof) =
            bracket(problem, &survey, &penalty, &Accuracy { budget, ..*accuracy }, exact, &mut work)?;
        if may_jump {
            proof.ceiling = Extended::Infinity;
        }
        let value = survey.quantity(Real::between(lower, proof.ceiling.clone()));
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
