//! Elementary functions of intervals, from Taylor series with proved error bounds.
//!
//! Nothing here calls a mathematical library. Each series is summed by Horner's rule in plain
//! floats. With u = 2⁻⁵³, coefficients rounded to nearest and argument t, that sum is off by at
//! most 1.01 u Σ (2i + 2) |cᵢ| |t|ⁱ (Higham, *Accuracy and Stability of Numerical Algorithms*,
//! section 5.1). Each kernel below adds its truncation and argument errors to that bound, and
//! arrives under the relative error of 8u that [`around`] allows.

use std::f64::consts::{FRAC_2_PI, LN_2, LOG2_E, SQRT_2};

use super::Interval;
use super::rounding::{add_down, add_up, mul_down, mul_up};

/// The first 32 bits of ln 2, and the rest rounded to nearest.
const LN_2_PARTS: [f64; 2] = [f64::from_bits(0x3FE6_2E42_FEE0_0000), f64::from_bits(0x3DEA_39EF_3579_3C76)];
/// Two pieces of 33 bits of π/2, and the rest rounded to nearest.
const HALF_PI_PARTS: [f64; 3] = [
    f64::from_bits(0x3FF9_21FB_5440_0000),
    f64::from_bits(0x3DD0_B461_1A60_0000),
    f64::from_bits(0x3BA3_198A_2E03_7073),
];
const UNIT: Interval = Interval { lower: -1.0, upper: 1.0 };

const EXP: [f64; 14] = factorial_series(0, 1);
const EXP_MINUS_ONE: [f64; 14] = factorial_series(1, 1);
const COS: [f64; 10] = factorial_series(0, 2);
const SIN: [f64; 9] = factorial_series(1, 2);
const ARTANH: [f64; 11] = {
    let mut series = [0.0; 11];
    let mut i = 0;
    while i < series.len() {
        series[i] = 1.0 / (2 * i + 1) as f64;
        i += 1;
    }
    series
};

/// The coefficients 1/(first + step·i)!. Factorials up to 18! are exact in floats.
const fn factorial_series<const N: usize>(first: usize, step: usize) -> [f64; N] {
    let mut series = [0.0; N];
    let (mut i, mut n, mut factorial) = (0, 0, 1.0);
    while i < N {
        while n < first + step * i {
            n += 1;
            factorial *= n as f64;
        }
        series[i] = 1.0 / factorial;
        i += 1;
    }
    series
}

#[inline]
fn horner<const N: usize>(series: &[f64; N], t: f64) -> f64 {
    series[..N - 1].iter().rev().fold(series[N - 1], |sum, c| sum * t + c)
}

/// All numbers within 8u of a positive float near 1, relatively.
#[inline]
fn around(value: f64) -> Interval {
    let error = value * (4.0 * f64::EPSILON);
    Interval { lower: (value - error).next_down(), upper: (value + error).next_up() }
}

/// The neighbors of a constant that was rounded to nearest.
const fn rounded(value: f64) -> Interval {
    Interval { lower: value.next_down(), upper: value.next_up() }
}

/// An integer near `x`, for |x| < 2⁵¹.
#[inline]
fn nearest_integer(x: f64) -> f64 {
    const SHIFT: f64 = (3u64 << 51) as f64;
    (x + SHIFT) - SHIFT
}

fn power_of_two(exponent: i64) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

/// eˣ = 2ᵏ eʳ with |r| < 0.35. Relative to eʳ > 0.7, Horner's rule costs 2(1 + r)eʳu < 5.6u, the
/// two roundings in r cost 0.8u, and the remainder r¹⁴/14! costs 0.1u.
fn exp(x: f64) -> Interval {
    if x == 0.0 {
        return Interval::ONE;
    } else if x > 710.0 {
        return Interval { lower: f64::MAX, upper: f64::INFINITY };
    } else if x < -746.0 {
        return Interval { lower: 0.0, upper: 0f64.next_up() };
    }
    let k = nearest_integer(x * LOG2_E);
    let r = (x - k * LN_2_PARTS[0]) - k * LN_2_PARTS[1];
    let Interval { lower, upper } = around(horner(&EXP, r));
    // 2ᵏ may be out of range, so it comes in two halves. The first product is exact.
    let half = k as i64 / 2;
    let (first, second) = (power_of_two(half), power_of_two(k as i64 - half));
    Interval { lower: mul_down(lower * first, second), upper: mul_up(upper * first, second) }
}

/// eˣ − 1. For |x| < 0.35 the series of (eˣ − 1)/x > 0.84 costs 2eˣu < 3.5u relatively.
fn exp_minus_one(x: f64) -> Interval {
    if x.abs() < 0.35 { around(horner(&EXP_MINUS_ONE, x)) * x } else { exp(x) - 1.0 }
}

/// ln(1 + t) = 2 artanh(s) with s = t/(2 + t), for |s| < 0.172. Two roundings in s cost 2.1u, the
/// series of artanh(s)/s ≥ 1 costs 2.1u, and its remainder is under s²²/22 < 0.1u.
fn ln_near_one(t: f64) -> Interval {
    if t.abs() < 1e-300 {
        // s would underflow. Here t − t² ≤ ln(1 + t) ≤ t.
        return Interval { lower: add_down(t, -mul_up(t, t)), upper: t };
    }
    let s = t / (2.0 + t);
    around(horner(&ARTANH, s * s)) * (2.0 * s)
}

/// ln x = k ln 2 + ln m for positive x, with m within a factor √2 of 1, so that m − 1 is exact.
fn ln(x: f64) -> Interval {
    if x == f64::INFINITY {
        return Interval { lower: 709.0, upper: x };
    }
    let (normal, shift) = if x.is_normal() { (x, 0) } else { (x * power_of_two(54), 54) };
    let mut k = (normal.to_bits() >> 52) as i64 - 1023 - shift;
    let mut m = f64::from_bits(normal.to_bits() & ((1 << 52) - 1) | 1f64.to_bits());
    if m > SQRT_2 {
        m /= 2.0;
        k += 1;
    }
    rounded(LN_2) * k as f64 + ln_near_one(m - 1.0)
}

/// ln(1 + t) for t ≥ 0.
fn ln_one_plus(t: f64) -> Interval {
    if t < 0.41 { ln_near_one(t) } else { (Interval::ONE + t).ln() }
}

/// sin(x + phase·π/2), for |x| < 2⁵⁰.
///
/// After reduction |r| ≤ 0.8. The series of sin(r)/r > 0.89 costs 2.9u + 0.2u for the rounding of r²,
/// and that of cos r > 0.69 costs 3.5u + 0.4u; both remainders are under 0.1u.
fn shifted_sine(x: f64, phase: i64) -> Interval {
    let k = nearest_integer(x * FRAC_2_PI);
    let turns = Interval::point(k);
    let reduced =
        Interval::point(x) - turns * HALF_PI_PARTS[0] - turns * HALF_PI_PARTS[1] - turns * rounded(HALF_PI_PARTS[2]);
    let r = reduced.lower;
    if r.abs() > 0.8 {
        return UNIT;
    }
    let quadrant = (k as i64 + phase) & 3;
    let value = match quadrant & 1 {
        0 => around(horner(&SIN, -r * r)) * r,
        _ if r == 0.0 => Interval::ONE,
        _ => around(horner(&COS, -r * r)),
    };
    // Both functions have slope at most 1, which covers the rest of `reduced`.
    let slack = reduced.width();
    let value = Interval { lower: add_down(value.lower, -slack).max(-1.0), upper: add_up(value.upper, slack).min(1.0) };
    if quadrant < 2 { value } else { -value }
}

fn tanh(x: f64) -> Interval {
    let size = x.abs();
    let value = if size > 0.5 {
        Interval::ONE - (exp(2.0 * size) + 1.0).recip() * 2.0
    } else {
        let growth = exp_minus_one(2.0 * size);
        growth / (growth + 2.0)
    };
    if x < 0.0 { -value } else { value }
}

fn softplus(x: f64) -> Interval {
    exp(-x.abs()).increasing(ln_one_plus) + x.max(0.0)
}

impl Interval {
    /// The image under an increasing function, given enclosures of its values.
    #[inline]
    fn increasing(self, function: impl Fn(f64) -> Interval) -> Interval {
        if self.lower == self.upper {
            function(self.lower)
        } else if self.is_defined() {
            Interval { lower: function(self.lower).lower, upper: function(self.upper).upper }
        } else {
            self
        }
    }

    /// The exponential.
    pub fn exp(self) -> Interval {
        self.increasing(exp)
    }

    /// The natural logarithm; undefined unless the whole interval is positive.
    pub fn ln(self) -> Interval {
        if self.lower > 0.0 { self.increasing(ln) } else { Interval::UNDEFINED }
    }

    /// The hyperbolic tangent.
    pub fn tanh(self) -> Interval {
        self.increasing(tanh)
    }

    /// ln(1 + eˣ).
    pub fn softplus(self) -> Interval {
        self.increasing(softplus)
    }

    /// ln(eˣ + eʸ), which increases in both.
    pub fn ln_add_exp(self, other: Interval) -> Interval {
        let at = |x: f64, y: f64| match x.max(y) {
            larger if larger.is_finite() => (Interval::point(x.min(y)) - larger).softplus() + larger,
            infinite => Interval::point(infinite),
        };
        self.join(other, || (at(self.lower, other.lower).lower, at(self.upper, other.upper).upper))
    }

    /// 1/(1 + e⁻ˣ), the derivative of [`softplus`](Self::softplus).
    pub fn sigmoid(self) -> Interval {
        ((-self).exp() + 1.0).recip()
    }

    /// The sine.
    pub fn sin(self) -> Interval {
        self.wave(0)
    }

    /// The cosine.
    pub fn cos(self) -> Interval {
        self.wave(1)
    }

    /// sin(x + phase·π/2): the values at the ends, and any crest or trough between them.
    fn wave(self, phase: i64) -> Interval {
        if !self.is_defined() {
            return self;
        } else if self.magnitude() > 1e15 || self.width() > 7.0 {
            return UNIT;
        }
        let mut range = shifted_sine(self.lower, phase);
        if self.lower < self.upper {
            range = range.hull(shifted_sine(self.upper, phase));
            let quarters = self * rounded(FRAC_2_PI);
            for n in quarters.lower as i64..=quarters.upper as i64 {
                match (n + phase) & 3 {
                    1 if quarters.contains(n as f64) => range.upper = 1.0,
                    3 if quarters.contains(n as f64) => range.lower = -1.0,
                    _ => {}
                }
            }
        }
        range
    }

    /// A real power of a nonnegative interval.
    ///
    /// Zero is taken as a limit, so a base that touches it under a negative exponent gives an
    /// unbounded result, not an undefined one.
    pub fn powf(self, exponent: Interval) -> Interval {
        if self.lower < 0.0 || !self.is_defined() || !exponent.is_defined() {
            return Interval::UNDEFINED;
        }
        let halves = (2.0 * exponent.lower) as i8;
        if exponent == Interval::point(f64::from(halves) / 2.0) && (halves >= 0 || self.lower > 0.0) {
            let whole = self.powi(i32::from(halves / 2));
            return whole * self.sqrt().powi(i32::from(halves % 2));
        }
        let logarithm =
            self.increasing(|x| if x > 0.0 { ln(x) } else { Interval { lower: f64::NEG_INFINITY, upper: -f64::MAX } });
        let power = (logarithm * exponent).exp();
        if self.upper == 0.0 && exponent.lower > 0.0 { Interval::ZERO } else { power }
    }
}
