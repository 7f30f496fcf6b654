//! The kinds of number over which an expression is evaluated.

use super::{Binary, Unary};
use crate::number::{Interval, Ratio, Real, ratio};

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

    /// ln(eᵃ + eᵇ), without forming either exponential.
    fn log_add_exp(self, other: Self) -> Self {
        let excess = self.binary(Binary::Sub, other.clone()).unary(Unary::Softplus);
        excess.binary(Binary::Add, other)
    }

    /// The value, if it is known to be a rational constant.
    fn rational(&self) -> Option<Ratio> {
        None
    }
}

/// m(|u| − m/2) with m = min(|u|, τ).
pub(super) fn huber_by_parts<T: Scalar>(u: T, threshold: T) -> T {
    let size = u.unary(Unary::Abs);
    let knee = size.clone().binary(Binary::Min, threshold);
    let half = knee.clone().binary(Binary::Div, T::constant(&ratio(2, 1)));
    knee.binary(Binary::Mul, size.binary(Binary::Sub, half))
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

    fn log_add_exp(self, other: f64) -> f64 {
        self.binary(Binary::Max, other) + (-(self - other).abs()).unary(Unary::Softplus)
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

        fn log_add_exp(self, other: Self) -> Self {
            self.ln_add_exp(other)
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
