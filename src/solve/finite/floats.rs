//! The problem in floats, with a bound on how far off a distance can be.

use std::cmp::Ordering;
use std::ops::Range;

use super::model::{Model, Side};
use crate::number::Ratio;
use crate::problem::Norm;

/// Underflow changes a distance by less than this, even through its square.
const UNDERFLOW: f64 = 1e-150;

/// The exact order in which the points of each class are laid out.
#[derive(Clone, Copy)]
pub enum Arrangement {
    /// From the greatest loss to the least.
    ByLoss,
    /// By the only coordinate that moves.
    AlongLine,
}

/// Where an atom and its class lie among the floats.
pub struct Place {
    pub position: usize,
    pub class: Range<usize>,
}

/// The distinct points, a class at a time. An index into them is a *position*.
///
/// Each float is the nearest to its rational after an exact change of origin and scale, and is at most 10³⁰ in size.
pub struct FloatProblem {
    /// The number in the domain of the point at each position.
    pub points: Vec<usize>,
    /// The inverse of `points`; `usize::MAX` for a repeat, or a point that no mass can reach.
    pub positions: Vec<usize>,
    pub atoms: Vec<Place>,
    pub losses: Vec<f64>,
    /// The moving coordinates, a point at a time.
    pub coordinates: Vec<f64>,
    pub dimension: usize,
    pub norm: Norm,
    /// The factor by which lengths were multiplied.
    pub length_scale: Ratio,
    /// The factor by which losses were multiplied.
    pub loss_scale: Ratio,
}

/// Bounds on a true distance from one atom, given the computed one.
///
/// With u = 2⁻⁵³, rounding moves the atom x by at most u‖x‖, and the other point by at most
/// u(‖x‖ + distance). The norm of d differences then adds a relative error below (d + 3)u. Both
/// margins are twice that, which also covers the rounding of the bounds themselves.
#[derive(Clone, Copy)]
pub struct DistanceBounds {
    absolute: f64,
    relative: f64,
}

impl DistanceBounds {
    #[inline]
    pub fn least(self, distance: f64) -> f64 {
        larger(distance * (1.0 - self.relative) - self.absolute, 0.0)
    }

    #[inline]
    pub fn greatest(self, distance: f64) -> f64 {
        distance * (1.0 + self.relative) + self.absolute
    }
}

impl FloatProblem {
    pub fn new(model: &Model, arrangement: Arrangement) -> FloatProblem {
        let (problem, domain) = (model.problem, &model.domain);
        let (size, dimension) = (problem.size(), domain.axes.len());
        let coordinate = |point: usize, axis: usize| &problem.point(point)[domain.axes[axis]];
        let loss = |point: usize, _| model.loss(point, Side::Upper);
        let (coordinates, length_scale) = to_floats(size, dimension, coordinate);
        let (losses, loss_scale) = to_floats(size, 1, loss);

        let (mut points, mut positions, mut atoms) = (Vec::with_capacity(size), vec![usize::MAX; size], Vec::new());
        for class in &domain.classes {
            let start = points.len();
            points.extend(match arrangement {
                Arrangement::ByLoss => sorted(&class.points, |point| -losses[point], |a, b| loss(b, 0).cmp(loss(a, 0))),
                Arrangement::AlongLine => {
                    sorted(&class.points, |point| coordinates[point], |a, b| coordinate(a, 0).cmp(coordinate(b, 0)))
                }
            });
            let range = start..points.len();
            range.clone().for_each(|position| positions[points[position]] = position);
            let place = |&atom: &usize| Place { position: positions[domain.first[atom]], class: range.clone() };
            atoms.extend(class.atoms.iter().map(place));
        }
        let mut arranged = Vec::with_capacity(points.len() * dimension);
        points.iter().for_each(|point| arranged.extend_from_slice(&coordinates[point * dimension..][..dimension]));
        let losses = points.iter().map(|&point| losses[point]).collect();
        let norm = domain.norm;
        FloatProblem {
            points,
            positions,
            atoms,
            losses,
            coordinates: arranged,
            dimension,
            norm,
            length_scale,
            loss_scale,
        }
    }

    #[inline]
    pub fn point(&self, position: usize) -> &[f64] {
        &self.coordinates[position * self.dimension..][..self.dimension]
    }

    #[inline(always)]
    pub fn distance(&self, from: usize, to: usize) -> f64 {
        let gaps = self.point(from).iter().zip(self.point(to)).map(|(from, to)| (to - from).abs());
        match self.norm {
            Norm::L1 => gaps.sum(),
            Norm::L2 => gaps.map(|gap| gap * gap).sum::<f64>().sqrt(),
            Norm::Max => gaps.fold(0.0, larger),
        }
    }

    #[inline]
    pub fn distance_bounds(&self, atom: usize) -> DistanceBounds {
        let size: f64 = self.point(self.atoms[atom].position).iter().map(|x| x.abs()).sum();
        DistanceBounds {
            absolute: 2.0 * f64::EPSILON * size + UNDERFLOW,
            relative: (self.dimension + 8) as f64 * f64::EPSILON,
        }
    }
}

/// One instruction, unlike `f64::max`, which must look for NaN.
#[inline(always)]
pub fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

#[inline(always)]
pub fn smaller(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

/// Sorts by floats, whose rounding keeps the order but may make ties, and breaks the ties exactly.
fn sorted(points: &[usize], key: impl Fn(usize) -> f64, exactly: impl Fn(usize, usize) -> Ordering) -> Vec<usize> {
    // The bits of a float, with a sign, are in its order, and integers compare faster.
    let rank = |key: f64| key.abs().to_bits().cast_signed() * if key < 0.0 { -1 } else { 1 };
    let mut keyed: Vec<(i64, usize)> = points.iter().map(|&point| (rank(key(point)), point)).collect();
    keyed.sort_unstable_by_key(|&(rank, _)| rank);
    for tied in keyed.chunk_by_mut(|a, b| a.0 == b.0).filter(|tied| tied.len() > 1) {
        tied.sort_unstable_by_key(|&(_, point)| point);
        tied.sort_by(|a, b| exactly(a.1, b.1));
    }
    keyed.into_iter().map(|(_, point)| point).collect()
}

/// Rounds a table, a row at a time, and gives the factor by which it was scaled.
///
/// If its size would overflow, or its offset would swamp its differences, the first row is first
/// subtracted and the rest scaled to about 1.
fn to_floats<'a>(rows: usize, columns: usize, cell: impl Fn(usize, usize) -> &'a Ratio) -> (Vec<f64>, Ratio) {
    let cells = || (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)));
    let mut floats = Vec::with_capacity(rows * columns);
    let (mut size, mut spread) = (0.0, 0.0);
    cells().for_each(|(row, column)| {
        let float = cell(row, column).to_f64();
        floats.push(float);
        (size, spread) = (larger(size, float.abs()), larger(spread, (float - floats[column]).abs()));
    });
    if (1e-30..=1e30).contains(&size) && spread >= 1e-3 * size {
        return (floats, Ratio::ONE);
    }
    let shifted: Vec<Ratio> = cells().map(|(row, column)| cell(row, column) - cell(0, column)).collect();
    let magnitude = shifted.iter().filter(|value| !value.is_zero()).map(Ratio::magnitude).max();
    let scale = Ratio::dyadic(1, -magnitude.unwrap_or(0));
    (shifted.iter().map(|value| (value * &scale).to_f64()).collect(), scale)
}
