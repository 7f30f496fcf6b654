//! Building functions with operators and methods, folding constants on the way.

use std::iter::Sum;
use std::ops::{Add, Div, Mul, Neg, Sub};

use itertools::Itertools;

use super::syntax::Operator;
use super::term::Range;
use super::{Binary, Builtin, Expr, MAX_BITS, Node, Scalar, Unary};
use crate::number::{Ratio, Real, ratio};

macro_rules! unary_methods {
    ($($(#[$doc:meta])* $name:ident $op:ident)*) => {$(
        $(#[$doc])*
        pub fn $name(&self) -> Expr {
            Expr::unary(Unary::$op, self)
        }
    )*};
}

impl Expr {
    /// A rational constant.
    pub fn constant(value: Ratio) -> Expr {
        Expr::new(Node::Constant(value))
    }

    /// The number π.
    pub fn pi() -> Expr {
        Expr::new(Node::Pi)
    }

    /// A coordinate, counted from 0.
    pub fn coordinate(index: usize) -> Expr {
        Expr::new(Node::Coordinate(index))
    }

    /// A function of one term.
    pub fn unary(op: Unary, u: &Expr) -> Expr {
        match (op, u.node()) {
            (Unary::Neg, Node::Constant(value)) => (-value).into(),
            (Unary::Neg, Node::Unary(Unary::Neg, inner)) => inner.clone(),
            (Unary::Abs, Node::Constant(value)) => value.abs().into(),
            (Unary::Exp | Unary::Cos, _) if u.is(0) => 1.into(),
            (Unary::Sin | Unary::Tanh, _) if u.is(0) => 0.into(),
            (Unary::Log, _) if u.is(1) => 0.into(),
            // Written out, the logistic loss overflows long before its value is large.
            (Unary::Log, Node::Binary(Binary::Add, one, power) | Node::Binary(Binary::Add, power, one))
                if one.is(1)
                    && let Node::Unary(Unary::Exp, exponent) = power.node() =>
            {
                exponent.softplus()
            }
            _ => Expr::new(Node::Unary(op, u.clone())),
        }
    }

    /// A function of two terms.
    pub fn binary(op: Binary, a: &Expr, b: &Expr) -> Expr {
        use Binary::{Add, Div, Max, Min, Mul, Sub};
        if let (Some(a), Some(b)) = (a.as_constant(), b.as_constant())
            && let Some(value) = Real::from(a).binary(op, b.into()).exact()
        {
            return value.into();
        }
        match op {
            Add | Sub if b.is(0) => a.clone(),
            Add if a.is(0) => b.clone(),
            Sub if a.is(0) => -b,
            Sub if a == b && a.is_total() => 0.into(),
            Add if let Some(negated) = b.without_minus() => a - negated,
            Sub if let Some(negated) = b.without_minus() => a + negated,
            Mul | Div if b.is(1) => a.clone(),
            Mul if a.is(1) => b.clone(),
            Mul if a.is(-1) => -b,
            Mul if a.is(0) && b.is_total() || b.is(0) && a.is_total() => 0.into(),
            Mul if a == b => a.square(),
            Min | Max if a == b => a.clone(),
            _ => Expr::new(Node::Binary(op, a.clone(), b.clone())),
        }
    }

    /// The outermost operation, applied to as many other terms as it has.
    pub(crate) fn with_children(&self, children: &[Expr]) -> Expr {
        match self.node() {
            Node::Unary(op, _) => Expr::unary(*op, &children[0]),
            Node::Binary(op, ..) => Expr::binary(*op, &children[0], &children[1]),
            Node::Power(_, exponent) => children[0].clone().power(exponent),
            Node::Huber(_, threshold) => children[0].clone().huber_loss(threshold),
            Node::Constant(_) | Node::Pi | Node::Coordinate(_) => self.clone(),
        }
    }

    unary_methods! {
        /// The absolute value.
        abs Abs
        /// The exponential.
        exp Exp
        /// The natural logarithm.
        ln Log
        /// The sine.
        sin Sin
        /// The cosine.
        cos Cos
        /// The hyperbolic tangent.
        tanh Tanh
        /// ln(1 + eᵘ).
        softplus Softplus
    }

    /// The positive part.
    pub fn relu(&self) -> Expr {
        self.max(0)
    }

    /// The square root.
    pub fn sqrt(&self) -> Expr {
        self.pow(ratio(1, 2))
    }

    /// The square.
    pub fn square(&self) -> Expr {
        self.pow(2)
    }

    /// The norm of a vector of this order, which is at least 1; with none, its largest absolute entry.
    pub(crate) fn norm(entries: &[Expr], order: Option<Expr>) -> Expr {
        let total = |terms: Vec<Expr>| terms.into_iter().tree_reduce(|a, b| a + b).unwrap_or_else(|| 0.into());
        match order.filter(|_| entries.len() > 1) {
            None => entries.iter().map(Expr::abs).tree_reduce(|a, b| a.max(b)).unwrap_or_else(|| 0.into()),
            Some(two) if two == 2.into() => total(entries.iter().map(Expr::square).collect()).sqrt(),
            Some(order) => total(entries.iter().map(|entry| entry.abs().pow(&order)).collect()).pow(1 / order),
        }
    }

    /// A power. An exponent that is not a rational constant needs a positive base.
    pub fn pow(&self, exponent: impl Into<Expr>) -> Expr {
        Operator::Power.apply(self.clone(), exponent.into())
    }

    /// The smaller of two.
    pub fn min(&self, other: impl Into<Expr>) -> Expr {
        Expr::binary(Binary::Min, self, &other.into())
    }

    /// The larger of two.
    pub fn max(&self, other: impl Into<Expr>) -> Expr {
        Expr::binary(Binary::Max, self, &other.into())
    }

    /// The nearest value between two bounds.
    pub fn clamp(&self, lower: impl Into<Expr>, upper: impl Into<Expr>) -> Expr {
        self.max(lower).min(upper)
    }

    /// Huber's loss: u²/2 up to the threshold τ, and τ|u| − τ²/2 beyond.
    pub fn huber(&self, threshold: impl Into<Expr>) -> Expr {
        Builtin::Huber.apply(&[self.clone(), threshold.into()])
    }

    /// The pinball loss of level ρ: u(ρ − 1{u ≤ 0}).
    pub fn pinball(&self, level: impl Into<Expr>) -> Expr {
        Builtin::Pinball.apply(&[self.clone(), level.into()])
    }

    pub(super) fn is(&self, integer: i64) -> bool {
        self.as_constant().is_some_and(|value| *value == integer)
    }

    /// The negation of a term that is written with a leading minus.
    fn without_minus(&self) -> Option<Expr> {
        let negative = |term: &Expr| term.as_constant().is_some_and(Ratio::is_negative);
        match self.node() {
            Node::Binary(Binary::Mul, factor, rest) if negative(factor) => Some(-factor * rest),
            Node::Unary(Unary::Neg, inner) => Some(inner.clone()),
            _ => negative(self).then(|| -self),
        }
    }

    /// The node, or its value if its operands are constants and that is rational.
    fn folded(node: Node) -> Expr {
        let constant = node.children().all(|child| child.as_constant().is_some());
        let term = Expr::new(node);
        if constant && term.0.bits <= MAX_BITS {
            term.eval_as_written(&[], Real::constant).exact().map_or(term, Expr::from)
        } else {
            term
        }
    }
}

/// Evaluating over functions composes them.
impl Scalar for Expr {
    fn constant(value: &Ratio) -> Expr {
        value.into()
    }

    fn pi() -> Expr {
        Expr::pi()
    }

    fn unary(self, op: Unary) -> Expr {
        Expr::unary(op, &self)
    }

    fn binary(self, op: Binary, other: Expr) -> Expr {
        Expr::binary(op, &self, &other)
    }

    fn power(self, exponent: &Ratio) -> Expr {
        match exponent.to_i64() {
            // The product keeps the places where the base is undefined.
            Some(0) => Expr::from(0) * self + 1,
            Some(1) => self,
            _ if let Node::Power(base, inner) = self.node()
                && base.0.range >= Range::Nonnegative
                && inner.is_positive() =>
            {
                base.pow(inner * exponent)
            }
            _ => Expr::folded(Node::Power(self, exponent.clone())),
        }
    }

    fn huber_loss(self, threshold: &Ratio) -> Expr {
        Expr::folded(Node::Huber(self, threshold.clone()))
    }

    fn log_add_exp(self, other: Expr) -> Expr {
        (self.exp() + other.exp()).ln()
    }

    fn rational(&self) -> Option<Ratio> {
        self.as_constant().cloned()
    }
}

impl<T: Into<Ratio>> From<T> for Expr {
    fn from(value: T) -> Expr {
        Expr::constant(value.into())
    }
}

impl From<&Expr> for Expr {
    fn from(value: &Expr) -> Expr {
        value.clone()
    }
}

macro_rules! operators {
    ($($op:ident $method:ident),*) => {$(
        operators!($op $method, any: Expr, &Expr);
        operators!($op $method, left: i64, Ratio, &Ratio);
    )*};
    ($op:ident $method:ident, any: $($left:ty),*) => {$(
        impl<T: Into<Expr>> $op<T> for $left {
            type Output = Expr;

            fn $method(self, other: T) -> Expr {
                Expr::binary(Binary::$op, &self.into(), &other.into())
            }
        }
    )*};
    ($op:ident $method:ident, left: $($left:ty),*) => {$(
        operators!($op $method, $left => Expr);
        operators!($op $method, $left => &Expr);
    )*};
    ($op:ident $method:ident, $left:ty => $right:ty) => {
        impl $op<$right> for $left {
            type Output = Expr;

            fn $method(self, other: $right) -> Expr {
                Expr::from(self).$method(other)
            }
        }
    };
}
operators!(Add add, Sub sub, Mul mul, Div div);

impl Neg for &Expr {
    type Output = Expr;

    fn neg(self) -> Expr {
        Expr::unary(Unary::Neg, self)
    }
}

impl Neg for Expr {
    type Output = Expr;

    fn neg(self) -> Expr {
        -&self
    }
}

impl<T: Into<Expr>> Sum<T> for Expr {
    fn sum<I: Iterator<Item = T>>(terms: I) -> Expr {
        terms.fold(Expr::from(0), Add::add)
    }
}
