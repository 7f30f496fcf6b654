//! The network simplex in floats, which proposes a basis. Nothing here needs to be trusted.
//!
//! It runs on a few promising routes for each point. A scan of all pairs then adds the routes that would still pay,
//! until there are none.

use dashu_base::BitTest;
use dashu_int::IBig;
use itertools::Itertools;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg32;

use super::simplex::{Basis, Pair, Route};
use crate::certificate::distance::filter::{LANES, Row};

/// A side with at most this many points is not merged further.
pub const COARSEST: usize = 32;
/// The routes that each point gets at first, and those that a source may add in a round.
pub const FIRST_ROUTES: usize = 7;
const LATER_ROUTES: usize = 4;
/// Once there are this many routes for each point, the worse half is dropped.
const MAX_ROUTES: usize = 24;
/// Rounding can make floats cycle, so the search stops here and exact arithmetic goes on.
const MAX_ROUNDS: usize = 300;
/// A reduced cost counts as negative below this share of the largest potential.
const NOISE: f64 = 1e-13;

/// The masses in 64 bits, rounded if they must be, but positive and with equal sums.
pub fn machine_masses(supply: &[IBig], demand: &[IBig]) -> [Vec<i64>; 2] {
    let dropped = supply.iter().sum::<IBig>().bit_len().saturating_sub(61);
    let rounded = |mass: &IBig| i64::try_from(mass >> dropped).expect("61 bits fit").max(1);
    let mut sides = [supply, demand].map(|masses| masses.iter().map(rounded).collect_vec());
    let excess = sides[0].iter().sum::<i64>() - sides[1].iter().sum::<i64>();
    sides[usize::from(excess > 0)][0] += excess.abs();
    sides
}

/// Starts from the `promising` pairs, the best first.
///
/// Given v, a count and a limit for each source, `paying` gives up to so many pairs whose cost less v is below it.
pub fn solve(
    supply: &[i64],
    demand: &[i64],
    promising: Vec<Pair>,
    cost: impl Fn(Pair) -> f64 + Copy,
    paying: impl Fn(&[f64], usize, &[f64]) -> Vec<Pair>,
) -> Basis<i64, f64> {
    let nodes = supply.len() + demand.len();
    let mut basis = Basis::new(supply, demand, &promising);
    let mut routes = promising.into_iter().map(|pair| Route::new(pair, cost(pair))).collect_vec();
    let mut random = Pcg32::seed_from_u64(0);
    for _ in 0..MAX_ROUNDS {
        // Each block of routes that the simplex prices should sample the whole problem.
        routes.shuffle(&mut random);
        let noise = refresh(&mut basis, cost);
        if !basis.optimize(&routes, &-noise, 4 * nodes) || refresh(&mut basis, cost) < noise / 16.0 {
            continue;
        }
        let (u, v) = basis.potentials();
        let paying = paying(&v, LATER_ROUTES, &u.iter().map(|u| u - 2.0 * noise).collect_vec());
        if paying.is_empty() {
            break;
        }
        if routes.len() > MAX_ROUTES * nodes {
            let kept = routes.len() / 2;
            routes.select_nth_unstable_by(kept, |a, b| basis.reduced_cost(a).total_cmp(&basis.reduced_cost(b)));
            routes.truncate(kept);
        }
        routes.extend(paying.into_iter().map(|pair| Route::new(pair, cost(pair))));
    }
    basis
}

/// Recomputes the potentials, which drift with every pivot, and returns the size of their noise.
fn refresh(basis: &mut Basis<i64, f64>, cost: impl Fn(Pair) -> f64) -> f64 {
    basis.set_potentials(cost);
    let (u, v) = basis.potentials();
    NOISE * u.iter().chain(&v).fold(0.0, |largest, potential| potential.abs().max(largest))
}

/// What a scan finds for each point of one side: its least cost less offset, and some good targets.
#[derive(Default)]
pub struct Picks {
    pub least: Vec<f64>,
    pub pairs: Vec<Pair>,
    lanes: Vec<usize>,
}

impl Picks {
    /// Takes the next point's row, and from it up to `count` targets below a limit: each the best of one lane.
    pub fn add(&mut self, row: &Row, count: usize, limit: f64) {
        let (place, targets, lanes) = (self.least.len(), row.values.len(), &mut self.lanes);
        self.least.push(row.minima.into_iter().fold(f64::INFINITY, f64::min));
        if count == 0 || self.least[place] >= limit {
            return;
        }
        // Each point starts to look somewhere else, so that ties do not all fall on one target.
        let start = place.wrapping_mul(0x9E37_79B1) % targets;
        lanes.clear();
        lanes.extend((start..start + LANES).map(|lane| lane % LANES).filter(|&lane| row.minima[lane] < limit));
        if lanes.len() > count {
            lanes.select_nth_unstable_by(count, |a, b| row.minima[*a].total_cmp(&row.minima[*b]));
        }
        for &lane in lanes.iter().take(count) {
            let middle = start / LANES * LANES + lane;
            let mut members = (middle..targets).step_by(LANES).chain((lane..middle).step_by(LANES));
            let best = members.find(|&target| row.values[target] == row.minima[lane]);
            self.pairs.extend(best.map(|target| (place, target)));
        }
    }
}

/// The picks of the sources and of the sinks, in the order of their reduced costs.
pub fn ranked(forward: Picks, backward: Picks, cost: impl Fn(Pair) -> f64) -> Vec<Pair> {
    let pairs = forward.pairs.into_iter().chain(backward.pairs.into_iter().map(|(sink, source)| (source, sink)));
    let reduced = |(i, j): Pair| cost((i, j)) - forward.least[i] - backward.least[j];
    let ranked =
        pairs.map(|pair| (reduced(pair), pair)).sorted_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    ranked.map(|(_, pair)| pair).dedup().collect()
}
