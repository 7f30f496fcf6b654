//! Approximation on the unit square by networks with fixed inner weights.

use std::f64::consts::PI;

use itertools::{Itertools, iproduct};
use nalgebra::DMatrix;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use rayon::prelude::*;

use super::decay::{Fit, Study, largest};
use crate::checks::prelude::*;

/// Each order, with smoothnesses on both sides of its breakpoint.
const SETTINGS: [(usize, [f64; 2]); 2] = [(1, [1.5, 4.5]), (2, [2.5, 5.5])];
/// The grid has this many steps to the unit.
const STEPS: usize = 64;
/// The fit is on a disc around the square, since near the edge of its domain its gradient is poor.
const RADIUS: f64 = 0.85;
/// How many steps the grid extends on each side of the square, to hold the disc.
const MARGIN: usize = 23;
const SIDE: usize = STEPS + 2 * MARGIN + 1;
/// The targets have the angular frequencies `π k`, for `k` below this, along each axis.
const FREQUENCIES: usize = 128;
const TARGETS: u64 = 8;

type Node = (usize, usize);

pub fn studies(lab: &Lab) -> Vec<Study> {
    let directions = &[8, 10, 12, 14, 17, 20, 24, 28][..lab.effort().pick(7, 8)];
    SETTINGS.par_iter().flat_map_iter(|(order, smoothnesses)| studies_of(*order, smoothnesses, directions)).collect()
}

fn studies_of(order: usize, smoothnesses: &[f64], directions: &[usize]) -> Vec<Study> {
    let tables = smoothnesses.iter().flat_map(|smoothness| targets(*smoothness)).collect_vec();
    let study = |smoothness: &f64| Study { dimension: 2, order, smoothness: *smoothness, fits: Vec::new() };
    let mut studies = smoothnesses.iter().map(study).collect_vec();
    for dictionary in directions.iter().map(|directions| Dictionary::new(order, *directions)) {
        let mut fits = dictionary.fit(&tables).into_iter();
        for study in &mut studies {
            study.fits.push((dictionary.units.len(), fits.by_ref().take(TARGETS as usize).collect()));
        }
    }
    studies
}

fn coordinate(index: usize) -> f64 {
    (index as f64 - MARGIN as f64) / STEPS as f64
}

/// Double Fourier series with coefficients `±|k|^-(α+1)`: their values and two partial derivatives on the grid.
///
/// With fixed random signs such a series has smoothness `α`, up to the root of a logarithm. A few plane waves
/// would not do: they are ridge functions, which need a far smaller norm.
fn targets(smoothness: f64) -> Vec<[DMatrix<f64>; 3]> {
    let frequency = |column: usize| (column / 2) as f64;
    let angle = |row, column| PI * (frequency(column) * coordinate(row) - (column % 2) as f64 / 2.0);
    let waves = DMatrix::from_fn(SIDE, 2 * FREQUENCIES, |row, column| libm::cos(angle(row, column)));
    let slopes =
        DMatrix::from_fn(SIDE, 2 * FREQUENCIES, |row, column| -PI * frequency(column) * libm::sin(angle(row, column)));
    let sizes = DMatrix::from_fn(2 * FREQUENCIES, 2 * FREQUENCIES, |i, j| {
        libm::pow(libm::hypot(frequency(i), frequency(j)).max(1.0), -smoothness - 1.0)
    });
    let (waves_across, slopes_across) = (waves.transpose(), slopes.transpose());
    let target = |variant| {
        let mut rng = Pcg64::seed_from_u64(variant);
        let coefficients = sizes.map(|size| if rng.random() { size } else { -size });
        let half = &waves * &coefficients;
        [&half * &waves_across, &slopes * coefficients * &waves_across, half * &slopes_across]
    };
    (0..TARGETS).map(target).collect()
}

/// Units `(w₁, w₂, b)` of l1 norm 1: `q` directions times `q` offsets across the disc, and those of the polynomials.
struct Dictionary {
    order: usize,
    units: Vec<[f64; 3]>,
}

impl Dictionary {
    fn new(order: usize, directions: usize) -> Dictionary {
        let q = directions as f64;
        let ridges = iproduct!(0..directions, 0..directions).map(|(k, j)| {
            let (sin, cos) = libm::sincos(PI * (k as f64 + 0.5) / q);
            let offset = RADIUS * (2.0 * (j as f64 + 0.25 + 0.5 * (k % 2) as f64) / q - 1.0);
            [cos, sin, -offset - (cos + sin) / 2.0]
        });
        // None of these has a kink in the disc.
        let polynomials =
            [[0, 0, 1], [2, 0, 1], [0, 2, 1], [-2, 0, 3], [0, -2, 3], [2, 2, 1]].map(|it| it.map(f64::from));
        let units = ridges.chain(polynomials.into_iter().take(3 * order));
        let units = units.map(|unit| unit.map(|entry| entry / unit.iter().map(|it| it.abs()).sum::<f64>()));
        Dictionary { order, units: units.collect() }
    }

    /// The matrix of `max(w·x + b, 0)^power`, with a row for each node and a column for each unit.
    fn outputs(&self, nodes: &[Node], power: usize) -> DMatrix<f64> {
        let points = nodes.iter().map(|(i, j)| (coordinate(*i), coordinate(*j))).collect_vec();
        let mut entries = Vec::with_capacity(nodes.len() * self.units.len());
        for [first, second, bias] in &self.units {
            entries.extend(points.iter().map(|(x, y)| match (first * x + second * y + bias, power) {
                (..=0.0, _) => 0.0,
                (_, 0) => 1.0,
                (argument, 1) => argument,
                (argument, _) => argument * argument,
            }));
        }
        DMatrix::from_vec(nodes.len(), self.units.len(), entries)
    }

    /// The outer weights for each target, by least squares on the disc with a penalty that keeps the norm small.
    fn weights(&self, tables: &[[DMatrix<f64>; 3]]) -> DMatrix<f64> {
        let in_disc = |(i, j): &Node| libm::hypot(coordinate(*i) - 0.5, coordinate(*j) - 0.5) <= RADIUS;
        let nodes = iproduct!(0..SIDE, 0..SIDE).filter(|(i, j)| (i + j) % 2 == 0).filter(in_disc).collect_vec();
        let (outputs, width) = (self.outputs(&nodes, self.order), self.units.len());
        let transposed = outputs.transpose();
        let penalty = 1e-4 * nodes.len() as f64 * libm::pow(width as f64, -0.5 - self.order as f64);
        let gram = &transposed * outputs + DMatrix::from_diagonal_element(width, width, penalty);
        gram.cholesky().expect("the penalty makes it definite").solve(&(transposed * sampled(tables, 0, &nodes)))
    }

    fn fit(&self, tables: &[[DMatrix<f64>; 3]]) -> Vec<Fit> {
        let (weights, order) = (self.weights(tables), self.order as f64);
        let square = iproduct!(MARGIN..=MARGIN + STEPS, MARGIN..=MARGIN + STEPS).collect_vec();
        let values = self.outputs(&square, self.order) * &weights - sampled(tables, 0, &square);
        let slopes = self.outputs(&square, self.order - 1);
        let partials = [0, 1].map(|axis| {
            let scaled = weights.map_with_location(|unit, _, weight| order * self.units[unit][axis] * weight);
            &slopes * scaled - sampled(tables, axis + 1, &square)
        });
        let fit = |target| Fit {
            value: values.column(target).amax(),
            gradient: largest(partials.iter().map(|errors| errors.column(target).amax())),
            norm: order * weights.column(target).abs().sum(),
        };
        (0..tables.len()).map(fit).collect()
    }
}

/// One of the three tables of each target, with a row for each node.
fn sampled(tables: &[[DMatrix<f64>; 3]], which: usize, nodes: &[Node]) -> DMatrix<f64> {
    DMatrix::from_fn(nodes.len(), tables.len(), |node, target| tables[target][which][nodes[node]])
}
