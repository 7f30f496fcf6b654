//! Splines on equal cells of the unit interval, in the B-spline basis.

use super::banded::Banded;
use super::expansion::{Expansion, dot};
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
    coefficients: Vec<f64>,
}

impl Spline {
    /// The zero function on this many cells, at least one.
    pub fn zero(degree: Degree, cells: usize) -> Spline {
        let cells = cells.max(1);
        Spline { degree, cells, coefficients: vec![0.0; cells + degree.order()] }
    }

    /// The spline nearest in mean square to the points `(x, y)`, unless they leave it undetermined.
    pub fn least_squares(degree: Degree, cells: usize, points: impl IntoIterator<Item = (f64, f64)>) -> Option<Spline> {
        let zero = Spline::zero(degree, cells);
        Some(zero.with_coefficients(zero.regress(points.into_iter().map(|(x, y)| ([x], 1.0, y)))?.0))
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
        let (cell, u) = self.locate(x);
        match self.degree {
            Degree::Linear => self.rise(cell),
            Degree::Quadratic => (1.0 - u) * self.rise(cell) + u * self.rise(cell + 1),
        }
    }

    /// The largest slope on `[0, 1]`, in absolute value.
    pub fn lipschitz(&self) -> f64 {
        largest(&self.differences(1))
    }

    /// The same function on `[0, 1]` as a network, each of whose units has `|w| + |b| = 1`.
    pub fn network(&self) -> Network<f64> {
        let (c, order) = (&self.coefficients, self.degree.order());
        // The polynomial of the first cell, then one unit for the jump of the m-th derivative at each knot.
        let slope = self.rise(0);
        let polynomial = match self.degree {
            Degree::Linear => vec![(0.0, 1.0, c[0]), (1.0, 0.0, slope)],
            Degree::Quadratic => {
                let (constant, square) = ((c[0] + c[1]) / 2.0, self.differences(2)[0] / 2.0);
                vec![(0.0, 1.0, constant - slope / 2.0), (1.0, 0.0, square - slope / 2.0), (0.5, 0.5, 2.0 * slope)]
            }
        };
        let jumps = self.differences(order + 1).into_iter().zip(1..).map(|(difference, knot)| {
            let t = f64::from(knot) / self.cells as f64;
            let weight = (0..order).fold(difference / (self.cells * order) as f64, |weight, _| weight * (1.0 + t));
            (1.0 / (1.0 + t), -t / (1.0 + t), weight)
        });
        let units = polynomial.into_iter().chain(jumps).map(|(w, b, a)| (vec![w], b, a));
        Network::shallow(order as u32, units).expect("the polynomial gives the layer a unit")
    }

    /// The matrix `Σ weight · φφᵀ` and the vector `Σ pull · φ` of rows `(x, weight, pull)`, for the basis `φ(x)`.
    pub(super) fn normal_equations(&self, rows: impl Iterator<Item = (f64, f64, f64)>) -> (Banded, Vec<f64>) {
        let mut matrix = Banded::zero(self.coefficients.len());
        let mut right = vec![0.0; self.cells + 2];
        for (x, weight, pull) in rows {
            let (cell, basis) = self.basis(x);
            matrix.add_square(cell, basis, weight);
            right[cell] += pull * basis[0];
            right[cell + 1] += pull * basis[1];
            right[cell + 2] += pull * basis[2];
        }
        (matrix, right)
    }

    /// The cell of a point, and the share of that cell to its left.
    #[inline]
    pub(super) fn locate(&self, x: f64) -> (usize, f64) {
        let scaled = x * self.cells as f64;
        let cell = (scaled as usize).min(self.cells - 1);
        (cell, scaled - cell as f64)
    }

    /// The differences of the coefficients of some order, divided by that power of a cell's length.
    pub(super) fn differences(&self, order: usize) -> Vec<f64> {
        let once = |values: Vec<f64>| values.windows(2).map(|pair| (pair[1] - pair[0]) * self.cells as f64).collect();
        (0..order).fold(self.coefficients.clone(), |values, _| once(values))
    }

    #[inline]
    fn rise(&self, index: usize) -> f64 {
        (self.coefficients[index + 1] - self.coefficients[index]) * self.cells as f64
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

impl Expansion<1> for Spline {
    fn coefficients(&self) -> &[f64] {
        &self.coefficients
    }

    fn with_coefficients(&self, coefficients: Vec<f64>) -> Spline {
        Spline { coefficients, ..*self }
    }

    #[inline]
    fn at(&self, [x]: [f64; 1]) -> f64 {
        self.value(x)
    }

    #[inline]
    fn gradient(&self, [x]: [f64; 1]) -> [f64; 1] {
        [self.slope(x)]
    }

    fn lipschitz_bound(&self) -> f64 {
        self.lipschitz()
    }

    fn curvature_bound(&self) -> f64 {
        if self.degree == Degree::Linear { f64::INFINITY } else { largest(&self.differences(2)) }
    }

    fn to_network(&self) -> Network<f64> {
        self.network()
    }

    fn regress(&self, rows: impl Iterator<Item = ([f64; 1], f64, f64)>) -> Option<(Vec<f64>, f64)> {
        let (matrix, right) = self.normal_equations(rows.map(|([x], weight, pull)| (x, weight, pull)));
        let step = matrix.factor()?.solve(&right);
        let product = dot(&step, &right);
        Some((step, product))
    }
}

/// The largest absolute value.
pub(super) fn largest(values: &[f64]) -> f64 {
    values.iter().fold(0.0, |largest, value| value.abs().max(largest))
}
