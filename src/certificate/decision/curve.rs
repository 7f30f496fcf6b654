//! The functions of one term, with their derivatives and where they are convex.

use crate::expr::{Binary, Scalar, Unary};
use crate::number::{Interval, Ratio, ratio};

/// A function of one number.
#[derive(Clone, Debug, PartialEq)]
pub enum Curve {
    Exp,
    Log,
    Sin,
    Cos,
    Tanh,
    Softplus,
    Power(Ratio),
    Huber(Ratio),
    /// 1 up to and at 0, and 0 beyond.
    Step,
}

impl Curve {
    pub fn value(&self, u: Interval) -> Interval {
        match self {
            Curve::Step if !u.is_defined() => u,
            Curve::Step => Interval::new(f64::from(u.upper() <= 0.0), f64::from(u.lower() <= 0.0)),
            _ => self.smooth_value(u),
        }
    }

    /// The value in any kind of number, with 0 for a step.
    pub fn smooth_value<T: Scalar>(&self, u: T) -> T {
        match self {
            Curve::Exp => u.unary(Unary::Exp),
            Curve::Log => u.unary(Unary::Log),
            Curve::Sin => u.unary(Unary::Sin),
            Curve::Cos => u.unary(Unary::Cos),
            Curve::Tanh => u.unary(Unary::Tanh),
            Curve::Softplus => u.unary(Unary::Softplus),
            Curve::Power(exponent) => u.power(exponent),
            Curve::Huber(threshold) => u.huber_loss(threshold),
            Curve::Step => T::constant(&Ratio::ZERO),
        }
    }

    /// The first derivative, with 0 for a step.
    pub fn slope<T: Scalar>(&self, u: T) -> T {
        let number = |value: i64| T::constant(&value.into());
        match self {
            Curve::Exp => u.unary(Unary::Exp),
            Curve::Log => number(1).binary(Binary::Div, u),
            Curve::Sin => u.unary(Unary::Cos),
            Curve::Cos => u.unary(Unary::Sin).unary(Unary::Neg),
            Curve::Tanh => number(1).binary(Binary::Sub, u.unary(Unary::Tanh).power(&2.into())),
            Curve::Softplus => {
                number(1).binary(Binary::Div, u.unary(Unary::Neg).unary(Unary::Exp).binary(Binary::Add, number(1)))
            }
            Curve::Power(exponent) => u.power(&(exponent - 1)).binary(Binary::Mul, T::constant(exponent)),
            Curve::Huber(tau) => u.binary(Binary::Max, T::constant(&-tau)).binary(Binary::Min, T::constant(tau)),
            Curve::Step => number(0),
        }
    }

    /// An enclosure of the second derivative, or of the rates at which the first changes. It is undefined for a step.
    pub fn bend(&self, u: Interval) -> Interval {
        match self {
            Curve::Exp => u.exp(),
            Curve::Log => -u.square().recip(),
            Curve::Sin | Curve::Cos => -self.value(u),
            Curve::Tanh => u.tanh() * self.slope(u) * -2.0,
            Curve::Softplus => u.sigmoid() * (-u).sigmoid(),
            Curve::Power(exponent) => u.pow(&(exponent - 2)) * Interval::from(&(exponent * (exponent - 1))),
            Curve::Huber(_) => Interval::new(0.0, 1.0),
            Curve::Step => Interval::UNDEFINED,
        }
    }

    /// Whether it is shown to be convex, and whether concave, on the part of a range where it is defined.
    pub fn shape(&self, u: Interval) -> [bool; 2] {
        let is_even = |exponent: &Ratio| (exponent * ratio(1, 2)).is_integer();
        match self {
            Curve::Exp | Curve::Softplus | Curve::Huber(_) => [true, false],
            Curve::Log => [false, true],
            Curve::Power(exponent) if !exponent.is_integer() || u.lower() >= 0.0 => {
                let is_root = exponent.is_positive() && *exponent < 1;
                [!is_root, is_root]
            }
            Curve::Power(exponent) if u.upper() <= 0.0 => [is_even(exponent), !is_even(exponent)],
            Curve::Power(exponent) => [exponent.is_positive() && is_even(exponent), false],
            _ => [self.bend(u).lower() >= 0.0, self.bend(u).upper() <= 0.0],
        }
    }
}
