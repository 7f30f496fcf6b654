//! A loss as a function of some variables, with coefficients that depend on its other coordinates.

use std::cell::Cell;

use itertools::Itertools;

use super::curve::Curve;
use crate::expr::{Binary, Expr, Node, Unary};
use crate::number::{Interval, Ratio, ratio};
use crate::problem::decision::DecisionProblem;
use crate::problem::general::Event;

/// The most nodes that a loss may have once its indicators are written out.
const MAX_WRITTEN_OUT: usize = 1 << 22;

/// A constant, plus multiples of variables, plus multiples of operations on other such sums.
#[derive(Clone, Debug)]
pub struct Form<T> {
    pub constant: T,
    pub linear: Vec<(usize, T)>,
    pub terms: Vec<Term<T>>,
}

#[derive(Clone, Debug)]
pub struct Term<T> {
    pub factor: T,
    pub operation: Operation,
    pub arguments: Vec<Form<T>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Operation {
    Curve(Curve),
    /// The larger of two arguments.
    Max,
    /// ln(eᵃ + eᵇ).
    LogAddExp,
    /// The Euclidean norm of any number of arguments, and so the absolute value of one.
    Norm,
    /// The product of two arguments.
    Product,
}

impl<T> Form<T> {
    fn of(constant: T) -> Form<T> {
        Form { constant, linear: Vec::new(), terms: Vec::new() }
    }

    fn is_constant(&self) -> bool {
        self.linear.is_empty() && self.terms.is_empty()
    }

    pub fn map<U>(&self, convert: &impl Fn(&T) -> U) -> Form<U> {
        let term = |term: &Term<T>| Term {
            factor: convert(&term.factor),
            operation: term.operation.clone(),
            arguments: term.arguments.iter().map(|argument| argument.map(convert)).collect(),
        };
        Form {
            constant: convert(&self.constant),
            linear: self.linear.iter().map(|(variable, factor)| (*variable, convert(factor))).collect(),
            terms: self.terms.iter().map(term).collect(),
        }
    }

    /// Roughly the microseconds that a bound on it takes, in which each operation visits all that is inside it.
    pub fn work(&self) -> u64 {
        self.work_at(1) / 16 + 1
    }

    fn work_at(&self, depth: u64) -> u64 {
        let inner = self.terms.iter().flat_map(|term| &term.arguments).map(|argument| argument.work_at(depth + 1));
        depth * (1 + self.linear.len() + 8 * self.terms.len()) as u64 + inner.sum::<u64>()
    }
}

impl Form<Expr> {
    /// The form of a function, given that of each of its coordinates; none for one that is no variable.
    pub fn new(function: &Expr, coordinates: &[Option<Form<Expr>>]) -> Form<Expr> {
        Form::read(function.normal(), coordinates)
    }

    pub fn variable(index: usize) -> Form<Expr> {
        Form { linear: vec![(index, 1.into())], ..Form::of(0.into()) }
    }

    fn read(function: &Expr, coordinates: &[Option<Form<Expr>>]) -> Form<Expr> {
        let pair = function.as_log_add_exp();
        let inner = pair.map_or_else(|| function.node().children().collect_vec(), Vec::from);
        let mut inner = inner.into_iter().map(|term| Form::read(term, coordinates)).collect_vec();
        if let Node::Coordinate(index) = function.node()
            && let Some(form) = &coordinates[*index]
        {
            return form.clone();
        } else if inner.iter().all(Form::is_constant) {
            return Form::of(function.clone());
        } else if pair.is_some() {
            return Form::apply(Operation::LogAddExp, inner);
        }
        let first = inner.remove(0);
        match function.node() {
            Node::Unary(Unary::Neg, _) => first.negated(),
            Node::Unary(Unary::Abs, _) => Form::apply(Operation::Norm, vec![first]),
            Node::Unary(Unary::Exp, _) => first.through(Curve::Exp),
            Node::Unary(Unary::Log, _) => first.through(Curve::Log),
            Node::Unary(Unary::Sin, _) => first.through(Curve::Sin),
            Node::Unary(Unary::Cos, _) => first.through(Curve::Cos),
            Node::Unary(Unary::Tanh, _) => first.through(Curve::Tanh),
            Node::Unary(Unary::Softplus, _) => first.through(Curve::Softplus),
            Node::Power(_, exponent)
                if *exponent == ratio(1, 2)
                    && let Some(entries) = first.squared_entries() =>
            {
                Form::apply(Operation::Norm, entries)
            }
            Node::Power(_, exponent) => first.through(Curve::Power(exponent.clone())),
            Node::Huber(_, threshold) => first.through(Curve::Huber(threshold.clone())),
            Node::Binary(operation, ..) => first.combined(*operation, inner.remove(0)),
            Node::Constant(_) | Node::Pi | Node::Coordinate(_) => unreachable!("it has no term inside"),
        }
    }

    fn combined(mut self, operation: Binary, other: Form<Expr>) -> Form<Expr> {
        match operation {
            Binary::Add => {
                self.constant = self.constant + other.constant;
                self.linear.extend(other.linear);
                self.terms.extend(other.terms);
                self
            }
            Binary::Sub => self.combined(Binary::Add, other.negated()),
            Binary::Mul if self.is_constant() => other.times(&self.constant),
            Binary::Mul if other.is_constant() => self.times(&other.constant),
            Binary::Mul => Form::apply(Operation::Product, vec![self, other]),
            Binary::Div if other.is_constant() => self.times(&(1 / other.constant)),
            Binary::Div => self.combined(Binary::Mul, other.through(Curve::Power(-Ratio::ONE))),
            Binary::Max => Form::apply(Operation::Max, vec![self, other]),
            Binary::Min => self.negated().combined(Binary::Max, other.negated()).negated(),
        }
    }

    fn apply(operation: Operation, arguments: Vec<Form<Expr>>) -> Form<Expr> {
        Form { terms: vec![Term { factor: 1.into(), operation, arguments }], ..Form::of(0.into()) }
    }

    fn through(self, curve: Curve) -> Form<Expr> {
        Form::apply(Operation::Curve(curve), vec![self])
    }

    fn times(mut self, by: &Expr) -> Form<Expr> {
        let linear = self.linear.iter_mut().map(|(_, factor)| factor);
        let factors = linear.chain(self.terms.iter_mut().map(|term| &mut term.factor)).chain([&mut self.constant]);
        factors.for_each(|factor| *factor = by * &*factor);
        self
    }

    fn negated(self) -> Form<Expr> {
        self.times(&(-1).into())
    }

    /// The vector of which this is the squared length, if it is written as a sum of squares.
    fn squared_entries(&self) -> Option<Vec<Form<Expr>>> {
        let root = |factor: &Expr| Some(factor.sqrt()).filter(Expr::is_total);
        let entry = |term: &Term<Expr>| {
            let is_square = term.operation == Operation::Curve(Curve::Power(2.into()));
            root(&term.factor).filter(|_| is_square).map(|root| term.arguments[0].clone().times(&root))
        };
        let constant = (self.constant != 0.into()).then(|| root(&self.constant).map(Form::of));
        self.linear.is_empty().then(|| self.terms.iter().map(entry).chain(constant).collect())?
    }

    fn indicator(event: &Event, coordinates: &[Option<Form<Expr>>]) -> Form<Expr> {
        let joined = |parts: &[Event], operation, empty: i64| {
            let parts = parts.iter().map(|part| Form::indicator(part, coordinates));
            parts.tree_reduce(|a, b| a.combined(operation, b)).unwrap_or_else(|| Form::of(empty.into()))
        };
        match event {
            Event::Nonpositive(term) => Form::new(term, coordinates).through(Curve::Step),
            Event::Not(inner) => Form::of(1.into()).combined(Binary::Sub, Form::indicator(inner, coordinates)),
            Event::All(parts) => joined(parts, Binary::Min, 1),
            Event::Any(parts) => joined(parts, Binary::Max, 0),
        }
    }
}

impl Form<Interval> {
    /// An enclosure of its values on a box.
    pub fn range(&self, cell: &[Interval]) -> Interval {
        let linear = self.linear.iter().map(|&(variable, factor)| factor * cell[variable]);
        self.constant + linear.chain(self.terms.iter().map(|term| term.factor * term.range(cell))).sum::<Interval>()
    }
}

impl Term<Interval> {
    /// An enclosure of the operation's values on a box, without its factor.
    pub fn range(&self, cell: &[Interval]) -> Interval {
        let of = |index: usize| self.arguments[index].range(cell);
        match &self.operation {
            Operation::Curve(curve) => curve.value(of(0)),
            Operation::Max => of(0).max(of(1)),
            Operation::LogAddExp => of(0).ln_add_exp(of(1)),
            Operation::Norm => (0..self.arguments.len()).map(|index| of(index).square()).sum::<Interval>().sqrt(),
            Operation::Product => of(0) * of(1),
        }
    }
}

/// A valid problem's loss as a function of the decision.
pub struct Loss<'a> {
    pub problem: &'a DecisionProblem,
    pub form: Form<Expr>,
}

impl<'a> Loss<'a> {
    /// An event that does not see the decision stays a coordinate, so that it is decided exactly.
    pub fn new(problem: &'a DecisionProblem) -> Result<Loss<'a>, String> {
        let (dimension, events) = (problem.worst.base.domain.dimension(), &problem.worst.extras.events);
        let mut coordinates = vec![None; dimension];
        coordinates.extend((0..problem.ranges.dimension()).map(|index| Some(Form::variable(index))));
        let sees_decision = |event: &Event| event.terms().iter().any(|term| term.dimension() > dimension);
        let size = |event: &Event| event.terms().iter().map(|term| term.size()).sum::<usize>();
        let largest = events.iter().filter(|event| sees_decision(event)).map(size).max().unwrap_or(1);
        if largest.saturating_mul(problem.worst.base.loss.size()) > MAX_WRITTEN_OUT {
            return Err("the loss and its events are too large together".to_owned());
        }
        let indicator = |event| sees_decision(event).then(|| Form::indicator(event, &coordinates));
        let indicators = events.iter().map(indicator).collect_vec();
        coordinates.extend(indicators);
        Ok(Loss { problem, form: Form::new(&problem.worst.base.loss, &coordinates) })
    }

    /// Roughly the microseconds that [`Loss::at`] takes.
    pub fn work(&self) -> u64 {
        let size = Cell::new(0u64);
        self.form.map(&|factor| size.update(|size| size.saturating_add(factor.size() as u64)));
        size.get() / 16 + 1
    }

    /// The loss at a point of the domain.
    pub fn at(&self, point: &[Ratio]) -> Form<Interval> {
        let (count, extras) = (self.problem.ranges.dimension(), &self.problem.worst.extras);
        let padded = || [point, &vec![Ratio::ZERO; count]].concat();
        let mut values = point.iter().map(Interval::from).collect_vec();
        values.resize(point.len() + count, Interval::UNDEFINED);
        values.extend(extras.events.iter().map(|event| Interval::from(&event.indicator(&padded()))));
        // Rounding can take the argument of a root across 0.
        let precisely = |factor: &Expr| Interval::from(&extras.value_to(factor, &padded(), 128));
        self.form.map(&|factor| {
            Some(factor.eval(&values)).filter(|value| value.is_defined()).unwrap_or_else(|| precisely(factor))
        })
    }
}
