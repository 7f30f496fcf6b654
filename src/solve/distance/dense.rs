//! The search for a basis when every cost is at hand as a float. Nothing here needs to be trusted.
//!
//! A sample of the rows and columns gives a smaller problem, whose potentials pick the first routes.

use itertools::Itertools;
use multiversion::multiversion;

use super::rounds::{self, COARSEST, FIRST_ROUTES, Picks};
use super::simplex::{Basis, Pair};
use super::subproblem::MERGED;
use crate::certificate::distance::filter::{LANES, Row};
use crate::certificate::distance::float_cost::update;

/// A basis that is optimal, or nearly, for costs that are given row after row.
pub fn solve(costs: &[f64], supply: &[i64], demand: &[i64]) -> Basis<i64, f64> {
    let cost = |(source, sink): Pair| costs[source * demand.len() + sink];
    let paying = |v: &[f64], count, limits: &[f64]| in_rows(costs, v, count, |source| limits[source]).pairs;
    rounds::solve(supply, demand, promising_pairs(costs, supply, demand), cost, paying)
}

fn promising_pairs(costs: &[f64], supply: &[i64], demand: &[i64]) -> Vec<Pair> {
    let width = demand.len();
    if supply.len().max(width) <= COARSEST {
        return (0..supply.len()).cartesian_product(0..width).collect();
    }
    let [(down, coarse_supply), (across, coarse_demand)] = [supply, demand].map(|masses| {
        let run = if masses.len() > COARSEST { MERGED } else { 1 };
        (run, masses.chunks(run).map(|masses| masses.iter().sum::<i64>()).collect_vec())
    });
    let sampled = || costs.chunks(width).step_by(down);
    let coarse = sampled().flat_map(|row| row.iter().step_by(across).copied()).collect_vec();
    let (coarse_u, _) = solve(&coarse, &coarse_supply, &coarse_demand).potentials();
    let v = in_columns(sampled(), width, &coarse_u, 0).least;
    let forward = in_rows(costs, &v, FIRST_ROUTES, |_| f64::INFINITY);
    let backward = in_columns(costs.chunks(width), width, &forward.least, FIRST_ROUTES);
    rounds::ranked(forward, backward, |(source, sink)| costs[source * width + sink])
}

/// The least of each row, less the columns' offsets, and up to `count` good columns below its limit.
fn in_rows(costs: &[f64], offsets: &[f64], count: usize, limit: impl Fn(usize) -> f64) -> Picks {
    let (mut picks, mut values) = (Picks::default(), vec![0.0; offsets.len()]);
    for (source, row) in costs.chunks(offsets.len()).enumerate() {
        let minima = subtract(row, offsets, &mut values);
        picks.add(&Row { values: &values, minima }, count, limit(source));
    }
    picks
}

/// The least of each column, less the rows' offsets, and up to `count` good rows: each the best of one group.
fn in_columns<'a>(rows: impl Iterator<Item = &'a [f64]>, width: usize, offsets: &[f64], count: usize) -> Picks {
    let groups = (2 * count).clamp(1, offsets.len());
    let (mut least, mut sources) = (vec![f64::INFINITY; groups * width], vec![0; groups * width]);
    for (source, (row, offset)) in rows.zip(offsets).enumerate() {
        let start = source % groups * width;
        lower(row, *offset, source, &mut least[start..], &mut sources[start..]);
    }
    let (mut picks, mut best) = (Picks::default(), Vec::new());
    for sink in 0..width {
        best.clear();
        best.extend((sink..least.len()).step_by(width).map(|index| (least[index], sources[index])));
        best.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        picks.least.push(best[0].0);
        picks.pairs.extend(best.iter().take(count).map(|&(_, source)| (sink, source)));
    }
    picks
}

/// Writes the costs less the offsets, and returns the least in each lane.
#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2"))]
fn subtract(costs: &[f64], offsets: &[f64], values: &mut [f64]) -> [f64; LANES] {
    for ((value, cost), offset) in values.iter_mut().zip(costs).zip(offsets) {
        *value = cost - offset;
    }
    let (mut minima, (tiles, rest)) = ([f64::INFINITY; LANES], values.as_chunks::<LANES>());
    minima[..rest.len()].copy_from_slice(rest);
    for tile in tiles {
        update(&mut minima, tile, |least, value| if least < value { least } else { value });
    }
    minima
}

/// Lowers each column's least value to that of one row, and notes that row where it does.
#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2"))]
fn lower(costs: &[f64], offset: f64, source: usize, least: &mut [f64], sources: &mut [usize]) {
    for ((cost, least), best) in costs.iter().zip(least).zip(sources) {
        let value = cost - offset;
        (*least, *best) = if value < *least { (value, source) } else { (*least, *best) };
    }
}
