//! Fast rigorous enclosures with `f64` ends.
//!
//! This file has the arithmetic, which rounds outward by `rounding`. `elementary` builds the transcendental functions
//! on it, and `convert` goes to and from exact numbers.

mod convert;
mod elementary;
mod rounding;

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, Div, Mul, Neg, Sub};

use rounding::{add_down, add_up, div_down, div_up, mul_down, mul_up, sqrt_down, sqrt_up};

/// A closed set of reals with `f64` ends, closed under arithmetic: the result of an operation
/// contains its value at every choice of points from the operands.
///
/// An infinite end means that the set is unbounded, so `0 * [1, ∞]` is zero. An operation that may
/// be undefined somewhere on its operands gives [`UNDEFINED`](Self::UNDEFINED), which spreads to
/// all that is computed from it. Rounding never moves an end across zero.
///
/// ```
/// use wasserproof::number::Interval;
///
/// let x = Interval::new(0.0, 4.0);
/// assert_eq!(x.sqrt() * 3.0 - 1.0, Interval::new(-1.0, 5.0));
/// assert!(Interval::ONE.exp().contains(std::f64::consts::E));
/// assert!(!x.ln().is_defined());
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    lower: f64,
    upper: f64,
}

impl Interval {
    /// Exactly zero.
    pub const ZERO: Interval = Interval { lower: 0.0, upper: 0.0 };
    /// Exactly one.
    pub const ONE: Interval = Interval { lower: 1.0, upper: 1.0 };
    /// The whole line.
    pub const ENTIRE: Interval = Interval { lower: f64::NEG_INFINITY, upper: f64::INFINITY };
    /// A value that may not exist. Both ends are NaN, so every comparison with them is false.
    pub const UNDEFINED: Interval = Interval { lower: f64::NAN, upper: f64::NAN };
    /// An enclosure of π.
    pub const PI: Interval = Interval { lower: std::f64::consts::PI, upper: std::f64::consts::PI.next_up() };

    /// The reals from `lower` to `upper`; undefined unless `lower <= upper`.
    #[inline]
    pub fn new(lower: f64, upper: f64) -> Interval {
        if lower <= upper {
            Interval { lower: lower.min(f64::MAX), upper: upper.max(f64::MIN) }
        } else {
            Interval::UNDEFINED
        }
    }

    /// One number. An infinity stands for all that lies beyond the largest float.
    #[inline]
    pub fn point(x: f64) -> Interval {
        Interval::new(x, x)
    }

    /// An upper bound on `constant + slope · at`, without the work of a lower one; ∞ if there is none.
    #[inline]
    pub(crate) fn line_above(constant: f64, slope: f64, at: f64) -> f64 {
        if (constant + slope * at).is_finite() {
            return add_up(mul_up(slope, at), constant);
        }
        let value = Interval::point(slope) * at + constant;
        if value.is_defined() { value.upper } else { f64::INFINITY }
    }

    /// The lower end.
    #[inline]
    pub fn lower(self) -> f64 {
        self.lower
    }

    /// The upper end.
    #[inline]
    pub fn upper(self) -> f64 {
        self.upper
    }

    /// A finite point inside: the middle, or the point nearest zero if the interval is unbounded.
    #[inline]
    pub fn midpoint(self) -> f64 {
        if self.is_bounded() || !self.is_defined() {
            self.lower.midpoint(self.upper)
        } else {
            0f64.clamp(self.lower, self.upper)
        }
    }

    /// The length, rounded up.
    #[inline]
    pub fn width(self) -> f64 {
        add_up(self.upper, -self.lower)
    }

    /// The largest absolute value.
    #[inline]
    pub fn magnitude(self) -> f64 {
        self.lower.abs().max(self.upper.abs())
    }

    /// Whether the value is known to exist.
    #[inline]
    pub fn is_defined(self) -> bool {
        self.lower <= self.upper
    }

    /// Whether both ends are finite.
    #[inline]
    pub fn is_bounded(self) -> bool {
        self.lower.is_finite() && self.upper.is_finite()
    }

    /// Whether `x` lies inside.
    #[inline]
    pub fn contains(self, x: f64) -> bool {
        self.lower <= x && x <= self.upper
    }

    /// The least interval that contains both.
    #[inline]
    pub fn hull(self, other: Interval) -> Interval {
        self.join(other, || (self.lower.min(other.lower), self.upper.max(other.upper)))
    }

    /// The common part; `None` if there is none, or if either is undefined.
    #[inline]
    pub fn intersect(self, other: Interval) -> Option<Interval> {
        let common = self.join(other, || (self.lower.max(other.lower), self.upper.min(other.upper)));
        common.is_defined().then_some(common)
    }

    /// The smaller of two numbers.
    #[inline]
    pub fn min(self, other: Interval) -> Interval {
        self.join(other, || (self.lower.min(other.lower), self.upper.min(other.upper)))
    }

    /// The larger of two numbers.
    #[inline]
    pub fn max(self, other: Interval) -> Interval {
        self.join(other, || (self.lower.max(other.lower), self.upper.max(other.upper)))
    }

    /// The absolute value.
    #[inline]
    pub fn abs(self) -> Interval {
        if self.contains(0.0) {
            Interval { lower: 0.0, upper: self.magnitude() }
        } else if self.upper < 0.0 {
            -self
        } else {
            self
        }
    }

    /// The square, which unlike `x * x` is never negative.
    #[inline]
    pub fn square(self) -> Interval {
        let Interval { lower, upper } = self.abs();
        Interval { lower: mul_down(lower, lower), upper: mul_up(upper, upper) }
    }

    /// The reciprocal; undefined if the interval contains zero.
    #[inline]
    pub fn recip(self) -> Interval {
        Interval::ONE / self
    }

    /// The square root; undefined if the interval reaches below zero.
    #[inline]
    pub fn sqrt(self) -> Interval {
        if self.lower >= 0.0 {
            Interval { lower: sqrt_down(self.lower), upper: sqrt_up(self.upper) }
        } else {
            Interval::UNDEFINED
        }
    }

    /// An integer power, with 0⁰ = 1.
    pub fn powi(self, exponent: i32) -> Interval {
        let base = if exponent < 0 { self.recip() } else { self };
        let count = exponent.unsigned_abs();
        if !base.is_defined() {
            return base;
        }
        let Interval { lower, upper } = if count.is_multiple_of(2) { base.abs() } else { base };
        let down = |x: f64| {
            if x >= 0.0 { repeated(x, count, mul_down) } else { -repeated(-x, count, mul_up) }
        };
        let upper = if upper >= 0.0 { repeated(upper, count, mul_up) } else { -down(-upper) };
        Interval { lower: down(lower), upper }
    }

    /// Huber's loss: x²/2 up to a nonnegative `threshold`, and linear beyond.
    pub fn huber(self, threshold: Interval) -> Interval {
        // The loss grows with |x| and with the threshold, so the ends give its range.
        let at = |size: f64, threshold: f64| {
            let knee = Interval::point(size.min(threshold));
            knee * (Interval::point(size) - knee * 0.5)
        };
        if threshold.lower < 0.0 {
            return Interval::UNDEFINED;
        }
        let size = self.abs();
        size.join(threshold, || (at(size.lower, threshold.lower).lower, at(size.upper, threshold.upper).upper))
    }

    /// The interval with the given ends, if both operands are defined.
    #[inline]
    fn join(self, other: Interval, ends: impl FnOnce() -> (f64, f64)) -> Interval {
        if self.is_defined() && other.is_defined() {
            let (lower, upper) = ends();
            Interval { lower, upper }
        } else {
            Interval::UNDEFINED
        }
    }
}

/// A power of a nonnegative number by repeated squaring, every product rounded the same way.
#[inline]
fn repeated(mut base: f64, mut count: u32, multiply: impl Fn(f64, f64) -> f64) -> f64 {
    let mut power = if count & 1 == 1 { base } else { 1.0 };
    while count > 1 {
        count >>= 1;
        base = multiply(base, base);
        if count & 1 == 1 {
            power = multiply(power, base);
        }
    }
    power
}

impl Neg for Interval {
    type Output = Interval;

    #[inline]
    fn neg(self) -> Interval {
        Interval { lower: -self.upper, upper: -self.lower }
    }
}

impl Add for Interval {
    type Output = Interval;

    #[inline]
    fn add(self, other: Interval) -> Interval {
        Interval { lower: add_down(self.lower, other.lower), upper: add_up(self.upper, other.upper) }
    }
}

impl Sub for Interval {
    type Output = Interval;

    #[inline]
    fn sub(self, other: Interval) -> Interval {
        self + -other
    }
}

impl Mul for Interval {
    type Output = Interval;

    #[inline]
    fn mul(self, other: Interval) -> Interval {
        let (a, b, c, d) = (self.lower, self.upper, other.lower, other.upper);
        self.join(other, || {
            if c >= 0.0 {
                (mul_down(a, if a >= 0.0 { c } else { d }), mul_up(b, if b >= 0.0 { d } else { c }))
            } else if d <= 0.0 {
                (mul_down(b, if b >= 0.0 { c } else { d }), mul_up(a, if a >= 0.0 { d } else { c }))
            } else {
                (mul_down(a, d).min(mul_down(b, c)), mul_up(a, c).max(mul_up(b, d)))
            }
        })
    }
}

impl Div for Interval {
    type Output = Interval;

    #[inline]
    fn div(self, other: Interval) -> Interval {
        if other.contains(0.0) {
            return Interval::UNDEFINED;
        }
        let (top, bottom) = if other.upper < 0.0 { (-self, -other) } else { (self, other) };
        let (a, b, c, d) = (top.lower, top.upper, bottom.lower, bottom.upper);
        top.join(bottom, || (div_down(a, if a >= 0.0 { d } else { c }), div_up(b, if b >= 0.0 { c } else { d })))
    }
}

macro_rules! with_floats {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator<f64> for Interval {
            type Output = Interval;

            #[inline]
            fn $method(self, other: f64) -> Interval {
                self.$method(Interval::point(other))
            }
        }
    )*};
}
with_floats!(Add add, Sub sub, Mul mul, Div div);

impl Sum for Interval {
    fn sum<I: Iterator<Item = Interval>>(terms: I) -> Interval {
        terms.fold(Interval::ZERO, Add::add)
    }
}

impl fmt::Display for Interval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_defined() { write!(f, "[{:?}, {:?}]", self.lower, self.upper) } else { f.write_str("undefined") }
    }
}
