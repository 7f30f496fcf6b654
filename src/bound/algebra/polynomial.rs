//! Sparse polynomials with rational coefficients.

use std::collections::BTreeSet;
use std::iter::successors;

use itertools::Itertools;

use crate::expr::{Binary, Expr, Node, Unary};
use crate::number::Ratio;

/// A product that would have more terms than this is left unexpanded.
const MAX_PRODUCT: usize = 1500;

/// A product of up to eight variables, one a byte, in ascending order from the low byte.
///
/// The order of the integers is then the graded lexicographic order of the monomials.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Monomial(u64);

impl Monomial {
    pub const ONE: Monomial = Monomial(0);

    fn of(ascending: impl Iterator<Item = usize>) -> Monomial {
        Monomial(ascending.enumerate().map(|(place, variable)| (variable as u64 + 1) << (8 * place)).sum())
    }

    /// The variables, with repetition.
    pub fn factors(self) -> impl Iterator<Item = usize> {
        successors(Some(self.0), |rest| Some(rest >> 8)).take(self.degree()).map(|rest| (rest & 255) as usize - 1)
    }

    pub fn degree(self) -> usize {
        8 - self.0.leading_zeros() as usize / 8
    }

    pub fn exponent(self, variable: usize) -> usize {
        self.factors().filter(|&factor| factor == variable).count()
    }

    fn times(self, other: Monomial) -> Monomial {
        Monomial::of(self.factors().merge(other.factors()))
    }

    fn over(self, variable: usize) -> Option<Monomial> {
        let dropped = self.factors().position(|factor| factor == variable)?;
        Some(Monomial::of(self.factors().enumerate().filter(|&(place, _)| place != dropped).map(|(_, factor)| factor)))
    }
}

/// Nonzero terms in ascending order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Polynomial(Vec<(Monomial, Ratio)>);

/// An affine function: its constant, then a coefficient for each variable.
pub type Row = Vec<Ratio>;

/// The scalar product, which skips zeros because rational arithmetic is dear.
pub fn dot(left: &[Ratio], right: &[Ratio]) -> Ratio {
    let products = left.iter().zip(right).filter(|(a, b)| !a.is_zero() && !b.is_zero()).map(|(a, b)| a * b);
    products.reduce(|sum, product| sum + product).unwrap_or_default()
}

/// The unit vector along a variable.
pub fn axis(variable: usize, dimension: usize) -> Vec<Ratio> {
    (0..dimension).map(|j| i64::from(j == variable).into()).collect()
}

/// The point `start + step · direction`.
pub fn along(start: &[Ratio], step: &Ratio, direction: &[Ratio]) -> Vec<Ratio> {
    let moved =
        |(from, by): (&Ratio, &Ratio)| if by.is_zero() || step.is_zero() { from.clone() } else { from + step * by };
    start.iter().zip(direction).map(moved).collect()
}

impl Polynomial {
    fn merged(ascending: impl Iterator<Item = (Monomial, Ratio)>) -> Polynomial {
        let sums = ascending.coalesce(|a, b| if a.0 == b.0 { Ok((a.0, a.1 + b.1)) } else { Err((a, b)) });
        Polynomial(sums.filter(|(_, coefficient)| !coefficient.is_zero()).collect())
    }

    pub fn constant(value: Ratio) -> Polynomial {
        Polynomial::merged([(Monomial::ONE, value)].into_iter())
    }

    pub fn variable(index: usize) -> Polynomial {
        Polynomial(vec![(Monomial::of([index].into_iter()), Ratio::ONE)])
    }

    /// The expansion of an expression, if it is a small polynomial.
    pub fn of(expr: &Expr) -> Option<Polynomial> {
        match expr.node() {
            Node::Constant(value) => Some(Polynomial::constant(value.clone())),
            Node::Coordinate(index) => Some(Polynomial::variable(*index)),
            Node::Unary(Unary::Neg, inner) => Some(Polynomial::of(inner)?.negated()),
            Node::Binary(op, a, b) => Polynomial::of(a)?.binary(*op, &Polynomial::of(b)?),
            Node::Power(base, exponent) => Polynomial::of(base)?.power(exponent),
            _ => None,
        }
    }

    /// The result of an operation, if it is a small polynomial.
    pub fn binary(&self, op: Binary, other: &Polynomial) -> Option<Polynomial> {
        match op {
            Binary::Add => Some(self.plus(other)),
            Binary::Sub => Some(self.plus(&other.negated())),
            Binary::Mul => self.times(other),
            Binary::Div => {
                (other.degree() == 0 && !other.leading().is_zero()).then(|| self.scaled(&(1 / other.leading())))
            }
            Binary::Min | Binary::Max => None,
        }
    }

    /// The same for a power.
    pub fn power(&self, exponent: &Ratio) -> Option<Polynomial> {
        let count = exponent.to_i64().filter(|count| (1..=8).contains(count))?;
        (1..count).try_fold(self.clone(), |product, _| product.times(self))
    }

    pub fn terms(&self) -> &[(Monomial, Ratio)] {
        &self.0
    }

    pub fn degree(&self) -> usize {
        self.0.last().map_or(0, |(monomial, _)| monomial.degree())
    }

    /// The coefficient of the largest monomial; 0 for the zero polynomial.
    pub fn leading(&self) -> Ratio {
        self.0.last().map_or(Ratio::ZERO, |(_, coefficient)| coefficient.clone())
    }

    pub fn plus(&self, other: &Polynomial) -> Polynomial {
        Polynomial::merged(self.0.iter().merge_by(&other.0, |a, b| a.0 <= b.0).cloned())
    }

    pub fn negated(&self) -> Polynomial {
        Polynomial(self.0.iter().map(|(monomial, coefficient)| (*monomial, -coefficient)).collect())
    }

    pub fn scaled(&self, factor: &Ratio) -> Polynomial {
        Polynomial::merged(self.0.iter().map(|(monomial, coefficient)| (*monomial, coefficient * factor)))
    }

    /// The product, unless it is too large.
    pub fn times(&self, other: &Polynomial) -> Option<Polynomial> {
        (self.degree() + other.degree() <= 8 && self.0.len() * other.0.len() <= MAX_PRODUCT).then(|| {
            let products = self.0.iter().cartesian_product(&other.0).map(|(a, b)| (a.0.times(b.0), &a.1 * &b.1));
            Polynomial::merged(products.sorted_unstable_by_key(|term| term.0))
        })
    }

    pub fn derivative(&self, variable: usize) -> Polynomial {
        Polynomial::merged(self.0.iter().filter_map(|(monomial, coefficient)| {
            Some((monomial.over(variable)?, coefficient * monomial.exponent(variable) as i64))
        }))
    }

    pub fn at(&self, point: &[Ratio]) -> Ratio {
        let term = |(monomial, coefficient): &(Monomial, Ratio)| {
            monomial.factors().fold(coefficient.clone(), |product, factor| product * &point[factor])
        };
        self.0.iter().map(term).sum()
    }

    /// The polynomial in one variable t that this one is at `start + t · direction`.
    pub fn on_line(&self, start: &[Ratio], direction: &[Ratio]) -> Polynomial {
        let mut sum = vec![Ratio::ZERO; self.degree() + 1];
        for (monomial, coefficient) in &self.0 {
            if monomial.factors().any(|factor| start[factor].is_zero() && direction[factor].is_zero()) {
                continue;
            }
            let mut product = vec![coefficient.clone()];
            for factor in monomial.factors() {
                product.push(Ratio::ZERO);
                for power in (0..product.len() - 1).rev() {
                    product[power + 1] = &product[power + 1] + &product[power] * &direction[factor];
                    product[power] *= &start[factor];
                }
            }
            sum.iter_mut().zip(product).for_each(|(sum, term)| *sum += &term);
        }
        let power = |degree| Monomial::of(std::iter::repeat_n(0, degree));
        Polynomial::merged(sum.into_iter().enumerate().map(|(degree, coefficient)| (power(degree), coefficient)))
    }

    /// Whether this is a multiple of a nonzero polynomial, as far as the limit on products lets one tell.
    pub fn is_multiple_of(&self, divisor: &Polynomial) -> bool {
        let Some((head, scale)) = divisor.0.last() else { return false };
        let mut rest = self.clone();
        while let Some((monomial, coefficient)) = rest.0.last() {
            let quotient = head.factors().try_fold(*monomial, Monomial::over);
            match quotient.and_then(|quotient| divisor.times(&Polynomial(vec![(quotient, -coefficient / scale)]))) {
                Some(product) => rest = rest.plus(&product),
                None => return false,
            }
        }
        true
    }

    /// The terms of degree at most 1.
    pub fn row(&self, dimension: usize) -> Row {
        let mut row = vec![Ratio::ZERO; dimension + 1];
        for (monomial, coefficient) in self.0.iter().take_while(|(monomial, _)| monomial.degree() <= 1) {
            row[monomial.0 as usize] = coefficient.clone();
        }
        row
    }

    /// The symmetric matrix Q for which the terms of degree 2 are xᵀQx.
    pub fn matrix(&self, dimension: usize) -> Vec<Vec<Ratio>> {
        let mut matrix = vec![vec![Ratio::ZERO; dimension]; dimension];
        for (monomial, coefficient) in &self.0 {
            if let Some((i, j)) = monomial.factors().collect_tuple() {
                matrix[i][j] = if i == j { coefficient.clone() } else { coefficient / 2 };
                matrix[j][i] = matrix[i][j].clone();
            }
        }
        matrix
    }

    pub fn to_expr(&self) -> Expr {
        let term = |(monomial, coefficient): &(Monomial, Ratio)| {
            let powers = monomial.factors().dedup_with_count();
            powers
                .fold(Expr::from(coefficient), |product, (n, factor)| product * Expr::coordinate(factor).pow(n as i64))
        };
        self.0.iter().map(term).tree_reduce(|a, b| a + b).unwrap_or_else(|| 0.into())
    }
}

/// Horner's scheme for moving a polynomial's origin, laid out once for its monomials.
#[derive(Debug)]
pub struct Shift {
    /// Every divisor of a monomial of the polynomial, ascending from 1.
    pub monomials: Vec<Monomial>,
    /// Each of them as variables with their exponents.
    pub powers: Vec<Vec<(usize, i32)>>,
    /// Each step (target, source, variable) adds the source times the new origin's variable to the target.
    pub steps: Vec<(usize, usize, usize)>,
}

impl Shift {
    pub fn new(polynomial: &Polynomial, dimension: usize) -> Shift {
        let mut divisors = BTreeSet::from([Monomial::ONE]);
        let mut pending = polynomial.0.iter().map(|term| term.0).collect_vec();
        while let Some(monomial) = pending.pop() {
            if divisors.insert(monomial) {
                pending.extend(monomial.factors().filter_map(|factor| monomial.over(factor)));
            }
        }
        let monomials = divisors.into_iter().collect_vec();
        let mut steps = Vec::new();
        for (variable, pass) in (0..dimension).cartesian_product(0..polynomial.degree()) {
            for (source, monomial) in monomials.iter().enumerate().rev().filter(|(_, m)| m.exponent(variable) > pass) {
                let target = monomial.over(variable).and_then(|divisor| monomials.binary_search(&divisor).ok());
                steps.push((target.expect("every divisor is listed"), source, variable));
            }
        }
        let powers = |monomial: &Monomial| monomial.factors().dedup_with_count().map(|(n, j)| (j, n as i32)).collect();
        Shift { powers: monomials.iter().map(powers).collect(), monomials, steps }
    }

    /// The coefficients of x ↦ polynomial(origin + x), one for each monomial.
    pub fn apply(&self, polynomial: &Polynomial, origin: &[Ratio]) -> Vec<Ratio> {
        let known = |monomial: &Monomial| polynomial.0.binary_search_by_key(monomial, |term| term.0).ok();
        let coefficient = |monomial| known(monomial).map_or(Ratio::ZERO, |index| polynomial.0[index].1.clone());
        let mut coefficients = self.monomials.iter().map(coefficient).collect_vec();
        for &(target, source, variable) in &self.steps {
            coefficients[target] = &coefficients[target] + &coefficients[source] * &origin[variable];
        }
        coefficients
    }
}
