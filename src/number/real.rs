//! Real numbers, as exact rationals or as enclosures with rational ends.

use std::fmt;
use std::ops::{Add, Div, Mul, Neg, Sub};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::Extended::{self, Finite, Infinity, NegativeInfinity};
use super::Ratio;
use super::operators::{field, mixed};

/// Ends beyond 2 to this power, or nearer to 0 than its inverse, are rounded out to ∞ or 0.
pub(super) const MAX_MAGNITUDE: isize = 1 << 20;
/// An exact value with more bits than this becomes an enclosure, which bounds the cost of a step.
pub(super) const MAX_EXACT_SIZE: usize = 1 << 20;

/// A real number or an infinity, known exactly or to lie in `[lower, upper]`.
///
/// Every operation returns an enclosure of the true result, and stays exact while the result is
/// rational. One that is not known to be defined, such as `ln 0`, `∞ − ∞` or division by an
/// enclosure of 0, gives [`Real::undefined`], which spreads and satisfies no comparison.
///
/// `==` compares enclosures, not the numbers in them; compare those with [`Real::is_below`] and
/// [`Real::is_at_most`].
///
/// ```
/// use wasserproof::number::{Real, ratio};
///
/// assert_eq!(Real::from(ratio(9, 4)).sqrt(), Real::from(ratio(3, 2)));
/// let root = Real::from(2).with_precision(300).sqrt();
/// assert!(root.width() < 1e-89 && (&root * &root).contains(&Real::from(2)));
/// ```
#[derive(Clone, Debug)]
pub struct Real {
    lower: Extended,
    upper: Extended,
    bits: usize,
}

impl Real {
    /// The binary digits to which an irrational result is enclosed, unless more are asked for.
    pub const DEFAULT_PRECISION: usize = 128;
    /// The number 0.
    pub const ZERO: Real = Real::raw(Extended::ZERO, Extended::ZERO);
    /// The number 1.
    pub const ONE: Real = Real::raw(Finite(Ratio::ONE), Finite(Ratio::ONE));
    /// Positive infinity.
    pub const INFINITY: Real = Real::raw(Infinity, Infinity);

    const fn raw(lower: Extended, upper: Extended) -> Real {
        Real { lower, upper, bits: Real::DEFAULT_PRECISION }
    }

    /// A number known to lie between two ends; undefined if they are out of order.
    pub fn between(lower: impl Into<Extended>, upper: impl Into<Extended>) -> Real {
        let (lower, upper) = (lower.into(), upper.into());
        if lower <= upper { Real::raw(lower, upper) } else { Real::undefined() }
    }

    /// A number known to lie between two floats; undefined if one is NaN.
    pub fn between_floats(lower: f64, upper: f64) -> Real {
        let ends = Extended::from_f64(lower).zip(Extended::from_f64(upper));
        ends.map_or_else(Real::undefined, |(lower, upper)| Real::between(lower, upper))
    }

    /// An integer of any type.
    pub fn integer(value: impl Into<dashu_int::IBig>) -> Real {
        Ratio::integer(value).into()
    }

    /// The result of an operation that is not known to be defined.
    pub const fn undefined() -> Real {
        Real::raw(Infinity, NegativeInfinity)
    }

    /// Asks that whatever is computed from this number be enclosed to `bits` binary digits.
    pub fn with_precision(self, bits: usize) -> Real {
        Real { bits: bits.max(16), ..self }
    }

    /// The binary digits to which results are enclosed.
    pub fn precision(&self) -> usize {
        self.bits
    }

    /// The lower end.
    pub fn lower(&self) -> &Extended {
        &self.lower
    }

    /// The upper end.
    pub fn upper(&self) -> &Extended {
        &self.upper
    }

    /// The value, if it is known to be this rational.
    pub fn exact(&self) -> Option<&Ratio> {
        self.lower.finite().filter(|_| self.lower == self.upper)
    }

    /// Whether every operation behind this number was known to be defined.
    pub fn is_defined(&self) -> bool {
        !matches!((&self.lower, &self.upper), (Infinity, NegativeInfinity))
    }

    /// Whether both ends are finite.
    pub fn is_finite(&self) -> bool {
        self.lower.finite().is_some() && self.upper.finite().is_some()
    }

    /// Whether the value is certainly ∞ or certainly −∞.
    pub fn is_infinite(&self) -> bool {
        self.lower.finite().is_none() && self.lower == self.upper
    }

    /// Whether `self < other` is certain.
    pub fn is_below(&self, other: impl Into<Real>) -> bool {
        let other = other.into();
        self.is_defined() && other.is_defined() && self.upper < other.lower
    }

    /// Whether `self ≤ other` is certain.
    pub fn is_at_most(&self, other: impl Into<Real>) -> bool {
        let other = other.into();
        self.is_defined() && other.is_defined() && self.upper <= other.lower
    }

    /// Whether this enclosure contains all of another.
    pub fn contains(&self, other: &Real) -> bool {
        other.is_defined() && self.lower <= other.lower && other.upper <= self.upper
    }

    /// Whether the two enclosures have a point in common.
    pub fn overlaps(&self, other: &Real) -> bool {
        self.is_defined() && other.is_defined() && self.lower <= other.upper && other.lower <= self.upper
    }

    /// The distance between the ends, as a float.
    pub fn width(&self) -> f64 {
        match (&self.lower, &self.upper) {
            (lower, upper) if lower == upper => 0.0,
            (Finite(lower), Finite(upper)) => (upper - lower).to_f64(),
            _ => f64::INFINITY,
        }
    }

    /// The middle of the enclosure, if both ends are finite.
    pub fn midpoint(&self) -> Option<Ratio> {
        let (lower, upper) = self.lower.finite().zip(self.upper.finite())?;
        Some(if lower == upper { lower.clone() } else { (lower + upper) / 2 })
    }

    /// A float near the middle; NaN if the number is undefined or wholly unknown.
    pub fn to_f64(&self) -> f64 {
        self.lower.to_f64().midpoint(self.upper.to_f64())
    }

    /// The ends, rounded outward to floats.
    pub fn to_f64_bounds(&self) -> (f64, f64) {
        (self.lower.to_f64_bounds().0, self.upper.to_f64_bounds().1)
    }

    /// The absolute value.
    pub fn abs(&self) -> Real {
        self.max(-self).max(0)
    }

    /// The larger of two numbers.
    pub fn max(&self, other: impl Into<Real>) -> Real {
        self.combine(&other.into(), |a, b| Some(((&a.lower).max(&b.lower).clone(), (&a.upper).max(&b.upper).clone())))
    }

    /// The smaller of two numbers.
    pub fn min(&self, other: impl Into<Real>) -> Real {
        -(-self).max(-other.into())
    }

    /// The largest of some numbers; −∞ if there are none.
    pub fn largest(values: impl IntoIterator<Item = impl Into<Real>>) -> Real {
        values.into_iter().fold(-Real::INFINITY, |largest, value| largest.max(value))
    }

    /// The smallest of some numbers; ∞ if there are none.
    pub fn smallest(values: impl IntoIterator<Item = impl Into<Real>>) -> Real {
        values.into_iter().fold(Real::INFINITY, |smallest, value| smallest.min(value))
    }

    /// The smallest enclosure that contains both.
    pub fn hull(&self, other: &Real) -> Real {
        self.combine(other, |a, b| Some(((&a.lower).min(&b.lower).clone(), (&a.upper).max(&b.upper).clone())))
    }

    /// The smallest integer that is not below the number.
    pub fn ceil(&self) -> Real {
        self.increasing(|value| value.ceil().into(), NegativeInfinity, Infinity)
    }

    /// The largest integer that is not above the number.
    pub fn floor(&self) -> Real {
        -(-self).ceil()
    }

    /// `1 / self`.
    pub fn recip(&self) -> Real {
        if self.contains(&Real::ZERO) {
            return Real::undefined();
        }
        let invert = |end: &Extended| end.finite().map_or(Extended::ZERO, |value| Finite(1 / value));
        self.combine(self, |a, _| Some((invert(&a.upper), invert(&a.lower))))
    }

    /// Applies a nondecreasing function, given its enclosure at a rational and its limits at ∓∞.
    pub(super) fn increasing(&self, at: impl Fn(&Ratio) -> Real, bottom: Extended, top: Extended) -> Real {
        let image = |end: &Extended| match end {
            NegativeInfinity => Real::from(bottom.clone()),
            Finite(value) => at(value),
            Infinity => Real::from(top.clone()),
        };
        self.combine(self, |a, _| {
            let low = image(&a.lower);
            let high = if a.lower == a.upper { low.clone() } else { image(&a.upper) };
            (low.is_defined() && high.is_defined()).then_some((low.lower, high.upper))
        })
    }

    /// Builds the result of an operation from its ends, rounding long ends outward.
    fn combine(&self, other: &Real, ends: impl FnOnce(&Real, &Real) -> Option<(Extended, Extended)>) -> Real {
        let defined = self.is_defined() && other.is_defined();
        let Some((lower, upper)) = defined.then(|| ends(self, other)).flatten() else {
            return Real::undefined();
        };
        let bits = self.bits.max(other.bits);
        if lower == upper && lower.finite().is_none_or(|value| value.size() <= MAX_EXACT_SIZE) {
            return Real { lower, upper, bits };
        }
        Real { lower: shorten_down(lower, bits), upper: -&shorten_down(-&upper, bits), bits }
    }
}

/// A lower bound of `end` that is cheap to compute with.
fn shorten_down(end: Extended, bits: usize) -> Extended {
    let Some(value) = end.finite().filter(|value| value.size() > 4 * bits) else {
        return end;
    };
    match (value.magnitude(), value.is_negative()) {
        (magnitude, true) if magnitude > MAX_MAGNITUDE => NegativeInfinity,
        (magnitude, false) if magnitude > MAX_MAGNITUDE => Finite(Ratio::dyadic(1, MAX_MAGNITUDE - 1)),
        (magnitude, true) if magnitude < -MAX_MAGNITUDE => Finite(Ratio::dyadic(-1, 1 - MAX_MAGNITUDE)),
        (magnitude, false) if magnitude < -MAX_MAGNITUDE => Extended::ZERO,
        _ => Finite(value.round_down(bits + 16)),
    }
}

impl Add<&Real> for &Real {
    type Output = Real;
    fn add(self, other: &Real) -> Real {
        self.combine(other, |a, b| {
            let lower = a.lower.plus(&b.lower)?;
            let exact = a.lower == a.upper && b.lower == b.upper;
            let upper = if exact { lower.clone() } else { a.upper.plus(&b.upper)? };
            Some((lower, upper))
        })
    }
}

impl Sub<&Real> for &Real {
    type Output = Real;
    fn sub(self, other: &Real) -> Real {
        self.add(&other.neg())
    }
}

impl Mul<&Real> for &Real {
    type Output = Real;
    fn mul(self, other: &Real) -> Real {
        self.combine(other, |a, b| {
            if let (Some(a), Some(b)) = (a.exact(), b.exact()) {
                let product = Finite(a * b);
                return Some((product.clone(), product));
            }
            if a.is_infinite() && b.contains(&Real::ZERO) || b.is_infinite() && a.contains(&Real::ZERO) {
                return None;
            }
            let (low, high) = (a.lower.times(&b.lower), a.upper.times(&b.upper));
            if a.lower >= Extended::ZERO && b.lower >= Extended::ZERO {
                return Some((low, high));
            }
            let corners = [low, high, a.lower.times(&b.upper), a.upper.times(&b.lower)];
            corners.iter().min().cloned().zip(corners.iter().max().cloned())
        })
    }
}

impl Div<&Real> for &Real {
    type Output = Real;
    fn div(self, other: &Real) -> Real {
        self.mul(&other.recip())
    }
}

impl Neg for &Real {
    type Output = Real;
    fn neg(self) -> Real {
        Real { lower: -&self.upper, upper: -&self.lower, bits: self.bits }
    }
}

field!(Real);
mixed!(Real, Ratio);
mixed!(Real, &Ratio);

impl<T: Into<Extended>> From<T> for Real {
    fn from(value: T) -> Real {
        let value = value.into();
        Real::raw(value.clone(), value)
    }
}

impl From<&Real> for Real {
    fn from(value: &Real) -> Real {
        value.clone()
    }
}

impl PartialEq for Real {
    fn eq(&self, other: &Real) -> bool {
        self.lower == other.lower && self.upper == other.upper
    }
}

/// A short fraction as it is; anything else as a decimal, with six digits unless a precision is given.
/// Ends that differ in those digits are both shown, rounded outward.
impl fmt::Display for Real {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHORT: usize = 48;
        let digits = f.precision().unwrap_or(6);
        let decimal = |end: &Extended| end.finite().map_or_else(|| end.to_string(), |value| value.to_decimal(digits));
        if !self.is_defined() {
            return f.write_str("undefined");
        }
        if self.is_infinite() || self.exact().is_some_and(|value| value.size() <= SHORT) {
            return write!(f, "{}", self.lower);
        }
        if decimal(&self.lower) == decimal(&self.upper) {
            return write!(f, "≈{}", decimal(&self.lower));
        }
        write!(f, "[{}, {}]", decimal(&-&raised(&-&self.lower, digits)), decimal(&raised(&self.upper, digits)))
    }
}

/// A number whose nearest decimal of so many digits is not below `end`.
fn raised(end: &Extended, digits: usize) -> Extended {
    match end.finite() {
        Some(value) if value.to_decimal(digits).parse::<Ratio>().ok().is_none_or(|nearest| nearest < *value) => {
            Finite(value + value.abs() * Ratio::from(10).pow(1 - digits as i64) / 2)
        }
        _ => end.clone(),
    }
}

/// The stored form: a rational string, or both ends.
#[derive(Serialize, Deserialize)]
#[serde(untagged, deny_unknown_fields)]
#[serde(expecting = "expected a rational string such as \"1/3\", or `lower` and `upper`")]
enum Stored {
    Exact(Extended),
    Between { lower: Extended, upper: Extended },
}

impl Serialize for Real {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.lower == self.upper {
            return self.lower.serialize(serializer);
        }
        Stored::Between { lower: self.lower.clone(), upper: self.upper.clone() }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Real {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Real, D::Error> {
        match Stored::deserialize(deserializer)? {
            Stored::Exact(value) => Ok(value.into()),
            Stored::Between { lower, upper } if lower <= upper => Ok(Real::raw(lower, upper)),
            Stored::Between { .. } => Err(de::Error::custom("`lower` is above `upper`")),
        }
    }
}
