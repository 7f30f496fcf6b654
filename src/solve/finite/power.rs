//! Powers in floats, with bounds.
//!
//! A multiplier λ is held as the *rate* λ^(1/k), and a penalty as (rate · distance)ᵏ, which stays in
//! range at orders where λ and the cost do not.

use crate::number::{Interval, Ratio};

/// More than underflow can lose, and less than the inverse of what overflow can hide.
const TINY: f64 = 1e-300;

/// The k-th power, for an order k.
#[derive(Clone, Copy)]
pub struct Power {
    pub order: f64,
    /// 2k, if it is an integer.
    halves: Option<u32>,
    enclosure: Interval,
    /// More than twice the relative error of a score whose power is taken by products: k roundings from
    /// that of rate · distance, at most k + 1 from the products and the root, and five from the rest.
    rounding: f64,
}

impl Power {
    pub fn new(order: &Ratio) -> Power {
        let (least, greatest) = order.to_f64_bounds();
        Power {
            order: order.to_f64(),
            halves: (2 * order).to_i64().map(|halves| halves as u32),
            enclosure: Interval::new(least, greatest),
            rounding: (2.0 * greatest + 8.0) * f64::EPSILON,
        }
    }

    #[inline(always)]
    pub fn raise(self, base: f64) -> f64 {
        match self.halves {
            Some(2) => base,
            Some(4) => base * base,
            Some(halves) => by_squaring(base, halves),
            None => libm::pow(base, self.order),
        }
    }

    /// An upper bound of the score of a point of this rounded loss, at a rate and distance at least these.
    #[inline(always)]
    pub fn greatest_score(self, loss: f64, rate: f64, distance: f64) -> f64 {
        let penalty = self.penalty(rate, distance, Interval::lower);
        let penalty = if penalty < TINY.recip() { penalty } else { TINY.recip() };
        loss - penalty + (self.rounding * (loss.abs() + penalty) + TINY)
    }

    /// A lower bound of the score of a point of this rounded loss, at a rate and distance at most these.
    #[inline(always)]
    pub fn least_score(self, loss: f64, rate: f64, distance: f64) -> f64 {
        let penalty = self.penalty(rate, distance, Interval::upper);
        loss - penalty - (self.rounding * (loss.abs() + penalty) + TINY)
    }

    #[inline(always)]
    fn penalty(self, rate: f64, distance: f64, end: impl Fn(Interval) -> f64) -> f64 {
        if self.halves.is_some() {
            return self.raise(rate * distance);
        }
        end((Interval::point(rate) * Interval::point(distance)).powf(self.enclosure))
    }

    /// About the k-th root.
    pub fn root(self, power: f64) -> f64 {
        match self.halves {
            Some(2) => power,
            Some(4) => power.sqrt(),
            _ => libm::pow(power, self.order.recip()),
        }
    }
}

fn by_squaring(base: f64, halves: u32) -> f64 {
    let (mut power, mut square, mut exponent) = (if halves % 2 == 1 { base.sqrt() } else { 1.0 }, base, halves / 2);
    while exponent > 0 {
        power *= if exponent % 2 == 1 { square } else { 1.0 };
        (square, exponent) = (square * square, exponent / 2);
    }
    power
}
