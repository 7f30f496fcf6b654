//! What a network asks of the numbers that flow through it, and of its weights.

use std::ops::{Add, Div, Mul, Neg, Sub};

use crate::expr::Expr;
use crate::number::Ratio;

/// A value that can flow forward through a network: a number, or a formula in the inputs.
pub trait Signal: Clone + Add<Output = Self> + Mul<Output = Self> {
    /// The rectified power unit `max(self, 0)^order`, for an order of at least 1.
    fn rectified_power(self, order: u32) -> Self;
}

/// An ordered field: the weights of a network, exact or floating.
pub trait Field:
    Clone
    + PartialOrd
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
{
    /// The integer `value`.
    fn from_integer(value: i64) -> Self;

    /// The larger of the two.
    fn larger(self, other: Self) -> Self {
        if other > self { other } else { self }
    }

    /// The absolute value.
    fn absolute(&self) -> Self {
        self.clone().larger(-self.clone())
    }

    /// `self^exponent` by repeated squaring, which in floats is the same on every processor.
    fn power(&self, exponent: u32) -> Self {
        match exponent {
            0 => Self::from_integer(1),
            1 => self.clone(),
            _ if exponent % 2 == 1 => self.power(exponent - 1) * self.clone(),
            _ => (self.clone() * self.clone()).power(exponent / 2),
        }
    }
}

impl<T: Field> Signal for T {
    fn rectified_power(self, order: u32) -> Self {
        self.larger(T::from_integer(0)).power(order)
    }
}

impl Signal for Expr {
    fn rectified_power(self, order: u32) -> Self {
        self.relu().pow(i64::from(order))
    }
}

impl Field for Ratio {
    fn from_integer(value: i64) -> Self {
        Ratio::from(value)
    }
}

impl Field for f64 {
    fn from_integer(value: i64) -> Self {
        value as f64
    }
}

/// The sum of the terms, 0 if there are none.
pub(super) fn sum<T: Field>(terms: impl IntoIterator<Item = T>) -> T {
    terms.into_iter().fold(T::from_integer(0), T::add)
}

/// The sum of the magnitudes: the l1 norm, which measures a gradient against the maximum norm.
pub fn absolute_sum<T: Field>(vector: &[T]) -> T {
    sum(vector.iter().map(T::absolute))
}

/// The infinity norm of a matrix: the largest absolute sum of a row.
pub fn infinity_norm<T: Field>(rows: &[Vec<T>]) -> T {
    rows.iter().map(|row| absolute_sum(row)).fold(T::from_integer(0), T::larger)
}
