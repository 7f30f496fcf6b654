//! The search for the multiplier that minimizes the dual.
//!
//! At each multiplier every atom answers with a best move and a bound. The bounds give an upper bound on
//! the gain. The moves make a plan, and the best mixture of two plans that spends the budget gives a
//! lower one. That mixture's slope is the next multiplier (Kelley's method), unless a secant is quicker.

use super::source::Source;
use super::trials::{Trial, Trials};
use crate::bound::{Goal, Maximizer, Penalty, PreparedLoss, Ray, Shortfall};
use crate::certificate::continuous::SeparableSearch;
use crate::number::{Extended, Ratio};
use crate::solve::solver::{Accuracy, Progress};

const MAX_ROUNDS: usize = 100;
/// The rounds that may pass without narrowing the gap.
const MAX_IDLE: usize = 7;
/// The rounds spent on closing the gap altogether, in exact arithmetic, once it is within the tolerance.
const POLISHING: usize = 5;
/// The work that an atom gets in one round, until that holds the gap open.
const FIRST_EFFORT: u64 = 3000;
/// What it gets on top of that for each term of a sum that takes a subdivision.
const TERM_EFFORT: u64 = 1000;
/// The most coordinates that the plans hold together, apart from the newest and those of the best mixture.
const MAX_PLANNED: usize = 1_000_000;
/// The work between two reports of progress.
const REPORT_WORK: u64 = 50_000;

/// What stays the same throughout a search.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub accuracy: Accuracy,
    /// The gain below which no relative accuracy is sought.
    pub least_gain: f64,
    /// The most work at one multiplier that the verifier would repeat.
    pub longest_round: u64,
    pub report: &'a dyn Fn(Progress),
}

/// One move for each atom, with their mean cost and gain.
pub struct Plan {
    /// Empty once the plan is forgotten.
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
    /// How far they were sought, and the work that this took.
    pub search: SeparableSearch,
    pub work: u64,
    gain: Ratio,
}

/// How a multiplier was chosen.
enum Step {
    Secant,
    CuttingPlane,
    Bisection,
}

pub struct Search<'a> {
    pub sources: Vec<Source<'a>>,
    pub penalty: &'a Penalty,
    pub setting: Setting<'a>,
    /// Whether every piece is bounded in rational arithmetic.
    pub exact: bool,
    budget: Ratio,
    pub plans: Vec<Plan>,
    pub mixture: Mixture,
    /// The steepest ray, and its atom.
    pub ray: Option<(usize, Ray)>,
    pub dual: Option<Dual>,
    trials: Trials,
    /// The work for each atom after which any bound will do, so that a poor multiplier costs little.
    effort: u64,
    /// What kept the last round from its aim.
    shortfall: Option<Shortfall>,
    pub work: u64,
}

impl<'a> Search<'a> {
    pub fn new(sources: Vec<Source<'a>>, penalty: &'a Penalty, setting: Setting<'a>, work: u64) -> Search<'a> {
        let exact = sources.iter().all(Source::is_exact);
        let rest = Plan {
            maximizers: sources.iter().map(|source| Maximizer::rest(source.atom.origin.len())).collect(),
            cost: Ratio::ZERO,
            gain: Ratio::ZERO,
        };
        let budget = penalty.budget.lower().finite().cloned().unwrap_or(Ratio::ONE);
        let subdivided = match &sources[0].atom.loss {
            PreparedLoss::Whole(_) | PreparedLoss::Branched(_) => 0,
            PreparedLoss::Separable(sum) => sum.subdivided_terms() as u64,
        };
        Search {
            budget: if exact { budget } else { budget.round_down(64) },
            plans: vec![rest],
            mixture: Mixture { cheap: 0, dear: None, gain: Ratio::ZERO, slope: Ratio::ZERO },
            ray: None,
            dual: None,
            trials: Trials::new(penalty.order.clone(), exact, setting.accuracy.tolerance),
            effort: FIRST_EFFORT + TERM_EFFORT * subdivided,
            shortfall: None,
            work: work + 10 * sources.len() as u64,
            sources,
            penalty,
            setting,
            exact,
        }
    }

    pub fn is_separable(&self) -> bool {
        matches!(self.sources[0].atom.loss, PreparedLoss::Separable(_))
    }

    pub fn is_infinite(&self) -> bool {
        self.ray.as_ref().is_some_and(|(_, ray)| ray.rate == Extended::Infinity)
    }

    fn is_spent(&self) -> bool {
        self.work >= self.setting.accuracy.budget - self.setting.accuracy.budget / 8
    }

    /// Why the search ended, if that was before the gap closed.
    pub fn shortfall(&self) -> Shortfall {
        let is_blocked = self.trials.failed().is_some_and(|failed| *failed > self.mixture.slope || self.dual.is_none());
        let is_bounded = self.sources.iter().all(|source| source.atom.loss.slice().is_bounded());
        match self.shortfall {
            Some(Shortfall::Singular) if is_blocked => Shortfall::Singular,
            Some(Shortfall::Budget) if self.is_spent() && self.trials.failed().is_none() => Shortfall::Budget,
            _ if is_blocked && !is_bounded => Shortfall::Growth,
            _ if self.is_spent() => Shortfall::Budget,
            last => last.unwrap_or(Shortfall::Rounding),
        }
    }

    fn least_gain(&self) -> f64 {
        self.mixture.gain.to_f64().max(self.setting.least_gain)
    }

    /// The distance between the bounds, relative to the gain.
    fn gap(&self) -> f64 {
        self.dual.as_ref().map_or(f64::INFINITY, |dual| (&dual.gain - &self.mixture.gain).to_f64() / self.least_gain())
    }

    pub fn run(&mut self, first: Ratio) {
        let finest = (self.setting.accuracy.tolerance / 5.0).max(1e-16);
        let mut multiplier = if self.exact { first.simplified(3) } else { first.round_up(24) };
        let (mut idle, mut polished, mut step) = (0, 0, Step::Secant);
        for _ in 0..MAX_ROUNDS {
            let before = self.gap();
            let slack = (before * before / 16.0).min(if self.penalty.is_cap() { before / 64.0 } else { 1.0 }).min(0.01);
            self.try_multiplier(multiplier, if slack < 8.0 * finest { finest } else { slack });
            let gap = self.gap();

            let was_cut_short = self.shortfall == Some(Shortfall::Budget) && self.effort < self.setting.accuracy.budget;
            // A sum is dearest to bound just above its rate of growth, where the multiplier is plainly too low.
            let is_too_low = self.is_separable() && *self.penalty.order.exponent() > 1 && self.trials.was_lavish();
            if was_cut_short && gap > before / 4.0 && !is_too_low {
                self.effort = self.effort.saturating_mul(4);
            }
            idle = if gap < 0.999 * before || was_cut_short { 0 } else { idle + 1 };
            polished += usize::from(gap <= 0.8 * self.setting.accuracy.tolerance);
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
                Step::Secant if is_quick(4.0) || self.trials.count() <= 2 => {
                    self.trials.secant().map(|guess| (Step::Secant, guess))
                }
                Step::CuttingPlane if is_quick(2.0) || polished > 0 => {
                    self.trials.secant().map(|guess| (Step::Secant, guess))
                }
                Step::Bisection
                    if !is_quick(16.0)
                        && self.trials.bracket(&self.mixture.slope).is_some_and(|(low, high)| *high <= low * 16) =>
                {
                    self.trials.secant().map(|guess| (Step::Secant, guess))
                }
                Step::Bisection if is_quick(16.0) => None,
                Step::CuttingPlane | Step::Bisection => {
                    self.trials.bisection(&self.mixture.slope).map(|guess| (Step::Bisection, guess))
                }
                Step::Secant => None,
            };
            (step, multiplier) = guess.unwrap_or_else(|| (Step::CuttingPlane, self.next_by_cutting_plane()));
        }
    }

    /// Asks every atom, to within a relative slack.
    fn try_multiplier(&mut self, multiplier: Ratio, slack: f64) {
        let (penalty, count, start) = (self.penalty.times(&multiplier), self.sources.len(), self.work);
        let scale = self.least_gain().max((&multiplier * &self.budget).to_f64());
        let Setting { accuracy, longest_round, report, .. } = self.setting;
        let end = accuracy.budget.min(start.saturating_add(longest_round - longest_round / 32));
        let short = |width: f64| Ratio::from_f64(width).map_or(Ratio::ZERO, |width| width.round_down(10));
        let budget = end.saturating_sub(start) / (count as u64 + 1);
        let search =
            SeparableSearch { absolute: short(slack * scale), relative: short(slack), effort: self.effort, budget };
        let mut plan = Plan { maximizers: Vec::with_capacity(count), cost: Ratio::ZERO, gain: Ratio::ZERO };
        let (mut bounds, mut reported) = (Some(Vec::with_capacity(count)), start);
        self.shortfall = None;
        for (index, source) in self.sources.iter().enumerate() {
            let (atom, has_failed) = (source.atom, self.trials.failed().is_some());
            // A sum's goal must not depend on the other atoms, as the verifier repeats it.
            let (goal, is_first_failure) = match &atom.loss {
                PreparedLoss::Separable(_) => {
                    let is_new = bounds.is_some() || atom.loss.slice() != self.sources[index - 1].atom.loss.slice();
                    (search.goal(atom, count), !has_failed && is_new)
                }
                PreparedLoss::Whole(_) | PreparedLoss::Branched(_) => {
                    let budget = end.saturating_sub(self.work) / (count - index + 1) as u64;
                    (Goal { budget, ..search.goal(atom, count) }, !has_failed)
                }
            };
            let mut supremum = source.supremum(&penalty, goal, is_first_failure, &mut self.work);
            if !penalty.is_cap() {
                plan.cost += &(&atom.weight * &supremum.maximizer.cost);
            } else if let Some(known) = self.plans.last().map(|plan| &plan.maximizers[index])
                && known.gain > supremum.maximizer.gain
            {
                supremum.maximizer = known.clone();
            }
            plan.gain += &(&atom.weight * &supremum.maximizer.gain);
            plan.maximizers.push(supremum.maximizer);
            self.shortfall = self.shortfall.max(supremum.shortfall);
            match supremum.bound.finite() {
                Some(bound) => bounds.iter_mut().for_each(|bounds| bounds.push(bound.clone())),
                None => bounds = None,
            }
            if let Some(ray) =
                supremum.ray.filter(|ray| self.ray.as_ref().is_none_or(|(_, known)| known.rate < ray.rate))
            {
                self.ray = Some((index, ray));
            }
            self.work += 3;
            if self.work - reported >= REPORT_WORK {
                reported = self.work;
                report(Progress { work: self.work, budget: accuracy.budget, width: self.gap() });
            }
            if self.work - start > longest_round {
                (self.setting.accuracy.budget, self.shortfall) = (0, Some(Shortfall::Budget));
                return;
            }
            if self.is_infinite() {
                return;
            }
        }
        let spent = bounds.is_some().then(|| (&plan.cost / &self.budget).to_f64());
        if let Some(bounds) = bounds {
            let mean: Ratio = self.sources.iter().zip(&bounds).map(|(source, bound)| &source.atom.weight * bound).sum();
            let gain = mean + &multiplier * &self.budget;
            if self.dual.as_ref().is_none_or(|dual| gain < dual.gain) {
                self.dual =
                    Some(Dual { multiplier: multiplier.clone(), bounds, search, work: self.work - start, gain });
            }
        }
        self.trials.push(Trial { multiplier, spent });
        self.plans.push(plan);
        self.mix();
        self.forget_old_plans();
        report(Progress { work: self.work, budget: accuracy.budget, width: self.gap() });
    }

    /// Keeps the memory of the plans within a limit. The plan at rest is always kept.
    fn forget_old_plans(&mut self) {
        let kept = MAX_PLANNED / (self.sources.len() * (self.sources[0].atom.origin.len() + 4));
        for plan in 1..self.plans.len().saturating_sub(kept.max(1)) {
            if plan != self.mixture.cheap && Some(plan) != self.mixture.dear {
                self.plans[plan].maximizers = Vec::new();
            }
        }
    }

    /// Tries the newest plan with each of the others, and the ray with each.
    fn mix(&mut self) {
        let (newest, rate) = (self.plans.len() - 1, self.ray.as_ref().and_then(|(_, ray)| ray.rate.finite()));
        let is_cheap = |plan: usize| self.plans[plan].cost <= self.budget;
        let known = (0..=newest).filter(|&plan| !self.plans[plan].maximizers.is_empty());
        let pairs = known.clone().filter(|&other| is_cheap(other) != is_cheap(newest));
        let pairs = pairs.map(|other| if is_cheap(other) { (other, Some(newest)) } else { (newest, Some(other)) });
        let alone = known.filter(|&plan| is_cheap(plan) && (plan == newest || rate.is_some())).map(|plan| (plan, None));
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

    fn next_by_cutting_plane(&self) -> Ratio {
        let negligible = self.setting.accuracy.tolerance / 8.0 * self.least_gain();
        let negligible = Ratio::from_f64(negligible).unwrap_or(Ratio::ONE) / &self.budget;
        self.trials.cutting_plane(&self.mixture.slope, negligible, self.mixture.gain.is_zero())
    }
}
