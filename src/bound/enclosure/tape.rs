//! Interval evaluation of an expression, and affine enclosures of it on a box.

use std::collections::HashMap;

use crate::expr::{Binary, Expr, Node, Unary};
use crate::number::{Interval, Ratio, Real};

/// A function of one argument.
#[derive(Clone, Copy, Debug)]
pub enum Map {
    Unary(Unary),
    Integer(i32),
    /// A power of a nonnegative base.
    Fraction(Interval),
    Huber(Interval),
}

/// One operation, on the results of earlier ones. A quotient is a product with a power.
#[derive(Clone, Copy, Debug)]
pub enum Step {
    Constant(Interval),
    Variable(usize),
    Map(Map, usize),
    Add(usize, usize),
    Multiply(usize, usize),
    Max(usize, usize),
}

/// An expression with each subterm listed once, the whole last.
///
/// Its enclosures hold at the points where the expression is defined, and say nothing of others.
#[derive(Debug, Default)]
pub struct Tape {
    pub steps: Vec<Step>,
}

/// On a box, a function lies in `offset + slope · (x − center)` and in `range`.
#[derive(Clone, Debug)]
pub struct Model {
    pub offset: Interval,
    pub slope: Vec<Interval>,
    pub range: Interval,
    /// How much of the offset's width each variable's width accounts for; the rest is rounding.
    pub blame: Vec<f64>,
}

/// An enclosure that makes no claim in place of an undefined one.
pub fn known(value: Interval) -> Interval {
    if value.is_defined() { value } else { Interval::ENTIRE }
}

/// The common part of two enclosures of the same values.
pub fn both(first: Interval, second: Interval) -> Interval {
    first.intersect(second).unwrap_or_else(|| known(first))
}

fn reciprocal(value: Interval) -> Interval {
    match (value.lower(), value.upper()) {
        (0.0, upper) if upper > 0.0 => {
            Interval::new(Interval::new(upper.min(f64::MAX), upper).recip().lower(), f64::INFINITY)
        }
        (lower, 0.0) if lower < 0.0 => -reciprocal(-value),
        _ => known(value.recip()),
    }
}

impl Map {
    pub fn value(self, x: Interval) -> Interval {
        known(match self {
            Map::Unary(Unary::Neg) => -x,
            Map::Unary(Unary::Abs) => x.abs(),
            Map::Unary(Unary::Exp) => x.exp(),
            Map::Unary(Unary::Log) if x.lower() > 0.0 => x.ln(),
            Map::Unary(Unary::Log) => Interval::new(f64::NEG_INFINITY, x.max(f64::MIN_POSITIVE.into()).ln().upper()),
            Map::Unary(Unary::Sin) => x.sin(),
            Map::Unary(Unary::Cos) => x.cos(),
            Map::Unary(Unary::Tanh) => x.tanh(),
            Map::Unary(Unary::Softplus) => x.softplus(),
            Map::Integer(n) if n < 0 => reciprocal(x.powi(-n)),
            Map::Integer(n) => x.powi(n),
            Map::Fraction(exponent) => x.max(Interval::ZERO).powf(exponent),
            Map::Huber(threshold) => x.huber(threshold),
        })
    }

    /// The derivative at a point of a range where the map is `value`, and the second derivative over
    /// the range, where it is `image`. There are none across a kink or a pole.
    fn derivatives(self, point: Interval, value: Interval, range: Interval, image: Interval) -> Option<[Interval; 2]> {
        let one = Interval::ONE;
        Some(match self {
            Map::Unary(Unary::Neg) => [-one, Interval::ZERO],
            Map::Unary(Unary::Abs) if range.lower() >= 0.0 => [one, Interval::ZERO],
            Map::Unary(Unary::Abs) if range.upper() <= 0.0 => [-one, Interval::ZERO],
            Map::Unary(Unary::Exp) => [value, image],
            Map::Unary(Unary::Log) if range.lower() > 0.0 => [point.recip(), -range.recip().square()],
            Map::Unary(Unary::Sin) => [point.cos(), -image],
            Map::Unary(Unary::Cos) => [-point.sin(), -image],
            Map::Unary(Unary::Tanh) => [one - value.square(), image * (image.square() - 1.0) * 2.0],
            Map::Unary(Unary::Softplus) => [point.sigmoid(), -(range.sigmoid() - 0.5).square() + 0.25],
            Map::Integer(n) if n > 0 || !range.contains(0.0) => {
                let (first, second) = (Map::Integer(n - 1).value(point), Map::Integer(n - 2).value(range));
                [first * f64::from(n), second * f64::from(n) * f64::from(n - 1)]
            }
            Map::Fraction(p) if range.lower() >= 0.0 => [point.powf(p - 1.0) * p, range.powf(p - 2.0) * p * (p - 1.0)],
            Map::Huber(threshold) => {
                let size = range.abs();
                let curvature = (size.upper() <= threshold.lower(), size.lower() < threshold.upper());
                [
                    point.min(threshold).max(-threshold),
                    Interval::new(curvature.0.into(), (curvature.0 || curvature.1).into()),
                ]
            }
            _ => return None,
        })
    }
}

/// A step's enclosure, as `weights · its operands + constant`, and how far that is from exact.
struct Expansion {
    terms: [(Interval, usize); 2],
    constant: Interval,
    remainder: Interval,
    range: Interval,
}

impl Tape {
    pub fn new(expr: &Expr) -> Tape {
        let mut tape = Tape::default();
        tape.record(expr, &mut HashMap::new());
        tape
    }

    fn push(&mut self, step: Step) -> usize {
        self.steps.push(step);
        self.steps.len() - 1
    }

    fn negate(&mut self, index: usize) -> usize {
        self.push(Step::Map(Map::Unary(Unary::Neg), index))
    }

    fn record(&mut self, expr: &Expr, seen: &mut HashMap<Expr, usize>) -> usize {
        if let Some(&index) = seen.get(expr) {
            return index;
        }
        if let Some(inner) = logistic_argument(expr) {
            return self.record(&(1 / (1 + (-inner).exp())), seen);
        }
        let step = match (expr.node(), softplus_argument(expr)) {
            (_, Some(inner)) => Step::Map(Map::Unary(Unary::Softplus), self.record(inner, seen)),
            (Node::Constant(value), _) => Step::Constant(value.into()),
            (Node::Pi, _) => Step::Constant(Interval::PI),
            (Node::Coordinate(index), _) => Step::Variable(*index),
            (Node::Unary(op, inner), _) => Step::Map(Map::Unary(*op), self.record(inner, seen)),
            (Node::Huber(inner, threshold), _) => Step::Map(Map::Huber(threshold.into()), self.record(inner, seen)),
            (Node::Power(base, exponent), _) => match exponent.to_i64().filter(|n| n.unsigned_abs() < 1 << 30) {
                Some(n) => Step::Map(Map::Integer(n as i32), self.record(base, seen)),
                None if exponent.is_integer() => Step::Constant(Interval::ENTIRE),
                None => Step::Map(Map::Fraction(exponent.into()), self.record(base, seen)),
            },
            (Node::Binary(op, left, right), _) => {
                let (left, right) = (self.record(left, seen), self.record(right, seen));
                match op {
                    Binary::Add => Step::Add(left, right),
                    Binary::Sub => Step::Add(left, self.negate(right)),
                    Binary::Mul => Step::Multiply(left, right),
                    Binary::Div => Step::Multiply(left, self.push(Step::Map(Map::Integer(-1), right))),
                    Binary::Max => Step::Max(left, right),
                    Binary::Min => {
                        let largest = Step::Max(self.negate(left), self.negate(right));
                        Step::Map(Map::Unary(Unary::Neg), self.push(largest))
                    }
                }
            }
        };
        let index = self.push(step);
        seen.insert(expr.clone(), index);
        index
    }

    /// An enclosure of the values on a box.
    pub fn range(&self, variable: impl Fn(usize) -> Interval) -> Interval {
        known(self.ranges(variable)[self.steps.len() - 1])
    }

    /// The same for each step.
    pub fn ranges(&self, variable: impl Fn(usize) -> Interval) -> Vec<Interval> {
        let mut values: Vec<Interval> = Vec::with_capacity(self.steps.len());
        for step in &self.steps {
            values.push(match *step {
                Step::Constant(value) => value,
                Step::Variable(index) => variable(index),
                Step::Map(map, a) => map.value(values[a]),
                Step::Add(a, b) => values[a] + values[b],
                Step::Multiply(a, b) => values[a] * values[b],
                Step::Max(a, b) => values[a].max(values[b]),
            });
        }
        values
    }

    /// The model on the box `center + spread`, by first-order Taylor arithmetic.
    pub fn model(&self, center: &[Interval], spread: &[Interval]) -> Model {
        let (n, count) = (center.len(), self.steps.len());
        let (mut offsets, mut ranges) = (vec![Interval::ZERO; count], vec![Interval::ZERO; count]);
        let (mut slopes, mut blames) = (vec![Interval::ZERO; count * n], vec![0.0; count * n]);
        for (at, step) in self.steps.iter().enumerate() {
            let expansion = match *step {
                Step::Constant(value) => {
                    (offsets[at], ranges[at]) = (value, value);
                    continue;
                }
                Step::Variable(j) => {
                    (offsets[at], ranges[at], slopes[at * n + j]) = (center[j], center[j] + spread[j], Interval::ONE);
                    continue;
                }
                Step::Map(map, a) => Expansion::of_map(map, a, ranges[a]),
                Step::Add(a, b) => Expansion::linear([(Interval::ONE, a), (Interval::ONE, b)], ranges[a] + ranges[b]),
                Step::Multiply(a, b) => Expansion::of_product(a, b, &ranges),
                Step::Max(a, b) => Expansion::of_max(a, b, &ranges),
            };
            offsets[at] = expansion.constant + expansion.remainder;
            for (weight, operand) in expansion.terms.into_iter().filter(|(weight, _)| weight.magnitude() > 0.0) {
                let scaled = |value: Interval| if weight == Interval::ONE { value } else { weight * value };
                offsets[at] = offsets[at] + scaled(offsets[operand]);
                for j in 0..n {
                    slopes[at * n + j] = slopes[at * n + j] + scaled(slopes[operand * n + j]);
                    blames[at * n + j] += weight.magnitude() * blames[operand * n + j];
                }
            }
            let error = expansion.remainder.width().min(f64::MAX / 1e6);
            for (_, operand) in expansion.terms.into_iter().filter(|_| error > 0.0) {
                let swing =
                    |j: usize| slopes[operand * n + j].magnitude() * spread[j].width() + blames[operand * n + j];
                let total: f64 = (0..n).map(swing).sum();
                let shares: Vec<f64> = (0..n).map(|j| if total > 0.0 { swing(j) / total } else { 0.0 }).collect();
                (0..n).for_each(|j| blames[at * n + j] += 0.5 * error * shares[j]);
            }
            let linear: Interval = (0..n).map(|j| slopes[at * n + j] * spread[j]).sum();
            ranges[at] = both(expansion.range, offsets[at] + linear);
        }
        let (slope, blame) = (slopes.split_off((count - 1) * n), blames.split_off((count - 1) * n));
        Model { offset: known(offsets[count - 1]), slope, range: ranges[count - 1], blame }
    }
}

impl Expansion {
    fn linear(terms: [(Interval, usize); 2], range: Interval) -> Expansion {
        Expansion { terms, constant: Interval::ZERO, remainder: Interval::ZERO, range }
    }

    /// The enclosure that uses nothing but the range.
    fn flat(a: usize, b: usize, range: Interval) -> Expansion {
        Expansion { remainder: range, ..Expansion::linear([(Interval::ZERO, a), (Interval::ZERO, b)], range) }
    }

    fn of_map(map: Map, a: usize, range: Interval) -> Expansion {
        if matches!(map, Map::Unary(Unary::Neg)) {
            return Expansion::linear([(-Interval::ONE, a), (Interval::ZERO, a)], -range);
        }
        let (image, point) = (map.value(range), Interval::point(range.midpoint()));
        let value = map.value(point);
        let tangent = map.derivatives(point, value, range, image).map(|[first, second]| Expansion {
            terms: [(first, a), (Interval::ZERO, a)],
            constant: value - first * point,
            remainder: second * (range - point).square() * 0.5,
            range: image,
        });
        let useful = |tangent: &Expansion| tangent.constant.is_bounded() && tangent.remainder.width() < image.width();
        tangent.filter(useful).unwrap_or_else(|| Expansion::flat(a, a, image))
    }

    fn of_product(a: usize, b: usize, ranges: &[Interval]) -> Expansion {
        let (left, right) = (ranges[a], ranges[b]);
        if !left.is_bounded() || !right.is_bounded() {
            return Expansion::flat(a, b, known(left * right));
        }
        // A factor that is constant but for rounding is a weight, and leaves no remainder.
        for (factor, other) in [(left, b), (right, a)] {
            if factor.width() <= 1e-15 * factor.magnitude() {
                return Expansion::linear([(factor, other), (Interval::ZERO, other)], left * right);
            }
        }
        let (p, q) = (Interval::point(left.midpoint()), Interval::point(right.midpoint()));
        Expansion {
            terms: [(q, a), (p, b)],
            constant: -(p * q),
            remainder: (left - p) * (right - q),
            range: left * right,
        }
    }

    /// The maximum is the mean plus half the distance.
    fn of_max(a: usize, b: usize, ranges: &[Interval]) -> Expansion {
        let (lead, range) = (ranges[a] - ranges[b], ranges[a].max(ranges[b]));
        if lead.lower() >= 0.0 || lead.upper() <= 0.0 {
            let winner = if lead.lower() >= 0.0 { a } else { b };
            return Expansion::linear([(Interval::ONE, winner), (Interval::ZERO, winner)], range);
        }
        let half = Interval::point(0.5);
        if range.width() < lead.magnitude() / 2.0 {
            return Expansion::flat(a, b, range);
        }
        Expansion { remainder: lead.abs() * half, ..Expansion::linear([(half, a), (half, b)], range) }
    }
}

/// The u of log(1 + exp(u)), which overflows and hides its growth when taken step by step.
fn softplus_argument(expr: &Expr) -> Option<&Expr> {
    let Node::Unary(Unary::Log, sum) = expr.node() else { return None };
    one_plus_exp(sum)
}

/// The u of exp(u) / (1 + exp(u)), likewise.
fn logistic_argument(expr: &Expr) -> Option<&Expr> {
    let Node::Binary(Binary::Div, top, sum) = expr.node() else { return None };
    one_plus_exp(sum).filter(|inner| inner.exp() == *top)
}

fn one_plus_exp(sum: &Expr) -> Option<&Expr> {
    let Node::Binary(Binary::Add, left, right) = sum.node() else { return None };
    [(left, right), (right, left)].into_iter().find_map(|(one, other)| match other.node() {
        Node::Unary(Unary::Exp, inner) if one.as_constant().is_some_and(|value| *value == 1) => Some(inner),
        _ => None,
    })
}

/// A function's value at a point where it is defined, even if a step on the way is too large for [`Real`].
pub fn value_at(function: &Expr, point: &[Ratio]) -> Real {
    let value = function.at(point);
    if value.is_finite() { value } else { Tape::new(function).range(|j| (&point[j]).into()).into() }
}
