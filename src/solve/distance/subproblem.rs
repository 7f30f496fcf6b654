//! One block of the problem, with its atoms in an order that keeps neighbours together.

use dashu_int::{IBig, UBig};
use itertools::Itertools;

use super::simplex::Pair;
use crate::certificate::distance::Bound;
use crate::certificate::distance::filter::FloatPoints;
use crate::certificate::distance::lattice::{Block, Lattice};

/// The points in a leaf of the k-d tree, which merge into one in a coarser problem.
pub const MERGED: usize = 4;

/// A block with its masses, which are whole numbers with equal sums.
pub struct Subproblem<'a> {
    pub lattice: &'a Lattice,
    pub block: Block,
    pub supply: Vec<IBig>,
    pub demand: Vec<IBig>,
}

impl<'a> Subproblem<'a> {
    pub fn new(lattice: &'a Lattice, block: &Block, masses: &[IBig]) -> Subproblem<'a> {
        let uses_floats = lattice.dimension > 1 && !block.is_small();
        let block = if uses_floats { in_spatial_order(lattice, block) } else { block.clone() };
        let supply = block.first.iter().map(|&index| masses[index].clone()).collect();
        let demand = block.second.iter().map(|&index| masses[lattice.counts[0] + index].clone()).collect();
        Subproblem { lattice, block, supply, demand }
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

/// The block with each side in the order of a k-d tree's leaves.
fn in_spatial_order(lattice: &Lattice, block: &Block) -> Block {
    let floats = FloatPoints::new(lattice, block);
    let [first, second] = [(0, &block.first), (1, &block.second)].map(|(side, indices)| {
        let mut points =
            indices.iter().enumerate().map(|(place, &index)| (floats.point(side, place), index)).collect_vec();
        split(&mut points);
        points.into_iter().map(|(_, index)| index).collect()
    });
    Block { first, second }
}

/// Splits along the axis of greatest variance, at a power of two so that merged runs are cells.
fn split(points: &mut [(&[f64], usize)]) {
    if points.len() <= MERGED {
        return;
    }
    let spread = |axis: usize| {
        let mean = points.iter().map(|(point, _)| point[axis]).sum::<f64>() / points.len() as f64;
        points.iter().map(|(point, _)| (point[axis] - mean) * (point[axis] - mean)).sum::<f64>()
    };
    let axis = (0..points[0].0.len()).map(spread).position_max_by(f64::total_cmp).unwrap_or(0);
    let middle = points.len().next_power_of_two() / 2;
    points.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]));
    let (left, right) = points.split_at_mut(middle);
    split(left);
    split(right);
}
