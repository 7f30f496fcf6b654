//! Enclosures of nonnegative numbers far outside the range of floats, and the gamma function.

use std::ops::{Add, Mul};

use crate::number::{Interval, Ratio, Real};

/// Numbers below 2 to this power, about `e^-10000`, are not told apart from 0.
const FLOOR: i64 = -14_427;
/// A series stops once its remainder is below this share of its sum.
pub(super) const NEGLIGIBLE: f64 = 1e-16;

/// The number `mantissa · 2^exponent`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Wide {
    mantissa: Interval,
    exponent: i64,
}

impl Wide {
    /// The exponent keeps 0 from setting the scale of a sum.
    pub const ZERO: Wide = Wide { mantissa: Interval::ZERO, exponent: i64::MIN / 4 };

    /// The exponential.
    pub fn exp(logarithm: Interval) -> Wide {
        const LN_2: f64 = std::f64::consts::LN_2;
        let exponent = (logarithm.upper() / LN_2).clamp(-1e15, 1e15).floor();
        let rest = logarithm - Interval::new(LN_2, LN_2.next_up()) * exponent;
        Wide { mantissa: rest.exp(), exponent: exponent as i64 }
    }

    /// A number between 0 and this one.
    pub fn or_less(self) -> Wide {
        Wide { mantissa: self.mantissa.hull(Interval::ZERO), ..self }
    }

    /// Whether adding this to `sum` would change nothing that is reported.
    pub fn is_negligible_beside(self, sum: Wide) -> bool {
        self.scale() < (sum.scale() + libm::ilogb(NEGLIGIBLE) as i64).max(FLOOR)
    }

    /// The nearest enclosure in floats.
    pub fn to_interval(self) -> Interval {
        self.mantissa * power_of_two(self.exponent)
    }

    /// The enclosure of a number that is known to be a probability.
    pub fn to_probability(self) -> Real {
        if !self.mantissa.is_bounded() {
            return Real::between(0, 1);
        }
        if self.scale() < FLOOR {
            return Real::between(0, Ratio::dyadic(1, FLOOR as isize));
        }
        (Real::from(self.mantissa) * Ratio::dyadic(1, self.exponent as isize)).max(0).min(1)
    }

    /// The number is below 2 to the power of this plus 1.
    fn scale(self) -> i64 {
        self.exponent.saturating_add(libm::ilogb(self.mantissa.upper()).into())
    }

    fn normalized(mantissa: Interval, exponent: i64) -> Wide {
        if mantissa.upper() == 0.0 {
            return Wide::ZERO;
        }
        if (1e-30..1e30).contains(&mantissa.upper()) {
            return Wide { mantissa, exponent };
        }
        let shift = i64::from(libm::ilogb(mantissa.upper()).clamp(-1000, 1000));
        Wide { mantissa: mantissa * power_of_two(-shift), exponent: exponent + shift }
    }
}

fn power_of_two(exponent: i64) -> Interval {
    match exponent {
        ..-1000 => Interval::new(0.0, libm::scalbn(1.0, -1000)),
        1001.. => Interval::new(libm::scalbn(1.0, 1000), f64::INFINITY),
        _ => Interval::point(libm::scalbn(1.0, exponent as i32)),
    }
}

impl From<Interval> for Wide {
    fn from(value: Interval) -> Wide {
        Wide::normalized(value, 0)
    }
}

impl Add for Wide {
    type Output = Wide;
    fn add(self, other: Wide) -> Wide {
        let (large, small) = if self.exponent >= other.exponent { (self, other) } else { (other, self) };
        let aligned = small.mantissa * power_of_two(small.exponent - large.exponent);
        Wide::normalized(large.mantissa + aligned, large.exponent)
    }
}

impl<T: Into<Wide>> Mul<T> for Wide {
    type Output = Wide;
    fn mul(self, other: T) -> Wide {
        let other = other.into();
        Wide::normalized(self.mantissa * other.mantissa, self.exponent.saturating_add(other.exponent))
    }
}

/// `ln Γ(x)` for a positive multiple of 1/2.
///
/// Stirling's series is enveloping: its error lies between 0 and the first term left out.
pub(super) fn ln_gamma(mut x: f64) -> Interval {
    let mut skipped = Interval::ONE;
    while x < 20.0 {
        skipped = skipped * x;
        x += 1.0;
    }
    let x = Interval::point(x);
    let term = |divisor: f64, power: i32| (x.powi(power) * divisor).recip();
    let series = term(12.0, 1) - term(360.0, 3) + term(1260.0, 5) - term(1680.0, 7);
    let error = term(1188.0, 9).hull(Interval::ZERO);
    (x - 0.5) * x.ln() - x + ((Interval::PI * 2.0).sqrt() / skipped).ln() + series + error
}

/// `1 + r(0) + r(0) r(1) + …`, for ratios that are nonnegative, start below 1 and never grow.
pub(super) fn falling_series(ratio: impl Fn(f64) -> Interval) -> Interval {
    let (mut sum, mut term, mut index) = (Interval::ZERO, Interval::ONE, 0.0);
    loop {
        let ratio = ratio(index);
        let rest = term / (Interval::ONE - ratio);
        if !rest.is_bounded() || rest.upper() <= NEGLIGIBLE * sum.upper() {
            return sum + rest.hull(Interval::ZERO);
        }
        (sum, term, index) = (sum + term, term * ratio, index + 1.0);
    }
}
