//! The best move for an affine function on a polyhedron in the Euclidean norm, in floats.
//!
//! The best moves are the projections of τ·gradient onto the polyhedron, a path that is piecewise
//! affine in τ. It is followed by principal pivots on the conditions for a projection.

use std::cmp::Ordering;

use super::proposal::Proposal;
use crate::bound::algebra::simplex::{Field, Tableau};
use crate::bound::region::penalty::Penalty;

fn dot<T: Field>(left: &[T], right: &[T]) -> T {
    left.iter().zip(right).fold(T::ZERO, |mut sum, (a, b)| {
        sum.add_product(a, b);
        sum
    })
}

/// Row i holds constraint i's multiplier if it is active, and else its slack. Column i holds the other
/// of the two; the last two columns are the constant and the coefficient of τ.
struct Projection<T> {
    tableau: Tableau<T>,
    active: Vec<bool>,
}

impl<T: Field> Projection<T> {
    fn new(rows: &[&[T]], gradient: &[T]) -> Projection<T> {
        let mut entries = Vec::with_capacity(rows.len() * (rows.len() + 2));
        for row in rows {
            entries.extend(rows.iter().map(|other| dot(&row[1..], &other[1..])));
            entries.extend([row[0].clone(), dot(&row[1..], gradient)]);
        }
        Projection { tableau: Tableau { width: rows.len() + 2, entries }, active: vec![false; rows.len()] }
    }

    fn flip(&mut self, constraint: usize) {
        self.tableau.pivot(constraint, constraint);
        self.active[constraint] ^= true;
    }

    /// The active constraints' entries in a column.
    fn multipliers(&self, column: usize) -> Vec<T> {
        let entry = |row: usize| if self.active[row] { self.tableau.at(row, column).clone() } else { T::ZERO };
        (0..self.active.len()).map(entry).collect()
    }

    /// The value of a column's variable at which a row is 0.
    fn root(&self, row: usize, column: usize) -> T {
        self.tableau.at(row, self.active.len()).over(self.tableau.at(row, column)).negated()
    }

    /// The first of some rows to fall to 0 as a column's variable grows, and when.
    fn first_to_vanish(&self, column: usize, among: impl Fn(usize) -> bool) -> Option<(usize, T)> {
        let falling = (0..self.active.len()).filter(|&row| among(row) && self.tableau.at(row, column).sign().is_lt());
        let times = falling.map(|row| (row, self.root(row, column)));
        times.min_by(|a, b| a.1.partial_cmp(&b.1).unwrap_or(Ordering::Equal))
    }

    /// Projects the origin by Goldfarb and Idnani's dual method, or finds weights that show the polyhedron empty.
    fn start(&mut self) -> Result<(), Vec<T>> {
        let count = self.active.len();
        for _ in 0..T::PIVOTS.saturating_mul(count) {
            let violated = |row: &usize| !self.active[*row] && self.tableau.at(*row, count).sign().is_lt();
            let Some(row) = (0..count).find(violated) else { break };
            while !self.active[row] {
                let enough = self.tableau.at(row, row).sign().is_gt().then(|| self.root(row, row));
                match self.first_to_vanish(row, |other| self.active[other]) {
                    Some((other, time)) if enough.as_ref().is_none_or(|enough| time < *enough) => self.flip(other),
                    _ if enough.is_some() => self.flip(row),
                    _ => {
                        let mut weights = self.multipliers(row);
                        weights[row] = T::ONE;
                        return Err(weights);
                    }
                }
            }
        }
        Ok(())
    }
}

/// The weights under which the rows' gradients sum to the shortest move at which the rows are nonnegative.
pub fn nearest_weights<T: Field>(rows: &[Vec<T>]) -> Option<Vec<T>> {
    let mut projection = Projection::new(&rows.iter().map(Vec::as_slice).collect::<Vec<_>>(), &[]);
    projection.start().ok().map(|()| projection.multipliers(rows.len()))
}

/// The positive number at which an increasing function reaches 1, by bisection of its logarithm from a guess.
fn crossing(guess: f64, function: impl Fn(f64) -> f64) -> f64 {
    let (mut low, mut high) = (guess * 1e-30, guess * 1e30);
    for _ in 0..52 {
        let middle = low.sqrt() * high.sqrt();
        *(if function(middle) < 1.0 { &mut low } else { &mut high }) = middle;
    }
    high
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
    if penalty.has_toll() {
        let length = |tau: f64| (near + rate * tau * tau).sqrt();
        return crossing(near.sqrt() / price, |tau| tau * penalty.price_at(length(tau)) / length(tau));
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
        // At a corner the path stops, and what rounding leaves of its rate must not be stretched to the radius.
        let is_noise = penalty.is_cap() && rate_square <= 1e-24 * dot(gradient, gradient);
        let rate_square = if is_noise { 0.0 } else { rate_square };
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
