//! Splits a function along its kinks into smooth pieces.

use std::collections::HashMap;
use std::rc::Rc;

use itertools::Itertools;

use super::algebra::estimate::{degree, kinks};
use super::algebra::formula::Formula;
use super::algebra::polynomial::along;
use super::algebra::simplex::interior_point;
use super::region::slice::Slice;
use crate::expr::{Binary, Expr, Node, Unary};
use crate::number::{Interval, Ratio};

/// The most pieces into which a function is split.
pub const MAX_PIECES: usize = 2048;
/// The most work, in microseconds' arithmetic, that is spent on one attempt to split it.
const MAX_WORK: u64 = 400_000;
/// A piecewise-affine function with at most so many kinks, such as a small network, gets a last and longer attempt.
const FEW_KINKS: usize = 13;
/// The most work that is spent on that attempt.
const LAST_WORK: u64 = 6_000_000;

/// The part of a slice on which some guards are nonnegative.
#[derive(Clone, Debug)]
pub struct Cell {
    /// Polynomials among them have the leading coefficient ±1, so that equal guards look equal.
    pub guards: Vec<Rc<Formula>>,
    /// A point off the walls at which the affine guards are positive.
    pub anchor: Rc<[Ratio]>,
}

impl Cell {
    /// Whether a point of the slice is certainly a limit of points inside the cell.
    pub fn holds(&self, point: &[Ratio]) -> bool {
        self.guards.iter().all(|guard| match guard.of_degree(1) {
            Some(affine) => !affine.at(point).is_negative(),
            None => guard.is_positive_at(point),
        })
    }
}

/// A smooth function on a cell.
#[derive(Clone, Debug)]
pub struct Piece {
    pub cell: Cell,
    pub value: Formula,
}

impl Piece {
    /// Whether its value and its guards are all affine.
    pub fn is_affine(&self) -> bool {
        self.value.of_degree(1).is_some() && self.cell.guards.iter().all(|guard| guard.of_degree(1).is_some())
    }
}

/// How a function is made of its pieces.
#[derive(Clone, Copy, PartialEq)]
pub enum Sense {
    /// It is equal to each piece on its cell, and the cells cover the slice.
    Equal,
    /// At each point it is the largest of the pieces whose cells hold the point, so a maximum needs no guards.
    Largest,
    /// It is the smallest of them.
    Smallest,
}

impl Sense {
    fn times(self, factor: Option<&Ratio>) -> Sense {
        match (self, factor.map(Ratio::is_negative)) {
            (_, Some(false)) => self,
            (Sense::Largest, Some(true)) => Sense::Smallest,
            (Sense::Smallest, Some(true)) => Sense::Largest,
            _ => Sense::Equal,
        }
    }

    fn reversed(self) -> Sense {
        self.times(Some(&-Ratio::ONE))
    }
}

/// The pieces of a function of the slice's variables, unless they are too many.
pub fn split(function: &Expr, slice: &Slice, sense: Sense, work: &mut u64) -> Option<Vec<Piece>> {
    split_within(function, slice, sense, (MAX_PIECES, MAX_WORK), work)
}

fn split_within(
    function: &Expr,
    slice: &Slice,
    sense: Sense,
    limits: (usize, u64),
    work: &mut u64,
) -> Option<Vec<Piece>> {
    let ((max_pieces, max_work), ranges) = (limits, slice.ranges());
    let mut splitter = Splitter { slice, ranges, smooth: HashMap::new(), kinks: 0, work: 0, max_pieces, max_work };
    let pieces = splitter.split(function.normal(), sense, &whole(slice));
    *work += splitter.work;
    pieces
}

/// Pieces of which a function is the largest. As a last resort it is one piece, kinks and all.
pub fn split_from_below(function: &Expr, slice: &Slice, work: &mut u64) -> Vec<Piece> {
    // A sum of n maxima has 2ⁿ unguarded pieces, but only polynomially many cells.
    let unguarded = split(function, slice, Sense::Largest, work);
    let few = unguarded.as_ref().is_some_and(|pieces| pieces.len() <= 4usize << slice.dimension().min(9));
    let guarded = if few { None } else { split(function, slice, Sense::Equal, work) };
    // Guards make a piece harder to bound, so they must at least halve the count.
    let guarded = guarded.filter(|cells| unguarded.as_ref().is_none_or(|pieces| 2 * cells.len() < pieces.len()));
    let fewest = guarded.or(unguarded).or_else(|| {
        (kinks(function) <= FEW_KINKS && degree(function, &|_| true) <= 1).then_some(())?;
        split_within(function, slice, Sense::Largest, (1 << FEW_KINKS, LAST_WORK), work)
    });
    fewest.unwrap_or_else(|| vec![Piece { cell: whole(slice), value: Formula::opaque(function.clone()) }])
}

fn whole(slice: &Slice) -> Cell {
    Cell { guards: Vec::new(), anchor: slice.inner_point().into() }
}

/// Whether two guards are known to be the same function.
pub fn same(left: &Formula, right: &Formula) -> bool {
    if left.polynomial.is_some() { left.polynomial == right.polynomial } else { left.expr == right.expr }
}

struct Splitter<'a> {
    slice: &'a Slice,
    ranges: Vec<Interval>,
    /// The subterms that have no kink, which are the same on every cell.
    smooth: HashMap<Expr, Formula>,
    kinks: u64,
    work: u64,
    max_pieces: usize,
    max_work: u64,
}

impl Splitter<'_> {
    fn split(&mut self, expr: &Expr, sense: Sense, cell: &Cell) -> Option<Vec<Piece>> {
        let only = |value| Some(vec![Piece { cell: cell.clone(), value }]);
        let pieces = match expr.node() {
            Node::Constant(value) => return only(value.clone().into()),
            Node::Coordinate(index) => return only(Formula::variable(*index)),
            Node::Pi => return only(Formula::opaque(expr.clone())),
            _ if self.smooth.contains_key(expr) => return only(self.smooth[expr].clone()),
            _ => {
                let kinks = self.kinks;
                let pieces = self.split_operation(expr, sense, cell)?;
                if self.kinks == kinks {
                    self.smooth.insert(expr.clone(), pieces[0].value.clone());
                }
                pieces
            }
        };
        self.work += pieces.len() as u64;
        (pieces.len() <= self.max_pieces && self.work <= self.max_work).then_some(pieces)
    }

    fn split_operation(&mut self, expr: &Expr, sense: Sense, cell: &Cell) -> Option<Vec<Piece>> {
        match expr.node() {
            Node::Unary(Unary::Neg, inner) => self.map(inner, sense.reversed(), cell, Formula::negated),
            Node::Unary(Unary::Abs, inner) => self.extreme(Binary::Max, &[inner.clone(), -inner], sense, cell),
            Node::Unary(op, inner) => {
                let increasing = matches!(op, Unary::Exp | Unary::Tanh | Unary::Softplus);
                let sense = if increasing { sense } else { Sense::Equal };
                self.map(inner, sense, cell, |value| value.inside(|inner| Expr::unary(*op, inner)))
            }
            Node::Power(base, exponent) => self.map(base, Sense::Equal, cell, |value| value.power(exponent)),
            Node::Huber(inner, threshold) => self.huber(inner, threshold, sense, cell),
            Node::Binary(op @ (Binary::Min | Binary::Max), ..) => self.extreme(*op, &operands(expr, *op), sense, cell),
            Node::Binary(op, left, right) => {
                let senses = match op {
                    Binary::Add => (sense, sense),
                    Binary::Sub => (sense, sense.reversed()),
                    Binary::Mul => (sense.times(right.as_constant()), sense.times(left.as_constant())),
                    _ => (sense.times(right.as_constant()), Sense::Equal),
                };
                let mut pieces = Vec::new();
                for first in self.split(left, senses.0, cell)? {
                    pieces.extend(self.map(right, senses.1, &first.cell, |second| first.value.binary(*op, second))?);
                }
                Some(pieces)
            }
            Node::Constant(_) | Node::Coordinate(_) | Node::Pi => self.split(expr, sense, cell),
        }
    }

    fn map(&mut self, expr: &Expr, sense: Sense, cell: &Cell, f: impl Fn(&Formula) -> Formula) -> Option<Vec<Piece>> {
        let pieces = self.split(expr, sense, cell)?;
        Some(pieces.into_iter().map(|piece| Piece { value: f(&piece.value), ..piece }).collect())
    }

    /// The pieces of a maximum or a minimum.
    fn extreme(&mut self, op: Binary, operands: &[Expr], sense: Sense, cell: &Cell) -> Option<Vec<Piece>> {
        self.kinks += 1;
        let mut pieces = Vec::new();
        if matches!((op, sense), (Binary::Max, Sense::Largest) | (Binary::Min, Sense::Smallest)) {
            for operand in operands {
                pieces.extend(self.split(operand, sense, cell)?);
            }
            return Some(pieces);
        }
        let mut choices = vec![(cell.clone(), Vec::<Formula>::new())];
        for operand in operands {
            for (cell, values) in std::mem::take(&mut choices) {
                for piece in self.split(operand, sense, &cell)? {
                    let fresh = (!values.iter().any(|value| same(value, &piece.value))).then_some(piece.value);
                    choices.push((piece.cell, values.iter().cloned().chain(fresh).collect()));
                }
                (choices.len() <= self.max_pieces).then_some(())?;
            }
        }
        for (cell, values) in choices {
            for (index, value) in values.iter().enumerate() {
                let mut rivals = (0..values.len()).filter(|&rival| rival != index);
                let won = rivals.try_fold(cell.clone(), |cell, rival| {
                    // Both sides of a kink subtract in one order, so that their guards are seen to be opposite.
                    let lead = values[index.min(rival)].minus(&values[index.max(rival)]);
                    self.narrow(cell, if (index < rival) == (op == Binary::Max) { lead } else { lead.negated() })
                });
                pieces.extend(won.map(|cell| Piece { cell, value: value.clone() }));
                (self.work <= self.max_work).then_some(())?;
            }
        }
        Some(pieces)
    }

    fn huber(&mut self, inner: &Expr, threshold: &Ratio, sense: Sense, cell: &Cell) -> Option<Vec<Piece>> {
        self.kinks += 1;
        let (tau, mut pieces) = (Formula::from(threshold.clone()), Vec::new());
        for Piece { cell, value } in self.split(inner, Sense::Equal, cell)? {
            let mut middle = Some(cell.clone());
            for side in [value.clone(), value.negated()] {
                let beyond = side.minus(&tau);
                middle = middle.and_then(|cell| self.narrow(cell, beyond.negated()));
                // The two lines are tangents of a convex function, so they are below it everywhere.
                let outer =
                    if sense == Sense::Largest { Some(cell.clone()) } else { self.narrow(cell.clone(), beyond) };
                let value = side.minus(&(threshold / 2).into()).times(&tau);
                pieces.extend(outer.map(|cell| Piece { cell, value }));
            }
            let mut parabola = value.power(&2.into()).times(&(Ratio::ONE / 2).into());
            parabola.tame = Some(parabola.expr.min(threshold * threshold / 2));
            pieces.extend(middle.map(|cell| Piece { cell, value: parabola }));
        }
        Some(pieces)
    }

    /// The part of a cell on which a guard is nonnegative, unless it is known to have no interior.
    fn narrow(&mut self, mut cell: Cell, guard: Formula) -> Option<Cell> {
        self.work += 2;
        let guard = match &guard.polynomial {
            Some(constant) if constant.degree() == 0 => return (!constant.leading().is_negative()).then_some(cell),
            Some(polynomial) => guard.times(&(1 / polynomial.leading().abs()).into()),
            None => guard,
        };
        let opposite = guard.negated();
        if cell.guards.iter().any(|known| same(known, &guard)) {
            return Some(cell);
        }
        // A formula that is not a polynomial may vanish on the whole cell, and then both sides hold.
        if guard.polynomial.is_some() && cell.guards.iter().any(|known| same(known, &opposite)) {
            return None;
        }
        let range = guard.expr.eval(&self.ranges);
        if range.upper() < 0.0 {
            return None;
        }
        if range.lower() > 0.0 || (range.lower() == 0.0 && (guard.polynomial.is_none() || guard.of_degree(1).is_some()))
        {
            return Some(cell);
        }
        let misses = guard.of_degree(1).is_some_and(|affine| !affine.at(&cell.anchor).is_positive());
        cell.guards.push(Rc::new(guard));
        if misses {
            let guards = cell.guards.iter().filter_map(|guard| guard.row_from(&cell.anchor));
            let rows = guards.chain(self.slice.rows_from(&cell.anchor)).collect_vec();
            self.work += (2 * rows.len() * (self.slice.dimension() + 1)) as u64;
            cell.anchor = along(&cell.anchor, &Ratio::ONE, &interior_point(&rows, &[], self.slice.dimension())?).into();
        }
        Some(cell)
    }
}

/// The distinct operands of nested maxima, or of nested minima.
fn operands(expr: &Expr, op: Binary) -> Vec<Expr> {
    let (mut pending, mut seen, mut found) = (vec![expr], std::collections::HashSet::new(), Vec::new());
    while let Some(next) = pending.pop() {
        match next.node() {
            _ if !seen.insert(next) => {}
            Node::Binary(inner, left, right) if *inner == op => pending.extend([right, left]),
            _ => found.push(next.clone()),
        }
    }
    found
}
