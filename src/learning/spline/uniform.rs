//! Splines on equal cells of the unit interval, in the B-spline basis.

use super::banded::Banded;
use super::row::Row;
use crate::learning::network::Network;

/// The degree of a spline, which is the order `m` of its network.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Degree {
    /// Piecewise linear and continuous.
    Linear = 1,
    /// Piecewise quadratic with a continuous slope.
    Quadratic = 2,
}

impl Degree {
    /// The order `m`.
    pub fn order(self) -> usize {
        self as usize
    }
}

/// A spline on `N` equal cells of `[0, 1]`. It is a network of one hidden layer with `N + m` units.
///
/// ```
/// use wasserproof::spline::{Degree, Spline};
///
/// let points = (0..=40).map(|i| f64::from(i) / 40.0).map(|x| (x, x * x));
/// let square = Spline::least_squares(Degree::Quadratic, 4, points).unwrap();
/// assert!((square.slope(0.3) - 0.6).abs() < 1e-12);
/// assert!((square.network().kappa() - 2.0).abs() < 1e-9);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Spline {
    degree: Degree,
    cells: usize,
    /// The number of cells per unit of length.
    density: f64,
    coefficients: Vec<f64>,
}

/// The unit `σ(w x + b)` of a spline's network, with its outer weight as a form in the coefficients.
pub(super) struct Unit {
    pub inner: f64,
    pub bias: f64,
    pub outer: Row,
}

impl Spline {
    /// The zero function on this many cells, at least one.
    pub fn zero(degree: Degree, cells: usize) -> Spline {
        let cells = cells.max(1);
        Spline { degree, cells, density: cells as f64, coefficients: vec![0.0; cells + degree.order()] }
    }

    /// The same coefficients on cells that cover only `[0, length]`, for a length in `(0, 1]`. The last piece goes on.
    pub fn squeezed_into(self, length: f64) -> Spline {
        Spline { density: self.cells as f64 / length, ..self }
    }

    /// The spline on the same cells with other coefficients. Missing ones are 0, and further ones are ignored.
    pub fn with_coefficients(&self, mut coefficients: Vec<f64>) -> Spline {
        coefficients.resize(self.coefficients.len(), 0.0);
        Spline { coefficients, ..*self }
    }

    /// The spline nearest in mean square to the points `(x, y)`, unless they leave it undetermined.
    pub fn least_squares(degree: Degree, cells: usize, points: impl IntoIterator<Item = (f64, f64)>) -> Option<Spline> {
        Spline::zero(degree, cells).nearest_to(points)
    }

    /// The same, on the cells of this spline.
    pub fn nearest_to(&self, points: impl IntoIterator<Item = (f64, f64)>) -> Option<Spline> {
        let (mut matrix, mut right) = (Banded::zero(self.coefficients.len()), vec![0.0; self.cells + 2]);
        for (x, y) in points {
            let (cell, basis) = self.basis(x);
            matrix.add_square(cell, basis);
            right[cell..].iter_mut().zip(basis).for_each(|(sum, entry)| *sum += y * entry);
        }
        Some(self.with_coefficients(matrix.factor()?.solve(&right)))
    }

    /// Its coefficients in the B-spline basis.
    pub fn coefficients(&self) -> &[f64] {
        &self.coefficients
    }

    /// Its degree.
    pub fn degree(&self) -> Degree {
        self.degree
    }

    /// The number `N` of cells.
    pub fn cells(&self) -> usize {
        self.cells
    }

    /// The value at a point of `[0, 1]`.
    #[inline]
    pub fn value(&self, x: f64) -> f64 {
        let (cell, [a, b, c]) = self.basis(x);
        let last = cell + self.degree as usize;
        a * self.coefficients[cell] + b * self.coefficients[cell + 1] + c * self.coefficients[last]
    }

    /// The slope at a point of `[0, 1]`; at a kink, the slope to its right.
    #[inline]
    pub fn slope(&self, x: f64) -> f64 {
        self.slope_row(x).times(&self.coefficients)
    }

    /// The largest slope on `[0, 1]`, in absolute value.
    pub fn lipschitz(&self) -> f64 {
        self.steepest_between(0.0, 1.0)
    }

    /// The same function on `[0, 1]` as a network, each of whose units has `|w| + |b| = 1`.
    pub fn network(&self) -> Network<f64> {
        let weights = |unit: Unit| (vec![unit.inner], unit.bias, unit.outer.times(&self.coefficients));
        Network::shallow(self.degree as u32, self.units().into_iter().map(weights))
            .expect("the polynomial gives the layer a unit")
    }

    /// The polynomial of the first cell, then one unit for the jump of the `m`-th derivative at each knot.
    pub(super) fn units(&self) -> Vec<Unit> {
        let (h, half) = (self.density, self.density * self.density / 2.0);
        let polynomial = match self.degree {
            Degree::Linear => vec![(0.0, [1.0, 0.0, 0.0]), (1.0, [-h, h, 0.0])],
            Degree::Quadratic => vec![
                (0.0, [(1.0 + h) / 2.0, (1.0 - h) / 2.0, 0.0]),
                (1.0, [half + h / 2.0, -2.0 * half - h / 2.0, half]),
                (0.5, [-2.0 * h, 2.0 * h, 0.0]),
            ],
        };
        let first = polynomial.into_iter().map(|(inner, entries)| Unit {
            inner,
            bias: 1.0 - inner,
            outer: Row::new(0, &entries, 1.0),
        });
        let jumps = (1..self.cells).map(|index| {
            let t = self.knot(index);
            let outer = match self.degree {
                Degree::Linear => Row::new(index - 1, &[1.0, -2.0, 1.0], h * (1.0 + t)),
                Degree::Quadratic => Row::new(index - 1, &[-1.0, 3.0, -3.0, 1.0], half * (1.0 + t) * (1.0 + t)),
            };
            Unit { inner: 1.0 / (1.0 + t), bias: -t / (1.0 + t), outer }
        });
        first.chain(jumps).collect()
    }

    /// The left end of a cell.
    pub(super) fn knot(&self, index: usize) -> f64 {
        index as f64 / self.density
    }

    /// The cell of a point, and the share of that cell to its left.
    #[inline]
    pub(super) fn locate(&self, x: f64) -> (usize, f64) {
        let scaled = x * self.density;
        let cell = (scaled as usize).min(self.cells - 1);
        (cell, scaled - cell as f64)
    }

    /// The value at a point, as a form in the coefficients.
    pub(super) fn value_row(&self, x: f64) -> Row {
        let (cell, basis) = self.basis(x);
        Row::new(cell, &basis, 1.0)
    }

    /// The slope at a point, as a form in the coefficients.
    #[inline]
    pub(super) fn slope_row(&self, x: f64) -> Row {
        let (cell, u) = self.locate(x);
        match self.degree {
            Degree::Linear => Row::new(cell, &[-1.0, 1.0], self.density),
            Degree::Quadratic => Row::new(cell, &[u - 1.0, 1.0 - 2.0 * u, u], self.density),
        }
    }

    /// The largest absolute slope on an interval. The slope is affine on each cell.
    pub(super) fn steepest_between(&self, lower: f64, upper: f64) -> f64 {
        let at_knot = |index: usize| (self.coefficients[index + 1] - self.coefficients[index]) * self.density;
        let knots = (self.locate(lower).0 + 1..=self.locate(upper).0).map(at_knot);
        knots.chain([self.slope(lower), self.slope(upper)]).fold(0.0, |largest, slope| slope.abs().max(largest))
    }

    /// The first B-spline that does not vanish at a point, and the values of three from there on.
    #[inline]
    fn basis(&self, x: f64) -> (usize, [f64; 3]) {
        let (cell, u) = self.locate(x);
        match self.degree {
            Degree::Linear => (cell, [1.0 - u, u, 0.0]),
            Degree::Quadratic => (cell, [(1.0 - u) * (1.0 - u) / 2.0, 0.5 + u - u * u, u * u / 2.0]),
        }
    }
}
