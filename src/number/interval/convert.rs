//! Intervals from and to exact numbers.

use super::Interval;
use crate::number::{Ratio, Real};

impl Interval {
    /// A rational power. Unless the exponent is an integer, the base must be nonnegative.
    pub fn pow(self, exponent: &Ratio) -> Interval {
        if let Some(small) = exponent.to_i64().and_then(|integer| i32::try_from(integer).ok()) {
            self.powi(small)
        } else if exponent.is_negative() && self.contains(0.0) {
            Interval::UNDEFINED
        } else {
            self.powf(exponent.into())
        }
    }
}

impl From<f64> for Interval {
    fn from(value: f64) -> Interval {
        Interval::point(value)
    }
}

impl From<&Ratio> for Interval {
    fn from(value: &Ratio) -> Interval {
        const EXACT: u64 = 1 << f64::MANTISSA_DIGITS;
        match (i64::try_from(value.numerator()), u64::try_from(value.denominator())) {
            (Ok(top), Ok(bottom)) if top.unsigned_abs() <= EXACT && bottom <= EXACT => {
                Interval::point(top as f64) / bottom as f64
            }
            _ => {
                let (lower, upper) = value.to_f64_bounds();
                Interval::new(lower, upper)
            }
        }
    }
}

impl From<&Real> for Interval {
    fn from(value: &Real) -> Interval {
        let (lower, upper) = value.to_f64_bounds();
        Interval::new(lower, upper)
    }
}

impl From<Interval> for Real {
    fn from(value: Interval) -> Real {
        Real::between_floats(value.lower, value.upper)
    }
}
