//! Partial derivatives as functions.

use super::{Binary, Expr, Node, Unary};
use crate::number::Ratio;

impl Expr {
    /// The partial derivative in a coordinate.
    ///
    /// The sign of `u` is written `u / abs(u)`, so the result is undefined at kinks. It is defined
    /// everywhere for `huber`, and for powers above 1 of `abs` and `relu`.
    pub fn derivative(&self, coordinate: usize) -> Expr {
        let of = |term: &Expr| term.derivative(coordinate);
        match self.node() {
            _ if self.dimension() <= coordinate => 0.into(),
            _ if let Some([a, b]) = self.as_log_add_exp() => {
                let rate = of(b);
                times(sigmoid(&(a - b)), of(a) - &rate) + rate
            }
            Node::Constant(_) | Node::Pi => 0.into(),
            Node::Coordinate(index) => i64::from(*index == coordinate).into(),
            Node::Unary(op, u) => times(self.outer_derivative(*op, u), of(u)),
            Node::Binary(op, a, b) => combined(*op, [a, b], [of(a), of(b)]),
            Node::Power(base, exponent) => {
                let (outer, inner) = power_rule(base, exponent);
                times(outer, of(inner))
            }
            Node::Huber(u, threshold) => times(u.clamp(-threshold, threshold), of(u)),
        }
    }

    fn outer_derivative(&self, op: Unary, u: &Expr) -> Expr {
        match op {
            Unary::Neg => (-1).into(),
            Unary::Abs => u / self,
            Unary::Exp => self.clone(),
            Unary::Log => 1 / u,
            Unary::Sin => u.cos(),
            Unary::Cos => -u.sin(),
            Unary::Tanh => 1 - self.square(),
            Unary::Softplus => sigmoid(u),
        }
    }
}

fn sigmoid(u: &Expr) -> Expr {
    (1 + (u / 2).tanh()) / 2
}

/// The chain rule, in which a factor that is identically zero silences the other.
fn times(outer: Expr, inner: Expr) -> Expr {
    if inner.is(0) { inner } else { inner * outer }
}

fn combined(op: Binary, [a, b]: [&Expr; 2], [da, db]: [Expr; 2]) -> Expr {
    let jump = || times((a - b) / (a - b).abs(), &da - &db);
    match op {
        Binary::Add => da + db,
        Binary::Sub => da - db,
        Binary::Mul => times(b.clone(), da) + times(a.clone(), db),
        Binary::Div => times(1 / b, da) - times(a / b.square(), db),
        Binary::Min => (&da + &db - jump()) / 2,
        Binary::Max => (&da + &db + jump()) / 2,
    }
}

/// The derivative of a power with respect to an inner term, and that term.
fn power_rule<'a>(base: &'a Expr, exponent: &Ratio) -> (Expr, &'a Expr) {
    let lowered = |u: &Expr| exponent * u.pow(exponent - 1);
    match base.node() {
        Node::Unary(Unary::Abs, u) if (exponent / 2).is_integer() => (lowered(u), u),
        Node::Unary(Unary::Abs, u) if *exponent > 1 => (lowered(&u.relu()) - lowered(&(-u).relu()), u),
        Node::Binary(Binary::Min | Binary::Max, u, zero) | Node::Binary(Binary::Min | Binary::Max, zero, u)
            if zero.is(0) && *exponent > 1 =>
        {
            (lowered(base), u)
        }
        _ => (lowered(base), base),
    }
}
