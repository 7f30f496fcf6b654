//! The families over which a function variable ranges.

use std::ops::RangeInclusive;

use itertools::Itertools;

use crate::checks::case::instance::Role;
use crate::checks::{Case, Outcome};
use crate::expr::{Binary, Expr};
use crate::number::Ratio;
use crate::problem::Point;
use crate::problem::continuous::{Domain, Range};

/// The most affine pieces in one maximum or minimum.
pub const MAX_PIECES: usize = 4;
/// The most points on which a function may take any values.
pub const MAX_POINTS: usize = 32;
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
    /// Every function on a domain of labels.
    Any,
}

/// A polynomial's coefficients, in the order of [`monomials`], or a function's values, in that of [`labels`].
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

/// The points of a domain of labels; none if it has an interval, or too many.
pub fn labels(domain: &Domain) -> Option<Vec<Point>> {
    let of = |range: &Range| if let Range::Labels(labels) = range { Some(labels.clone()) } else { None };
    let each: Vec<Vec<Ratio>> = domain.ranges.iter().map(of).collect::<Option<_>>()?;
    Some(each.into_iter().multi_cartesian_product().take(MAX_POINTS + 1).collect_vec())
        .filter(|all| all.len() <= MAX_POINTS)
}

fn monomial_name(monomial: &[usize], coordinates: &[String]) -> String {
    let power = |(count, axis): (usize, &usize)| match count {
        1 => coordinates[*axis].clone(),
        _ => format!("{}^{count}", coordinates[*axis]),
    };
    if monomial.is_empty() { "constant".to_owned() } else { monomial.iter().dedup_with_count().map(power).join("*") }
}

impl Family {
    pub const NAMED: [(&str, Family); 7] = [
        ("affine", Family::Affine),
        ("quadratic", Family::Quadratic),
        ("polynomial", Family::Polynomial),
        ("max-affine", Family::MaxAffine),
        ("min-affine", Family::MinAffine),
        ("piecewise-linear", Family::PiecewiseLinear),
        ("any", Family::Any),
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
            Family::Any => "any function on the labels".to_owned(),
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

    pub fn read(self, case: &mut Case, name: &str, coordinates: &[String], domain: &Domain) -> Outcome<Shape> {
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
            Family::Any => case.group(name, |case| {
                let value = |point: &Point| {
                    let name = format!("at {}", point.iter().format(" and "));
                    case.with_role(Role::Coefficient(0), |case| case.number(&name, "(-inf, inf)"))
                };
                Ok((0, vec![vec![labels(domain).iter().flatten().map(value).collect::<Outcome<_>>()?]]))
            })?,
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
    pub fn function(&self, domain: &Domain) -> Expr {
        let dimension = domain.dimension();
        if self.family == Family::Any {
            return interpolant(&labels(domain).unwrap_or_default(), &self.halves[0][0]);
        }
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

/// A formula with given values at some points: a sum of tents, each of which vanishes at the other points.
fn interpolant(points: &[Point], values: &[Ratio]) -> Expr {
    let gaps = points.iter().array_combinations().flat_map(|[a, b]| a.iter().zip(b).map(|(a, b)| (a - b).abs()));
    let width = gaps.filter(Ratio::is_positive).min().unwrap_or(Ratio::ONE);
    let tent = |point: &Point| {
        let distance: Expr = point.iter().enumerate().map(|(axis, at)| (Expr::coordinate(axis) - at).abs()).sum();
        (1 - distance / &width).relu()
    };
    points.iter().zip(values).map(|(point, value)| value * tent(point)).sum()
}
