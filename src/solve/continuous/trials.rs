//! The multipliers tried so far, and the rules that choose the next one.

use crate::number::Ratio;
use crate::problem::Order;

/// A multiplier that was tried, and the share of the budget that it led to; none if it gave no bound.
pub struct Trial {
    pub multiplier: Ratio,
    pub spent: Option<f64>,
}

pub struct Trials {
    trials: Vec<Trial>,
    order: Order,
    /// Whether the search is in rational arithmetic, where short multipliers are worth seeking.
    exact: bool,
    tolerance: f64,
}

fn exactly(value: f64) -> Ratio {
    Ratio::from_f64(value).unwrap_or(Ratio::ONE)
}

impl Trials {
    pub fn new(order: Order, exact: bool, tolerance: f64) -> Trials {
        Trials { trials: Vec::new(), order, exact, tolerance }
    }

    pub fn push(&mut self, trial: Trial) {
        self.trials.push(trial);
    }

    pub fn count(&self) -> usize {
        self.trials.len()
    }

    /// Whether the last multiplier led to many times the budget.
    pub fn was_lavish(&self) -> bool {
        self.trials.last().and_then(|trial| trial.spent).is_some_and(|spent| spent > 16.0)
    }

    /// The highest multiplier that gave no bound.
    pub fn failed(&self) -> Option<&Ratio> {
        self.trials.iter().filter(|trial| trial.spent.is_none()).map(|trial| &trial.multiplier).max()
    }

    /// The multiplier at which the cost would meet the budget if the loss were a quadratic.
    pub fn secant(&self) -> Option<Ratio> {
        let order = self.order.finite()?.to_f64();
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

    /// Positive multipliers between which the best one seems to lie, given the best mixture's slope.
    pub fn bracket<'a>(&'a self, slope: &'a Ratio) -> Option<(&'a Ratio, &'a Ratio)> {
        let is_within = |trial: &&Trial| trial.spent.is_some_and(|spent| spent <= 1.0);
        let high = self.trials.iter().filter(is_within).map(|trial| &trial.multiplier).min()?;
        let low = self.trials.iter().filter(|trial| !is_within(trial)).map(|trial| &trial.multiplier).max()?.max(slope);
        (low.is_positive() && low < high).then_some((low, high))
    }

    /// The middle of the bracket; the geometric one while its ends are far apart.
    pub fn bisection(&self, slope: &Ratio) -> Option<Ratio> {
        let (low, high) = self.bracket(slope)?;
        Some(if *high > low * 16 {
            Ratio::dyadic(1, (high.magnitude() + low.magnitude()).div_euclid(2))
        } else {
            Ratio::simplest_between(&((2 * low + high) / 3), &((low + high) / 2))
        })
    }

    /// The slope of the best mixture, kept above the multipliers that gave no bound.
    ///
    /// Without a slope the multiplier falls, to a `negligible` one, or to 0 if no move has gained at all.
    pub fn cutting_plane(&self, slope: &Ratio, negligible: Ratio, is_gainless: bool) -> Ratio {
        if self.order.finite().is_none() {
            return Ratio::ZERO;
        }
        let next = if self.exact {
            if slope.size() > 160 { slope.round_up(64) } else { slope.clone() }
        } else if slope.is_positive() {
            (slope * exactly(1.0 + self.tolerance / 8.0)).round_up(52)
        } else {
            self.descent(negligible, is_gainless)
        };
        let Some(failed) = self.failed() else { return next };
        let failures = self.trials.iter().rev().take_while(|trial| trial.spent.is_none()).count();
        // Below them a multiplier gives no bound either, but every other round it may raise the lower one.
        let is_near = |trial: &Trial| (&trial.multiplier - &next).abs() <= &next * exactly(self.tolerance);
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
    fn descent(&self, negligible: Ratio, is_gainless: bool) -> Ratio {
        let positive = self.trials.iter().map(|trial| &trial.multiplier).filter(|multiplier| multiplier.is_positive());
        let lowest = positive.min().cloned().unwrap_or_default();
        let lower = lowest * Ratio::dyadic(1, -3 * self.trials.len() as isize);
        if is_gainless && self.trials.len() > 3 && self.failed().is_none() {
            return Ratio::ZERO;
        }
        lower.max(negligible).round_down(24)
    }
}
