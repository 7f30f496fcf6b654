//! Whether a function's gradient, in the moving variables, jumps from one piece to the next.

use std::collections::HashSet;

use itertools::Itertools;

use super::objectives::SplitFunction;
use crate::bound::algebra::formula::Formula;
use crate::bound::algebra::polynomial::along;
use crate::bound::algebra::simplex::interior_point;
use crate::bound::pieces::{Piece, same};
use crate::expr::{Binary, Expr, Node, Unary};
use crate::number::{Ratio, Real, ratio};

/// The most pairs of pieces that are compared.
const MAX_PAIRS: usize = 10_000;
/// The most undecided pairs after which a kink is still looked for.
const MAX_DOUBTS: usize = 30;

/// What is known of a function's kinks.
pub enum Kink {
    /// The gradient is continuous.
    Nowhere,
    /// It jumps at the point with these variables.
    At(Vec<Ratio>),
    /// Neither could be shown.
    Unknown,
}

/// Whether every kink in an expression is under a power that smooths it, as in relu(u)².
fn is_plainly_smooth<'a>(expr: &'a Expr, seen: &mut HashSet<&'a Expr>) -> bool {
    let is_hinge = |base: &Expr| match base.node() {
        Node::Binary(Binary::Min | Binary::Max, a, b) => {
            [a, b].iter().any(|side| side.as_constant() == Some(&Ratio::ZERO))
        }
        node => matches!(node, Node::Unary(Unary::Abs, _)),
    };
    let node = match expr.node() {
        _ if expr.dimension() == 0 || !seen.insert(expr) => return true,
        Node::Power(base, exponent) if *exponent > 1 && is_hinge(base) => base.node(),
        Node::Unary(Unary::Abs, _) | Node::Binary(Binary::Min | Binary::Max, ..) => return false,
        node => node,
    };
    node.children().all(|child| is_plainly_smooth(child, seen))
}

/// Whether a point is certainly a limit of points inside a piece's cell.
fn touches(piece: &Piece, split: &SplitFunction, point: &[Ratio]) -> bool {
    let is_crossed = |guard: &Formula| {
        let slopes = |variable| (-guard.derivative(variable).at(point).abs()).is_below(0);
        guard.polynomial.is_some() && guard.at(point) == Real::ZERO && (0..point.len()).any(slopes)
    };
    let mut tight = piece.cell.guards.iter().filter(|guard| !guard.is_positive_at(point));
    let is_off_walls = || split.slice.rows_from(point).iter().all(|row| row[0].is_positive());
    piece.cell.holds(point)
        || (tight.next().is_some_and(|guard| is_crossed(guard)) && tight.next().is_none() && is_off_walls())
}

/// Whether two pieces certainly meet at a point of the slice with different gradients.
pub fn is_kink(split: &SplitFunction, point: &[Ratio]) -> bool {
    jumps(split, split.pieces.iter(), point)
}

fn jumps<'a>(split: &SplitFunction, pieces: impl Iterator<Item = &'a Piece>, point: &[Ratio]) -> bool {
    let pieces = pieces.filter(|piece| touches(piece, split, point)).collect_vec();
    pieces.len() > 1
        && split.moving.iter().any(|&variable| {
            let rates = pieces.iter().map(|piece| piece.value.derivative(variable).at(point)).filter(Real::is_finite);
            let rates = rates.collect_vec();
            rates.iter().map(Real::upper).min() < rates.iter().map(Real::lower).max()
        })
}

/// Points at which a guard vanishes, found by solving for a variable in which it is linear.
fn zeros(guard: &Formula, near: &[Ratio]) -> Vec<Vec<Ratio>> {
    let offsets = |round: i64| (1..=near.len() as i64).map(|j| ratio((round * j * j + j) % 7 - 3, 4)).collect_vec();
    let steps = [0, 1, -1, 3, -3].into_iter().map(Ratio::from).chain((1..10).map(|n| Ratio::dyadic(1, -3 * n)));
    let starts = steps.zip(0..).map(|(step, round)| along(near, &step, &offsets(round)));
    let solve = |(mut point, variable): (Vec<Ratio>, usize)| {
        let (value, rate) = (guard.at(&point), guard.derivative(variable).at(&point));
        point[variable] -= (value / rate).exact()?;
        (guard.at(&point) == Real::ZERO).then_some(point)
    };
    starts.cartesian_product((0..near.len()).rev()).filter_map(solve).collect()
}

/// Compares two pieces across a guard that parts them. Pieces that touch only in a set too thin to cut the
/// slice in two are no obstacle, since a gradient that is Lipschitz off such a set is Lipschitz.
fn compare(split: &SplitFunction, first: &Piece, second: &Piece) -> Kink {
    let parts = |guard: &&std::rc::Rc<Formula>| second.cell.guards.iter().any(|other| same(other, &guard.negated()));
    let borders = first.cell.guards.iter().filter(parts).collect_vec();
    let flat = borders.iter().filter(|border| border.of_degree(1).is_some()).collect_vec();
    let difference = first.value.minus(&second.value);
    let is_tangent = |border: &&std::rc::Rc<Formula>| {
        let polynomials = difference.polynomial.as_ref().zip(border.polynomial.as_ref());
        polynomials.is_some_and(|(gap, border)| split.moving.iter().all(|&j| gap.derivative(j).is_multiple_of(border)))
    };
    if flat.len() > 1 || borders.iter().any(is_tangent) || difference.expr.as_constant().is_some() {
        return Kink::Nowhere;
    }
    let zero = vec![Ratio::ZERO; split.slice.dimension()];
    let level = flat.iter().filter_map(|border| border.row_from(&zero)).collect_vec();
    let guards = first.cell.guards.iter().chain(&second.cell.guards);
    let others =
        guards.filter(|guard| !flat.iter().any(|border| same(border, guard) || same(&border.negated(), guard)));
    let strict = others.filter_map(|guard| guard.row_from(&zero)).chain(split.slice.rows_from(&zero)).collect_vec();
    let Some(near) = interior_point(&strict, &level, zero.len()) else { return Kink::Nowhere };
    let mut points =
        borders.iter().filter(|border| border.polynomial.is_some()).flat_map(|border| zeros(border, &near));
    points
        .find(|point| split.slice.clamp(point.clone()) == *point && jumps(split, [first, second].into_iter(), point))
        .map_or(Kink::Unknown, Kink::At)
}

/// Looks for a jump of the gradient between each two pieces.
pub fn find_kink(split: &SplitFunction) -> Kink {
    if split.moving.is_empty() || is_plainly_smooth(&split.function, &mut HashSet::new()) {
        return Kink::Nowhere;
    }
    let mut doubts = 0;
    for (count, [first, second]) in split.pieces.iter().array_combinations().enumerate() {
        if count == MAX_PAIRS || doubts == MAX_DOUBTS {
            return Kink::Unknown;
        }
        match compare(split, first, second) {
            Kink::Nowhere => {}
            Kink::Unknown => doubts += 1,
            found => return found,
        }
    }
    if doubts == 0 { Kink::Nowhere } else { Kink::Unknown }
}
