//! Interval evaluation of an expression.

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
    /// ln(eᵃ + eᵇ)
    LogAddExp(usize, usize),
}

impl Step {
    /// Whether it needs no series and no root.
    pub fn is_arithmetic(self) -> bool {
        match self {
            Step::Map(map, _) => matches!(map, Map::Unary(Unary::Neg | Unary::Abs) | Map::Integer(_) | Map::Huber(_)),
            step => !matches!(step, Step::LogAddExp(..)),
        }
    }
}

/// An expression in normal form, with each subterm listed once, the whole last.
///
/// Its enclosures hold at the points where the expression is defined, and say nothing of others.
#[derive(Debug, Default)]
pub struct Tape {
    pub steps: Vec<Step>,
}

/// An enclosure that makes no claim in place of an undefined one.
pub fn known(value: Interval) -> Interval {
    if value.is_defined() { value } else { Interval::ENTIRE }
}

/// The common part of two enclosures of the same values.
pub fn both(first: Interval, second: Interval) -> Interval {
    first.intersect(second).unwrap_or_else(|| known(first))
}

/// The reciprocal, which is unbounded if an end is 0.
pub fn reciprocal(value: Interval) -> Interval {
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

    /// The derivative on a range where the map is `image`. At a kink it holds every slope between those of the two sides.
    pub fn slope(self, x: Interval, image: Interval) -> Interval {
        known(match self {
            Map::Unary(Unary::Neg) => -Interval::ONE,
            Map::Unary(Unary::Abs) if x.contains(0.0) => Interval::new(-1.0, 1.0),
            Map::Unary(Unary::Abs) => x.lower().signum().into(),
            Map::Unary(Unary::Exp) => image,
            Map::Unary(Unary::Log) => x.recip(),
            Map::Unary(Unary::Sin) => x.cos(),
            Map::Unary(Unary::Cos) => -x.sin(),
            Map::Unary(Unary::Tanh) => Interval::ONE - image.square(),
            Map::Unary(Unary::Softplus) => x.sigmoid(),
            Map::Integer(n) => Map::Integer(n - 1).value(x) * f64::from(n),
            Map::Fraction(p) => x.powf(p - 1.0) * p,
            Map::Huber(threshold) => x.min(threshold).max(-threshold),
        })
    }

    /// The second derivative on such a range. There is none across a kink or a pole.
    pub fn curvature(self, x: Interval, image: Interval) -> Option<Interval> {
        Some(match self {
            Map::Unary(Unary::Neg) => Interval::ZERO,
            Map::Unary(Unary::Abs) if x.lower() >= 0.0 || x.upper() <= 0.0 => Interval::ZERO,
            Map::Unary(Unary::Exp) => image,
            Map::Unary(Unary::Log) if x.lower() > 0.0 => -x.recip().square(),
            Map::Unary(Unary::Sin | Unary::Cos) => -image,
            Map::Unary(Unary::Tanh) => image * (image.square() - 1.0) * 2.0,
            Map::Unary(Unary::Softplus) => {
                let tail = (-x.abs()).sigmoid();
                both(-(tail - 0.5).square() + 0.25, tail * (Interval::ONE - tail))
            }
            Map::Integer(n) if n > 0 || !x.contains(0.0) => {
                Map::Integer(n - 2).value(x) * f64::from(n) * f64::from(n - 1)
            }
            Map::Fraction(p) if x.lower() >= 0.0 => x.powf(p - 2.0) * p * (p - 1.0),
            Map::Huber(threshold) => {
                let (always, sometimes) = (x.magnitude() <= threshold.lower(), x.abs().lower() < threshold.upper());
                Interval::new(always.into(), (always || sometimes).into())
            }
            _ => return None,
        })
    }
}

impl Tape {
    pub fn new(expr: &Expr) -> Tape {
        Tape::indexed(expr).0
    }

    /// The tape, and the step that computes each subterm.
    pub fn indexed(expr: &Expr) -> (Tape, HashMap<Expr, usize>) {
        let (mut tape, mut seen) = (Tape::default(), HashMap::new());
        tape.record(expr.normal(), &mut seen);
        (tape, seen)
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
        let step = match (expr.node(), expr.as_log_add_exp()) {
            (_, Some([a, b])) => Step::LogAddExp(self.record(a, seen), self.record(b, seen)),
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

    /// Whether each constant step is a true constant. An unbounded one may stand for a power too high to record.
    pub fn is_complete(&self) -> bool {
        self.steps.iter().all(|step| !matches!(step, Step::Constant(value) if !value.is_bounded()))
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
                Step::LogAddExp(a, b) => values[a].ln_add_exp(values[b]),
            });
        }
        values
    }
}

/// A function's value at a point where it is defined, even if a step on the way is too large for [`Real`].
pub fn value_at(function: &Expr, point: &[Ratio]) -> Real {
    let value = function.at(point);
    if value.is_finite() { value } else { Tape::new(function).range(|j| (&point[j]).into()).into() }
}
