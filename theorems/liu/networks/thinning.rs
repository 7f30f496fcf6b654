//! Narrow networks near a very wide one, by merging neighboring units without changing their moments.
//!
//! The units are split into cells of equal mass on the sphere. Those of a cell add up to a polynomial wherever
//! none has its kink, and a few of them, reweighted, have the same polynomial and the same mass. In one variable
//! they are the nodes of Simpson's rule. In two they are chosen at random without bias, so
//! the errors of the cells that a kink crosses cancel in part.

use std::array::from_fn;
use std::f64::consts::{FRAC_PI_4, PI};
use std::sync::Arc;

use itertools::{Itertools, iproduct};
use nalgebra::{DMatrix, DVector};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use rayon::prelude::*;

use super::decay::{Decay, largest, typical};
use crate::checks::prelude::*;
use crate::learning::network::Network;

/// How many units a wide network has.
const UNITS: usize = 1 << 14;
/// How many units a cell has at first.
const CELL: usize = 16;
/// How many times the cells are merged in pairs. With fewer cells, the density would vary too much within one.
const LEVELS: usize = 6;

/// The function `weight · max(w·x + b, 0)^m` of a unit vector `(b, w₁, w₂)`. In one variable `w₂` is 0.
#[derive(Clone, Copy)]
struct Unit {
    vector: [f64; 3],
    weight: f64,
}

/// The errors for each `d`, `m` and `r`, and the largest norms met.
pub struct Thinned {
    pub decays: Vec<Decay>,
    /// The largest sum of absolute outer weights. The wide networks have 1.
    pub variation: f64,
    /// The largest `κ`, over `m (d + 1)^(m/2)`.
    pub norm: f64,
}

/// One narrow network: its error in the derivatives up to each order, and its two norms.
struct Level {
    width: usize,
    errors: Vec<f64>,
    variation: f64,
    norm: f64,
}

pub fn thinned(lab: &Lab) -> Arc<Thinned> {
    lab.shared("thinned networks", |lab| {
        let mut thinned = Thinned { decays: Vec::new(), variation: 0.0, norm: 0.0 };
        for (dimension, order) in iproduct!(1..=2, 1..=2) {
            let (setting, measures) = (Setting { dimension, order }, lab.effort().pick(2, 8) * dimension.pow(2) as u64);
            let runs: Vec<Vec<Level>> = (0..measures).into_par_iter().map(|variant| setting.run(variant)).collect();
            thinned.decays.extend((0..=order).map(|derivative| setting.decay(&runs, derivative)));
            thinned.variation = largest(runs.iter().flatten().map(|level| level.variation)).max(thinned.variation);
            thinned.norm = largest(runs.iter().flatten().map(|level| level.norm)).max(thinned.norm);
        }
        thinned
    })
}

#[derive(Clone, Copy)]
struct Setting {
    dimension: usize,
    order: usize,
}

impl Setting {
    fn decay(self, runs: &[Vec<Level>], derivative: usize) -> Decay {
        let point =
            |index: usize| (runs[0][index].width as f64, typical(runs.iter().map(|run| run[index].errors[derivative])));
        Decay {
            dimension: self.dimension,
            setting: format!("m = {}, r = {derivative}", self.order),
            predicted: -0.5 - (2 * (self.order - derivative) + 1) as f64 / (2 * self.dimension) as f64,
            points: (0..runs[0].len()).map(point).collect(),
        }
    }

    /// Halves the number of cells again and again, starting from a wide network with units of both signs.
    fn run(self, variant: u64) -> Vec<Level> {
        let mut rng = Pcg64::seed_from_u64(variant);
        let half = if self.dimension == 1 { on_an_arc } else { on_the_sphere };
        let wide = [1.0, -1.0].map(|sign| half(sign, &mut rng)).concat();
        let (points, moments) = (self.points(), self.moments());
        let exact = points.iter().map(|point| self.derivatives(&wide, *point)).collect_vec();
        let mut cells = wide.chunks(CELL).map(<[Unit]>::to_vec).collect_vec();
        let mut levels = Vec::new();
        for _ in 0..LEVELS {
            cells = match self.dimension {
                1 => wide.chunks(2 * UNITS / cells.len()).map(|arc| simpson(arc, &moments)).collect(),
                _ => cells.chunks(2).map(|pair| thin(pair.concat(), &moments, &mut rng)).collect(),
            };
            levels.push(self.level(&cells.concat(), &points, &exact));
        }
        levels
    }

    /// A grid in the unit ball.
    fn points(self) -> Vec<[f64; 2]> {
        let line = |steps: i32| (-steps..=steps).map(move |index| f64::from(index) / f64::from(steps));
        match self.dimension {
            1 => line(2000).map(|x| [x, 0.0]).collect(),
            _ => iproduct!(line(16), line(16)).filter(|(x, y)| x * x + y * y <= 1.0).map(Into::into).collect(),
        }
    }

    /// The monomials in a unit's vector that must be kept: those of degree `m`, and the constant.
    /// At `m = 2` the constant is the sum of the squares.
    fn moments(self) -> Vec<Vec<usize>> {
        let constant = (self.order == 1).then(Vec::new);
        (0..=self.dimension).combinations_with_replacement(self.order).chain(constant).collect()
    }

    /// The value, the two partial derivatives and the three of second order; the last are 0 at `m = 1`.
    fn derivatives(self, units: &[Unit], [x, y]: [f64; 2]) -> [f64; 6] {
        let (mut value, mut first, mut second) = (0.0, [0.0; 2], [0.0; 3]);
        for &Unit { vector: [bias, u, v], weight } in units {
            let argument = bias + u * x + v * y;
            if argument > 0.0 {
                let (slope, curvature) =
                    if self.order == 1 { (weight, 0.0) } else { (2.0 * weight * argument, 2.0 * weight) };
                value += slope * argument / self.order as f64;
                first = [first[0] + slope * u, first[1] + slope * v];
                second = [second[0] + curvature * u * u, second[1] + curvature * u * v, second[2] + curvature * v * v];
            }
        }
        [value, first[0], first[1], second[0], second[1], second[2]]
    }

    fn level(self, units: &[Unit], points: &[[f64; 2]], exact: &[[f64; 6]]) -> Level {
        let found = points.iter().map(|point| self.derivatives(units, *point)).collect_vec();
        let error =
            |entries: usize| largest(found.iter().zip(exact).flat_map(|(a, b)| (0..entries).map(|i| a[i] - b[i])));
        let terms = units.iter().map(|unit| (unit.vector[1..=self.dimension].to_vec(), unit.vector[0], unit.weight));
        let network = Network::shallow(self.order as u32, terms).expect("every cell keeps a unit");
        let allowed = self.order as f64 * libm::pow(self.dimension as f64 + 1.0, self.order as f64 / 2.0);
        Level {
            width: units.len(),
            errors: [1, 3, 6].map(error).into(),
            variation: units.iter().map(|unit| unit.weight.abs()).sum(),
            norm: network.kappa() / allowed,
        }
    }
}

/// Half of a wide network in one variable, in order. Its kinks fill one side of the ball, with an uneven density.
fn on_an_arc(sign: f64, rng: &mut Pcg64) -> Vec<Unit> {
    let bend = rng.random_range(-0.5..0.5);
    let unit = |share: f64| {
        let (sin, cos) = libm::sincos(sign * FRAC_PI_4 * share * (1.0 + bend * (1.0 - share)));
        Unit { vector: [sin, cos, 0.0], weight: sign / UNITS as f64 }
    };
    shares().map(unit).collect()
}

/// Half of a wide network in two variables, cell after cell.
///
/// Its units lie on a spiral that turns by the golden angle, pushed to one side.
fn on_the_sphere(sign: f64, rng: &mut Pcg64) -> Vec<Unit> {
    let push: [f64; 3] = from_fn(|_| rng.random_range(-0.3..0.3));
    let unit = |(index, share): (usize, f64)| {
        let ((sin, cos), height) = (libm::sincos(index as f64 * PI * (3.0 - 5f64.sqrt())), 2.0 * share - 1.0);
        let radius = (1.0 - height * height).sqrt();
        let vector = [radius * cos + push[0], radius * sin + push[1], height + push[2]];
        let length = vector.iter().map(|entry| entry * entry).sum::<f64>().sqrt();
        Unit { vector: vector.map(|entry| entry / length), weight: sign / UNITS as f64 }
    };
    let mut units = shares().enumerate().map(unit).collect_vec();
    split(&mut units);
    units
}

/// Evenly spaced points of the unit interval, one for each unit of a sign.
fn shares() -> impl Iterator<Item = f64> {
    (0..UNITS / 2).map(|index| (2 * index + 1) as f64 / UNITS as f64)
}

/// Orders the units so that each half, quarter and so on is a compact cell, by cutting across its longest side.
fn split(units: &mut [Unit]) {
    if units.len() > CELL {
        let extent = |axis: usize| {
            let ends = units.iter().map(|unit| unit.vector[axis]).minmax().into_option();
            ends.map_or(0.0, |(low, high)| high - low)
        };
        let axis = [0, 1, 2].map(extent).into_iter().position_max_by(f64::total_cmp).unwrap_or_default();
        units.sort_by(|a, b| a.vector[axis].total_cmp(&b.vector[axis]));
        units.chunks_mut(units.len() / 2).for_each(split);
    }
}

/// The matrix with a row for each unit and a column for each moment.
fn monomials(units: &[Unit], moments: &[Vec<usize>]) -> DMatrix<f64> {
    DMatrix::from_fn(units.len(), moments.len(), |unit, moment| {
        moments[moment].iter().map(|axis| units[unit].vector[*axis]).product()
    })
}

/// The ends and the middle of an arc, weighted to have its three moments.
fn simpson(arc: &[Unit], moments: &[Vec<usize>]) -> Vec<Unit> {
    let nodes = [arc[0], arc[arc.len() / 2], arc[arc.len() - 1]];
    let totals = monomials(arc, moments).tr_mul(&DVector::from_iterator(arc.len(), arc.iter().map(|unit| unit.weight)));
    let weights = monomials(&nodes, moments).transpose().lu().solve(&totals).expect("the three nodes differ");
    nodes.iter().zip(&weights).map(|(node, weight)| Unit { weight: *weight, ..*node }).collect()
}

/// As many units as there are moments, with the same moments and signs, and the same weights on average.
fn thin(mut units: Vec<Unit>, moments: &[Vec<usize>], rng: &mut Pcg64) -> Vec<Unit> {
    let size = moments.len() + 1;
    while units.len() >= size {
        let start = units.len() - size;
        let active = &mut units[start..];
        // The last column of Q is orthogonal to every moment, so the weights may move along it.
        let mut transposed = DMatrix::identity(size, size);
        monomials(active, moments).qr().q_tr_mul(&mut transposed);
        let last = transposed.row(size - 1).transpose();
        // How far they can move each way until one of them vanishes.
        let [(ahead, first), (behind, second)] = [1.0, -1.0].map(|way| {
            let room = active.iter().zip(&last).map(|(unit, change)| -way * unit.weight / change).zip(0..);
            room.filter(|(room, _)| *room > 0.0).min_by(|a, b| a.0.total_cmp(&b.0)).expect("the changes sum to 0")
        });
        let (step, gone) =
            if rng.random::<f64>() * (ahead + behind) < behind { (ahead, first) } else { (-behind, second) };
        active.iter_mut().zip(&last).for_each(|(unit, change)| unit.weight += step * change);
        units.swap_remove(start + gone);
    }
    units
}
