//! Exact rational numbers.

use std::fmt;
use std::ops::{Add, Div, Mul, Neg, Sub};

use dashu_base::{Abs, Approximation, BitTest, Sign};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::operators::field;

/// An exact rational number, always in lowest terms with a positive denominator.
///
/// Division by zero panics, as it does for integers; [`Real`](super::Real) makes it undefined.
///
/// ```
/// use wasserproof::number::{Ratio, ratio};
///
/// let tenth: Ratio = "0.1".parse()?;
/// assert_eq!(3 * &tenth + ratio(7, 10), 1);
/// # Ok::<(), wasserproof::number::NumberError>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ratio(RBig);

/// The fraction `numerator / denominator`.
pub fn ratio(numerator: i64, denominator: i64) -> Ratio {
    Ratio(RBig::from_parts_signed(numerator.into(), denominator.into()))
}

impl Ratio {
    /// The number 0.
    pub const ZERO: Ratio = Ratio(RBig::ZERO);
    /// The number 1.
    pub const ONE: Ratio = Ratio(RBig::ONE);

    /// The fraction `numerator / denominator`, of integers of any size.
    pub fn new(numerator: impl Into<IBig>, denominator: impl Into<UBig>) -> Ratio {
        Ratio(RBig::from_parts(numerator.into(), denominator.into()))
    }

    /// An integer of any type.
    pub fn integer(value: impl Into<IBig>) -> Ratio {
        Ratio(RBig::from(value.into()))
    }

    /// The number `mantissa · 2^exponent`.
    pub fn dyadic(mantissa: impl Into<IBig>, exponent: isize) -> Ratio {
        match usize::try_from(exponent) {
            Ok(shift) => Ratio::integer(mantissa.into() << shift),
            Err(_) => Ratio::new(mantissa, UBig::ONE << exponent.unsigned_abs()),
        }
    }

    /// The exact value of a float, unless it is infinite or NaN.
    pub fn from_f64(value: f64) -> Option<Ratio> {
        RBig::try_from(value).ok().map(Ratio)
    }

    /// The fraction with the smallest denominator strictly between two numbers.
    pub fn simplest_between(lower: &Ratio, upper: &Ratio) -> Ratio {
        Ratio(RBig::simplest_in(lower.0.clone(), upper.0.clone()))
    }

    /// The numerator, which carries the sign.
    pub fn numerator(&self) -> &IBig {
        self.0.numerator()
    }

    /// The denominator.
    pub fn denominator(&self) -> &UBig {
        self.0.denominator()
    }

    /// The bits in the numerator and the denominator together.
    pub fn size(&self) -> usize {
        self.numerator().bit_len() + self.denominator().bit_len()
    }

    /// An integer within 1 of `log2 |self|`, for a nonzero number.
    pub fn magnitude(&self) -> isize {
        self.numerator().bit_len() as isize - self.denominator().bit_len() as isize
    }

    /// Whether this is 0.
    pub fn is_zero(&self) -> bool {
        self.0.is_zero()
    }

    /// Whether this is below 0.
    pub fn is_negative(&self) -> bool {
        self.0.sign() == Sign::Negative
    }

    /// Whether this is above 0.
    pub fn is_positive(&self) -> bool {
        !self.is_zero() && !self.is_negative()
    }

    /// Whether the denominator is 1.
    pub fn is_integer(&self) -> bool {
        self.0.is_int()
    }

    /// The absolute value.
    pub fn abs(&self) -> Ratio {
        Ratio(self.0.clone().abs())
    }

    /// −1, 0 or 1.
    pub fn signum(&self) -> Ratio {
        Ratio(self.0.signum())
    }

    /// The largest integer that is not above this.
    pub fn floor(&self) -> Ratio {
        Ratio::integer(self.0.floor())
    }

    /// The smallest integer that is not below this.
    pub fn ceil(&self) -> Ratio {
        Ratio::integer(self.0.ceil())
    }

    /// An integer power. A negative power of 0 panics.
    pub fn pow(&self, exponent: i64) -> Ratio {
        Ratio(self.0.pow(exponent as isize))
    }

    /// The value as a machine integer, if it is an integer that fits.
    pub fn to_i64(&self) -> Option<i64> {
        self.is_integer().then(|| i64::try_from(self.numerator()).ok())?
    }

    /// The nearest float; infinite beyond the range of floats.
    pub fn to_f64(&self) -> f64 {
        const EXACT: u64 = 1 << f64::MANTISSA_DIGITS;
        match (i64::try_from(self.numerator()), u64::try_from(self.denominator())) {
            // Both convert exactly, and IEEE division rounds to nearest.
            (Ok(top), Ok(bottom)) if top.unsigned_abs() <= EXACT && bottom <= EXACT => top as f64 / bottom as f64,
            _ => self.0.to_f64().value(),
        }
    }

    /// The nearest floats below and above, which are equal if the value is a float.
    pub fn to_f64_bounds(&self) -> (f64, f64) {
        let nearest = match self.0.to_f64() {
            Approximation::Exact(value) => return (value, value),
            Approximation::Inexact(value, _) => value,
        };
        let too_high = Ratio::from_f64(nearest).map_or(nearest > 0.0, |rounded| rounded > *self);
        if too_high { (nearest.next_down(), nearest) } else { (nearest, nearest.next_up()) }
    }

    /// `⌊self · 2^shift⌋`.
    pub(super) fn floor_shifted(&self, shift: isize) -> IBig {
        use dashu_base::DivEuclid;
        let (top, bottom) = (self.numerator(), IBig::from(self.denominator().clone()));
        match usize::try_from(shift) {
            Ok(shift) => (top << shift).div_euclid(bottom),
            Err(_) => top.div_euclid(bottom << shift.unsigned_abs()),
        }
    }

    /// A number at most this one, and equal to it in the first `bits` binary digits.
    pub fn round_down(&self, bits: usize) -> Ratio {
        let shift = bits as isize - self.magnitude();
        Ratio::dyadic(self.floor_shifted(shift), -shift)
    }

    /// A number at least this one, and equal to it in the first `bits` binary digits.
    pub fn round_up(&self, bits: usize) -> Ratio {
        -(-self).round_down(bits)
    }

    /// The nearest decimal with the given number of significant digits, at any magnitude.
    pub fn to_decimal(&self, digits: usize) -> String {
        if self.is_zero() {
            return "0".to_owned();
        }
        let ten = Ratio::from(10);
        let mut exponent = ((self.magnitude() - 1) as f64 * std::f64::consts::LOG10_2).floor() as i64 - 1;
        let figures = loop {
            let figures = (self.abs() * ten.pow(digits as i64 - 1 - exponent)).0.round().to_string();
            if figures.len() <= digits.max(1) {
                break figures;
            }
            exponent += 1;
        };
        let figures = figures.trim_end_matches('0');
        let with_point = |at: usize| match figures.split_at_checked(at) {
            Some((whole, fraction)) if !fraction.is_empty() => format!("{whole}.{fraction}"),
            _ => format!("{figures:0<at$}"),
        };
        let text = match exponent {
            -4..0 => format!("0.{}{figures}", "0".repeat((-exponent - 1) as usize)),
            0..7 => with_point(exponent as usize + 1),
            _ => format!("{}e{exponent}", with_point(1)),
        };
        if self.is_negative() { format!("-{text}") } else { text }
    }
}

macro_rules! delegate {
    ($($op:ident $method:ident),*) => {$(
        impl $op<&Ratio> for &Ratio {
            type Output = Ratio;
            fn $method(self, other: &Ratio) -> Ratio {
                Ratio($op::$method(&self.0, &other.0))
            }
        }
    )*};
}
delegate!(Add add, Sub sub, Mul mul, Div div);
field!(Ratio);

impl Neg for &Ratio {
    type Output = Ratio;
    fn neg(self) -> Ratio {
        Ratio(-&self.0)
    }
}

impl From<i64> for Ratio {
    fn from(value: i64) -> Ratio {
        Ratio::integer(value)
    }
}

impl From<&Ratio> for Ratio {
    fn from(value: &Ratio) -> Ratio {
        value.clone()
    }
}

impl PartialEq<i64> for Ratio {
    fn eq(&self, other: &i64) -> bool {
        self.to_i64() == Some(*other)
    }
}

impl PartialOrd<i64> for Ratio {
    fn partial_cmp(&self, other: &i64) -> Option<std::cmp::Ordering> {
        Some(self.cmp(&Ratio::from(*other)))
    }
}

impl fmt::Display for Ratio {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0.to_string())
    }
}

impl fmt::Debug for Ratio {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
