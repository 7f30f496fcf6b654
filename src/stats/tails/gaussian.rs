//! Tails of the normal and chi-square laws.
//!
//! All are sums of the terms `T(a, y) = y^a e^(-y) / Γ(a + 1)`. The tails of a gamma law of shape `a` are
//! `P(a, y) = T(a, y) + T(a + 1, y) + …` and `Q(a, y) = T(a − 1, y) + Q(a − 1, y)`.

use super::wide::{NEGLIGIBLE, Wide, falling_series, ln_gamma};
use crate::number::{Interval, Ratio, Real};

/// The probability that a standard normal variable exceeds `x`.
pub fn normal_above(x: &Real) -> Real {
    let beyond = |size: Real| ChiSquare::new(1).above(&size.square()) / 2;
    if Real::ZERO.is_at_most(x) {
        beyond(x.clone())
    } else if x.is_at_most(0) {
        1 - beyond(-x)
    } else {
        beyond(x.max(0)).hull(&(1 - beyond(x.min(0))))
    }
}

/// The mean length `√2 Γ((d + 1)/2) / Γ(d/2)` of a standard normal vector with `d ≥ 1` coordinates.
pub fn chi_mean(degrees: usize) -> Real {
    let shape = degrees as f64 / 2.0;
    ((ln_gamma(shape + 0.5) - ln_gamma(shape)).exp() * Interval::point(2.0).sqrt()).into()
}

/// The law of the squared length of a normal vector whose covariance is the identity.
#[derive(Clone, Debug)]
pub struct ChiSquare {
    shape: f64,
    /// Half the noncentrality: the mean of the Poisson variable that is added to the shape.
    intensity: Interval,
}

impl ChiSquare {
    /// The central law. Panics without a degree of freedom.
    pub fn new(degrees: usize) -> ChiSquare {
        ChiSquare::noncentral(degrees, &Ratio::ZERO)
    }

    /// The law for a vector whose mean has squared length `noncentrality`; the cost of a tail grows in
    /// proportion to it. Panics if it is negative, or without a degree of freedom.
    pub fn noncentral(degrees: usize, noncentrality: &Ratio) -> ChiSquare {
        assert!(degrees > 0 && !noncentrality.is_negative(), "not the parameters of a chi-square law");
        ChiSquare { shape: degrees as f64 / 2.0, intensity: Interval::from(&(noncentrality / 2)) }
    }

    /// The probability of exceeding `x`.
    pub fn above(&self, x: &Real) -> Real {
        at_both_ends(x, Real::ONE, |y| {
            let central = gamma_tails(self.shape, y).1;
            if self.is_central() {
                return central;
            }
            // Σ_j T(j, λ) Q(a + j, y), where Q grows by one term at each step.
            mixture(Terms::new(0.0, self.intensity), central, Terms::new(self.shape, y))
        })
    }

    /// The probability of staying below `x`.
    pub fn below(&self, x: &Real) -> Real {
        at_both_ends(x, Real::ZERO, |y| {
            if self.is_central() {
                return gamma_tails(self.shape, y).0;
            }
            // Σ_j T(j, λ) P(a + j, y) = Σ_i T(a + i, y) Σ_(j ≤ i) T(j, λ).
            let mut poisson = Terms::new(0.0, self.intensity);
            let first = poisson.take();
            mixture(Terms::new(self.shape, y), first, poisson)
        })
    }

    fn is_central(&self) -> bool {
        self.intensity.upper() == 0.0
    }
}

/// Encloses a tail over all of `x`, given its value at 0 and as a function of `x/2 > 0`.
fn at_both_ends(x: &Real, at_zero: Real, tail: impl Fn(Interval) -> Wide) -> Real {
    // So far out, the series would be long and a float's square may overflow.
    const FAR: f64 = 1e100;
    if !x.is_defined() {
        return Real::undefined();
    }
    let at = |end: f64| match end {
        ..=0.0 => at_zero.clone(),
        FAR.. => tail(Interval::point(FAR)).to_probability().hull(&(1 - &at_zero)),
        _ => tail(Interval::point(end)).to_probability(),
    };
    let half = Interval::from(&(x / 2));
    if half.lower() > 0.0 && half.upper() < FAR && half.width() <= 1e-14 * half.lower() {
        return tail(half).to_probability();
    }
    at(half.lower()).hull(&at(half.upper()))
}

/// The terms `T(a, y), T(a + 1, y), …`.
struct Terms {
    shape: f64,
    y: Interval,
    next: Wide,
}

impl Terms {
    fn new(shape: f64, y: Interval) -> Terms {
        let power = if shape == 0.0 { Interval::ZERO } else { y.ln() * shape - ln_gamma(shape + 1.0) };
        Terms { shape, y, next: Wide::exp(power - y) }
    }

    fn take(&mut self) -> Wide {
        let term = self.next;
        self.shape += 1.0;
        self.next = term * (self.y / self.shape);
        term
    }

    /// The sum of the terms not yet taken, bounded by a geometric series once they fall.
    fn rest(&self) -> Option<Wide> {
        let ratio = self.y / (self.shape + 1.0);
        (ratio.upper() < 1.0).then(|| (self.next * (Interval::ONE - ratio).recip()).or_less())
    }
}

/// `Σ weight_i · level_i`, for a level that grows from `level` by the `steps` and stays below 1.
fn mixture(mut weights: Terms, mut level: Wide, mut steps: Terms) -> Wide {
    let mut sum = Wide::ZERO;
    loop {
        if let Some(rest) = weights.rest().filter(|rest| rest.is_negligible_beside(sum)) {
            return sum + rest;
        }
        if let Some(rise) = steps.rest().filter(|rise| rise.is_negligible_beside(level)) {
            let remaining = gamma_tails(weights.shape, weights.y).0;
            return sum + remaining * (level + rise);
        }
        sum = sum + weights.take() * level;
        level = level + steps.take();
    }
}

/// `P(a, y)` and `Q(a, y)`. The smaller is summed, and the other is its complement.
fn gamma_tails(shape: f64, y: Interval) -> (Wide, Wide) {
    let complement = |tail: Wide| Wide::from(Interval::ONE - tail.to_interval());
    if shape == 0.0 {
        return (Interval::ONE.into(), Wide::ZERO);
    }
    if y.upper() < shape + 0.75 {
        let below = Terms::new(shape, y).next * falling_series(|index| y / (shape + 1.0 + index));
        (below, complement(below))
    } else {
        let above = Terms::new(shape - 1.0, y).next * descent(shape, y);
        (complement(above), above)
    }
}

/// `Q(a, y) / T(a − 1, y)` for `y > a`.
fn descent(mut shape: f64, y: Interval) -> Interval {
    let (mut sum, mut term) = (Interval::ZERO, Interval::ONE);
    while shape >= 1.0 {
        // For a ≥ 1 the density falls at least as fast as its tangent in the logarithm.
        let ratio = Interval::point(shape - 1.0) / y;
        let rest = term / (Interval::ONE - ratio);
        if rest.upper() <= NEGLIGIBLE * sum.upper() {
            return sum + rest.hull(Interval::ZERO);
        }
        (sum, term, shape) = (sum + term, term * ratio, shape - 1.0);
    }
    if shape == 0.0 {
        return sum;
    }
    // Q(1/2, y) / T(−1/2, y) is x times Mills' ratio 1/(x + 1/(x + 2/(x + …))) at x = √(2y).
    let x = (y * 2.0).sqrt();
    let depth = 10 + (200.0 / y.lower()) as u32;
    let deepest = x + (Interval::point(f64::from(depth + 1)) / x).hull(Interval::ZERO);
    let fraction = (1..=depth).rev().fold(deepest, |rest, level| x + Interval::point(level.into()) / rest);
    sum + term * x / fraction
}
