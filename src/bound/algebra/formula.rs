//! An expression together with the structure that was found in it.

use std::rc::Rc;

use super::polynomial::{Polynomial, Row, dot};
use crate::expr::{Binary, Expr};
use crate::number::{Interval, Ratio, Real};

/// The linear forms through which a function depends on the variables.
#[derive(Clone, Debug, PartialEq)]
pub enum Span {
    Constant,
    /// One form, whose last coefficient is 1.
    One(Rc<Polynomial>),
    Many,
}

impl Span {
    pub fn join(self, other: Span) -> Span {
        match (self, other) {
            (Span::Constant, span) | (span, Span::Constant) => span,
            (left, right) if left == right => left,
            _ => Span::Many,
        }
    }
}

/// A function as it was written, and expanded if it is a small polynomial.
#[derive(Clone, Debug)]
pub struct Formula {
    pub expr: Expr,
    pub polynomial: Option<Polynomial>,
    /// An expression that is equal on the function's cell, and does not grow as much off it.
    pub tame: Option<Expr>,
    /// Meaningful unless the function is affine, when it is read off the polynomial.
    span: Span,
}

impl From<Polynomial> for Formula {
    fn from(polynomial: Polynomial) -> Formula {
        Formula { expr: polynomial.to_expr(), polynomial: Some(polynomial), tame: None, span: Span::Many }
    }
}

impl From<Ratio> for Formula {
    fn from(value: Ratio) -> Formula {
        Formula {
            expr: Expr::from(&value),
            polynomial: Some(Polynomial::constant(value)),
            tame: None,
            span: Span::Constant,
        }
    }
}

impl Formula {
    fn new(expr: Expr, polynomial: Option<Polynomial>, span: impl FnOnce() -> Span) -> Formula {
        match (&polynomial, expr.as_constant()) {
            (_, Some(value)) => value.clone().into(),
            (Some(constant), _) if constant.degree() == 0 => constant.leading().into(),
            (Some(affine), _) if affine.degree() == 1 => Formula { expr, polynomial, tame: None, span: Span::Many },
            _ => Formula { expr, polynomial, tame: None, span: span() },
        }
    }

    pub fn variable(index: usize) -> Formula {
        Formula {
            expr: Expr::coordinate(index),
            polynomial: Some(Polynomial::variable(index)),
            tame: None,
            span: Span::Many,
        }
    }

    /// The multiple of a row that is not constant whose leading coefficient is ±1.
    pub fn guard(row: &[Ratio]) -> Formula {
        let terms = row[1..].iter().enumerate().map(|(variable, rate)| Polynomial::variable(variable).scaled(rate));
        let affine = terms.fold(Polynomial::constant(row[0].clone()), |sum, term| sum.plus(&term));
        affine.scaled(&(1 / affine.leading().abs())).into()
    }

    /// An expression in which no structure is sought.
    pub fn opaque(expr: Expr) -> Formula {
        let span = if expr.dimension() == 0 { Span::Constant } else { Span::Many };
        Formula::new(expr, None, || span)
    }

    /// A function of this one that is not a polynomial.
    pub fn inside(&self, outer: impl Fn(&Expr) -> Expr) -> Formula {
        self.mapped(outer, None, || self.span())
    }

    fn mapped(
        &self,
        outer: impl Fn(&Expr) -> Expr,
        polynomial: Option<Polynomial>,
        span: impl FnOnce() -> Span,
    ) -> Formula {
        Formula::new(outer(&self.expr), polynomial, span).with_tame(self.tame.as_ref().map(outer))
    }

    /// A tame form must depend on no more than the span. An affine function's span is read off its polynomial,
    /// in which the forms that the tame form needs may have cancelled.
    fn with_tame(self, tame: Option<Expr>) -> Formula {
        Formula { tame: tame.filter(|_| self.of_degree(1).is_none()), ..self }
    }

    pub fn tamest(&self) -> &Expr {
        self.tame.as_ref().unwrap_or(&self.expr)
    }

    pub fn span(&self) -> Span {
        match &self.polynomial {
            Some(affine) if affine.degree() == 1 => {
                let constant = affine.terms().first().filter(|term| term.0.degree() == 0).map(|term| -&term.1);
                let linear = affine.plus(&Polynomial::constant(constant.unwrap_or_default()));
                Span::One(Rc::new(linear.scaled(&(1 / affine.leading()))))
            }
            _ => self.span.clone(),
        }
    }

    /// The polynomial, if there is one of at most this degree.
    pub fn of_degree(&self, degree: usize) -> Option<&Polynomial> {
        self.polynomial.as_ref().filter(|polynomial| polynomial.degree() <= degree)
    }

    /// The row of x ↦ self(origin + x), if this is affine.
    pub fn row_from(&self, origin: &[Ratio]) -> Option<Row> {
        let mut row = self.of_degree(1)?.row(origin.len());
        row[0] = &row[0] + dot(&row[1..], origin);
        Some(row)
    }

    pub fn negated(&self) -> Formula {
        let polynomial = self.polynomial.as_ref().map(Polynomial::negated);
        self.mapped(|expr| -expr, polynomial, || self.span.clone())
    }

    pub fn binary(&self, op: Binary, other: &Formula) -> Formula {
        let polynomial = self.polynomial.as_ref().zip(other.polynomial.as_ref()).and_then(|(a, b)| a.binary(op, b));
        let tame =
            (self.tame.is_some() || other.tame.is_some()).then(|| Expr::binary(op, self.tamest(), other.tamest()));
        let span = || self.span().join(other.span());
        Formula::new(Expr::binary(op, &self.expr, &other.expr), polynomial, span).with_tame(tame)
    }

    pub fn plus(&self, other: &Formula) -> Formula {
        self.binary(Binary::Add, other)
    }

    pub fn minus(&self, other: &Formula) -> Formula {
        self.binary(Binary::Sub, other)
    }

    pub fn times(&self, other: &Formula) -> Formula {
        self.binary(Binary::Mul, other)
    }

    pub fn power(&self, exponent: &Ratio) -> Formula {
        let polynomial = self.polynomial.as_ref().and_then(|base| base.power(exponent));
        self.mapped(|expr| expr.pow(exponent), polynomial, || self.span())
    }

    pub fn sum(terms: impl IntoIterator<Item = Formula>) -> Formula {
        terms.into_iter().reduce(|sum, term| sum.plus(&term)).unwrap_or_else(|| Ratio::ZERO.into())
    }

    pub fn derivative(&self, variable: usize) -> Formula {
        let polynomial = self.polynomial.as_ref().map(|polynomial| polynomial.derivative(variable));
        let expr = polynomial.as_ref().map_or_else(|| self.expr.derivative(variable), Polynomial::to_expr);
        Formula::new(expr, polynomial, || self.span())
    }

    pub fn at(&self, point: &[Ratio]) -> Real {
        self.polynomial.as_ref().map_or_else(|| self.expr.at(point), |polynomial| polynomial.at(point).into())
    }

    /// Whether the value at a point is certainly positive.
    pub fn is_positive_at(&self, point: &[Ratio]) -> bool {
        let rough = || self.expr.eval(&point.iter().map(Interval::from).collect::<Vec<_>>());
        match &self.polynomial {
            Some(polynomial) => polynomial.at(point).is_positive(),
            None => rough().lower() > 0.0,
        }
    }

    /// The function of one variable t that this one is at `start + t · direction`.
    pub fn on_line(&self, start: &[Ratio], direction: &[Ratio]) -> Formula {
        let line: Vec<Expr> = start.iter().zip(direction).map(|(from, by)| Expr::coordinate(0) * by + from).collect();
        let polynomial = self.polynomial.as_ref().map(|polynomial| polynomial.on_line(start, direction));
        self.mapped(|expr| expr.substitute(&line), polynomial, || Span::Many)
    }
}
