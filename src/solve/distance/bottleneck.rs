//! Order ∞: the least gap within which all the mass can move, by bisection over maximum flows.

use std::collections::BTreeMap;

use dashu_int::{IBig, UBig};
use itertools::Itertools;

use super::subproblem::{Flows, Subproblem};
use crate::certificate::distance::Bound;
use crate::certificate::distance::duality::least_gap;
use crate::certificate::distance::filter::FloatPoints;
use crate::certificate::distance::lattice::Block;

/// A set of sinks, one bit each.
type Bits = Vec<u64>;

/// Flows whose largest gap is least, and a cut that no smaller gap can cross.
pub fn solve(subproblems: &[Subproblem]) -> (Vec<Flows>, Bound) {
    let (mut lower, mut bound) = (UBig::ZERO, Bound::Zero);
    let flows = subproblems.iter().map(|subproblem| bisect(subproblem, &mut lower, &mut bound)).collect();
    (flows, bound)
}

/// Raises the proved gap `lower` until the subproblem can be shipped within it.
fn bisect(subproblem: &Subproblem, lower: &mut UBig, bound: &mut Bound) -> Flows {
    let sinks = 0..subproblem.demand.len();
    let floats = (!subproblem.block.is_small()).then(|| FloatPoints::new(subproblem.lattice, &subproblem.block));
    // The flow of the last failed trial is valid at every later one.
    let mut partial = Flow {
        supply: subproblem.supply.clone(),
        demand: subproblem.demand.clone(),
        incoming: vec![BTreeMap::new(); sinks.len()],
    };
    let mut best: Option<(UBig, Flows)> = None;
    let mut trial = lower.clone();
    loop {
        let mut flow = partial.clone();
        if let Some((sources, unreached)) = flow.maximize(&within(subproblem, floats.as_ref(), &trial)) {
            let escapes = Block {
                first: sources.iter().map(|&source| subproblem.block.first[source]).collect(),
                second: sinks
                    .clone()
                    .filter(|&sink| has(&unreached, sink))
                    .map(|sink| subproblem.block.second[sink])
                    .collect(),
            };
            *lower = least_gap(subproblem.lattice, &escapes).expect("the masses balance, so some sink is out of reach");
            *bound = subproblem.cut(sources.into_iter(), sinks.clone().filter(|&sink| !has(&unreached, sink)));
            partial = flow;
        } else {
            let flows = flow.into_flows();
            best = Some((flows.iter().map(|(pair, _)| subproblem.gap(*pair)).max().unwrap_or_default(), flows));
        }
        trial = match best {
            Some((upper, flows)) if upper <= *lower => return flows,
            Some((ref upper, _)) => (upper + &*lower) >> 1,
            None => &*lower << 2,
        };
    }
}

/// For each source, the sinks within a gap.
fn within(subproblem: &Subproblem, floats: Option<&FloatPoints>, gap: &UBig) -> Vec<Bits> {
    let mut targets = floats.map(|floats| (floats, floats.gaps(subproblem.lattice), floats.above(gap)));
    let row = |source: usize| {
        let mut bits = vec![0; subproblem.demand.len().div_ceil(64)];
        let mut admit = |sink: usize| bits[sink / 64] |= 1 << (sink % 64);
        let is_near = |sink: usize| subproblem.gap((source, sink)) <= *gap;
        match &mut targets {
            Some((floats, targets, limit)) => {
                let candidates = targets.scan(floats.point(0, source)).below(*limit);
                candidates
                    .filter(|&(sink, low)| low + floats.shortfall() < *limit || is_near(sink))
                    .for_each(|(sink, _)| admit(sink));
            }
            None => (0..subproblem.demand.len()).filter(|&sink| is_near(sink)).for_each(admit),
        }
        bits
    };
    (0..subproblem.supply.len()).map(row).collect()
}

fn has(bits: &[u64], sink: usize) -> bool {
    bits[sink / 64] >> (sink % 64) & 1 == 1
}

/// A flow that may be incomplete: the masses left over, and what each sink receives from where.
#[derive(Clone)]
struct Flow {
    supply: Vec<IBig>,
    demand: Vec<IBig>,
    incoming: Vec<BTreeMap<usize, IBig>>,
}

impl Flow {
    /// Dinic's algorithm. If mass is left, returns the sources that it can reach and the sinks that it cannot.
    fn maximize(&mut self, neighbours: &[Bits]) -> Option<(Vec<usize>, Bits)> {
        loop {
            let roots = self.supply.iter().positions(|left| !left.is_zero()).collect_vec();
            if roots.is_empty() {
                return None;
            }
            let (mut depths, mut layers, unreached) = self.levels(neighbours, roots.clone());
            if self.demand.iter().enumerate().all(|(sink, left)| left.is_zero() || has(&unreached, sink)) {
                return Some((depths.iter().positions(Option::is_some).collect(), unreached));
            }
            for root in roots {
                self.drain(root, neighbours, &mut depths, &mut layers);
            }
        }
    }

    /// A breadth-first search: each source's depth, the sinks at each depth, and those at none.
    fn levels(&self, neighbours: &[Bits], mut frontier: Vec<usize>) -> (Vec<Option<usize>>, Vec<Bits>, Bits) {
        let mut depths = vec![None; self.supply.len()];
        frontier.iter().for_each(|&source| depths[source] = Some(0));
        let (mut layers, mut unreached) = (Vec::new(), vec![u64::MAX; neighbours[0].len()]);
        while !frontier.is_empty() {
            let mut layer = vec![0; unreached.len()];
            for source in std::mem::take(&mut frontier) {
                layer.iter_mut().zip(&neighbours[source]).for_each(|(word, near)| *word |= near);
            }
            for (word, unreached) in layer.iter_mut().zip(&mut unreached) {
                *word &= *unreached;
                *unreached &= !*word;
            }
            for sink in (0..self.demand.len()).filter(|&sink| has(&layer, sink)) {
                for &source in self.incoming[sink].keys() {
                    depths[source].get_or_insert_with(|| {
                        frontier.push(source);
                        layers.len() + 1
                    });
                }
            }
            layers.push(layer);
        }
        (depths, layers, unreached)
    }

    /// Sends a source's mass down the levels, striking out the dead ends.
    fn drain(&mut self, root: usize, neighbours: &[Bits], depths: &mut [Option<usize>], layers: &mut [Bits]) {
        let (mut sources, mut sinks) = (vec![root], Vec::new());
        while let Some(&source) = sources.last().filter(|_| !self.supply[root].is_zero()) {
            let layer = &mut layers[sinks.len()];
            let open =
                neighbours[source].iter().zip(&*layer).map(|(near, open)| near & open).find_position(|word| *word != 0);
            let Some(sink) = open.map(|(at, word)| 64 * at + word.trailing_zeros() as usize) else {
                depths[source] = None;
                sources.pop();
                sinks.pop();
                continue;
            };
            if !self.demand[sink].is_zero() {
                sinks.push(sink);
                self.augment(&sources, &sinks);
                sources.truncate(1);
                sinks.clear();
            } else if let Some(&next) = self.incoming[sink].keys().find(|&&next| depths[next] == Some(sources.len())) {
                sources.push(next);
                sinks.push(sink);
            } else {
                layer[sink / 64] &= !(1 << (sink % 64));
            }
        }
    }

    /// Ships all that fits along a path that alternates between these sources and sinks.
    fn augment(&mut self, sources: &[usize], sinks: &[usize]) {
        let (root, end) = (sources[0], sinks[sinks.len() - 1]);
        let reversed = || sources[1..].iter().zip(sinks);
        let room = reversed().map(|(source, &sink)| &self.incoming[sink][source]);
        let mass = room.fold((&self.supply[root]).min(&self.demand[end]), Ord::min).clone();
        self.supply[root] -= &mass;
        self.demand[end] -= &mass;
        for (&source, &sink) in sources.iter().zip(sinks) {
            *self.incoming[sink].entry(source).or_default() += &mass;
        }
        for (&source, &sink) in reversed() {
            let left = self.incoming[sink].remove(&source).unwrap_or_default() - &mass;
            if !left.is_zero() {
                self.incoming[sink].insert(source, left);
            }
        }
    }

    fn into_flows(self) -> Flows {
        let sinks = self.incoming.into_iter().enumerate();
        sinks.flat_map(|(sink, from)| from.into_iter().map(move |(source, mass)| ((source, sink), mass))).collect()
    }
}
