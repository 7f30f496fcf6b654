//! Shows a function to be convex from the way that it is written.

use crate::expr::{Binary, Expr, Node, Unary};
use crate::number::Ratio;

/// What the rules of composition show of a function on the whole space. False means unknown.
#[derive(Clone, Copy, Default)]
struct Shape {
    is_constant: bool,
    is_convex: bool,
    is_concave: bool,
    is_nonnegative: bool,
    /// Whether it is positive with a convex logarithm, which sums preserve.
    is_log_convex: bool,
    /// Whether it is nonnegative with a convex square root, which sums preserve too.
    is_root_convex: bool,
}

/// Whether a function is shown to be convex on the whole space.
pub fn is_convex(function: &Expr) -> bool {
    shape(function.normal()).is_convex
}

impl Shape {
    fn constant(value: Option<&Ratio>) -> Shape {
        let is_nonnegative = value.is_some_and(|value| !value.is_negative());
        let is_log_convex = value.is_some_and(Ratio::is_positive);
        Shape { is_constant: true, is_nonnegative, is_log_convex, is_root_convex: is_nonnegative, ..Shape::affine() }
    }

    fn affine() -> Shape {
        Shape { is_convex: true, is_concave: true, ..Shape::default() }
    }

    fn is_affine(self) -> bool {
        self.is_convex && self.is_concave
    }

    /// Whether its absolute value is convex.
    fn has_convex_size(self) -> bool {
        self.is_affine() || (self.is_convex && self.is_nonnegative)
    }

    /// A nonnegative function, which may be known to be convex.
    fn nonnegative(is_convex: bool) -> Shape {
        Shape { is_convex, is_nonnegative: true, ..Shape::default() }
    }

    fn negated(self) -> Shape {
        Shape { is_convex: self.is_concave, is_concave: self.is_convex, ..Shape::default() }
    }

    /// The product with a constant, whose value may be known.
    fn scaled(self, factor: Option<&Ratio>) -> Shape {
        match factor {
            Some(factor) if factor.is_positive() => self,
            Some(_) => self.negated(),
            None if self.is_affine() => Shape::affine(),
            None => Shape::default(),
        }
    }

    fn plus(self, other: Shape) -> Shape {
        Shape {
            is_constant: false,
            is_convex: self.is_convex && other.is_convex,
            is_concave: self.is_concave && other.is_concave,
            is_nonnegative: self.is_nonnegative && other.is_nonnegative,
            is_log_convex: self.is_log_convex && other.is_log_convex,
            is_root_convex: self.is_root_convex && other.is_root_convex,
        }
    }
}

fn shape(function: &Expr) -> Shape {
    let mut inner = function.node().children().map(shape);
    let (a, b) = (inner.next(), inner.next());
    let (is_constant, a, b) =
        (a.iter().chain(&b).all(|shape| shape.is_constant), a.unwrap_or_default(), b.unwrap_or_default());
    match function.node() {
        Node::Coordinate(_) => Shape::affine(),
        _ if is_constant => Shape::constant(function.as_constant()),
        Node::Unary(Unary::Neg, _) => a.negated(),
        Node::Unary(Unary::Abs, _) | Node::Huber(..) => Shape::nonnegative(a.has_convex_size()),
        Node::Unary(Unary::Exp, _) => Shape { is_log_convex: a.is_convex, ..Shape::nonnegative(a.is_convex) },
        Node::Unary(Unary::Softplus, _) => Shape::nonnegative(a.is_convex),
        Node::Unary(Unary::Log, _) => Shape { is_convex: a.is_log_convex, ..Shape::default() },
        Node::Power(_, exponent) if *exponent == 2 => {
            Shape { is_root_convex: a.has_convex_size(), ..Shape::nonnegative(a.has_convex_size()) }
        }
        Node::Power(_, exponent) if exponent * 2 == 1 => Shape::nonnegative(a.is_root_convex),
        Node::Binary(Binary::Add, ..) => a.plus(b),
        Node::Binary(Binary::Sub, ..) => a.plus(b.negated()),
        Node::Binary(Binary::Mul, left, _) if a.is_constant => b.scaled(left.as_constant()),
        Node::Binary(Binary::Mul | Binary::Div, _, right) if b.is_constant => a.scaled(right.as_constant()),
        Node::Binary(Binary::Max, ..) => Shape {
            is_convex: a.is_convex && b.is_convex,
            is_nonnegative: a.is_nonnegative || b.is_nonnegative,
            ..Shape::default()
        },
        Node::Binary(Binary::Min, ..) => Shape { is_concave: a.is_concave && b.is_concave, ..Shape::default() },
        _ => Shape::default(),
    }
}
