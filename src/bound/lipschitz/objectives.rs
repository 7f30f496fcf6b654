//! The functions whose suprema are a maximum, a Lipschitz constant, and a gradient's Lipschitz constant.
//!
//! A continuous function on a convex set is as steep as its steepest piece. Each norm of a derivative
//! is written as the largest of a few smooth functions, so that it is again made of pieces.

use std::rc::Rc;

use itertools::Itertools;

use crate::bound::algebra::formula::Formula;
use crate::bound::algebra::polynomial::along;
use crate::bound::algebra::quadratic::negative_squares;
use crate::bound::global::curvature::Curvature;
use crate::bound::global::slopes::Slopes;
use crate::bound::inner::defined::check_defined;
use crate::bound::inner::piecewise::Piecewise;
use crate::bound::inner::prepare::{Obstacle, ensure_affordable};
use crate::bound::pieces::{MAX_PIECES, Piece, Sense, split};
use crate::bound::region::slice::Slice;
use crate::expr::{Binary, Expr};
use crate::number::{Extended, Ratio, Real};
use crate::problem::Norm;
use crate::problem::continuous::Domain;

/// The most pieces that a norm of a derivative may have.
const MAX_SLOPES: usize = 20_000;
/// The binary digits to which an irrational eigenvalue is enclosed.
const EIGENVALUE_BITS: isize = 60;

/// A function cut into cells, with the variables that can move.
pub struct SplitFunction {
    pub slice: Slice,
    pub function: Expr,
    pub pieces: Vec<Piece>,
    pub moving: Vec<usize>,
}

impl SplitFunction {
    /// The derivatives in the moving variables, unless they are too large to evaluate.
    fn gradient(&self, function: &Formula) -> Option<Vec<Formula>> {
        self.moving
            .iter()
            .map(|&variable| Some(function.derivative(variable)).filter(|rate| rate.expr.is_within_limits()))
            .collect()
    }

    /// Whether its form is worth a look: polynomials are bounded exactly, or well enough by subdivision.
    fn is_beyond_polynomials(&self) -> bool {
        !self.moving.is_empty() && self.pieces.iter().any(|piece| piece.value.polynomial.is_none())
    }

    fn shortcut_for_slopes(&self, norm: Norm, is_squared: bool) -> Option<Shortcut> {
        let slopes = self.is_beyond_polynomials().then(|| Slopes::of(&self.function, &self.slice, &self.moving))??;
        let (bound, start) = (Ratio::from_f64(slopes.largest(norm))?, self.slice.inner_point());
        let far = slopes.steepest(norm, &self.slice, &self.moving).into_iter().cartesian_product([10, 40, 160]);
        let points = far.map(|(direction, bits)| along(&start, &Ratio::dyadic(1, bits), &direction)).collect();
        Some(Shortcut { ceiling: bound.pow(if is_squared { 2 } else { 1 }), points })
    }

    /// With `added` variables for a direction, whose largest entry is left out.
    fn shortcut_for_curvature(&self, norm: Norm, added: usize) -> Option<Shortcut> {
        let dimension = self.slice.dimension();
        let curvature =
            self.is_beyond_polynomials().then(|| Curvature::of(&self.function, dimension, &self.moving))??;
        let point = curvature.most_curved(norm, &self.slice).and_then(|(point, mut direction)| {
            let unit = direction.remove(direction.iter().position_max_by_key(|by| by.abs())?);
            Some(point.into_iter().chain(direction.iter().take(added).map(|by| by / &unit)).collect())
        });
        Some(Shortcut { ceiling: Ratio::from_f64(curvature.largest(norm))?, points: point.into_iter().collect() })
    }
}

/// What a function's form shows of a supremum.
struct Shortcut {
    /// An upper bound.
    ceiling: Ratio,
    /// Variables at which it may nearly be met.
    points: Vec<Vec<Ratio>>,
}

/// A quantity as the supremum of some piecewise functions, one for each combination of labels.
#[derive(Default)]
pub struct Objectives {
    pub functions: Vec<Rc<Piecewise>>,
    /// For each function that is the norm of a derivative, its shortcut if it has one.
    shortcuts: Vec<Option<Shortcut>>,
    /// Whether the functions are norms, so that the supremum is at least 0.
    pub is_norm: bool,
    /// Whether the supremum is the quantity's square.
    is_squared: bool,
    /// Whether a piece stands for an eigenvalue a little below it.
    is_rounded_up: bool,
    /// If the quantity is infinite at a kink, the function in which to look for one.
    pub splits: Vec<SplitFunction>,
}

fn split_by_label(
    function: &Expr,
    domain: &Domain,
    fixed: &[usize],
    work: &mut u64,
) -> Result<Vec<SplitFunction>, Obstacle> {
    let on_slice = |slice: Slice| {
        ensure_affordable(*work)?;
        let function = check_defined(function, &slice, work)?;
        let pieces = split(&function, &slice, Sense::Equal, work).ok_or_else(|| {
            Obstacle::Invalid(format!("the function has too many kinks: the limit is {MAX_PIECES} pieces"))
        })?;
        Ok(SplitFunction {
            moving: slice.axes().positions(|axis| !fixed.contains(&axis)).collect(),
            slice,
            function,
            pieces,
        })
    };
    Slice::all(domain).into_iter().map(on_slice).collect()
}

fn constants(values: &[Formula]) -> Option<Vec<Ratio>> {
    values.iter().map(|value| value.expr.as_constant().cloned()).collect()
}

/// Smooth functions of which the l1 or max norm of a vector is the largest.
fn norm_pieces(vector: Vec<Formula>, norm: Norm) -> Option<Vec<Formula>> {
    let (steady, varying): (Vec<_>, Vec<_>) = vector.into_iter().partition(|entry| entry.expr.as_constant().is_some());
    let steady = Formula::from(norm.of(constants(&steady)?).exact()?.clone());
    let signed = varying.into_iter().map(|entry| [entry.negated(), entry]);
    if norm == Norm::Max {
        return Some(signed.flatten().chain([steady]).collect());
    }
    (signed.len() <= 12)
        .then(|| signed.multi_cartesian_product().map(|terms| Formula::sum(terms).plus(&steady)).collect())
}

/// The largest absolute eigenvalue of a symmetric matrix, rounded up, and whether that is exact.
fn spectral_radius(matrix: &[Vec<Ratio>]) -> (Ratio, bool) {
    // The ranks of ±matrix − bound·I, if both are negative semidefinite.
    let ranks = |bound: &Ratio| -> Option<Vec<usize>> {
        let shifted = |sign: i64| {
            let entry = |i, j, entry: &Ratio| if i == j { entry * sign - bound } else { entry * sign };
            matrix
                .iter()
                .enumerate()
                .map(|(i, row)| row.iter().enumerate().map(|(j, e)| entry(i, j, e)).collect())
                .collect()
        };
        [-1, 1].into_iter().map(|sign| Some(negative_squares(shifted(sign))?.len())).collect()
    };
    let largest = matrix.iter().flatten().map(Ratio::abs).max().unwrap_or_default();
    if largest.is_zero() {
        return (largest, true);
    }
    let scaled = nalgebra::DMatrix::from_fn(matrix.len(), matrix.len(), |i, j| (&matrix[i][j] / &largest).to_f64());
    let guess = Ratio::from_f64(scaled.symmetric_eigenvalues().amax()).unwrap_or(Ratio::ONE) * &largest;
    let simple = guess.simplified(44);
    if ranks(&simple).is_some_and(|ranks| ranks.iter().any(|&rank| rank < matrix.len())) {
        return (simple, true);
    }
    let nearby = [-1, 1].map(|sign| (&guess + &guess * Ratio::dyadic(sign, -48)).round_down(56));
    let is_bracket = ranks(&nearby[0]).is_none() && ranks(&nearby[1]).is_some();
    let [mut low, mut high] = if is_bracket { nearby } else { [largest.clone(), largest * matrix.len() as i64] };
    while &high - &low > &low * Ratio::dyadic(1, -EIGENVALUE_BITS) {
        let middle = (&low + &high) / 2;
        let end = if ranks(&middle).is_some() { &mut high } else { &mut low };
        *end = middle;
    }
    (high, false)
}

/// The Rayleigh quotients of ±matrix at the vectors with one entry 1 and the others in new variables.
fn rayleigh_pieces(matrix: &[Vec<Formula>], first_new: usize) -> Vec<Formula> {
    let quotients = (0..matrix.len()).map(|unit| {
        let mut vector = (1..matrix.len()).map(|index| Formula::variable(first_new + index - 1)).collect_vec();
        vector.insert(unit, Ratio::ONE.into());
        let product = |row: &[Formula]| Formula::sum(row.iter().zip(&vector).map(|(entry, part)| entry.times(part)));
        product(&matrix.iter().map(|row| product(row)).collect_vec()).binary(Binary::Div, &product(&vector))
    });
    quotients.flat_map(|quotient| [quotient.negated(), quotient]).collect()
}

impl Objectives {
    pub fn of_functions(functions: Vec<Rc<Piecewise>>) -> Objectives {
        Objectives { functions, ..Objectives::default() }
    }

    pub fn of_values(function: &Expr, domain: &Domain, work: &mut u64) -> Result<Objectives, Obstacle> {
        let piecewise = |slice| ensure_affordable(*work).and_then(|()| Piecewise::new(function, slice, work));
        let functions = Slice::all(domain).into_iter().map(piecewise).try_collect()?;
        Ok(Objectives::of_functions(functions))
    }

    fn add(&mut self, split: &SplitFunction, slice: Slice, values: Vec<Option<Vec<Formula>>>) -> Result<(), Obstacle> {
        let too_large = || {
            Obstacle::Invalid(format!("the norm of the derivative is too large, or has more than {MAX_SLOPES} pieces"))
        };
        let mut pieces = Vec::new();
        for (piece, values) in split.pieces.iter().zip(values) {
            let mut cell = piece.cell.clone();
            cell.anchor = cell.anchor.iter().cloned().pad_using(slice.dimension(), |_| Ratio::ZERO).collect();
            let values = values.filter(|values| values.iter().all(|value| value.expr.is_within_limits()));
            pieces.extend(values.ok_or_else(too_large)?.into_iter().map(|value| Piece { cell: cell.clone(), value }));
            (pieces.len() <= MAX_SLOPES).then_some(()).ok_or_else(too_large)?;
        }
        self.functions.push(Piecewise::of_pieces(slice, pieces));
        Ok(())
    }

    /// The dual norm of the gradient.
    pub fn of_slopes(
        function: &Expr,
        domain: &Domain,
        norm: Norm,
        fixed: &[usize],
        work: &mut u64,
    ) -> Result<Objectives, Obstacle> {
        let splits = split_by_label(function, domain, fixed, work)?;
        let is_squared = norm == Norm::L2 && splits.iter().any(|split| split.moving.len() > 1);
        let mut objectives = Objectives { is_norm: true, is_squared, ..Objectives::default() };
        for split in &splits {
            let steepness = |piece: &Piece| {
                let gradient = split.gradient(&piece.value)?;
                match norm {
                    _ if is_squared => Some(vec![Formula::sum(gradient.iter().map(|rate| rate.power(&2.into())))]),
                    Norm::Max => norm_pieces(gradient, Norm::L1),
                    _ => norm_pieces(gradient, Norm::Max),
                }
            };
            objectives.shortcuts.push(split.shortcut_for_slopes(norm, is_squared));
            objectives.add(split, split.slice.clone(), split.pieces.iter().map(steepness).collect())?;
        }
        Ok(objectives)
    }

    /// The norm of the Hessian as a map from the norm to its dual. In the Euclidean norm, a Hessian that
    /// varies adds variables for the direction in which it is largest.
    pub fn of_curvatures(
        function: &Expr,
        domain: &Domain,
        norm: Norm,
        fixed: &[usize],
        work: &mut u64,
    ) -> Result<Objectives, Obstacle> {
        let mut objectives = Objectives { is_norm: true, ..Objectives::default() };
        for split in split_by_label(function, domain, fixed, work)? {
            let (count, mut added) = (split.moving.len(), 0);
            let curvature = |piece: &Piece| {
                let hessian: Vec<_> =
                    split.gradient(&piece.value)?.iter().map(|rate| split.gradient(rate)).collect::<Option<_>>()?;
                if count <= 1 || norm == Norm::L1 {
                    let triangle = hessian.into_iter().enumerate().flat_map(|(i, row)| row.into_iter().skip(i));
                    norm_pieces(triangle.collect(), Norm::Max)
                } else if norm == Norm::Max {
                    corner_pieces(&hessian)
                } else if let Some(matrix) = hessian.iter().map(|row| constants(row)).collect::<Option<Vec<_>>>() {
                    let (radius, is_exact) = spectral_radius(&matrix);
                    objectives.is_rounded_up |= !is_exact;
                    Some(vec![radius.into()])
                } else {
                    added = count - 1;
                    (count <= 12).then(|| rayleigh_pieces(&hessian, split.slice.dimension()))
                }
            };
            let values = split.pieces.iter().map(curvature).collect();
            objectives.add(&split, split.slice.widened(added), values)?;
            objectives.shortcuts.push(split.shortcut_for_curvature(norm, added));
            objectives.splits.push(split);
        }
        Ok(objectives)
    }

    /// What is known of one function's supremum without subdivision: an upper bound, and points to try.
    pub fn shortcut(&self, index: usize) -> (Extended, &[Vec<Ratio>]) {
        let shortcut = self.shortcuts.get(index).and_then(Option::as_ref);
        shortcut.map_or((Extended::Infinity, &[]), |shortcut| ((&shortcut.ceiling).into(), &shortcut.points))
    }

    /// The quantity, given an enclosure of the functions' supremum.
    pub fn quantity(&self, supremum: Real) -> Real {
        let supremum = if self.is_norm { supremum.max(0) } else { supremum };
        if self.is_rounded_up && !supremum.is_infinite() {
            return supremum.hull(&(&supremum * Real::from(1 - Ratio::dyadic(1, -EIGENVALUE_BITS))));
        }
        if self.is_squared { supremum.sqrt() } else { supremum }
    }
}

/// The l1 norms of a matrix's images of the corners of the cube, up to sign.
fn corner_pieces(matrix: &[Vec<Formula>]) -> Option<Vec<Formula>> {
    let is_steady = matrix.iter().all(|row| constants(row).is_some());
    (matrix.len() <= if is_steady { 12 } else { 6 }).then_some(())?;
    let image = |signs: &[bool], row: &[Formula]| {
        let signed =
            row[1..].iter().zip(signs).map(|(entry, &flip)| if flip { entry.negated() } else { entry.clone() });
        Formula::sum(signed).plus(&row[0])
    };
    let corners = (1..matrix.len()).map(|_| [false, true]).multi_cartesian_product();
    let norms = corners.map(|signs| norm_pieces(matrix.iter().map(|row| image(&signs, row)).collect(), Norm::L1));
    Some(norms.collect::<Option<Vec<_>>>()?.concat())
}
