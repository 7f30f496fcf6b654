//! The worst case of a tail, as the least over t of the convex function t + worst(plus + relu(loss − t) / share).
//!
//! Solving at one t gives an upper bound, and a distribution whose own such function has a tangent there. Where a
//! falling and a rising tangent cross is the next t (Kelley's method). The mixture of their two distributions in
//! which the slopes cancel has a tail of just the share, and so an objective of at least the height of the crossing.

use std::collections::BTreeMap;
use std::rc::Rc;

use itertools::Itertools;

use super::attainment::Attainment;
use super::distant::Distant;
use super::solution::{ContinuousSolution, Request};
use crate::bound::Shortfall;
use crate::certificate::Certificate;
use crate::certificate::continuous::{ContinuousProof, CvarProof, Escape, Move};
use crate::number::{Extended, Ratio, Real};
use crate::problem::general::CvarProblem;
use crate::solve::solver::{Accuracy, Enclosure, Progress, Solvable, SolveError};

const MAX_ROUNDS: usize = 80;
/// The tolerance at the first threshold.
const FIRST_SLACK: f64 = 1e-2;
/// The rounds spent on closing the gap altogether, while the answers are exact, once it is within the tolerance.
const POLISHING: usize = 3;
/// The share of the loss's size that rounding errors may take.
const ROUNDING: f64 = 1e-14;

/// The worst case of a tail, enclosed from both sides.
#[derive(Clone, Debug)]
pub struct CvarSolution {
    /// The t of the upper bound, which is near a value at risk of the worst distribution.
    pub threshold: Ratio,
    /// The answer. Its value, nominal and gain are those of the objective, and its moves may split every atom.
    pub worst: ContinuousSolution,
}

impl CvarSolution {
    /// The upper bound, while `worst` is still the solution at the threshold.
    fn ceiling(&self) -> Extended {
        (&self.worst.value + &self.threshold).upper().clone()
    }

    /// The checked certificate of this solution to a problem.
    pub fn certificate(&self, problem: &CvarProblem) -> Result<Certificate<CvarProblem>, SolveError> {
        let proof = CvarProof { threshold: self.threshold.clone(), excess: self.worst.proof.clone() };
        Ok(Certificate::new(problem.clone(), proof)?)
    }
}

/// A line in t below the function of one distribution in the ball.
struct Tangent {
    intercept: Ratio,
    slope: Ratio,
    /// The distribution as a proof has it, and with its escape cut short.
    moves: Vec<Move>,
    escape: Option<Escape>,
    explicit: Vec<Move>,
}

/// A tangent that does not rise, and one that does.
#[derive(Clone)]
struct Pair([Rc<Tangent>; 2]);

impl Pair {
    /// Where the two cross, and at what height.
    fn crossing(&self) -> (Ratio, Ratio) {
        let [falling, rising] = &self.0;
        let threshold = (&falling.intercept - &rising.intercept) / (&rising.slope - &falling.slope);
        (threshold.clone(), &rising.intercept + &rising.slope * threshold)
    }

    /// The tangents that have a share in the mixture whose slope is 0, with those shares.
    fn shares(&self) -> impl Iterator<Item = (&Tangent, Ratio)> {
        let [falling, rising] = &self.0;
        let share = &rising.slope / (&rising.slope - &falling.slope);
        [(&**rising, 1 - &share), (&**falling, share)].into_iter().filter(|(_, share)| share.is_positive())
    }

    fn mixed(&self, moves: fn(&Tangent) -> &[Move]) -> Vec<Move> {
        let mut masses = BTreeMap::<_, Ratio>::new();
        for (tangent, share) in self.shares() {
            moves(tangent)
                .iter()
                .for_each(|step| *masses.entry((step.atom, &step.to)).or_default() += &(&step.mass * &share));
        }
        masses.into_iter().map(|((atom, to), mass)| Move { atom, to: to.clone(), mass }).collect()
    }
}

/// The best of both bounds so far.
struct Bracket {
    highest: Pair,
    lowest: CvarSolution,
    work: u64,
    /// What is to blame if they stay apart.
    shortfall: Shortfall,
}

/// What a width is judged by.
struct Target {
    nominal: Real,
    /// The width that is allowed whatever the gain.
    floor: Real,
}

impl Target {
    fn is_met(&self, lower: &Extended, upper: &Extended, tolerance: f64) -> bool {
        let [lower, upper] = [lower, upper].map(|end| Real::from(end.clone()));
        (upper - &lower).is_at_most((&lower - &self.nominal).max(0) * exactly(tolerance) + &self.floor)
    }
}

fn exactly(value: f64) -> Ratio {
    Ratio::from_f64(value).unwrap_or_default()
}

impl CvarProblem {
    /// Encloses the value, and finds a distribution that attains the lower end or nearly so.
    pub fn solve(&self, accuracy: &Accuracy) -> Result<CvarSolution, SolveError> {
        self.solve_with(accuracy, &|_| {})
    }

    /// The same, with reports of the progress at each threshold.
    pub fn solve_with(&self, accuracy: &Accuracy, report: &dyn Fn(Progress)) -> Result<CvarSolution, SolveError> {
        self.solve_as(Request::full(accuracy, report))
    }

    fn loss_at(&self, point: &[Ratio]) -> Real {
        self.at(&self.worst.base.loss, point)
    }

    /// Roughly the sample's value at risk, which is the best threshold at radius 0.
    fn first_threshold(&self) -> Ratio {
        let rough = |value: Real| value.exact().cloned().or_else(|| Some(value.lower().finite()?.round_down(64)));
        let atoms = self.worst.base.sample.atoms();
        let losses = atoms.map(|(point, weight)| (rough(self.loss_at(point)).unwrap_or_default(), weight));
        let mut mass = Ratio::ZERO;
        let last = losses.sorted().rev().find(|(_, weight)| {
            mass += *weight;
            mass >= self.share
        });
        last.map(|(loss, _)| loss).unwrap_or_default()
    }

    /// The sample's tangents below all its losses and above them.
    fn asymptotes(&self) -> Option<Pair> {
        let sample = &self.worst.base.sample;
        let stay = |atom: usize| Move { atom, to: sample.points()[atom].clone(), mass: sample.weights()[atom].clone() };
        let moves = sample.weights().iter().positions(Ratio::is_positive).map(stay).collect_vec();
        let (plus, mean) = (sample.mean(|point| self.at(&self.plus, point)), sample.mean(|point| self.loss_at(point)));
        let tangent = |intercept: Real, slope| {
            let (intercept, moves) = (intercept.lower().finite()?.clone(), moves.clone());
            Some(Rc::new(Tangent { intercept, slope, explicit: moves.clone(), moves, escape: None }))
        };
        Some(Pair([tangent(mean / &self.share + &plus, 1 - 1 / &self.share)?, tangent(plus, Ratio::ONE)?]))
    }

    /// The flattest tangent of a solution's distribution at its threshold.
    fn tangent(&self, threshold: &Ratio, solution: &ContinuousSolution) -> Option<Tangent> {
        let (mut above, mut tied) = (Ratio::ZERO, Ratio::ZERO);
        for step in &solution.proof.moves {
            match self.loss_at(&step.to) - threshold {
                excess if excess.is_below(0) => {}
                excess if excess.contains(&Real::ZERO) => tied += &step.mass,
                _ => above += &step.mass,
            }
        }
        let slope = 1 - self.share.clone().clamp(above.clone(), above + tied) / &self.share;
        Some(Tangent {
            intercept: solution.value.lower().finite()? + threshold - &slope * threshold,
            slope,
            moves: solution.proof.moves.clone(),
            escape: solution.proof.escape.clone(),
            explicit: solution.moves.clone(),
        })
    }

    fn solve_at(&self, threshold: Ratio, request: Request) -> Result<CvarSolution, SolveError> {
        self.excess(&threshold).solve_as(request).map(|worst| CvarSolution { threshold, worst })
    }

    /// Goes from threshold to threshold. Each is solved only as narrowly as the gap that is left calls for.
    fn search(&self, mut last: CvarSolution, target: &Target, request: Request) -> Result<Bracket, SolveError> {
        let too_large = || SolveError::Invalid("the loss is too large to work with".into());
        let (mut pair, tolerance) = (self.asymptotes().ok_or_else(too_large)?, request.accuracy.tolerance);
        let mut best = Bracket { highest: pair.clone(), lowest: last.clone(), work: 0, shortfall: Shortfall::Rounding };
        let (finest, mut slack, mut tried, mut polished) = (tolerance / 4.0, FIRST_SLACK, Vec::new(), 0);
        for _ in 0..MAX_ROUNDS {
            best.work += last.worst.work;
            best.shortfall = last.worst.shortfall.unwrap_or(best.shortfall);
            let Some(tangent) = self.tangent(&last.threshold, &last.worst) else { break };
            let (is_flat, is_rising) = (tangent.slope.is_zero(), tangent.slope.is_positive());
            pair.0[usize::from(is_rising)] = tangent.into();
            let (crossing, height) = pair.crossing();
            if height >= best.highest.crossing().1 {
                best.highest = pair.clone();
            }
            let (is_exact, threshold) = (last.worst.value.exact().is_some(), last.threshold.clone());
            let is_final = slack <= finest || last.worst.shortfall.is_some();
            if last.ceiling() < best.lowest.ceiling() {
                best.lowest = last;
            }
            let (lower, upper) = (best.highest.crossing().1, best.lowest.ceiling());
            polished += usize::from(target.is_met(&lower.clone().into(), &upper, 0.9 * tolerance));
            let Some(gap) = upper.finite().map(|upper| upper - &lower).filter(Ratio::is_positive) else { break };
            // A shift of the threshold by this much is not felt beside the gap.
            let shift = &gap * &self.share / 4096;
            let next = match crossing.size() > if is_exact { 100 } else { 24 } {
                _ if is_flat => threshold.clone(),
                true => Ratio::simplest_between(&(&crossing - &shift), &(&crossing + shift)),
                false => crossing,
            };
            tried.push(threshold);
            let is_repeated = tried.contains(&next);
            if polished > if is_exact { POLISHING } else { 0 } || (is_repeated && is_final) {
                break;
            } else if best.work >= request.budget(&self.worst.base) {
                best.shortfall = Shortfall::Budget;
                break;
            }
            let relative = gap.to_f64() / (Real::from(lower) - &target.nominal).to_f64().abs();
            slack = if is_repeated { finest } else { slack.min(relative / 64.0).max(finest) };
            last = self.solve_at(next, request.for_a_round(slack))?;
        }
        Ok(best)
    }

    fn solve_as(&self, request: Request) -> Result<CvarSolution, SolveError> {
        self.validate().map_err(SolveError::Invalid)?;
        let (base, tolerance) = (&self.worst.base, request.accuracy.tolerance);
        let first = self.solve_at(self.first_threshold(), request.for_a_round(FIRST_SLACK.max(tolerance / 4.0)))?;
        let nominal = self.objective(&base.sample);
        if base.radius.is_zero() || first.worst.value.is_infinite() {
            let (value, attainment) = match base.radius.is_zero() {
                true => (nominal.clone(), Attainment::Attained),
                false => (Real::INFINITY, Attainment::Approached),
            };
            return Ok(CvarSolution {
                worst: ContinuousSolution { value, nominal, attainment, ..first.worst },
                ..first
            });
        }
        let size = base.sample.mean(|point| self.loss_at(point).abs() + self.at(&self.plus, point).abs());
        // What the first worst case was allowed covers a gain of 0 in a loss of size 0.
        let is_gainless = first.worst.shortfall.is_none() && first.worst.gain.contains(&Real::ZERO);
        let allowed = exactly(if is_gainless { 2.0 * first.worst.value.width() } else { 0.0 });
        let target = Target { floor: size * exactly(ROUNDING) / &self.share + allowed, nominal: nominal.clone() };
        let Bracket { highest, lowest, work, shortfall } = self.search(first, &target, request)?;

        let (upper, CvarSolution { threshold, worst }) = (lowest.ceiling(), lowest);
        let escape = highest.shares().find_map(|(tangent, _)| tangent.escape.clone());
        let excess = ContinuousProof { moves: highest.mixed(|tangent| &tangent.moves), escape, ..worst.proof.clone() };
        let proof = CvarProof { threshold, excess };
        let value = Real::between(self.attained(&proof)?.max(nominal.lower().clone()), upper.clone());
        let mut worst = ContinuousSolution { moves: highest.mixed(|tangent| &tangent.explicit), work, ..worst };
        worst.shortfall = (!target.is_met(value.lower(), &upper, tolerance)).then_some(shortfall);
        let is_optimal = |moves: &Vec<Move>| {
            let excess = ContinuousProof { moves: moves.clone(), escape: None, ..proof.excess.clone() };
            let lower = self.attained(&CvarProof { threshold: proof.threshold.clone(), excess });
            lower.is_ok_and(|lower| target.is_met(&lower, &upper, tolerance))
        };
        worst.attainment = Attainment::Unknown;
        if worst.shortfall.is_none() && request.wants_attainment {
            let optimal = match Distant::find(self, &worst.moves) {
                Some(distant) => distant.replacements().find(is_optimal),
                None => Some(worst.moves.clone()).filter(is_optimal),
            };
            worst.attainment = if optimal.is_some() { Attainment::Attained } else { Attainment::Approached };
            worst.moves = optimal.unwrap_or(worst.moves);
        }
        (worst.gain, worst.value, worst.nominal, worst.proof) =
            ((&value - &nominal).max(0), value, nominal, proof.excess);
        Ok(CvarSolution { threshold: proof.threshold, worst })
    }
}

impl Solvable for CvarProblem {
    fn enclose(&self, accuracy: &Accuracy) -> Result<Enclosure, SolveError> {
        self.solve_as(Request::plain(accuracy)).map(|solution| solution.worst.into())
    }

    fn certify(&self, accuracy: &Accuracy) -> Result<Certificate<Self>, SolveError> {
        self.solve_as(Request::proof(accuracy))?.certificate(self)
    }
}
