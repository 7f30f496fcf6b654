//! Bounds an affine function less a penalty on a polyhedron. Floats propose multipliers; weak duality,
//! in interval arithmetic, turns any multipliers into a bound.

use crate::bound::algebra::polynomial::Row;
use crate::bound::region::penalty::{Penalty, norm_of};
use crate::bound::steering::proposal::Proposal;
use crate::bound::steering::{pivoting, projection};
use crate::number::Interval;
use crate::problem::Norm;

/// The moves at which some affine functions, known up to intervals, are nonnegative.
#[derive(Clone)]
pub struct Polyhedron {
    dimension: usize,
    /// Each function's constant and coefficients, laid end to end.
    rows: Vec<Interval>,
}

impl Polyhedron {
    pub fn of(rows: impl Iterator<Item = Row>, dimension: usize) -> Polyhedron {
        Polyhedron { dimension, rows: rows.flatten().map(|entry| Interval::from(&entry)).collect() }
    }

    pub fn require(&mut self, constant: Interval, coefficients: impl IntoIterator<Item = Interval>) {
        self.rows.push(constant);
        self.rows.extend(coefficients);
    }

    /// Keeps a linear form within a range.
    pub fn confine(&mut self, form: impl Iterator<Item = Interval> + Clone, range: Interval) {
        if range.lower().is_finite() {
            self.require((-range.lower()).into(), form.clone());
        }
        if range.upper().is_finite() {
            self.require(range.upper().into(), form.map(|coefficient| -coefficient));
        }
    }

    /// Keeps each coordinate within its range.
    pub fn confine_to_box(&mut self, ranges: &[Interval]) {
        for (axis, range) in ranges.iter().enumerate() {
            self.confine((0..ranges.len()).map(|j| if j == axis { Interval::ONE } else { Interval::ZERO }), *range);
        }
    }

    /// Puts 0 for a coordinate of the move in every constraint.
    pub fn hold(&mut self, axis: usize) {
        self.rows.chunks_exact_mut(self.dimension + 1).for_each(|row| row[axis + 1] = Interval::ZERO);
    }

    /// The rough cost of [`Polyhedron::bound`], in units of work.
    pub fn work(&self) -> u64 {
        1 + (self.rows.len() * (self.dimension + 2) / 200) as u64
    }

    /// An upper bound on `gradient · u` less the penalty over the moves u no longer than `longest`,
    /// and a move that roughly attains it.
    pub fn bound(&self, gradient: &[Interval], penalty: &Penalty, longest: f64) -> (f64, Option<Vec<f64>>) {
        let proposal = if longest.is_finite() {
            self.propose(gradient, penalty)
        } else {
            self.propose(gradient, &penalty.eased(gradient.iter().map(|rate| rate.magnitude()).sum()))
        };
        if proposal.point.is_none() {
            let (constant, slope) =
                self.line(&vec![Interval::ZERO; self.dimension], &proposal.multipliers, penalty.norm);
            let longest = if penalty.is_cap() { longest.min(penalty.unit()) } else { longest };
            let is_empty = (Interval::new(0.0, longest) * slope + constant).upper() < 0.0;
            return (if is_empty { f64::NEG_INFINITY } else { f64::INFINITY }, None);
        }
        let (constant, slope) = self.line(gradient, &proposal.multipliers, penalty.norm);
        (add_up(constant, penalty.conjugate(slope, longest)), proposal.point)
    }

    /// Numbers c and s with `gradient · u ≤ c + s‖u‖` on the polyhedron, tight at the best move for a penalty.
    pub fn support(&self, gradient: &[Interval], penalty: &Penalty) -> (f64, f64) {
        self.line(gradient, &self.propose(gradient, penalty).multipliers, penalty.norm)
    }

    /// Such numbers from any multipliers, by adding the weighted constraints and applying Hölder's inequality.
    fn line(&self, gradient: &[Interval], multipliers: &[f64], norm: Norm) -> (f64, f64) {
        let (mut constant, mut tilted) = (Interval::ZERO, gradient.to_vec());
        for (row, &weight) in self.rows.chunks_exact(self.dimension + 1).zip(multipliers) {
            if weight > 0.0 && weight.is_finite() {
                constant = constant + row[0] * weight;
                let used = tilted.iter_mut().zip(&row[1..]).filter(|(_, entry)| **entry != Interval::ZERO);
                used.for_each(|(sum, &entry)| *sum = *sum + entry * weight);
            }
        }
        let slope = norm_of(norm.dual(), tilted.into_iter());
        if constant.is_defined() && slope.is_bounded() {
            (constant.upper(), slope.upper())
        } else {
            (f64::INFINITY, 0.0)
        }
    }

    fn propose(&self, gradient: &[Interval], penalty: &Penalty) -> Proposal {
        let rough = |values: &[Interval]| -> Vec<f64> { values.iter().map(|value| value.midpoint()).collect() };
        let (rows, gradient) = (rough(&self.rows), rough(gradient));
        if penalty.norm == Norm::L2 && self.dimension > 1 {
            projection::propose(&rows, &gradient, penalty)
        } else {
            pivoting::propose(&rows, &gradient, penalty)
        }
    }
}

/// An upper bound on a sum of two upper bounds, of which −∞ says that there is nothing to bound.
pub fn add_up(left: f64, right: f64) -> f64 {
    if left.is_finite() && right.is_finite() {
        (Interval::point(left) + right).upper()
    } else if left == f64::NEG_INFINITY || right == f64::NEG_INFINITY {
        f64::NEG_INFINITY
    } else {
        f64::INFINITY
    }
}
