//! Matrices M with −M ⪯ Hessian ⪯ M, one of which holds at each point, for a weighted sum of convex terms.
//!
//! | term | matrix | met where |
//! |---|---|---|
//! | log Σ exp(aₖ·x + bₖ) | (aₖ − aₗ)(aₖ − aₗ)ᵀ/4, as a variance is at most a quarter of the squared range | two exponents tie, far above the rest |
//! | √q, q a quadratic with the matrix Q | Q/√(min q) | q is least |
//! | (a·x + b)², Huber's loss of a·x + b | 2aaᵀ, aaᵀ | everywhere, a·x + b = 0 |

use itertools::Itertools;
use nalgebra::DVector;

use super::gram::{Gram, Radicand};
use crate::bound::algebra::polynomial::Row;
use crate::bound::algebra::simplex::interior_point;
use crate::bound::enclosure::linear::affine_steps;
use crate::bound::enclosure::tape::{Map, Step, Tape};
use crate::bound::region::slice::Slice;
use crate::bound::steering::directions::{Support, in_fractions};
use crate::expr::{Expr, Unary};
use crate::number::{Interval, Ratio};
use crate::problem::Norm;

/// The most matrices for one function.
const MAX_CASES: usize = 256;
/// An exponent this far below the largest adds less than a rounding error.
const NEGLIGIBLE: f64 = 40.0;

/// A matrix, with a guess at where the Hessian meets it: some affine functions vanish, and others are positive.
#[derive(Clone)]
struct Case {
    matrix: Gram,
    level: Vec<Row>,
    strict: Vec<Row>,
}

/// The cases of a function. An affine one has one case, of the matrix 0.
pub struct Curvature(Vec<Case>);

fn rough(row: &[Interval]) -> Row {
    row.iter().map(|entry| Ratio::from_f64(entry.midpoint()).unwrap_or_default().simplified(50)).collect()
}

fn difference(a: &[Interval], b: &[Interval]) -> Vec<Interval> {
    a.iter().zip(b).map(|(&a, &b)| a - b).collect()
}

/// A tape, with the constant and the gradient of each step that is affine.
struct Terms<'a> {
    tape: &'a Tape,
    affine: Vec<Option<Vec<Interval>>>,
    moving: &'a [usize],
}

impl Terms<'_> {
    /// The multiple of aaᵀ, for an affine function with the gradient a.
    fn case(&self, row: &[Interval], factor: f64, level: Vec<Row>) -> Case {
        let gradient = self.moving.iter().map(|&j| row[j + 1]).collect_vec();
        Case { matrix: Gram::outer(&gradient).scaled(factor.into()), level, strict: Vec::new() }
    }

    /// The affine exponents of which a step is the log-sum-exp.
    fn exponents(&self, step: usize, found: &mut Vec<Vec<Interval>>) -> Option<()> {
        match (&self.affine[step], self.tape.steps[step]) {
            (Some(row), _) => found.push(row.clone()),
            (_, Step::LogAddExp(a, b)) => [a, b].into_iter().try_for_each(|operand| self.exponents(operand, found))?,
            (_, Step::Map(Map::Unary(Unary::Softplus), a)) => {
                self.exponents(a, found)?;
                found.push(vec![Interval::ZERO; found[0].len()]);
            }
            _ => return None,
        }
        (found.len() * found.len() <= 2 * MAX_CASES).then_some(())
    }

    fn of_log_sum_exp(&self, step: usize) -> Option<Vec<Case>> {
        let mut rows = Vec::new();
        self.exponents(step, &mut rows)?;
        let tie = |[k, l]: [usize; 2]| {
            let lead = |other: usize| {
                let mut lead = difference(&rows[k], &rows[other]);
                lead[0] = lead[0] - NEGLIGIBLE;
                rough(&lead)
            };
            let (gap, others) = (difference(&rows[k], &rows[l]), (0..rows.len()).filter(|&m| m != k && m != l));
            Case { strict: others.map(lead).collect(), ..self.case(&gap, 0.25, vec![rough(&gap)]) }
        };
        Some((0..rows.len()).array_combinations().map(tie).collect())
    }
}

impl Curvature {
    /// The bound on the Hessian in some of the variables, if the function has the form for one.
    pub fn of(function: &Expr, dimension: usize, moving: &[usize]) -> Option<Curvature> {
        let (tape, steps) = Tape::indexed(function);
        let terms = Terms { affine: affine_steps(&tape, dimension), tape: &tape, moving };
        let roots = Radicand::of_roots(&steps, dimension);
        let constant = |step: usize| {
            let is_constant = |row: &&Vec<Interval>| row[1..].iter().all(|&rate| rate == Interval::ZERO);
            terms.affine[step].as_ref().filter(is_constant).map(|row| row[0])
        };
        let mut all: Vec<Option<Vec<Case>>> = Vec::with_capacity(tape.steps.len());
        for (at, step) in tape.steps.iter().enumerate() {
            let cases = || match *step {
                _ if let Some(row) = &terms.affine[at] => Some(vec![terms.case(row, 0.0, vec![])]),
                _ if let Some(radicand) = roots.get(&at).filter(|radicand| radicand.least.is_positive()) => {
                    let matrix = radicand.gram(moving).scaled(Interval::from(&radicand.least).sqrt().recip());
                    let level = radicand.squares.iter().map(|(_, row)| row.clone()).collect();
                    Some(vec![Case { matrix, level, strict: Vec::new() }])
                }
                Step::LogAddExp(..) | Step::Map(Map::Unary(Unary::Softplus), _) => terms.of_log_sum_exp(at),
                Step::Map(Map::Integer(2), a) => terms.affine[a].as_ref().map(|row| vec![terms.case(row, 2.0, vec![])]),
                Step::Map(Map::Huber(_), a) => {
                    terms.affine[a].as_ref().map(|row| vec![terms.case(row, 1.0, vec![rough(row)])])
                }
                Step::Map(Map::Unary(Unary::Neg), a) => all[a].clone(),
                Step::Multiply(a, b) => {
                    let (factor, other) =
                        constant(a).map(|factor| (factor, b)).or(constant(b).map(|factor| (factor, a)))?;
                    let scaled = |case: &Case| Case { matrix: case.matrix.scaled(factor.abs()), ..case.clone() };
                    Some(all[other].as_ref()?.iter().map(scaled).collect())
                }
                Step::Add(a, b) => {
                    let (a, b) =
                        all[a].as_ref().zip(all[b].as_ref()).filter(|(a, b)| a.len() * b.len() <= MAX_CASES)?;
                    let joined = |(a, b): (&Case, &Case)| Case {
                        matrix: a.matrix.plus(&b.matrix),
                        level: [&a.level[..], &b.level].concat(),
                        strict: [&a.strict[..], &b.strict].concat(),
                    };
                    Some(a.iter().cartesian_product(b).map(joined).collect())
                }
                _ => None,
            };
            all.push(cases());
        }
        all.pop()?.filter(|_| tape.is_complete()).map(Curvature)
    }

    /// An upper bound on the Lipschitz constant of the gradient, since |uᵀHv| ≤ √(uᵀMu · vᵀMv).
    pub fn largest(&self, norm: Norm) -> f64 {
        self.0.iter().map(|case| case.matrix.largest(norm)).fold(0.0, f64::max)
    }

    /// A guess at a point of the slice where the Hessian is largest, and at the direction in which it is.
    pub fn most_curved(&self, norm: Norm, slice: &Slice) -> Option<(Vec<Ratio>, Vec<Ratio>)> {
        let walls = slice.rows_from(&vec![Ratio::ZERO; slice.dimension()]);
        let sizes = self.0.iter().map(|case| (case.matrix.largest(norm), case));
        sizes.sorted_by(|a, b| b.0.total_cmp(&a.0)).take(8).find_map(|(_, case)| {
            let (inside, matrix) = ([&case.strict[..], &walls].concat(), case.matrix.rough());
            let point = interior_point(&inside, &case.level, slice.dimension());
            let point = point.or_else(|| interior_point(&case.strict, &case.level, slice.dimension()))?;
            let (count, center) = (matrix.nrows(), DVector::zeros(matrix.nrows()));
            let direction = Support { center, ellipsoids: vec![matrix] }.steepest(norm, &vec![[true; 2]; count]).1;
            Some((slice.clamp(point), in_fractions(&direction)?))
        })
    }
}
