//! The families over which a function variable ranges.

use std::ops::RangeInclusive;

use itertools::Itertools;

use crate::checks::case::instance::Role;
use crate::checks::{Case, Outcome};
use crate::expr::{Binary, Expr};
use crate::number::Ratio;

/// The most affine pieces in one maximum or minimum.
pub const MAX_PIECES: usize = 4;
/// The names of the two maxima whose difference is a piecewise-linear function.
const HALVES: [&str; 2] = ["max", "minus max"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Affine,
    Quadratic,
    Polynomial,
    MaxAffine,
    MinAffine,
    PiecewiseLinear,
}

/// A polynomial's coefficients, in the order of [`monomials`].
pub type Piece = Vec<Ratio>;

/// A member of a family: the extreme of some polynomials, less the extreme of some more.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    pub family: Family,
    pub degree: usize,
    pub halves: Vec<Vec<Piece>>,
}

/// The monomials up to a degree, lowest first, each as the coordinates that it multiplies.
pub fn monomials(dimension: usize, degree: usize) -> Vec<Vec<usize>> {
    (0..=degree).flat_map(|degree| (0..dimension).combinations_with_replacement(degree)).collect()
}

fn monomial_name(monomial: &[usize], coordinates: &[String]) -> String {
    let power = |(count, axis): (usize, &usize)| match count {
        1 => coordinates[*axis].clone(),
        _ => format!("{}^{count}", coordinates[*axis]),
    };
    if monomial.is_empty() { "constant".to_owned() } else { monomial.iter().dedup_with_count().map(power).join("*") }
}

impl Family {
    pub const NAMED: [(&str, Family); 6] = [
        ("affine", Family::Affine),
        ("quadratic", Family::Quadratic),
        ("polynomial", Family::Polynomial),
        ("max-affine", Family::MaxAffine),
        ("min-affine", Family::MinAffine),
        ("piecewise-linear", Family::PiecewiseLinear),
    ];

    fn degrees(self, dimension: usize) -> RangeInclusive<usize> {
        match self {
            Family::Quadratic => 2..=2,
            Family::Polynomial => 1..=[6, 4, 3][dimension.clamp(1, 3) - 1],
            _ => 1..=1,
        }
    }

    /// The members that are searched, in words.
    pub fn describe(self, dimension: usize) -> String {
        match self {
            Family::Affine => "an affine function".to_owned(),
            Family::Quadratic => "a quadratic of any sign".to_owned(),
            Family::Polynomial => format!("a polynomial, searched up to degree {}", self.degrees(dimension).end()),
            Family::MaxAffine => format!("a maximum of affine functions, searched up to {MAX_PIECES} pieces"),
            Family::MinAffine => format!("a minimum of affine functions, searched up to {MAX_PIECES} pieces"),
            Family::PiecewiseLinear => {
                format!("a difference of two maxima of affine functions, searched up to {MAX_PIECES} pieces each")
            }
        }
    }

    pub fn read(self, case: &mut Case, name: &str, coordinates: &[String]) -> Outcome<Shape> {
        let piece = |case: &mut Case, degree| -> Outcome<Piece> {
            let coefficient = |monomial: &Vec<usize>| {
                let name = monomial_name(monomial, coordinates);
                case.with_role(Role::Coefficient(monomial.len()), |case| case.number(&name, "(-inf, inf)"))
            };
            monomials(coordinates.len(), degree).iter().map(coefficient).collect()
        };
        let pieces = |case: &mut Case, name: &str| case.list(name, 1..=MAX_PIECES, |case| piece(case, 1));
        let degrees = self.degrees(coordinates.len());
        let (degree, halves) = match self {
            Family::MaxAffine | Family::MinAffine => (1, vec![pieces(case, name)?]),
            Family::PiecewiseLinear => {
                (1, case.group(name, |case| HALVES.iter().map(|half| pieces(case, half)).collect())?)
            }
            _ => case.group(name, |case| {
                let degree = if self == Family::Polynomial { case.integer("degree", degrees)? } else { *degrees.end() };
                Ok((degree, vec![vec![piece(case, degree)?]]))
            })?,
        };
        Ok(Shape { family: self, degree, halves })
    }
}

impl Shape {
    pub fn function(&self, dimension: usize) -> Expr {
        let monomial = |axes: &Vec<usize>| {
            let powers = axes.iter().dedup_with_count().map(|(count, axis)| Expr::coordinate(*axis).pow(count as i64));
            powers.fold(Expr::from(1), |product, power| product * power)
        };
        let monomials: Vec<Expr> = monomials(dimension, self.degree).iter().map(monomial).collect();
        let piece =
            |piece: &Piece| piece.iter().zip(&monomials).map(|(value, monomial)| value * monomial).sum::<Expr>();
        let extreme = if self.family == Family::MinAffine { Binary::Min } else { Binary::Max };
        let half = |half: &Vec<Piece>| half.iter().map(piece).reduce(|all, next| Expr::binary(extreme, &all, &next));
        self.halves.iter().filter_map(half).reduce(|first, second| first - second).unwrap_or_else(|| 0.into())
    }
}
