//! The kinds of number over which an expression is evaluated.

use super::builtin::huber_by_parts;
use super::{Binary, Unary};
use crate::number::{Interval, Ratio, Real};

/// A kind of number with the operations of [`Node`](super::Node).
///
/// An operation outside its domain gives the type's own undefined value, such as NaN.
pub trait Scalar: Clone {
    /// A rational.
    fn constant(value: &Ratio) -> Self;

    /// The number π.
    fn pi() -> Self;

    /// A function of one number.
    fn unary(self, op: Unary) -> Self;

    /// A function of two numbers.
    fn binary(self, op: Binary, other: Self) -> Self;

    /// A rational power.
    fn power(self, exponent: &Ratio) -> Self;

    /// Huber's loss, with a nonnegative threshold.
    fn huber_loss(self, threshold: &Ratio) -> Self {
        huber_by_parts(self, Self::constant(threshold))
    }

    /// The value, if it is known to be a rational constant.
    fn rational(&self) -> Option<Ratio> {
        None
    }
}

impl Scalar for f64 {
    fn constant(value: &Ratio) -> f64 {
        value.to_f64()
    }

    fn pi() -> f64 {
        std::f64::consts::PI
    }

    fn unary(self, op: Unary) -> f64 {
        match op {
            Unary::Neg => -self,
            Unary::Abs => self.abs(),
            Unary::Exp => libm::exp(self),
            Unary::Log if self == 0.0 => f64::NAN,
            Unary::Log => libm::log(self),
            Unary::Sin => libm::sin(self),
            Unary::Cos => libm::cos(self),
            Unary::Tanh => libm::tanh(self),
            Unary::Softplus => self.max(0.0) + libm::log1p(libm::exp(-self.abs())),
        }
    }

    fn binary(self, op: Binary, other: f64) -> f64 {
        match op {
            Binary::Add => self + other,
            Binary::Sub => self - other,
            Binary::Mul => self * other,
            Binary::Div if other == 0.0 => f64::NAN,
            Binary::Div => self / other,
            _ if self.is_nan() || other.is_nan() => f64::NAN,
            Binary::Min => self.min(other),
            Binary::Max => self.max(other),
        }
    }

    fn power(self, exponent: &Ratio) -> f64 {
        match exponent.to_f64() {
            2.0 => self * self,
            0.5 => self.sqrt(),
            ..0.0 if self == 0.0 => f64::NAN,
            exponent => libm::pow(self, exponent),
        }
    }
}

/// The two kinds of enclosure name their operations alike.
macro_rules! enclosure_operations {
    () => {
        fn constant(value: &Ratio) -> Self {
            value.into()
        }

        fn unary(self, op: Unary) -> Self {
            match op {
                Unary::Neg => -self,
                Unary::Abs => self.abs(),
                Unary::Exp => self.exp(),
                Unary::Log => self.ln(),
                Unary::Sin => self.sin(),
                Unary::Cos => self.cos(),
                Unary::Tanh => self.tanh(),
                Unary::Softplus => self.softplus(),
            }
        }

        fn binary(self, op: Binary, other: Self) -> Self {
            match op {
                Binary::Add => self + other,
                Binary::Sub => self - other,
                Binary::Mul => self * other,
                Binary::Div => self / other,
                Binary::Min => self.min(other),
                Binary::Max => self.max(other),
            }
        }

        fn power(self, exponent: &Ratio) -> Self {
            self.pow(exponent)
        }
    };
}

impl Scalar for Interval {
    enclosure_operations!();

    fn pi() -> Interval {
        Interval::PI
    }

    fn huber_loss(self, threshold: &Ratio) -> Interval {
        self.huber(threshold.into())
    }
}

impl Scalar for Real {
    enclosure_operations!();

    fn pi() -> Real {
        Real::pi()
    }

    fn rational(&self) -> Option<Ratio> {
        self.exact().cloned()
    }
}
