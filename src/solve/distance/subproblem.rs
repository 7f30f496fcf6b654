//! One block of the problem, with its atoms in an order that keeps neighbours together.

use dashu_int::{IBig, UBig};
use itertools::Itertools;

use super::simplex::Pair;
use crate::certificate::distance::Bound;
use crate::certificate::distance::filter::FloatPoints;
use crate::certificate::distance::lattice::{Block, Lattice};

/// The points in a leaf of the k-d tree, which merge into one in a coarser problem.
pub const MERGED: usize = 4;
/// The most points that are looked at for the axis of a split.
const SPREAD_SAMPLE: usize = 64;

/// A block with its masses, which are whole numbers with equal sums.
pub struct Subproblem<'a> {
    pub lattice: &'a Lattice,
    pub block: Block,
    pub supply: Vec<IBig>,
    pub demand: Vec<IBig>,
    /// Each side's coordinates as floats, point after point, unless the block is too small to need them.
    pub floats: [Vec<f64>; 2],
}

impl<'a> Subproblem<'a> {
    pub fn new(lattice: &'a Lattice, block: &Block, masses: &[IBig]) -> Subproblem<'a> {
        let uses_floats = lattice.dimension > 1 && !block.is_small();
        let (block, floats) =
            if uses_floats { in_spatial_order(lattice, block) } else { (block.clone(), Default::default()) };
        let supply = block.first.iter().map(|&index| masses[index].clone()).collect();
        let demand = block.second.iter().map(|&index| masses[lattice.counts[0] + index].clone()).collect();
        Subproblem { lattice, block, supply, demand, floats }
    }

    pub fn gap(&self, (source, sink): Pair) -> UBig {
        self.lattice.gap(self.block.first[source], self.block.second[sink])
    }

    /// The cut made of the sources and sinks at these places.
    pub fn cut(&self, sources: impl Iterator<Item = usize>, sinks: impl Iterator<Item = usize>) -> Bound {
        let Block { first, second } = &self.block;
        Bound::Cut { first: sources.map(|i| first[i]).collect(), second: sinks.map(|j| second[j]).collect() }
    }
}

/// The whole masses that a subproblem ships, by their ends' places in it.
pub type Flows = Vec<(Pair, IBig)>;

/// The block with each side in the order of a k-d tree's leaves, and its floats in that order.
fn in_spatial_order(lattice: &Lattice, block: &Block) -> (Block, [Vec<f64>; 2]) {
    let floats = FloatPoints::new(lattice, block);
    let [(first, here), (second, there)] = [(0, &block.first), (1, &block.second)].map(|(side, indices)| {
        let mut points =
            indices.iter().enumerate().map(|(place, &index)| (floats.point(side, place), index)).collect_vec();
        split(&mut points);
        let (points, indices): (Vec<&[f64]>, _) = points.into_iter().unzip();
        (indices, points.concat())
    });
    (Block { first, second }, [here, there])
}

/// Splits along the axis of greatest variance, at a power of two so that merged runs are cells.
fn split(points: &mut [(&[f64], usize)]) {
    if points.len() <= MERGED {
        return;
    }
    let sample = || points.iter().step_by(points.len().div_ceil(SPREAD_SAMPLE)).map(|(point, _)| *point);
    let (mut moments, origin, count) = (vec![(0.0, 0.0); points[0].0.len()], points[0].0, sample().len() as f64);
    for point in sample() {
        for ((sum, squares), (x, origin)) in moments.iter_mut().zip(point.iter().zip(origin)) {
            (*sum, *squares) = (*sum + (x - origin), *squares + (x - origin) * (x - origin));
        }
    }
    let spreads = moments.into_iter().map(|(sum, squares)| squares - sum * sum / count);
    let axis = spreads.position_max_by(f64::total_cmp).unwrap_or(0);
    let middle = points.len().next_power_of_two() / 2;
    points.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]));
    let (left, right) = points.split_at_mut(middle);
    split(left);
    split(right);
}
