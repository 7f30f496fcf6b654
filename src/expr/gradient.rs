//! The exact gradient at a rational point, which exists unless the point is a true kink.
//!
//! Each term carries its directional derivative, a combination of the direction's coordinates and
//! of the absolute values of earlier such combinations. The function is differentiable if no
//! absolute value is left at the end, as with `relu(x)^2` or `x * abs(x)` at 0.

use std::collections::BTreeMap;

use super::{Binary, Expr, Scalar, Unary};
use crate::number::{Ratio, Real, ratio};

/// A function of the direction.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Basis {
    Coordinate(usize),
    /// The absolute value of a combination, scaled to lead with 1 so that equal kinks cancel.
    Kink(Vec<(Basis, Ratio)>),
    /// A possible kink of unknown shape. Its coefficient is never exact, so it never cancels.
    Unknown,
}

#[derive(Clone)]
struct Jet {
    value: Real,
    /// Empty only if the term is constant near the point.
    slope: BTreeMap<Basis, Real>,
}

impl Expr {
    /// The gradient at a point; `None` unless the function is shown to be differentiable there.
    pub fn gradient(&self, point: &[Ratio]) -> Option<Vec<Real>> {
        let coordinate = |(index, value): (usize, &Ratio)| Jet {
            value: value.into(),
            slope: BTreeMap::from([(Basis::Coordinate(index), Real::ONE)]),
        };
        let jet = self.eval(&point.iter().enumerate().map(coordinate).collect::<Vec<_>>());
        let mut gradient = vec![Real::ZERO; point.len()];
        for (basis, coefficient) in jet.slope {
            match basis {
                Basis::Coordinate(index) if coefficient.is_defined() => gradient[index] = coefficient,
                _ if coefficient == Real::ZERO => {}
                _ => return None,
            }
        }
        jet.value.is_defined().then_some(gradient)
    }
}

impl Jet {
    /// The chain rule, given the outer function's value and partial derivatives.
    fn chain<const N: usize>(value: Real, inner: [(&Jet, Real); N]) -> Jet {
        let mut slope = BTreeMap::new();
        for (jet, partial) in inner {
            for (basis, coefficient) in &jet.slope {
                *slope.entry(basis.clone()).or_insert(Real::ZERO) += coefficient * &partial;
            }
        }
        Jet { value, slope }
    }

    /// The absolute value of a term that may be zero here.
    fn kink(mut self) -> Jet {
        const LONGEST: usize = 8;
        let nonzero = || self.slope.iter().filter(|(_, coefficient)| **coefficient != Real::ZERO);
        let exact: Option<Vec<_>> = nonzero().map(|(basis, coefficient)| Some((basis, coefficient.exact()?))).collect();
        let (basis, scale) = match exact.as_deref() {
            Some([]) => return Jet { value: self.value.abs(), ..self },
            Some(terms @ [(_, lead), ..]) if self.value == Real::ZERO && terms.len() <= LONGEST => {
                let scaled = terms.iter().map(|(basis, coefficient)| ((*basis).clone(), *coefficient / *lead));
                (Basis::Kink(scaled.collect()), lead.abs().into())
            }
            _ => {
                let size: Real = nonzero().map(|(_, coefficient)| coefficient.abs()).sum();
                (Basis::Unknown, size * Real::between(-1, 1))
            }
        };
        self.slope = BTreeMap::from([(basis, scale)]);
        Jet { value: self.value.abs(), ..self }
    }

    /// The larger of two terms, which near a tie is (a + b + |a − b|)/2.
    fn larger(self, other: Jet) -> Jet {
        if self.value.is_below(&other.value) {
            return other;
        } else if other.value.is_below(&self.value) {
            return self;
        }
        let gap = self.clone().binary(Binary::Sub, other.clone()).kink();
        let halves = [&self, &other, &gap].map(|jet| (jet, ratio(1, 2).into()));
        Jet::chain(self.value.max(&other.value), halves)
    }
}

impl Scalar for Jet {
    fn constant(value: &Ratio) -> Jet {
        Jet::chain(value.into(), [])
    }

    fn pi() -> Jet {
        Jet::chain(Real::pi(), [])
    }

    fn unary(self, op: Unary) -> Jet {
        let (u, value) = (&self.value, self.value.clone().unary(op));
        let derivative = match op {
            Unary::Neg => -Real::ONE,
            Unary::Abs if u.is_below(0) => -Real::ONE,
            Unary::Abs if Real::ZERO.is_below(u) => Real::ONE,
            Unary::Abs => return self.kink(),
            Unary::Exp => value.clone(),
            Unary::Log => u.recip(),
            Unary::Sin => u.cos(),
            Unary::Cos => -u.sin(),
            Unary::Tanh => 1 - value.square(),
            Unary::Softplus => ((-u).exp() + 1).recip(),
        };
        Jet::chain(value, [(&self, derivative)])
    }

    fn binary(self, op: Binary, other: Jet) -> Jet {
        let (a, b) = (&self.value, &other.value);
        let value = a.clone().binary(op, b.clone());
        let (first, second) = match op {
            Binary::Add => (Real::ONE, Real::ONE),
            Binary::Sub => (Real::ONE, -Real::ONE),
            Binary::Mul => (b.clone(), a.clone()),
            Binary::Div => (b.recip(), -&value / b),
            Binary::Max => return self.larger(other),
            Binary::Min => return self.unary(Unary::Neg).larger(other.unary(Unary::Neg)).unary(Unary::Neg),
        };
        Jet::chain(value, [(&self, first), (&other, second)])
    }

    fn power(self, exponent: &Ratio) -> Jet {
        Jet::chain(self.value.pow(exponent), [(&self, self.value.pow(exponent - 1) * exponent)])
    }

    fn huber_loss(self, threshold: &Ratio) -> Jet {
        let derivative = self.value.max(-threshold).min(threshold);
        Jet::chain(self.value.clone().huber_loss(threshold), [(&self, derivative)])
    }
}
