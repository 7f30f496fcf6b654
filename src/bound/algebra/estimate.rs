//! What the text of a function suggests of its pieces, before it is split. These guesses only choose a method.

use crate::expr::{Binary, Expr, Node, Unary};

/// Roughly how many times a function is cut.
pub fn kinks(function: &Expr) -> usize {
    let own = match function.node() {
        Node::Unary(Unary::Abs, _) | Node::Binary(Binary::Min | Binary::Max, ..) => 1,
        Node::Huber(..) => 2,
        _ => 0,
    };
    own + function.node().children().map(kinks).sum::<usize>()
}

/// The degree of a function's pieces in the coordinates that move, if it is at most 2, and else 3.
pub fn degree(function: &Expr, moves: &dyn Fn(usize) -> bool) -> usize {
    let mut inner = function.node().children().map(|child| degree(child, moves));
    let (left, right) = (inner.next().unwrap_or(0), inner.next().unwrap_or(0));
    let degree = match function.node() {
        Node::Coordinate(axis) => usize::from(moves(*axis)),
        _ if left + right == 0 => 0,
        Node::Unary(Unary::Neg | Unary::Abs, _) => left,
        Node::Binary(Binary::Add | Binary::Sub | Binary::Min | Binary::Max, ..) => left.max(right),
        Node::Binary(Binary::Mul, ..) => left + right,
        Node::Binary(Binary::Div, ..) if right == 0 => left,
        Node::Huber(..) => 2 * left,
        Node::Power(_, exponent) if *exponent == 2 => 2 * left,
        _ => 3,
    };
    degree.min(3)
}
