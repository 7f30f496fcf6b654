//! A piece that grows with the Euclidean distance from a point, as a function of the length of a move alone.
//!
//! Let the piece be φ(q) for an increasing φ and a quadratic q with the matrix cI. A move of length t raises q by at
//! most ‖∇q‖\* t + c m t², where m is the largest squared Euclidean length of a unit vector. One direction attains
//! both terms, unless a wall is in the way. Boxes would have to cover a whole sphere of nearly best moves.

use itertools::Itertools;

use crate::bound::algebra::formula::Formula;
use crate::bound::algebra::polynomial::Polynomial;
use crate::bound::enclosure::gradient::Scale;
use crate::bound::enclosure::tape::Tape;
use crate::bound::global::gram::Radicand;
use crate::bound::pieces::{Cell, Piece};
use crate::bound::region::slice::Slice;
use crate::bound::steering::directions::outward;
use crate::expr::Expr;
use crate::number::{Extended, Interval, Ratio};
use crate::problem::Norm;
use crate::problem::continuous::{Domain, Range};

pub struct Radial {
    /// φ, as a function of the coordinate 0.
    outer: Expr,
    inner: Polynomial,
    /// The variables of q, and the c of its matrix on them.
    used: Vec<usize>,
    weight: Ratio,
}

/// The function with the coordinate 0 in place of its one polynomial that is not a constant.
fn without_polynomial(expr: &Expr, found: &mut Option<(Expr, Polynomial)>) -> Option<Expr> {
    if expr.dimension() == 0 {
        return Some(expr.clone());
    }
    let Some(polynomial) = Polynomial::of(expr) else {
        let children = expr.node().children().map(|child| without_polynomial(child, found));
        return Some(expr.with_children(&children.collect::<Option<Vec<_>>>()?));
    };
    (found.get_or_insert_with(|| (expr.clone(), polynomial.clone())).1 == polynomial).then(|| Expr::coordinate(0))
}

impl Radial {
    pub fn of(function: &Expr, dimension: usize) -> Option<Radial> {
        let mut found = None;
        let (outer, (quadratic, inner)) = without_polynomial(function, &mut found).zip(found)?;
        let squares = inner.terms().iter().filter(|(monomial, _)| monomial.degree() == 2);
        let weight = squares.clone().map(|(_, weight)| weight).all_equal_value().ok()?.clone();
        let used: Vec<usize> =
            squares.map(|(square, _)| square.factors().all_equal_value().ok()).collect::<Option<_>>()?;
        // A quadratic that is nowhere negative has no variable that is only in its linear part.
        let least = Radicand::of(&quadratic, dimension).filter(|_| used.len() > 1)?.least;
        let values = Interval::new(Interval::from(&least).lower(), f64::INFINITY);
        let is_increasing = Tape::new(&outer).gradient(&[values], Scale::Any)?[0].lower() >= 0.0;
        is_increasing.then_some(Radial { outer, inner, used, weight })
    }

    /// An upper bound on the piece at each length of a move from an atom, and the unit move that attains it.
    pub fn profile(&self, atom: &[Ratio], norm: Norm) -> Option<(Piece, Slice, Vec<f64>)> {
        let gradient = self.used.iter().map(|&j| self.inner.derivative(j).at(atom)).collect_vec();
        let (rate, t) = (norm.dual().of(&gradient).upper().finite()?.round_up(64), Expr::coordinate(0));
        let weight = &self.weight * if norm == Norm::Max { self.used.len() as i64 } else { 1 };
        let value = self.outer.substitute(&[weight * t.square() + rate * t + self.inner.at(atom)]);
        let cell = Cell { guards: Vec::new(), anchor: [Ratio::ONE].into() };
        let lengths = Slice::all(&Domain::new(vec![Range::between(0, Extended::Infinity)])).pop()?;
        let mut direction = vec![0.0; atom.len()];
        let changes = outward(&gradient.iter().map(Ratio::to_f64).collect_vec(), norm);
        self.used.iter().zip(changes).for_each(|(&j, by)| direction[j] = by);
        Some((Piece { cell, value: Formula::opaque(value) }, lengths, direction))
    }
}
