//! Every outcome of a sample from a finite law, with its exact probability.

use dashu_base::UnsignedAbs;
use dashu_int::UBig;

use crate::number::{Ratio, Real};

/// Whether `left > right`, or `None` if the enclosures do not tell.
pub fn exceeds(left: &Real, right: &Real) -> Option<bool> {
    if left.is_at_most(right) { Some(false) } else { right.is_below(left).then_some(true) }
}

/// The law of the counts of each point among independent draws from a finite law.
///
/// Probabilities are integers over one denominator, so that an outcome costs one multiplication and
/// one division by small numbers.
#[derive(Clone, Debug)]
pub struct Multinomial {
    draws: usize,
    weights: Vec<UBig>,
}

impl Multinomial {
    /// Draws with the given relative weights. Panics unless they are nonnegative and not all zero.
    pub fn new(draws: usize, weights: &[Ratio]) -> Multinomial {
        let valid = weights.iter().any(Ratio::is_positive) && !weights.iter().any(Ratio::is_negative);
        assert!(valid, "not the weights of a law");
        let scale = weights.iter().fold(UBig::ONE, |scale, weight| {
            let missing = (weight * Ratio::integer(scale.clone())).denominator().clone();
            scale * missing
        });
        let whole = |weight: &Ratio| weight.numerator().unsigned_abs() * (&scale / weight.denominator());
        Multinomial { draws, weights: weights.iter().map(whole).collect() }
    }

    /// The number of outcomes of `draws` draws among `points` points, which is what an enumeration costs.
    pub fn outcome_count(draws: usize, points: usize) -> u64 {
        let step = |count: u64, point: u64| count.checked_mul(draws as u64 + point).map(|product| product / point);
        (1..points as u64).try_fold(1, step).unwrap_or(u64::MAX)
    }

    /// The probability of an event in the counts: exact, unless the event answers `None` for an outcome
    /// that it cannot decide, as [`exceeds`] may.
    pub fn probability<T: Into<Option<bool>>>(&self, mut event: impl FnMut(&[usize]) -> T) -> Real {
        let (mut certain, mut doubtful) = (UBig::ZERO, UBig::ZERO);
        self.visit(&mut |counts, mass| match event(counts).into() {
            Some(true) => certain += mass,
            Some(false) => {}
            None => doubtful += mass,
        });
        let lower = Ratio::new(certain, self.total());
        let upper = &lower + Ratio::new(doubtful, self.total());
        Real::between(lower, upper)
    }

    /// The expectation of a function of the counts.
    pub fn mean<T: Into<Real>>(&self, mut function: impl FnMut(&[usize]) -> T) -> Real {
        let mut sum = Real::ZERO;
        self.visit(&mut |counts, mass| sum += function(counts).into() * Ratio::integer(mass.clone()));
        sum / Ratio::integer(self.total())
    }

    /// The possible counts, each with its probability.
    pub fn outcomes(&self) -> Vec<(Vec<usize>, Ratio)> {
        let (total, mut outcomes) = (self.total(), Vec::new());
        self.visit(&mut |counts, mass| outcomes.push((counts.to_vec(), Ratio::new(mass.clone(), total.clone()))));
        outcomes
    }

    fn total(&self) -> UBig {
        self.weights.iter().sum::<UBig>().pow(self.draws)
    }

    /// Starts with every draw at one point, the reservoir, and moves draws from it to the others.
    fn visit(&self, each: &mut dyn FnMut(&[usize], &UBig)) {
        let possible: Vec<usize> = (0..self.weights.len()).filter(|&point| !self.weights[point].is_zero()).collect();
        let (&reservoir, others) = possible.split_last().expect("a weight is positive");
        let mut counts = vec![0; self.weights.len()];
        counts[reservoir] = self.draws;
        self.spread(reservoir, others, &mut counts, &self.weights[reservoir].pow(self.draws), each);
    }

    /// Visits the outcome in `counts`, then those that move more draws to `points`. The recursion is as
    /// deep as the number of points that an outcome uses.
    fn spread(
        &self,
        reservoir: usize,
        points: &[usize],
        counts: &mut [usize],
        mass: &UBig,
        each: &mut dyn FnMut(&[usize], &UBig),
    ) {
        each(counts, mass);
        let left = counts[reservoir];
        for (index, &point) in points.iter().enumerate().take_while(|_| left > 0) {
            let mut mass = mass.clone();
            for moved in 1..=left {
                mass = mass * (&self.weights[point] * (left + 1 - moved)) / (&self.weights[reservoir] * moved);
                (counts[point], counts[reservoir]) = (moved, left - moved);
                self.spread(reservoir, &points[index + 1..], counts, &mass, each);
            }
            (counts[point], counts[reservoir]) = (0, left);
        }
    }
}
