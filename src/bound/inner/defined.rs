//! Whether a function is defined on the whole of a slice.

use std::collections::HashSet;
use std::fmt;

use itertools::Itertools;

use super::piecewise::Piecewise;
use super::problem::InnerProblem;
use crate::bound::algebra::polynomial::along;
use crate::bound::curved::branch_and_bound::{Aim, Goal};
use crate::bound::enclosure::tape::Tape;
use crate::bound::pieces::split_from_below;
use crate::bound::region::penalty::Penalty;
use crate::bound::region::slice::Slice;
use crate::expr::{Binary, Expr, Node, Unary};
use crate::number::{Extended, Ratio, Real};
use crate::problem::Point;

/// The most work spent on the sign of one operand.
const BUDGET: u64 = 1_000_000;

/// Where a function is undefined, or may be.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Undefined {
    /// It is undefined at this point.
    At(Point),
    /// A divisor changes sign next to this point.
    Near(Point),
    /// It could be shown neither defined nor undefined; this point is the most doubtful.
    Doubtful(Point),
}

impl Undefined {
    /// The fault in words, as the end of a sentence about the function.
    pub fn describe(&self, names: &[impl fmt::Display]) -> String {
        let (words, point) = match self {
            Undefined::At(point) => ("is undefined at", point),
            Undefined::Near(point) => ("is undefined, as it divides by 0, near", point),
            Undefined::Doubtful(point) => ("could not be shown to be defined near", point),
        };
        let name = |axis: usize| names.get(axis).map_or(format!("x{axis}"), ToString::to_string);
        let values = point.iter().enumerate().map(|(axis, value)| {
            format!("{} = {}", name(axis), if value.size() < 40 { value.to_string() } else { value.to_decimal(12) })
        });
        format!("{words} {}", values.format(", "))
    }
}

impl fmt::Display for Undefined {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the function {}", self.describe(&[] as &[&str]))
    }
}

/// What an operation needs of its operand.
#[derive(Clone, Copy, PartialEq)]
enum Need {
    Nonnegative,
    Positive,
    Nonzero,
}

/// The function of the slice's variables, in normal form, if it is defined on all of the slice.
pub fn check_defined(function: &Expr, slice: &Slice, work: &mut u64) -> Result<Expr, Undefined> {
    let function = slice.restrict(function).normal().clone();
    let mut needs = Vec::new();
    collect_needs(&function, &mut HashSet::new(), &mut needs);
    needs.into_iter().try_for_each(|(operand, need)| check_operand(operand, need, slice, work))?;
    Ok(function)
}

/// Lists inner operations first, so that an operand is known to be defined before its sign is sought.
fn collect_needs<'a>(expr: &'a Expr, seen: &mut HashSet<&'a Expr>, needs: &mut Vec<(&'a Expr, Need)>) {
    if expr.is_total() || !seen.insert(expr) {
        return;
    }
    expr.node().children().for_each(|child| collect_needs(child, seen, needs));
    needs.extend(match expr.node() {
        Node::Unary(Unary::Log, operand) => Some((operand, Need::Positive)),
        Node::Binary(Binary::Div, _, divisor) => Some((divisor, Need::Nonzero)),
        Node::Power(base, exponent) => match (exponent.is_integer(), exponent.is_negative()) {
            (true, false) => None,
            (true, true) => Some((base, Need::Nonzero)),
            (false, false) => Some((base, Need::Nonnegative)),
            (false, true) => Some((base, Need::Positive)),
        },
        _ => None,
    });
}

/// Whether an operand is certainly positive, although its infimum may be 0.
fn is_positive(expr: &Expr, slice: &Slice, depth: usize) -> bool {
    let ranges = slice.ranges();
    let least = |expr: &Expr| Tape::new(expr).range(|j| ranges[j]).lower();
    let positive = |expr: &Expr| depth > 0 && is_positive(expr, slice, depth - 1);
    least(expr) > 0.0
        || match expr.node() {
            Node::Unary(Unary::Exp | Unary::Softplus, _) => true,
            Node::Unary(Unary::Abs | Unary::Tanh, inner) | Node::Power(inner, _) => positive(inner),
            Node::Binary(Binary::Add, a, b) => least(a).min(least(b)) >= 0.0 && (positive(a) || positive(b)),
            Node::Binary(Binary::Max, a, b) => positive(a) || positive(b),
            Node::Binary(Binary::Mul | Binary::Div | Binary::Min, a, b) => positive(a) && positive(b),
            _ => false,
        }
}

fn check_operand(operand: &Expr, need: Need, slice: &Slice, work: &mut u64) -> Result<(), Undefined> {
    let (ranges, start) = (slice.ranges(), slice.clamp(vec![Ratio::ZERO; slice.dimension()]));
    let is_flipped = need == Need::Nonzero && operand.at(&start).is_below(0);
    let operand = &if is_flipped { -operand } else { operand.clone() };
    let is_nonnegative = || Tape::new(operand).range(|j| ranges[j]).lower() >= 0.0;
    if is_positive(operand, slice, 8) || (need == Need::Nonnegative && is_nonnegative()) {
        return Ok(());
    }
    let breaks = |value: Real| if need == Need::Nonnegative { value.is_below(0) } else { value.is_at_most(0) };
    let fault = |point: Vec<Ratio>| {
        let (point, is_exact) = if need == Need::Nonzero { root(operand, start.clone(), point) } else { (point, true) };
        if is_exact { Undefined::At(slice.embed(point)) } else { Undefined::Near(slice.embed(point)) }
    };
    if breaks(operand.at(&start)) {
        return Err(fault(start.clone()));
    }
    let Some(level) = (-operand.at(&start)).lower().finite().cloned() else {
        return Err(Undefined::Doubtful(slice.embed(start.clone())));
    };
    let piecewise = Piecewise::of_pieces(slice.clone(), split_from_below(&-operand, slice, work));
    let inner = InnerProblem::new(piecewise, start.clone(), level.clone(), &Penalty::none(), true);
    let aim = Aim::Within { absolute: 0.0, relative: 0.5, base: level.to_f64() };
    let supremum = inner.supremum(&Penalty::none(), Goal::new(aim, BUDGET), work);
    let least = Extended::from(-level);
    if supremum.bound < least || (supremum.bound == least && need == Need::Nonnegative) {
        return Ok(());
    }
    let lowest = inner.end_of(&supremum.maximizer.offset);
    let rounded = [1, 4, 12, 30].map(|bits| slice.clamp(lowest.iter().map(|value| value.simplified(bits)).collect()));
    let far = supremum
        .ray
        .iter()
        .cartesian_product(0..200)
        .map(|(ray, doubling)| inner.end_of(&along(&ray.start, &Ratio::dyadic(1, doubling), &ray.direction)));
    let mut suspects = rounded.into_iter().chain([lowest.clone()]).chain(far);
    Err(suspects
        .find(|point| breaks(operand.at(point)))
        .map_or_else(|| Undefined::Doubtful(slice.embed(lowest)), fault))
}

/// A zero between a point where a function is positive and one where it is not, and whether it is exact.
fn root(function: &Expr, mut positive: Vec<Ratio>, mut other: Vec<Ratio>) -> (Vec<Ratio>, bool) {
    for _ in 0..100 {
        if function.at(&other) == Real::ZERO {
            return (other, true);
        }
        // Simple fractions in the middle third hit a rational zero, which halving would miss.
        let between = |(a, b): (&Ratio, &Ratio)| match a.cmp(b) {
            std::cmp::Ordering::Equal => a.clone(),
            _ => Ratio::simplest_between(&((2 * a.min(b) + a.max(b)) / 3), &((a.min(b) + 2 * a.max(b)) / 3)),
        };
        let middle: Vec<Ratio> = positive.iter().zip(&other).map(between).collect();
        let end = if function.at(&middle).is_at_most(0) { &mut other } else { &mut positive };
        *end = middle;
    }
    (other, false)
}
