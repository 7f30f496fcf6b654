//! The worst case on a continuous domain, and the suprema that go with it.
//!
//! The lower bound is an explicit distribution in the ball. The upper bound is a multiplier together with
//! a bound on each atom's supremum over the whole domain, from [`crate::bound`].
//!
//! ```
//! use wasserproof::expr::Expr;
//! use wasserproof::number::ratio;
//! use wasserproof::problem::continuous::{ContinuousProblem, Domain};
//! use wasserproof::solver::Accuracy;
//! use wasserproof::transport::{Distribution, Ground, Norm, Order};
//!
//! let problem = ContinuousProblem {
//!     loss: Expr::parse("relu(x - 1)", &["x"])?,
//!     sample: Distribution::dirac(vec![0.into()]),
//!     domain: Domain::parse(&["[-3, 3]"])?,
//!     ground: Ground::new(Norm::L2, Order::ONE),
//!     radius: ratio(1, 2),
//! };
//! let worst = problem.solve(&Accuracy::CONTINUOUS)?;
//! assert_eq!(worst.value, ratio(1, 3).into());
//! assert_eq!(worst.distribution().weights(), [ratio(5, 6), ratio(1, 6)]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod coupling;
mod multiplier;
mod rays;
mod supremum;

use itertools::Itertools;

use self::multiplier::{Atom, Search};
use super::solver::{Accuracy, Enclosure, Solvable, SolveError};
use crate::bound::{InnerProblem, Obstacle, Penalty, Piecewise, PiecewiseCache, norm_of};
pub use crate::bound::{Shortfall, Undefined};
use crate::certificate::continuous::{ContinuousProof, Move, level_of};
use crate::certificate::{Certificate, Rejection};
use crate::number::{Ratio, Real};
use crate::problem::Distribution;
use crate::problem::continuous::ContinuousProblem;

/// At this tolerance or below, an exact answer is sought where the loss allows one.
const EXACT_TOLERANCE: f64 = 1e-6;
/// The most work, for one multiplier, that an exact answer is worth when an enclosure would do.
const EXACT_WORK: u64 = 20_000;
/// A gain is narrow enough if its width is this small beside the loss, as a gain of 0 has no relative width.
const WIDTH_FLOOR: f64 = 1e-14;

/// A worst case, enclosed from both sides.
#[derive(Clone, Debug)]
pub struct ContinuousSolution {
    /// The worst-case risk.
    pub value: Real,
    /// The sample's mean loss.
    pub nominal: Real,
    /// The difference of the two.
    pub gain: Real,
    /// The price of a unit of cost in the upper bound; none at order ∞, at radius 0, or without an upper bound.
    pub multiplier: Option<Ratio>,
    /// How the sample is moved to a distribution in the ball. If the worst case is not attained, its risk is
    /// near it, or large.
    pub moves: Vec<Move>,
    /// Why the gain is wider than the tolerance, if it is.
    pub shortfall: Option<Shortfall>,
    /// The work spent.
    pub work: u64,
    proof: ContinuousProof,
}

impl ContinuousSolution {
    /// Where the moves put the mass.
    pub fn distribution(&self) -> Distribution {
        let (points, weights) = self.moves.iter().map(|step| (step.to.clone(), step.mass.clone())).unzip();
        Distribution::new(points, weights).expect("the moves carry all the sample's mass")
    }

    /// The checked certificate of this solution to a problem.
    pub fn certificate(&self, problem: &ContinuousProblem) -> Result<Certificate<ContinuousProblem>, SolveError> {
        Ok(Certificate::new(problem.clone(), self.proof.clone())?)
    }
}

impl From<Obstacle> for SolveError {
    fn from(obstacle: Obstacle) -> SolveError {
        match obstacle {
            Obstacle::Undefined(fault) => SolveError::Undefined(fault.to_string()),
            Obstacle::Invalid(cause) => SolveError::Invalid(cause),
        }
    }
}

/// The arithmetics to try in turn, true for exact, while the enclosure is wide.
///
/// Floats are quicker, but for a quadratic on an unbounded domain the multiplier may have to meet its growth exactly.
fn arithmetics<'a>(
    functions: impl Iterator<Item = &'a Piecewise> + Clone,
    penalty: &Penalty,
    accuracy: &Accuracy,
    wants_exact: bool,
) -> Vec<bool> {
    let works = functions.clone().flat_map(|piecewise| piecewise.exact_works(penalty)).collect_vec();
    let (work, wants_exact) = (works.iter().flatten().sum::<u64>(), wants_exact && works.iter().all(Option::is_some));
    if work == 0 {
        return vec![false];
    }
    let is_delicate =
        functions.clone().any(|piecewise| !piecewise.slice.is_bounded() && !piecewise.is_piecewise_affine());
    if work
        <= if wants_exact {
            EXACT_WORK
        } else if is_delicate {
            EXACT_WORK / 5
        } else {
            0
        }
    {
        vec![true]
    } else if work <= accuracy.budget / 8 {
        vec![false, true]
    } else {
        vec![false]
    }
}

impl ContinuousProblem {
    /// Encloses the worst case, and finds a distribution that attains the lower end or nearly so.
    pub fn solve(&self, accuracy: &Accuracy) -> Result<ContinuousSolution, SolveError> {
        self.solve_as(accuracy, accuracy.tolerance <= EXACT_TOLERANCE)
    }

    /// Where the loss is undefined, among the points that the sample can reach.
    pub fn undefined(&self) -> Option<Undefined> {
        let mut cache = PiecewiseCache::new(&self.loss, &self.domain, &self.ground.fixed);
        self.validate().ok()?;
        match self.sample.atoms().find_map(|(point, _)| cache.around(point, &mut 0).err())? {
            Obstacle::Undefined(fault) => Some(fault),
            Obstacle::Invalid(_) => None,
        }
    }

    fn solve_as(&self, accuracy: &Accuracy, wants_exact: bool) -> Result<ContinuousSolution, SolveError> {
        self.validate().map_err(SolveError::Invalid)?;
        let (mut cache, mut work) = (PiecewiseCache::new(&self.loss, &self.domain, &self.ground.fixed), 0);
        let views: Vec<_> = self.sample.atoms().map(|(point, _)| cache.around(point, &mut work)).try_collect()?;
        let losses = self.sample.atoms().map(|(point, _)| self.loss.at(point)).collect_vec();
        let levels: Vec<Ratio> = losses.iter().map(level_of).try_collect().map_err(SolveError::Invalid)?;
        let nominal: Real = self.sample.atoms().zip(&losses).map(|((_, weight), loss)| loss * Real::from(weight)).sum();
        if self.radius.is_zero() {
            return Ok(self.at_rest(nominal, work));
        }
        let penalty = Penalty::new(&self.ground, &self.radius);
        if !(1e-100..1e100).contains(&self.radius.to_f64())
            || !penalty.budget.is_finite()
            || !(-&penalty.budget).is_below(0)
        {
            return Err(SolveError::Invalid("the radius must be 0, or between 1e-100 and 1e100".to_owned()));
        }
        let attempts = arithmetics(views.iter().map(|view| &*view.0), &penalty, accuracy, wants_exact);
        let mut best: Option<ContinuousSolution> = None;
        for (attempt, &exact) in attempts.iter().enumerate() {
            let indices = self.sample.weights().iter().positions(Ratio::is_positive);
            let atoms = indices.zip(&views).zip(&levels).map(|((index, (piecewise, origin)), level)| Atom {
                index,
                weight: self.sample.weights()[index].clone(),
                inner: InnerProblem::new(piecewise.clone(), origin.clone(), level.clone(), &penalty, exact),
            });
            let has_fallback = attempt + 1 < attempts.len();
            let budget = if has_fallback {
                (accuracy.budget / 4).min(work + 300_000 * views.len() as u64)
            } else {
                accuracy.budget
            };
            let mut search = Search::new(atoms.collect(), &penalty, Accuracy { budget, ..*accuracy }, work);
            search.run(self.first_multiplier(&penalty));
            work = search.work;
            let solution = self.conclude(&search, exact, &mut cache, &nominal)?;
            if solution.shortfall.is_none()
                || best.as_ref().is_none_or(|best| solution.gain.width() < best.gain.width())
            {
                best = Some(solution);
            }
            if best.as_ref().is_some_and(|best| best.shortfall.is_none()) {
                break;
            }
        }
        Ok(ContinuousSolution { work, ..best.expect("there is always an attempt") })
    }

    fn at_rest(&self, nominal: Real, work: u64) -> ContinuousSolution {
        let atoms =
            self.sample.points().iter().zip(self.sample.weights()).enumerate().filter(|(_, atom)| atom.1.is_positive());
        let moves = atoms.map(|(atom, (to, mass))| Move { atom, to: to.clone(), mass: mass.clone() }).collect_vec();
        let proof = ContinuousProof {
            moves: moves.clone(),
            escape: None,
            multiplier: Ratio::ZERO,
            ceilings: None,
            exact: true,
        };
        ContinuousSolution {
            value: nominal.clone(),
            nominal,
            gain: Real::ZERO,
            multiplier: None,
            moves,
            shortfall: None,
            work,
            proof,
        }
    }

    /// The multiplier that would be right if the loss were affine near each atom.
    fn first_multiplier(&self, penalty: &Penalty) -> Ratio {
        let Some(order) = self.ground.order.finite().map(Ratio::to_f64) else { return Ratio::ZERO };
        let (radius, count) = (self.radius.to_f64(), self.sample.points().len());
        let steepness = |point: &[Ratio]| {
            let point = point.iter().map(Ratio::to_f64).collect_vec();
            let rate = |axis: usize| {
                let (mut moved, step) = (point.clone(), radius.min(1e-3).max(1e-7 * point[axis].abs().max(1.0)));
                moved[axis] += step;
                ((self.loss.eval(&moved) - self.loss.eval(&point)) / step).into()
            };
            let moving = (0..point.len()).filter(|axis| !self.ground.fixed.contains(axis));
            norm_of(self.ground.norm.dual(), moving.map(rate)).upper()
        };
        let atoms = self.sample.atoms().step_by(count.div_ceil(16));
        let slopes =
            atoms.map(|(point, weight)| (steepness(point), weight.to_f64())).filter(|atom| atom.0 > 0.0).collect_vec();
        let (steepest, dual) = (slopes.iter().map(|atom| atom.0).fold(0.0, f64::max), order / (order - 1.0));
        let moment: f64 = slopes.iter().map(|(slope, weight)| weight * libm::pow(slope / steepest, dual)).sum();
        let slope = steepest * libm::pow(moment * count.div_ceil(16) as f64, 1.0 / dual);
        let worth =
            Ratio::from_f64(slope * radius / order).filter(Ratio::is_positive).unwrap_or_else(|| self.radius.clone());
        worth / penalty.budget.upper().finite().unwrap_or(&Ratio::ONE)
    }

    fn conclude(
        &self,
        search: &Search,
        exact: bool,
        cache: &mut PiecewiseCache,
        nominal: &Real,
    ) -> Result<ContinuousSolution, SolveError> {
        let (moves, proof) = coupling::realize(self, search, exact);
        let lower = self.attained(&proof, cache, search.penalty)?;
        let value = Real::between(lower.max(nominal.lower().clone()), self.dual_value(&proof, search.penalty));
        if !value.is_defined() {
            return Err(Rejection::new("result", "the lower bound is above the upper").into());
        }
        let gain = (&value - nominal).max(0);
        let allowed =
            search.accuracy.tolerance * gain.lower().to_f64() + WIDTH_FLOOR * nominal.to_f64().abs().max(1e-6);
        let is_narrow = gain.is_infinite() || gain.width() <= allowed;
        let has_price = proof.ceilings.is_some() && self.ground.order.finite().is_some();
        Ok(ContinuousSolution {
            multiplier: has_price.then(|| proof.multiplier.clone()),
            shortfall: (!is_narrow).then(|| search.shortfall()),
            nominal: nominal.clone(),
            work: search.work,
            value,
            gain,
            moves,
            proof,
        })
    }
}

impl Solvable for ContinuousProblem {
    fn enclose(&self, accuracy: &Accuracy) -> Result<Enclosure, SolveError> {
        self.solve(accuracy).map(|solution| Enclosure { value: solution.value, work: solution.work })
    }

    fn certify(&self, accuracy: &Accuracy) -> Result<Certificate<Self>, SolveError> {
        self.solve_as(accuracy, true)?.certificate(self)
    }
}
