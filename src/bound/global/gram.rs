//! Positive semidefinite matrices known up to intervals, and the largest value of their form on a unit ball.

use std::collections::HashMap;

use itertools::Itertools;
use nalgebra::DMatrix;

use crate::bound::algebra::ball::corners;
use crate::bound::algebra::polynomial::{Polynomial, Row};
use crate::bound::algebra::quadratic::negative_squares;
use crate::bound::steering::directions::top_eigenpair;
use crate::expr::{Expr, Node};
use crate::number::{Interval, Ratio};
use crate::problem::Norm;

/// An enclosure of a positive semidefinite matrix, row by row.
#[derive(Clone)]
pub struct Gram(Vec<Vec<Interval>>);

impl Gram {
    /// The matrix vvᵀ.
    pub fn outer(vector: &[Interval]) -> Gram {
        let entry = |i: usize, j: usize| if i == j { vector[i].square() } else { vector[i] * vector[j] };
        Gram((0..vector.len()).map(|i| (0..vector.len()).map(|j| entry(i, j)).collect()).collect())
    }

    /// A multiple by a nonnegative factor.
    pub fn scaled(&self, factor: Interval) -> Gram {
        Gram(self.0.iter().map(|row| row.iter().map(|&entry| entry * factor).collect()).collect())
    }

    pub fn plus(&self, other: &Gram) -> Gram {
        Gram(self.0.iter().zip(&other.0).map(|(a, b)| a.iter().zip(b).map(|(&a, &b)| a + b).collect()).collect())
    }

    pub fn diagonal(&self, index: usize) -> Interval {
        self.0[index][index].max(Interval::ZERO)
    }

    pub fn rough(&self) -> DMatrix<f64> {
        DMatrix::from_fn(self.0.len(), self.0.len(), |i, j| self.0[i][j].midpoint())
    }

    /// The form dᵀMd.
    pub fn at(&self, direction: &[f64]) -> Interval {
        let used = || direction.iter().enumerate().filter(|(_, by)| **by != 0.0);
        let terms = used().cartesian_product(used()).map(|((i, &a), (j, &b))| self.0[i][j] * a * b);
        terms.sum::<Interval>().max(Interval::ZERO)
    }

    /// An upper bound on the form over the unit ball.
    pub fn largest(&self, norm: Norm) -> f64 {
        // The form is convex, and so largest at a corner.
        if let Some(corners) = corners(norm, self.0.len()) {
            return highest(corners.iter().map(|corner| self.at(corner)));
        }
        let row_sums = self.0.iter().map(|row| row.iter().map(|entry| entry.abs()).sum::<Interval>());
        if norm != Norm::L2 {
            return highest([row_sums.sum()]);
        }
        let (plain, guess) = (highest(row_sums), top_eigenpair(&self.rough()).map(|pair| pair.0));
        let candidates = guess.into_iter().cartesian_product([1e-14, 1e-12, 1e-10, 1e-7]);
        let mut candidates =
            candidates.map(|(guess, margin)| guess * (1.0 + margin)).take_while(|&bound| bound < plain);
        candidates.find(|&bound| self.is_below(bound)).unwrap_or(plain)
    }

    /// Whether bound · I − M is positive definite, as it is if every pivot of its elimination is positive.
    fn is_below(&self, bound: f64) -> bool {
        let mut rest = self.scaled(-Interval::ONE).0;
        rest.iter_mut().enumerate().for_each(|(i, row)| row[i] = row[i] + bound);
        while let Some(last) = rest.pop() {
            let pivot = last[rest.len()];
            if !(pivot.is_defined() && pivot.lower() > 0.0) {
                return false;
            }
            for (i, row) in rest.iter_mut().enumerate() {
                (0..=i).for_each(|j| row[j] = row[j] - last[i] * last[j] / pivot);
            }
        }
        true
    }
}

/// An upper bound on 0 and on some enclosed numbers.
pub fn highest(values: impl IntoIterator<Item = Interval>) -> f64 {
    values.into_iter().map(|value| if value.is_defined() { value.upper() } else { f64::INFINITY }).fold(0.0, f64::max)
}

/// A quadratic that is nowhere negative, as its least value plus weighted squares.
pub struct Radicand {
    pub least: Ratio,
    /// Each affine function that is squared, with its positive weight.
    pub squares: Vec<(Ratio, Row)>,
}

impl Radicand {
    pub fn of(expr: &Expr, dimension: usize) -> Option<Radicand> {
        let polynomial = Polynomial::of(expr).filter(|polynomial| polynomial.degree() == 2)?.negated();
        // The constant is a last variable, so that what is left for it is the least value.
        let (row, mut matrix) = (polynomial.row(dimension), polynomial.matrix(dimension + 1));
        for j in 0..dimension {
            (matrix[j][dimension], matrix[dimension][j]) = (&row[j + 1] / 2, &row[j + 1] / 2);
        }
        matrix[dimension][dimension] = row[0].clone();
        let mut squares = negative_squares(matrix)?;
        let least = squares.pop_if(|(_, form)| form[..dimension].iter().all(Ratio::is_zero));
        squares.iter_mut().for_each(|(_, form)| form.rotate_right(1));
        Some(Radicand {
            least: least.map_or(Ratio::ZERO, |(weight, _)| -weight),
            squares: squares.into_iter().map(|(weight, row)| (-weight, row)).collect(),
        })
    }

    /// For each step of a tape that is the square root of such a quadratic, that quadratic.
    pub fn of_roots(steps: &HashMap<Expr, usize>, dimension: usize) -> HashMap<usize, Radicand> {
        let radicand = |(term, &step): (&Expr, &usize)| match term.node() {
            Node::Power(base, exponent) if exponent * 2 == 1 => Some((step, Radicand::of(base, dimension)?)),
            _ => None,
        };
        steps.iter().filter_map(radicand).collect()
    }

    /// For each square, a vector v such that Σ vvᵀ is the quadratic's matrix in some variables.
    pub fn roots(&self, moving: &[usize]) -> impl Iterator<Item = Vec<Interval>> {
        self.squares.iter().map(|(weight, row)| {
            moving.iter().map(|&j| Interval::from(&row[j + 1]) * Interval::from(weight).sqrt()).collect()
        })
    }

    /// That matrix.
    pub fn gram(&self, moving: &[usize]) -> Gram {
        let term = |(weight, row): &(Ratio, Row)| {
            Gram::outer(&moving.iter().map(|&j| Interval::from(&row[j + 1])).collect_vec()).scaled(weight.into())
        };
        self.squares.iter().map(term).reduce(|a, b| a.plus(&b)).expect("a quadratic has a square")
    }
}
