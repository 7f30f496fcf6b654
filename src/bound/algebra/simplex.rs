//! The best move of each length for an affine function on a polyhedron, in the l1 or max norm.
//!
//! One parametric simplex method serves floats, whose answer is checked by duality, and rationals.

use std::cmp::Ordering;

use crate::number::Ratio;
use crate::problem::Norm;

/// The arithmetic of a tableau.
pub trait Field: Clone + PartialOrd {
    const ZERO: Self;
    const ONE: Self;
    /// Rounding can make a method cycle, so floats get only so many pivots for each row and column.
    const PIVOTS: usize;
    fn negated(&self) -> Self;
    fn over(&self, divisor: &Self) -> Self;
    fn add_product(&mut self, left: &Self, right: &Self);
    fn sign(&self) -> Ordering;
}

impl Field for f64 {
    const ZERO: f64 = 0.0;
    const ONE: f64 = 1.0;
    const PIVOTS: usize = 8;

    fn negated(&self) -> f64 {
        -self
    }

    fn over(&self, divisor: &f64) -> f64 {
        self / divisor
    }

    /// What is left of a cancellation is taken for 0, so that signs can be read at any scale.
    #[inline]
    fn add_product(&mut self, left: &f64, right: &f64) {
        let sum = *self + left * right;
        *self = if sum.abs() < 1e-13 * self.abs() { 0.0 } else { sum };
    }

    fn sign(&self) -> Ordering {
        self.partial_cmp(&0.0).unwrap_or(Ordering::Equal)
    }
}

impl Field for Ratio {
    const ZERO: Ratio = Ratio::ZERO;
    const ONE: Ratio = Ratio::ONE;
    const PIVOTS: usize = usize::MAX;

    fn negated(&self) -> Ratio {
        -self
    }

    fn over(&self, divisor: &Ratio) -> Ratio {
        if self.is_zero() { Ratio::ZERO } else { self / divisor }
    }

    fn add_product(&mut self, left: &Ratio, right: &Ratio) {
        if !right.is_zero() {
            *self = if self.is_zero() { left * right } else { &*self + left * right };
        }
    }

    fn sign(&self) -> Ordering {
        self.is_positive().cmp(&self.is_negative())
    }
}

/// Each row gives a basic variable in terms of the columns.
pub struct Tableau<T> {
    pub width: usize,
    pub entries: Vec<T>,
}

impl<T: Field> Tableau<T> {
    #[inline]
    pub fn at(&self, row: usize, column: usize) -> &T {
        &self.entries[row * self.width + column]
    }

    /// Exchanges a row's variable with a column's.
    pub fn pivot(&mut self, row: usize, column: usize) {
        let (before, rest) = self.entries.split_at_mut(row * self.width);
        let (solved, after) = rest.split_at_mut(self.width);
        let divisor = std::mem::replace(&mut solved[column], T::ONE.negated()).negated();
        solved.iter_mut().for_each(|entry| *entry = entry.over(&divisor));
        for other in before.chunks_exact_mut(self.width).chain(after.chunks_exact_mut(self.width)) {
            let factor = std::mem::replace(&mut other[column], T::ZERO);
            if factor.sign().is_ne() {
                other.iter_mut().zip(&*solved).for_each(|(entry, term)| entry.add_product(&factor, term));
            }
        }
    }
}

/// A variable of the program. The order is that of Bland's rule.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Label {
    /// The right-hand side.
    One,
    /// The positive or the negative part of a coordinate of the move.
    Part(usize, bool),
    /// The move's length, in the max norm.
    Length,
    /// By how much a coordinate falls short of that length.
    Spare(usize),
    /// The value of a constraint.
    Slack(usize),
}

/// An edge along which the gain grows fastest for the length that it adds.
pub struct Edge<T> {
    column: usize,
    /// The length added by a unit step; it may be 0.
    pub length: T,
    /// The gain added by a unit step.
    pub gain: T,
    /// The row that ends the edge, and the step at which it does.
    end: Option<(usize, T)>,
}

impl<T> Edge<T> {
    /// The step at which the edge ends, unless it is a ray.
    pub fn extent(&self) -> Option<&T> {
        self.end.as_ref().map(|(_, step)| step)
    }
}

/// A vertex on the path of best moves.
pub struct Simplex<T> {
    /// The constraints, then the gain, then the length.
    tableau: Tableau<T>,
    rows: Vec<Label>,
    columns: Vec<Label>,
    dimension: usize,
    constraints: usize,
    pivots_left: usize,
}

impl<T: Field> Simplex<T> {
    /// Finds the shortest move at which the rows, laid end to end, are all nonnegative.
    ///
    /// If there is none, gives weights under which the rows sum to a negative constant.
    pub fn start(rows: &[T], gradient: &[T], norm: Norm) -> Result<Simplex<T>, Vec<T>> {
        let mut simplex = Simplex::at_rest(rows, gradient, norm);
        let length = simplex.rows.len() + 1;
        loop {
            let tableau = &simplex.tableau;
            let violated = (0..simplex.rows.len()).filter(|&row| tableau.at(row, 0).sign().is_lt());
            let Some(row) = violated.min_by_key(|&row| simplex.rows[row]).filter(|_| simplex.pivots_left > 0) else {
                return Ok(simplex);
            };
            let helpful = (1..tableau.width).filter(|&column| tableau.at(row, column).sign().is_gt());
            let prices = helpful.map(|column| (column, tableau.at(length, column).over(tableau.at(row, column))));
            let Some((column, _)) = least(prices, &simplex.columns) else {
                let mut weights = simplex.weights(|column| tableau.at(row, column).negated());
                if let Label::Slack(constraint) = simplex.rows[row] {
                    weights[constraint] = T::ONE;
                }
                return Err(weights);
            };
            simplex.pivot(row, column);
        }
    }

    /// The tableau at the origin, without the columns that cannot help and the rows that cannot bind.
    fn at_rest(rows: &[T], gradient: &[T], norm: Norm) -> Simplex<T> {
        let dimension = gradient.len();
        let constraints = rows.chunks_exact(dimension + 1);
        let mut helps: Vec<Ordering> = gradient.iter().flat_map(|rate| [rate.sign().reverse(), rate.sign()]).collect();
        for row in constraints.clone() {
            let used = row[1..].iter().enumerate().filter(|(_, rate)| rate.sign().is_ne());
            if row[0].sign().is_lt() || used.clone().count() > 1 {
                used.for_each(|(axis, rate)| helps[2 * axis + usize::from(rate.sign().is_gt())] = Ordering::Greater);
            }
        }
        let mut columns = Vec::with_capacity(2 * dimension + 2);
        columns.push(Label::One);
        columns.extend((0..2 * dimension).filter(|&i| helps[i].is_gt()).map(|i| Label::Part(i / 2, i % 2 == 1)));
        columns.extend((norm == Norm::Max).then_some(Label::Length));

        let signed = |rates: &[T], column: &Label| match *column {
            Label::Part(axis, true) => rates[axis].clone(),
            Label::Part(axis, false) => rates[axis].negated(),
            _ => T::ZERO,
        };
        let most = constraints.len() + dimension;
        let (mut labels, mut entries) = (Vec::with_capacity(most), Vec::with_capacity((most + 2) * columns.len()));
        for (index, row) in constraints.clone().enumerate() {
            let start = entries.len();
            entries.push(row[0].clone());
            entries.extend(columns[1..].iter().map(|column| signed(&row[1..], column)));
            if entries[start..].iter().any(|entry| entry.sign().is_lt()) {
                labels.push(Label::Slack(index));
            } else {
                entries.truncate(start);
            }
        }
        for axis in (0..dimension).filter(|_| norm == Norm::Max) {
            labels.push(Label::Spare(axis));
            entries.extend(columns.iter().map(|&column| match column {
                Label::Part(moved, _) if moved == axis => T::ONE.negated(),
                Label::Length => T::ONE,
                _ => T::ZERO,
            }));
        }
        entries.extend(columns.iter().map(|column| signed(gradient, column)));
        entries.extend(columns.iter().map(|&column| {
            let counts = if norm == Norm::Max { column == Label::Length } else { column != Label::One };
            if counts { T::ONE } else { T::ZERO }
        }));
        let pivots_left = T::PIVOTS.saturating_mul(labels.len() + columns.len());
        let tableau = Tableau { width: columns.len(), entries };
        Simplex { tableau, rows: labels, columns, dimension, constraints: constraints.len(), pivots_left }
    }

    fn pivot(&mut self, row: usize, column: usize) {
        self.tableau.pivot(row, column);
        std::mem::swap(&mut self.rows[row], &mut self.columns[column]);
        self.pivots_left -= 1;
    }

    pub fn gain(&self) -> &T {
        self.tableau.at(self.rows.len(), 0)
    }

    pub fn length(&self) -> &T {
        self.tableau.at(self.rows.len() + 1, 0)
    }

    /// The next edge of the path, unless no move gains more than this vertex.
    pub fn edge(&self) -> Option<Edge<T>> {
        let (tableau, gain, length) = (&self.tableau, self.rows.len(), self.rows.len() + 1);
        let gaining =
            (1..tableau.width).filter(|&column| self.pivots_left > 0 && tableau.at(gain, column).sign().is_gt());
        let prices = gaining.map(|column| (column, tableau.at(length, column).over(tableau.at(gain, column))));
        let (column, _) = least(prices, &self.columns)?;
        let falling = (0..self.rows.len()).filter(|&row| tableau.at(row, column).sign().is_lt());
        let steps = falling.map(|row| (row, tableau.at(row, 0).over(&tableau.at(row, column).negated())));
        let end = least(steps, &self.rows);
        Some(Edge { column, length: tableau.at(length, column).clone(), gain: tableau.at(gain, column).clone(), end })
    }

    /// Goes to the end of an edge, and says whether it has one.
    pub fn advance(&mut self, edge: &Edge<T>) -> bool {
        edge.end.as_ref().map(|&(row, _)| self.pivot(row, edge.column)).is_some()
    }

    /// The move at this vertex.
    pub fn point(&self) -> Vec<T> {
        self.coordinates(0)
    }

    /// The change of the move in a unit step along an edge.
    pub fn direction(&self, edge: &Edge<T>) -> Vec<T> {
        self.coordinates(edge.column)
    }

    fn coordinates(&self, column: usize) -> Vec<T> {
        let mut point = vec![T::ZERO; self.dimension];
        let one = T::ONE;
        let basic = self.rows.iter().enumerate().map(|(row, label)| (label, self.tableau.at(row, column)));
        for (label, value) in basic.chain([(&self.columns[column], &one)]) {
            if let Label::Part(axis, positive) = *label {
                point[axis].add_product(&if positive { T::ONE } else { T::ONE.negated() }, value);
            }
        }
        point
    }

    /// The constraints' multipliers for the objective `worth · gain − price · length`.
    pub fn multipliers(&self, worth: &T, price: &T) -> Vec<T> {
        self.weights(|column| {
            let mut weight = T::ZERO;
            weight.add_product(price, self.tableau.at(self.rows.len() + 1, column));
            weight.add_product(&worth.negated(), self.tableau.at(self.rows.len(), column));
            weight
        })
    }

    fn weights(&self, of_column: impl Fn(usize) -> T) -> Vec<T> {
        let mut weights = vec![T::ZERO; self.constraints];
        for (column, label) in self.columns.iter().enumerate() {
            if let Label::Slack(constraint) = *label {
                weights[constraint] = of_column(column);
            }
        }
        weights
    }
}

/// The least value, with ties broken by Bland's rule, which keeps the method from cycling.
fn least<T: Field>(values: impl Iterator<Item = (usize, T)>, labels: &[Label]) -> Option<(usize, T)> {
    values.min_by(|a, b| a.1.partial_cmp(&b.1).unwrap_or(Ordering::Equal).then(labels[a.0].cmp(&labels[b.0])))
}

/// A point at which the `strict` rows are positive and the `level` rows are 0, if there is one.
pub fn interior_point(strict: &[Vec<Ratio>], level: &[Vec<Ratio>], dimension: usize) -> Option<Vec<Ratio>> {
    let sides = level.iter().flat_map(|row| [row.clone(), row.iter().map(|entry| -entry).collect()]);
    point_within(strict, sides, dimension)
}

/// A point at which the `strict` rows are positive and the `weak` rows are nonnegative, if there is one.
pub fn point_within(
    strict: &[Vec<Ratio>],
    weak: impl Iterator<Item = Vec<Ratio>>,
    dimension: usize,
) -> Option<Vec<Ratio>> {
    // A last variable, at most 1, is a margin that every strict row must keep.
    let mut rows = Vec::new();
    for row in strict {
        rows.extend(row.iter().cloned().chain([-Ratio::ONE]));
    }
    for row in weak {
        rows.extend(row.into_iter().chain([Ratio::ZERO]));
    }
    let mut gradient = vec![Ratio::ZERO; dimension + 1];
    rows.extend([Ratio::ONE].into_iter().chain(gradient[1..].iter().cloned()).chain([-Ratio::ONE]));
    gradient[dimension] = Ratio::ONE;
    let mut simplex = Simplex::start(&rows, &gradient, Norm::L1).ok()?;
    while !simplex.gain().is_positive() {
        let edge = simplex.edge()?;
        simplex.advance(&edge).then_some(())?;
    }
    let mut point = simplex.point();
    point.pop();
    Some(point)
}
