//! The coupling that pairs off the mass in sorted order. The rules check it like any other.

use dashu_int::{IBig, UBig};
use itertools::Itertools;

use super::lattice::{Lattice, whole_numbers};
use super::proof::Shipment;
use crate::certificate::Rejection;
use crate::number::Ratio;
use crate::problem::distance::DistanceProblem;

/// The shipments in the order of their ends. Mass that a block cannot place is left out.
pub fn sorted_coupling(problem: &DistanceProblem, lattice: &Lattice) -> Result<Vec<Shipment>, Rejection> {
    let weights = problem.first.weights().iter().chain(problem.second.weights());
    let (total, mut masses) = whole_numbers(weights, UBig::ONE)?;
    let (supply, demand) = masses.split_at_mut(lattice.counts[0]);
    let mut coupling = Vec::new();
    for block in &lattice.blocks {
        let [mut sources, mut sinks] = [(0, &block.first), (1, &block.second)].map(|(side, indices)| {
            indices.iter().copied().sorted_by_key(|&index| lattice.point(side, index)).peekable()
        });
        while let Some((&from, &to)) = sources.peek().zip(sinks.peek()) {
            let mass = IBig::min(supply[from].clone(), demand[to].clone());
            supply[from] -= &mass;
            demand[to] -= &mass;
            coupling.push(Shipment { from, to, mass: Ratio::new(mass, total.clone()) });
            sources.next_if(|_| supply[from].is_zero());
            sinks.next_if(|_| demand[to].is_zero());
        }
    }
    coupling.sort_by_key(|shipment| (shipment.from, shipment.to));
    Ok(coupling)
}
