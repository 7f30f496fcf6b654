//! Sums of quadratic ridge units on the unit square.

use std::f64::consts::PI;
use std::sync::Arc;

use itertools::{Itertools, iproduct};
use nalgebra::{DMatrix, DVector};

use super::expansion::Expansion;
use crate::learning::network::Network;

/// How many points go into one matrix product.
const BLOCK: usize = 256;

/// A network `Σ a max(w·x + b, 0)²` with fixed units: `q` directions times `q` offsets, and six for
/// the quadratic polynomials.
///
/// The units are nearly dependent, so free outer weights would be huge. They are confined to the
/// leading half of the eigenvectors of the units' Gram matrix.
#[derive(Clone, Debug)]
pub struct Ridges {
    space: Arc<Space>,
    coefficients: Vec<f64>,
    outer: Vec<f64>,
}

#[derive(Debug)]
struct Space {
    /// Each unit's `(w₁, w₂, b)`, of l1 norm 1.
    units: Vec<[f64; 3]>,
    /// The outer weights of an orthonormal basis, in columns.
    basis: DMatrix<f64>,
}

impl Ridges {
    /// The zero function, with `directions² + 6` units.
    pub fn zero(directions: usize) -> Ridges {
        let q = directions as f64;
        let ridges = iproduct!(0..directions, 0..directions).map(|(k, j)| {
            let (sin, cos) = libm::sincos(PI * (k as f64 + 0.5) / q);
            // Neighboring directions stagger their kinks, all of which cross the square.
            let offset = ((j as f64 + 0.25 + 0.5 * (k % 2) as f64) / q - 0.5) * (cos.abs() + sin.abs());
            [cos, sin, -offset - (cos + sin) / 2.0]
        });
        let polynomials =
            [[0, 0, 1], [1, 0, 0], [0, 1, 0], [1, 0, 1], [0, 1, 1], [1, 1, 0]].map(|it| it.map(f64::from));
        let normalized = |unit: [f64; 3]| unit.map(|entry| entry / unit.iter().map(|it| it.abs()).sum::<f64>());
        let units: Vec<[f64; 3]> = ridges.chain(polynomials).map(normalized).collect();
        let side = 4 * directions.max(2);
        let eigen = moments(&units, grid(side).map(|x| (x, 1.0 / (side * side) as f64, 0.0))).0.symmetric_eigen();
        let leading = (0..units.len()).sorted_by(|&i, &j| eigen.eigenvalues[j].total_cmp(&eigen.eigenvalues[i]));
        let columns = leading.take(units.len() / 2).map(|i| eigen.eigenvectors.column(i) / eigen.eigenvalues[i].sqrt());
        let basis = DMatrix::from_columns(&columns.collect_vec());
        let (coefficients, outer) = (vec![0.0; basis.ncols()], vec![0.0; units.len()]);
        Ridges { space: Arc::new(Space { units, basis }), coefficients, outer }
    }

    fn terms(&self) -> impl Iterator<Item = (&[f64; 3], &f64)> {
        self.space.units.iter().zip(&self.outer)
    }
}

impl Expansion<2> for Ridges {
    fn coefficients(&self) -> &[f64] {
        &self.coefficients
    }

    fn with_coefficients(&self, coefficients: Vec<f64>) -> Ridges {
        let outer = &self.space.basis * DVector::from_column_slice(&coefficients);
        Ridges { space: self.space.clone(), coefficients, outer: outer.data.into() }
    }

    fn at(&self, x: [f64; 2]) -> f64 {
        self.terms().map(|(unit, a)| a * rectified(unit, x) * rectified(unit, x)).sum()
    }

    fn gradient(&self, x: [f64; 2]) -> [f64; 2] {
        self.terms().fold([0.0; 2], |[first, second], (unit, a)| {
            let slope = 2.0 * a * rectified(unit, x);
            [first + slope * unit[0], second + slope * unit[1]]
        })
    }

    fn lipschitz_bound(&self) -> f64 {
        const SIDE: usize = 32;
        let on_grid = grid(SIDE).map(|x| self.gradient(x)).map(|[first, second]| first.abs() + second.abs());
        on_grid.fold(0.0, f64::max) + self.curvature_bound() / (2 * SIDE) as f64
    }

    fn curvature_bound(&self) -> f64 {
        self.terms().map(|([first, second, _], a)| 2.0 * a.abs() * (first.abs() + second.abs()).powi(2)).sum()
    }

    fn to_network(&self) -> Network<f64> {
        let units = self.terms().map(|(&[first, second, bias], &a)| (vec![first, second], bias, a));
        Network::shallow(2, units).expect("the polynomials give the layer a unit")
    }

    fn regress(&self, rows: impl Iterator<Item = ([f64; 2], f64, f64)>) -> Option<(Vec<f64>, f64)> {
        let (gram, pulls) = moments(&self.space.units, rows);
        let transposed = self.space.basis.transpose();
        let right = &transposed * pulls;
        let step = (transposed * gram * &self.space.basis).cholesky()?.solve(&right);
        let product = step.dot(&right);
        Some((step.data.into(), product))
    }
}

#[inline]
fn rectified(unit: &[f64; 3], x: [f64; 2]) -> f64 {
    (unit[0] * x[0] + unit[1] * x[1] + unit[2]).max(0.0)
}

/// The centers of `side²` equal squares.
fn grid(side: usize) -> impl Iterator<Item = [f64; 2]> {
    iproduct!(0..side, 0..side).map(move |(i, j)| [i, j].map(|index| (index as f64 + 0.5) / side as f64))
}

/// The matrix `Σ weight · ψψᵀ` and the vector `Σ pull · ψ`, for the outputs `ψ(x)` of the units.
fn moments(units: &[[f64; 3]], rows: impl Iterator<Item = ([f64; 2], f64, f64)>) -> (DMatrix<f64>, DVector<f64>) {
    let (mut gram, mut pulls) = (DMatrix::zeros(units.len(), units.len()), vec![0.0; units.len()]);
    for block in &rows.chunks(BLOCK) {
        let mut outputs = Vec::with_capacity(BLOCK * units.len());
        for (x, weight, pull) in block {
            let root = weight.sqrt();
            for (unit, sum) in units.iter().zip(&mut pulls) {
                let output = rectified(unit, x) * rectified(unit, x);
                *sum += pull * output;
                outputs.push(root * output);
            }
        }
        let outputs = DMatrix::from_vec(units.len(), outputs.len() / units.len(), outputs);
        gram.gemm(1.0, &outputs, &outputs.transpose(), 1.0);
    }
    (gram, pulls.into())
}
