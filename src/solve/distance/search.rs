//! The network simplex in floats, which proposes a basis. Nothing here needs to be trusted.
//!
//! Merging neighbours gives a smaller problem, whose potentials pick a few promising routes for
//! each point. The simplex runs on those alone; a scan of all pairs then adds the routes that
//! would still pay, until there are none.

use dashu_base::BitTest;
use dashu_int::IBig;
use itertools::Itertools;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg32;

use super::simplex::{Basis, Pair, Route};
use super::subproblem::{MERGED, Subproblem};
use crate::certificate::distance::filter::{FloatPoints, LANES, Targets};
use crate::certificate::distance::float_cost::FloatCost;
use crate::certificate::distance::lattice::degree;
use crate::number::ratio;

/// A side with at most this many points is not merged further.
const COARSEST: usize = 32;
/// The routes that each point gets at first, and those that a source may add in a round.
const FIRST_ROUTES: usize = 7;
const LATER_ROUTES: usize = 4;
/// Once there are this many routes for each point, the worse half is dropped.
const MAX_ROUTES: usize = 24;
/// Rounding can make floats cycle, so the search stops here and exact arithmetic goes on.
const MAX_ROUNDS: usize = 300;
/// Higher orders spread the costs beyond what floats can add, so they start from this one.
const MAX_ORDER: i64 = 16;
/// A reduced cost counts as negative below this share of the largest potential.
const NOISE: f64 = 1e-13;

/// The arcs of a basis that is optimal, or nearly.
pub fn propose(subproblem: &Subproblem) -> Vec<Pair> {
    let lattice = subproblem.lattice;
    let [first, second] = FloatPoints::new(lattice, &subproblem.block).points;
    let [supply, demand] = machine_masses(&subproblem.supply, &subproblem.demand);
    let exponent = lattice.exponent.clone().min(ratio(MAX_ORDER, degree(lattice.norm) as i64));
    let cloud = |points, masses| Cloud { dimension: lattice.dimension, points, masses };
    solve(FloatCost::new(lattice.norm, &exponent, 0), &cloud(first, supply), &cloud(second, demand)).pairs()
}

/// The masses in 64 bits, rounded if they must be, but positive and with equal sums.
fn machine_masses(supply: &[IBig], demand: &[IBig]) -> [Vec<i64>; 2] {
    let dropped = supply.iter().sum::<IBig>().bit_len().saturating_sub(61);
    let rounded = |mass: &IBig| i64::try_from(mass >> dropped).expect("61 bits fit").max(1);
    let mut sides = [supply, demand].map(|masses| masses.iter().map(rounded).collect_vec());
    let excess = sides[0].iter().sum::<i64>() - sides[1].iter().sum::<i64>();
    sides[usize::from(excess > 0)][0] += excess.abs();
    sides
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
    let nodes = first.len() + second.len();
    let cost = |(source, sink): Pair| float_cost.between(first.point(source), second.point(sink));
    let promising = promising_pairs(float_cost, first, second);
    let mut basis = Basis::new(&first.masses, &second.masses, &promising);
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
        let (_, paying) = cheapest(float_cost, first, second, &v, LATER_ROUTES, |source| u[source] - 2.0 * noise);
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

/// A few pairs for each point, the best first, judged by the potentials of the merged problem.
fn promising_pairs(float_cost: FloatCost, first: &Cloud, second: &Cloud) -> Vec<Pair> {
    if first.len().max(second.len()) <= COARSEST {
        return (0..first.len()).cartesian_product(0..second.len()).collect();
    }
    let coarse = first.merged();
    let (coarse_u, _) = solve(float_cost, &coarse, &second.merged()).potentials();
    let best = |from, to, offsets: &[f64], count| cheapest(float_cost, from, to, offsets, count, |_| f64::INFINITY);
    let (v, _) = best(second, &coarse, &coarse_u, 0);
    let (u, forward) = best(first, second, &v, FIRST_ROUTES);
    let (v, backward) = best(second, first, &u, FIRST_ROUTES);
    let pairs = forward.into_iter().chain(backward.into_iter().map(|(sink, source)| (source, sink)));
    let reduced = |(i, j): Pair| float_cost.between(first.point(i), second.point(j)) - u[i] - v[j];
    let ranked =
        pairs.map(|pair| (reduced(pair), pair)).sorted_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    ranked.map(|(_, pair)| pair).dedup().collect()
}

/// For each point of `from`: its least cost less offset, and up to `count` good targets below its limit.
fn cheapest(
    float_cost: FloatCost,
    from: &Cloud,
    to: &Cloud,
    offsets: &[f64],
    count: usize,
    limit: impl Fn(usize) -> f64,
) -> (Vec<f64>, Vec<Pair>) {
    let mut targets = Targets::new(float_cost, &to.points, offsets);
    let (mut least, mut pairs, mut lanes) = (Vec::new(), Vec::new(), Vec::new());
    for place in 0..from.len() {
        let row = targets.scan(from.point(place));
        least.push(row.minima.into_iter().fold(f64::INFINITY, f64::min));
        // Each point starts to look somewhere else, so that ties do not all fall on one target.
        let start = place.wrapping_mul(0x9E37_79B1) % to.len();
        lanes.clear();
        lanes.extend((start..start + LANES).map(|lane| lane % LANES).filter(|&lane| row.minima[lane] < limit(place)));
        if lanes.len() > count {
            lanes.select_nth_unstable_by(count, |a, b| row.minima[*a].total_cmp(&row.minima[*b]));
        }
        for &lane in lanes.iter().take(count) {
            let middle = start / LANES * LANES + lane;
            let mut members = (middle..to.len()).step_by(LANES).chain((lane..middle).step_by(LANES));
            pairs.extend(members.find(|&target| row.values[target] == row.minima[lane]).map(|target| (place, target)));
        }
    }
    (least, pairs)
}
