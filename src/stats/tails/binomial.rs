//! The binomial law, and the confidence bounds that invert it.

use super::multinomial::Multinomial;
use super::wide::{Wide, falling_series, ln_gamma};
use crate::number::{Interval, Ratio, Real};

/// The law of the number of successes in independent trials.
#[derive(Clone, Debug)]
pub struct Binomial {
    trials: usize,
    chance: Ratio,
}

impl Binomial {
    /// Trials that each succeed with probability `chance`. Panics unless it is from 0 to 1.
    pub fn new(trials: usize, chance: Ratio) -> Binomial {
        assert!(!chance.is_negative() && chance <= 1, "not a probability");
        Binomial { trials, chance }
    }

    /// The exact probability of an event in the count, as in [`Multinomial::probability`]. The cost
    /// grows with the square of the number of trials.
    pub fn probability<T: Into<Option<bool>>>(&self, mut event: impl FnMut(usize) -> T) -> Real {
        Multinomial::new(self.trials, &[self.chance.clone(), 1 - &self.chance]).probability(|counts| event(counts[0]))
    }

    /// Encloses the probability of `count` successes or more. The cost grows with the root of the
    /// number of trials.
    pub fn at_least(&self, count: usize) -> Real {
        if count == 0 || count > self.trials || self.chance.is_zero() || self.chance == 1 {
            let certain = count == 0 || count <= self.trials && self.chance == 1;
            return i64::from(certain).into();
        }
        if Ratio::integer(count) <= Ratio::integer(self.trials) * &self.chance {
            return 1 - self.at_most(count - 1);
        }
        let (n, k) = (self.trials as f64, count as f64);
        let (success, failure) = (Interval::from(&self.chance), Interval::from(&(1 - &self.chance)));
        let ways = ln_gamma(n + 1.0) - ln_gamma(k + 1.0) - ln_gamma(n - k + 1.0);
        let first = Wide::exp(ways + success.ln() * k + failure.ln() * (n - k));
        let odds = success / failure;
        (first * falling_series(|index| odds * (n - k - index).max(0.0) / (k + 1.0 + index))).to_probability()
    }

    /// Encloses the probability of `count` successes or fewer.
    pub fn at_most(&self, count: usize) -> Real {
        Binomial::new(self.trials, 1 - &self.chance).at_least(self.trials.saturating_sub(count))
    }

    /// Encloses the probability that the count exceeds a number.
    pub fn above(&self, threshold: &Real) -> Real {
        let first = (threshold.floor() + 1).max(0).min(Real::integer(self.trials + 1));
        let (least, most) = first.to_f64_bounds();
        match (first.is_defined(), least == most) {
            (false, _) => Real::undefined(),
            (true, true) => self.at_least(least as usize),
            (true, false) => self.at_least(least as usize).hull(&self.at_least(most as usize)),
        }
    }
}

/// The Clopper–Pearson interval for a chance, rounded outward. Each end is on the wrong side of the
/// truth with probability at most `risk`. Panics if there are more successes than trials.
pub fn clopper_pearson(successes: usize, trials: usize, risk: f64) -> Real {
    assert!(successes <= trials, "more successes than trials");
    let lower = |successes: usize| {
        let (mut low, mut high) = (Ratio::ZERO, Ratio::ONE);
        for _ in 0..48 {
            let middle = (&low + &high) / 2;
            let too_small = Binomial::new(trials, middle.clone()).at_least(successes).to_f64_bounds().1 <= risk;
            *(if too_small { &mut low } else { &mut high }) = middle;
        }
        low
    };
    Real::between(lower(successes), 1 - lower(trials - successes))
}
