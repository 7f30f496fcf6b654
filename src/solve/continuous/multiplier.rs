//! The search for the multiplier that minimizes the dual.
//!
//! At each multiplier every atom answers with a best move and a bound. The bounds give an upper bound on
//! the gain. The moves make a plan, and the best mixture of two plans that spends the budget gives a
//! lower one. That mixture's slope is the next multiplier (Kelley's method), unless a secant is quicker.

use super::rays;
use crate::bound::{Aim, Goal, InnerProblem, Maximizer, Penalty, Ray, Shortfall, Supremum};
use crate::number::{Extended, Ratio};
use crate::solve::solver::Accuracy;

const MAX_ROUNDS: usize = 100;
/// The rounds that may pass without narrowing the gap.
const MAX_IDLE: usize = 7;
/// The rounds spent on closing the gap altogether, in exact arithmetic, once it is within the tolerance.
const POLISHING: usize = 5;
/// The work that an atom gets in one round, until that holds the gap open.
const FIRST_EFFORT: u64 = 3000;
/// The gain, in radii, below which no relative accuracy is sought.
const LEAST_GAIN: f64 = 1e-24;

/// An atom of positive weight.
pub struct Atom {
    /// Its index among the sample's points.
    pub index: usize,
    pub weight: Ratio,
    pub inner: InnerProblem,
}

/// One move for each atom, with their mean cost and gain.
pub struct Plan {
    pub maximizers: Vec<Maximizer>,
    cost: Ratio,
    gain: Ratio,
}

/// The best lower bound: a plan within the budget, whose leftover goes to a dearer plan or along the ray.
pub struct Mixture {
    pub cheap: usize,
    pub dear: Option<usize>,
    gain: Ratio,
    /// What the leftover gains for each unit of cost.
    slope: Ratio,
}

/// The best upper bound.
pub struct Dual {
    pub multiplier: Ratio,
    /// For each atom, a bound on its gain less the priced cost.
    pub bounds: Vec<Ratio>,
    gain: Ratio,
}

/// A multiplier that was tried, and the share of the budget that it led to; none if it gave no bound.
struct Trial {
    multiplier: Ratio,
    spent: Option<f64>,
}

/// How a multiplier was chosen.
enum Step {
    Secant,
    CuttingPlane,
    Bisection,
}

pub struct Search<'a> {
    pub atoms: Vec<Atom>,
    pub penalty: &'a Penalty,
    pub accuracy: Accuracy,
    /// Whether every piece is bounded in rational arithmetic.
    pub exact: bool,
    budget: Ratio,
    pub plans: Vec<Plan>,
    pub mixture: Mixture,
    /// The steepest ray, and its atom.
    pub ray: Option<(usize, Ray)>,
    pub dual: Option<Dual>,
    trials: Vec<Trial>,
    /// The work for each atom after which any bound will do, so that a poor multiplier costs little.
    effort: u64,
    /// What kept the last round from its aim.
    shortfall: Option<Shortfall>,
    pub work: u64,
}

fn exactly(value: f64) -> Ratio {
    Ratio::from_f64(value).unwrap_or(Ratio::ONE)
}

impl<'a> Search<'a> {
    pub fn new(atoms: Vec<Atom>, penalty: &'a Penalty, accuracy: Accuracy, work: u64) -> Search<'a> {
        let exact = atoms.iter().all(|atom| atom.inner.is_exact());
        let rest = Plan {
            maximizers: atoms.iter().map(|atom| atom.inner.rest()).collect(),
            cost: Ratio::ZERO,
            gain: Ratio::ZERO,
        };
        let budget = penalty.budget.lower().finite().cloned().unwrap_or(Ratio::ONE);
        Search {
            budget: if exact { budget } else { budget.round_down(64) },
            plans: vec![rest],
            mixture: Mixture { cheap: 0, dear: None, gain: Ratio::ZERO, slope: Ratio::ZERO },
            ray: None,
            dual: None,
            trials: Vec::new(),
            effort: FIRST_EFFORT,
            shortfall: None,
            work: work + 10 * atoms.len() as u64,
            atoms,
            penalty,
            accuracy,
            exact,
        }
    }

    pub fn is_infinite(&self) -> bool {
        self.ray.as_ref().is_some_and(|(_, ray)| ray.rate == Extended::Infinity)
    }

    fn is_spent(&self) -> bool {
        self.work >= self.accuracy.budget - self.accuracy.budget / 8
    }

    /// Why the search ended, if that was before the gap closed.
    pub fn shortfall(&self) -> Shortfall {
        let is_blocked = self.failed().is_some_and(|failed| *failed > self.mixture.slope || self.dual.is_none());
        let is_bounded = self.atoms.iter().all(|atom| atom.inner.piecewise.slice.is_bounded());
        match self.shortfall {
            Some(Shortfall::Singular) if is_blocked => Shortfall::Singular,
            _ if is_blocked && !is_bounded => Shortfall::Growth,
            _ if self.is_spent() => Shortfall::Budget,
            last => last.unwrap_or(Shortfall::Rounding),
        }
    }

    fn least_gain(&self) -> f64 {
        self.mixture.gain.to_f64().max(LEAST_GAIN * self.penalty.unit().min(1.0))
    }

    /// The distance between the bounds, relative to the gain.
    fn gap(&self) -> f64 {
        self.dual.as_ref().map_or(f64::INFINITY, |dual| (&dual.gain - &self.mixture.gain).to_f64() / self.least_gain())
    }

    pub fn run(&mut self, first: Ratio) {
        let finest = (self.accuracy.tolerance / 5.0).max(1e-16);
        let mut multiplier = if self.exact { first.simplified(3) } else { first.round_up(24) };
        let (mut idle, mut polished, mut step) = (0, 0, Step::Secant);
        for _ in 0..MAX_ROUNDS {
            let before = self.gap();
            let slack = (before * before / 16.0).min(if self.penalty.is_cap() { before / 64.0 } else { 1.0 }).min(0.01);
            self.try_multiplier(multiplier, if slack < 8.0 * finest { finest } else { slack });
            let gap = self.gap();

            let was_cut_short = self.shortfall == Some(Shortfall::Budget) && self.effort < self.accuracy.budget;
            if was_cut_short && gap > before / 4.0 {
                self.effort = self.effort.saturating_mul(4);
            }
            idle = if gap < 0.999 * before || was_cut_short { 0 } else { idle + 1 };
            polished += usize::from(gap <= 0.8 * self.accuracy.tolerance);
            let is_polished = polished > if self.exact && gap > 1e-30 { POLISHING } else { 0 };
            let is_idle = idle
                > if self.penalty.is_cap() {
                    1
                } else if self.exact {
                    4 * MAX_IDLE
                } else {
                    MAX_IDLE
                };
            if is_polished || self.is_infinite() || is_idle || self.is_spent() {
                return;
            }
            let is_quick = |factor: f64| gap < before / factor;
            let guess = match step {
                _ if polished % 2 == 1 => None,
                Step::Secant if is_quick(4.0) || self.trials.len() <= 2 => {
                    self.secant().map(|guess| (Step::Secant, guess))
                }
                Step::CuttingPlane if is_quick(2.0) || polished > 0 => self.secant().map(|guess| (Step::Secant, guess)),
                Step::Bisection if !is_quick(16.0) && self.bracket().is_some_and(|(low, high)| *high <= low * 16) => {
                    self.secant().map(|guess| (Step::Secant, guess))
                }
                Step::Bisection if is_quick(16.0) => None,
                Step::CuttingPlane | Step::Bisection => self.bisection().map(|guess| (Step::Bisection, guess)),
                Step::Secant => None,
            };
            (step, multiplier) = guess.unwrap_or_else(|| (Step::CuttingPlane, self.cutting_plane()));
        }
    }

    /// Asks every atom, to within a relative slack.
    fn try_multiplier(&mut self, multiplier: Ratio, slack: f64) {
        let (penalty, count) = (self.penalty.times(&multiplier), self.atoms.len());
        let scale = self.least_gain().max((&multiplier * &self.budget).to_f64());
        let mut plan = Plan { maximizers: Vec::with_capacity(count), cost: Ratio::ZERO, gain: Ratio::ZERO };
        let mut bounds = Some(Vec::with_capacity(count));
        self.shortfall = None;
        for index in 0..count {
            let (atom, left) = (&self.atoms[index], self.accuracy.budget.saturating_sub(self.work));
            let aim = Aim::Within {
                absolute: slack * scale / (count as f64 * atom.weight.to_f64()),
                relative: slack,
                base: 0.0,
            };
            let supremum = atom.inner.supremum(
                &penalty,
                Goal { aim, budget: left / (count - index + 1) as u64, effort: self.effort },
                &mut self.work,
            );
            plan.gain += &(&atom.weight * &supremum.maximizer.gain);
            if !penalty.is_cap() {
                plan.cost += &(&atom.weight * &supremum.maximizer.cost);
            }
            self.shortfall = self.shortfall.max(supremum.shortfall);
            match supremum.bound.finite() {
                Some(bound) => bounds.iter_mut().for_each(|bounds| bounds.push(bound.clone())),
                None => {
                    bounds = None;
                    self.note_ray(index, &supremum);
                }
            }
            plan.maximizers.push(supremum.maximizer);
            self.work += 3;
            if self.is_infinite() {
                return;
            }
        }
        let spent = bounds.is_some().then(|| (&plan.cost / &self.budget).to_f64());
        if let Some(bounds) = bounds {
            let gain = self.atoms.iter().zip(&bounds).map(|(atom, bound)| &atom.weight * bound).sum::<Ratio>()
                + &multiplier * &self.budget;
            if self.dual.as_ref().is_none_or(|dual| gain < dual.gain) {
                self.dual = Some(Dual { multiplier: multiplier.clone(), bounds, gain });
            }
        }
        self.trials.push(Trial { multiplier, spent });
        self.plans.push(plan);
        self.mix();
    }

    /// Keeps an exact ray if it is the steepest so far, and a guessed one if the loss outgrows the cost along it.
    fn note_ray(&mut self, index: usize, supremum: &Supremum) {
        let inner = &self.atoms[index].inner;
        let outgrowing = || {
            let order = self.penalty.order.finite().filter(|_| !inner.piecewise.is_piecewise_affine())?;
            let mut rays = rays::suggested(inner, supremum).into_iter();
            let (start, direction) =
                rays.find(|ray| inner.piecewise.rate(&ray.0, &ray.1, order) == Extended::Infinity)?;
            let start = start.iter().zip(&inner.origin).map(|(to, from)| to - from).collect();
            Some(Ray { start, direction, rate: Extended::Infinity })
        };
        let is_new = self.failed().is_none() && self.penalty.order.finite().is_some_and(|order| *order < 2);
        let ray = supremum
            .ray
            .clone()
            .or_else(outgrowing)
            .or_else(|| is_new.then(|| rays::curving_up(inner, &mut self.work)).flatten());
        if let Some(ray) = ray.filter(|ray| self.ray.as_ref().is_none_or(|(_, known)| known.rate < ray.rate)) {
            self.ray = Some((index, ray));
        }
    }

    /// Tries the newest plan with each of the others, and the ray with each.
    fn mix(&mut self) {
        let (newest, rate) = (self.plans.len() - 1, self.ray.as_ref().and_then(|(_, ray)| ray.rate.finite()));
        let is_cheap = |plan: usize| self.plans[plan].cost <= self.budget;
        let pairs = (0..newest).filter(|&other| is_cheap(other) != is_cheap(newest));
        let pairs = pairs.map(|other| if is_cheap(other) { (other, Some(newest)) } else { (newest, Some(other)) });
        let alone =
            (0..=newest).filter(|&plan| is_cheap(plan) && (plan == newest || rate.is_some())).map(|plan| (plan, None));
        for (cheap, dear) in alone.chain(pairs) {
            let base = &self.plans[cheap];
            let slope = match dear {
                Some(dear) => (&self.plans[dear].gain - &base.gain) / (&self.plans[dear].cost - &base.cost),
                None => rate.cloned().unwrap_or_default(),
            };
            let gain = &base.gain + &slope * (&self.budget - &base.cost);
            if (&gain, &slope) > (&self.mixture.gain, &self.mixture.slope) {
                self.mixture = Mixture { cheap, dear, gain, slope };
            }
            self.work += 2;
        }
    }

    /// The highest multiplier that gave no bound.
    fn failed(&self) -> Option<&Ratio> {
        self.trials.iter().filter(|trial| trial.spent.is_none()).map(|trial| &trial.multiplier).max()
    }

    /// The multiplier at which the cost would meet the budget if the loss were a quadratic.
    fn secant(&self) -> Option<Ratio> {
        let order = self.penalty.order.finite()?.to_f64();
        let height = |trial: &Trial| {
            let spent = trial.spent.filter(|&spent| spent > 0.0 && spent.is_finite())?;
            Some(if order == 1.0 { spent } else { libm::pow(spent, 1.0 / order - 1.0) })
        };
        let (last, earlier) = self.trials.split_last()?;
        let last_height = height(last).filter(|_| last.multiplier.is_positive())?;
        let other = earlier
            .iter()
            .rev()
            .find_map(|trial| Some(((&trial.multiplier / &last.multiplier).to_f64(), height(trial)?)));
        let (ratio, other_height) = other.or((order > 1.0).then_some((0.0, 0.0)))?;
        let factor = 1.0 + (1.0 - last_height) * (ratio - 1.0) / (other_height - last_height);
        let guess = Ratio::from_f64(factor).filter(Ratio::is_positive)? * &last.multiplier;
        let is_ruled_out = |trial: &Trial| match trial.spent {
            Some(spent) if spent <= 1.0 => guess >= trial.multiplier,
            _ => guess <= trial.multiplier,
        };
        (!self.trials.iter().any(is_ruled_out))
            .then(|| if self.exact { guess.simplified(40) } else { guess.round_up(48) })
    }

    /// Positive multipliers between which the best one seems to lie.
    fn bracket(&self) -> Option<(&Ratio, &Ratio)> {
        let is_within = |trial: &&Trial| trial.spent.is_some_and(|spent| spent <= 1.0);
        let high = self.trials.iter().filter(is_within).map(|trial| &trial.multiplier).min()?;
        let low = self
            .trials
            .iter()
            .filter(|trial| !is_within(trial))
            .map(|trial| &trial.multiplier)
            .max()?
            .max(&self.mixture.slope);
        (low.is_positive() && low < high).then_some((low, high))
    }

    /// The middle of the bracket; the geometric one while its ends are far apart.
    fn bisection(&self) -> Option<Ratio> {
        let (low, high) = self.bracket()?;
        Some(if *high > low * 16 {
            Ratio::dyadic(1, (high.magnitude() + low.magnitude()).div_euclid(2))
        } else {
            Ratio::simplest_between(&((2 * low + high) / 3), &((low + high) / 2))
        })
    }

    /// The slope of the best mixture, kept above the multipliers that gave no bound.
    fn cutting_plane(&self) -> Ratio {
        let slope = &self.mixture.slope;
        if self.penalty.is_cap() {
            return Ratio::ZERO;
        }
        let next = if self.exact {
            if slope.size() > 160 { slope.round_up(64) } else { slope.clone() }
        } else if slope.is_positive() {
            (slope * exactly(1.0 + self.accuracy.tolerance / 8.0)).round_up(52)
        } else {
            self.descent()
        };
        let Some(failed) = self.failed() else { return next };
        let failures = self.trials.iter().rev().take_while(|trial| trial.spent.is_none()).count();
        // Below them a multiplier gives no bound either, but every other round it may raise the lower one.
        let is_near = |trial: &Trial| (&trial.multiplier - &next).abs() <= &next * exactly(self.accuracy.tolerance);
        let is_probe = !self.exact && failures == 0 && !self.trials.iter().any(is_near);
        if (next > *failed && failures < 2) || is_probe {
            return next;
        }
        let bounded = self.trials.iter().filter(|trial| trial.spent.is_some()).map(|trial| &trial.multiplier);
        let safe = match bounded.filter(|&multiplier| multiplier > failed).min() {
            Some(high) if failed.is_positive() && high.magnitude() > failed.magnitude() + 6 => {
                Ratio::dyadic(1, (high.magnitude() + failed.magnitude()) / 2)
            }
            Some(high) => failed + (high - failed) / 8,
            None => failed.max(&next) * Ratio::dyadic(1, 1 << (failures.clamp(2, 8) - 2)),
        };
        next.max(safe.round_up(60))
    }

    /// A much lower multiplier, while no move is known that would use up the budget.
    fn descent(&self) -> Ratio {
        let lowest = self.trials.iter().map(|trial| &trial.multiplier).min().cloned().unwrap_or_default();
        let lower = lowest * Ratio::dyadic(1, -3 * self.trials.len() as isize);
        let negligible = exactly(self.accuracy.tolerance / 8.0 * self.least_gain()) / &self.budget;
        if self.mixture.gain.is_zero() && self.trials.len() > 3 && self.failed().is_none() {
            return Ratio::ZERO;
        }
        lower.max(negligible).round_down(24)
    }
}
