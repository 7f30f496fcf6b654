//! The value of a function at a point, and its composition with others.

use super::{Expr, Scalar};
use crate::number::{Ratio, Real};

/// The extra binary digits with which the normal form is as narrow as any other way to take the same steps.
/// So a lower bound that a certificate states is met, whichever form gave it.
const GUARD: usize = 48;

impl Expr {
    /// The value at a point, in any kind of number.
    ///
    /// # Panics
    ///
    /// If the point has fewer coordinates than [`dimension`](Self::dimension).
    pub fn eval<T: Scalar>(&self, point: &[T]) -> T {
        self.normal().eval_as_written(point, T::constant)
    }

    /// The value at a rational point: exact where each step is, and undefined where one is.
    pub fn at(&self, point: &[Ratio]) -> Real {
        if !self.0.has_exponential {
            return self.eval(&point.iter().map(Real::from).collect::<Vec<_>>());
        }
        // The normal form takes logarithms of weights, which would hide a rational value such as log((e⁰ + e⁰)/2).
        if self.normal() != self
            && let Some(value) = self.substitute(&point.iter().map(Expr::from).collect::<Vec<_>>()).as_constant()
        {
            return value.into();
        }
        let long = |value: &Ratio| Real::from(value).with_precision(Real::DEFAULT_PRECISION + GUARD);
        self.normal().eval_as_written(&point.iter().map(long).collect::<Vec<_>>(), long)
    }

    /// The function with each coordinate replaced by the term at its index.
    pub fn substitute(&self, coordinates: &[Expr]) -> Expr {
        self.eval_as_written(coordinates, Scalar::constant)
    }
}
