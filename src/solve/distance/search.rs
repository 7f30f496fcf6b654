//! The search for a basis between points, in floats. Nothing here needs to be trusted.
//!
//! Merging neighbours gives a smaller problem, whose potentials pick the first routes.

use itertools::Itertools;

use super::dense;
use super::rounds::{self, COARSEST, FIRST_ROUTES, Picks, machine_masses};
use super::simplex::{Basis, Pair};
use super::subproblem::{MERGED, Subproblem};
use crate::certificate::distance::filter::Targets;
use crate::certificate::distance::float_cost::FloatCost;
use crate::certificate::distance::lattice::degree;
use crate::number::ratio;

/// Higher orders spread the costs beyond what floats can add, so they start from this one.
const MAX_ORDER: i64 = 16;
/// It pays to compute each cost once and keep it if the pairs are few, or up to a limit if the coordinates are many.
const FEW_PAIRS: u64 = 1 << 20;
const MANY_COORDINATES: usize = 16;
const MAX_STORED_PAIRS: u64 = 1 << 25;

/// The arcs of a basis that is optimal, or nearly.
pub fn propose(subproblem: &Subproblem) -> Vec<Pair> {
    let lattice = subproblem.lattice;
    let [first, second] = &subproblem.floats;
    let [supply, demand] = machine_masses(&subproblem.supply, &subproblem.demand);
    let exponent = lattice.exponent.clone().min(ratio(MAX_ORDER, degree(lattice.norm) as i64));
    let (float_cost, dimension) = (FloatCost::new(lattice.norm, &exponent, 0).estimate(), lattice.dimension);
    if subproblem.block.pairs() <= if dimension >= MANY_COORDINATES { MAX_STORED_PAIRS } else { FEW_PAIRS } {
        return dense::solve(&all_costs(float_cost, first, second, dimension), &supply, &demand).pairs();
    }
    let cloud = |points: &[f64], masses| Cloud { dimension, points: points.to_vec(), masses };
    solve(float_cost, &cloud(first, supply), &cloud(second, demand)).pairs()
}

/// The matrix of costs, in bands of columns whose points stay in the cache.
fn all_costs(float_cost: FloatCost, first: &[f64], second: &[f64], dimension: usize) -> Vec<f64> {
    const BAND: usize = 512;
    let width = second.len() / dimension;
    let mut costs = vec![0.0; first.len() / dimension * width];
    for (band, points) in second.chunks(BAND * dimension).enumerate() {
        let count = points.len() / dimension;
        let mut targets = Targets::new(float_cost, points, &vec![0.0; count]);
        for (point, row) in first.chunks(dimension).zip(costs.chunks_mut(width)) {
            row[band * BAND..][..count].copy_from_slice(targets.scan(point).values);
        }
    }
    costs
}

struct Cloud {
    dimension: usize,
    points: Vec<f64>,
    masses: Vec<i64>,
}

impl Cloud {
    fn len(&self) -> usize {
        self.masses.len()
    }

    fn point(&self, place: usize) -> &[f64] {
        &self.points[place * self.dimension..][..self.dimension]
    }

    /// Each run of neighbours as one point, at their centre of mass.
    fn merged(&self) -> Cloud {
        let run = if self.len() > COARSEST { MERGED } else { 1 };
        let mut coarse = Cloud { dimension: self.dimension, points: Vec::new(), masses: Vec::new() };
        for (points, masses) in self.points.chunks(run * self.dimension).zip(self.masses.chunks(run)) {
            let total: i64 = masses.iter().sum();
            let column = |axis: usize| points[axis..].iter().step_by(self.dimension).zip(masses);
            let centre = |axis| column(axis).map(|(x, mass)| x * *mass as f64).sum::<f64>() / total as f64;
            coarse.points.extend((0..self.dimension).map(centre));
            coarse.masses.push(total);
        }
        coarse
    }
}

fn solve(float_cost: FloatCost, first: &Cloud, second: &Cloud) -> Basis<i64, f64> {
    let cost = |(source, sink): Pair| float_cost.between(first.point(source), second.point(sink));
    let promising = promising_pairs(float_cost, first, second);
    let paying = |v: &[f64], count, limits: &[f64]| cheapest(float_cost, first, second, v, count, |i| limits[i]).pairs;
    rounds::solve(&first.masses, &second.masses, promising, cost, paying)
}

/// A few pairs for each point, the best first, judged by the potentials of the merged problem.
fn promising_pairs(float_cost: FloatCost, first: &Cloud, second: &Cloud) -> Vec<Pair> {
    if first.len().max(second.len()) <= COARSEST {
        return (0..first.len()).cartesian_product(0..second.len()).collect();
    }
    let coarse = first.merged();
    let (coarse_u, _) = solve(float_cost, &coarse, &second.merged()).potentials();
    let best = |from, to, offsets: &[f64], count| cheapest(float_cost, from, to, offsets, count, |_| f64::INFINITY);
    let forward = best(first, second, &best(second, &coarse, &coarse_u, 0).least, FIRST_ROUTES);
    let backward = best(second, first, &forward.least, FIRST_ROUTES);
    rounds::ranked(forward, backward, |(i, j)| float_cost.between(first.point(i), second.point(j)))
}

/// For each point of `from`: its least cost less offset, and up to `count` good targets below its limit.
fn cheapest(
    float_cost: FloatCost,
    from: &Cloud,
    to: &Cloud,
    offsets: &[f64],
    count: usize,
    limit: impl Fn(usize) -> f64,
) -> Picks {
    let (mut targets, mut picks) = (Targets::new(float_cost, &to.points, offsets), Picks::default());
    for place in 0..from.len() {
        picks.add(&targets.scan(from.point(place)), count, limit(place));
    }
    picks
}
