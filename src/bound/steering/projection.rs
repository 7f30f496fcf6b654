//! The best move for an affine function on a polyhedron in the Euclidean norm, in floats.
//!
//! The best moves are the projections of τ·gradient onto the polyhedron, a path that is piecewise
//! affine in τ. It is followed by principal pivots on the conditions for a projection.

use super::proposal::Proposal;
use crate::bound::algebra::simplex::{Field, Tableau};
use crate::bound::region::penalty::Penalty;

fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).fold(0.0, |mut sum, (a, b)| {
        sum.add_product(a, b);
        sum
    })
}

/// Row i holds constraint i's multiplier if it is active, and else its slack. Column i holds the other
/// of the two; the last two columns are the constant and the coefficient of τ.
struct Projection {
    tableau: Tableau<f64>,
    active: Vec<bool>,
}

impl Projection {
    fn new(rows: &[&[f64]], gradient: &[f64]) -> Projection {
        let mut entries = Vec::with_capacity(rows.len() * (rows.len() + 2));
        for row in rows {
            entries.extend(rows.iter().map(|other| dot(&row[1..], &other[1..])));
            entries.extend([row[0], dot(&row[1..], gradient)]);
        }
        Projection { tableau: Tableau { width: rows.len() + 2, entries }, active: vec![false; rows.len()] }
    }

    fn flip(&mut self, constraint: usize) {
        self.tableau.pivot(constraint, constraint);
        self.active[constraint] ^= true;
    }

    /// The active constraints' entries in a column.
    fn multipliers(&self, column: usize) -> Vec<f64> {
        (0..self.active.len()).map(|row| if self.active[row] { *self.tableau.at(row, column) } else { 0.0 }).collect()
    }

    /// The first of some rows to fall to 0 as a column's variable grows, and when.
    fn first_to_vanish(&self, column: usize, among: impl Fn(usize) -> bool) -> Option<(usize, f64)> {
        let count = self.active.len();
        let falling = (0..count).filter(|&row| among(row) && *self.tableau.at(row, column) < 0.0);
        let times = falling.map(|row| (row, 0.0 - self.tableau.at(row, count) / self.tableau.at(row, column)));
        times.min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// Projects the origin by Goldfarb and Idnani's dual method, or finds weights that show the polyhedron empty.
    fn start(&mut self) -> Result<(), Vec<f64>> {
        let count = self.active.len();
        for _ in 0..f64::PIVOTS * count {
            let violated = |row: &usize| !self.active[*row] && *self.tableau.at(*row, count) < 0.0;
            let Some(row) = (0..count).find(violated) else { break };
            while !self.active[row] {
                let own = *self.tableau.at(row, row);
                let enough = if own > 0.0 { -self.tableau.at(row, count) / own } else { f64::INFINITY };
                match self.first_to_vanish(row, |other| self.active[other]) {
                    Some((other, time)) if time < enough => self.flip(other),
                    _ if own > 0.0 => self.flip(row),
                    _ => {
                        let mut weights = self.multipliers(row);
                        weights[row] = 1.0;
                        return Err(weights);
                    }
                }
            }
        }
        Ok(())
    }
}

/// The τ at which the gain per length, t/τ, falls to the price of length, where t² = near + rate·τ².
fn balance(near: f64, rate: f64, penalty: &Penalty) -> f64 {
    if penalty.is_cap() {
        return if rate > 0.0 {
            ((penalty.unit() * penalty.unit() - near).max(0.0) / rate).sqrt()
        } else {
            f64::INFINITY
        };
    }
    let order = penalty.degree();
    if near == 0.0 {
        return if rate > 0.0 { penalty.length_at(rate.sqrt()) / rate.sqrt() } else { f64::INFINITY };
    }
    let price = penalty.price_at(near.sqrt());
    if order == 1.0 {
        return (near / (price * price - rate).max(0.0)).sqrt();
    }
    // Newton's method on the logarithms, in which the equation is convex or concave.
    let alone = if rate > 0.0 && order > 2.0 { balance(0.0, rate, penalty) } else { f64::INFINITY };
    let mut tau = (near.sqrt() / price).min(alone);
    for _ in 0..40 {
        let length = (near + rate * tau * tau).sqrt();
        let excess = tau * penalty.price_at(length) / length;
        if !excess.is_finite() || (excess - 1.0).abs() < 1e-12 {
            break;
        }
        tau /= libm::pow(excess, 1.0 / (1.0 + (order - 2.0) * (1.0 - near / (length * length))));
    }
    tau
}

/// Follows the path until the gain no longer pays the penalty.
pub fn propose(rows: &[f64], gradient: &[f64], penalty: &Penalty) -> Proposal {
    let rows: Vec<&[f64]> = rows.chunks_exact(gradient.len() + 1).collect();
    let (mut projection, count) = (Projection::new(&rows, gradient), rows.len());
    if let Err(weights) = projection.start() {
        return Proposal { point: None, multipliers: weights };
    }
    let combination = |mut sum: Vec<f64>, weights: &[f64]| {
        for (row, weight) in rows.iter().zip(weights).filter(|(_, weight)| **weight != 0.0) {
            sum.iter_mut().zip(&row[1..]).for_each(|(sum, entry)| sum.add_product(weight, entry));
        }
        sum
    };
    let (mut reached, mut pivots) = (0.0, 0);
    loop {
        let (fixed, growing) = (projection.multipliers(count), projection.multipliers(count + 1));
        let (near, rate) = (combination(vec![0.0; gradient.len()], &fixed), combination(gradient.to_vec(), &growing));
        let (near_square, rate_square) = (dot(&near, &near), dot(&rate, &rate));
        if pivots == 0 && penalty.is_cap() && near_square.sqrt() > penalty.unit() {
            return Proposal { point: None, multipliers: fixed };
        }
        let tau = balance(near_square, rate_square, penalty).max(reached);
        match projection.first_to_vanish(count + 1, |row| *projection.tableau.at(row, row) > 0.0) {
            Some((row, time)) if time <= tau && pivots < f64::PIVOTS * count => {
                projection.flip(row);
                (reached, pivots) = (time.max(reached), pivots + 1);
            }
            _ => {
                let far = Proposal::far(near_square.sqrt(), penalty) / rate_square.sqrt();
                let step = if rate_square == 0.0 {
                    0.0
                } else if tau.is_finite() {
                    tau
                } else {
                    far
                };
                let multiplier =
                    |(fixed, growing): (&f64, f64)| if *fixed == 0.0 { growing } else { fixed / tau + growing };
                return Proposal {
                    point: Some(near.iter().zip(rate).map(|(near, rate)| near + step * rate).collect()),
                    multipliers: fixed.iter().zip(growing).map(multiplier).collect(),
                };
            }
        }
    }
}
