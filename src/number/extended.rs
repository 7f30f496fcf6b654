//! The rationals with both infinities.

use std::fmt;
use std::ops::Neg;

use super::Ratio;

/// A rational or an infinity: an end of an enclosure or of a coordinate's range.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Extended {
    /// Below every rational.
    NegativeInfinity,
    /// A rational.
    Finite(Ratio),
    /// Above every rational.
    Infinity,
}

use Extended::{Finite, Infinity, NegativeInfinity};

impl Extended {
    /// The number 0.
    pub const ZERO: Extended = Finite(Ratio::ZERO);

    /// The exact value of a float, unless it is NaN.
    pub fn from_f64(value: f64) -> Option<Extended> {
        match value {
            f64::INFINITY => Some(Infinity),
            f64::NEG_INFINITY => Some(NegativeInfinity),
            _ => Ratio::from_f64(value).map(Finite),
        }
    }

    /// The rational, unless this is infinite.
    pub fn finite(&self) -> Option<&Ratio> {
        match self {
            Finite(value) => Some(value),
            _ => None,
        }
    }

    /// The nearest float.
    pub fn to_f64(&self) -> f64 {
        match self {
            NegativeInfinity => f64::NEG_INFINITY,
            Finite(value) => value.to_f64(),
            Infinity => f64::INFINITY,
        }
    }

    /// The nearest floats below and above.
    pub fn to_f64_bounds(&self) -> (f64, f64) {
        self.finite().map_or_else(|| (self.to_f64(), self.to_f64()), Ratio::to_f64_bounds)
    }

    /// The sum, unless it is ∞ − ∞.
    pub(super) fn plus(&self, other: &Extended) -> Option<Extended> {
        match (self, other) {
            (Finite(a), Finite(b)) => Some(Finite(a + b)),
            (Infinity, NegativeInfinity) | (NegativeInfinity, Infinity) => None,
            (Finite(_), infinite) | (infinite, _) => Some(infinite.clone()),
        }
    }

    /// The product, with 0 · ∞ = 0 as for the ends of intervals.
    pub(super) fn times(&self, other: &Extended) -> Extended {
        match (self, other) {
            (Finite(a), Finite(b)) => Finite(a * b),
            _ if *self == Extended::ZERO || *other == Extended::ZERO => Extended::ZERO,
            _ if (*self > Extended::ZERO) == (*other > Extended::ZERO) => Infinity,
            _ => NegativeInfinity,
        }
    }
}

impl Neg for &Extended {
    type Output = Extended;
    fn neg(self) -> Extended {
        match self {
            NegativeInfinity => Infinity,
            Finite(value) => Finite(-value),
            Infinity => NegativeInfinity,
        }
    }
}

impl<T: Into<Ratio>> From<T> for Extended {
    fn from(value: T) -> Extended {
        Finite(value.into())
    }
}

impl fmt::Display for Extended {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            NegativeInfinity => f.pad("-inf"),
            Finite(value) => value.fmt(f),
            Infinity => f.pad("inf"),
        }
    }
}
