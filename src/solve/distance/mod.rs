//! The Wasserstein distance between two finitely supported distributions.
//!
//! Fixed coordinates split the atoms into blocks that exchange no mass. A block is solved by
//! sorting if one coordinate moves, as a bottleneck problem at order ∞, and otherwise by a network
//! simplex: first in floats, then in whole numbers. Every answer is checked by the verifier.

mod bottleneck;
mod exact;
mod search;
mod simplex;

use dashu_int::{IBig, UBig};
use itertools::Itertools;

use super::solver::{Accuracy, Enclosure, Solvable, SolveError};
use crate::certificate::distance::lattice::{Block, Lattice, whole_numbers};
use crate::certificate::distance::{self, Bound, Proof, Shipment};
use crate::certificate::{Certificate, Rejection};
use crate::number::{Ratio, Real};
use crate::problem::distance::DistanceProblem;
use simplex::Pair;

/// A checked answer to a [`DistanceProblem`].
#[derive(Clone, Debug)]
pub struct Solution {
    /// The distance `W_k`.
    pub distance: Real,
    /// The optimal cost: `W_k^k`, or `W_∞` itself.
    pub cost: Real,
    /// An optimal coupling, and the reason why it is.
    pub proof: Proof,
}

/// Computes the distance, with an optimal coupling.
///
/// The cost is exact for `l1`, `max` or one moving coordinate at a whole order or ∞, and for `l2`
/// at an even order. Otherwise it is enclosed to the accuracy's relative tolerance. The solver
/// always finishes, so it ignores the accuracy's budget.
///
/// ```
/// use wasserproof::number::Real;
/// use wasserproof::problem::distance::DistanceProblem;
/// use wasserproof::solver::Accuracy;
/// use wasserproof::transport::{Distribution, Ground, Norm, Order, distance};
///
/// let problem = DistanceProblem {
///     first: Distribution::dirac(vec![0.into(), 0.into()]),
///     second: Distribution::uniform(vec![vec![1.into(), 0.into()], vec![4.into(), 1.into()]])?,
///     ground: Ground::new(Norm::L2, Order::of(2, 1)),
/// };
/// let solution = distance::solve(&problem, &Accuracy::FINITE)?;
/// assert_eq!((solution.cost, solution.distance), (Real::from(9), Real::from(3)));
/// assert_eq!(solution.proof.coupling.len(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn solve(problem: &DistanceProblem, accuracy: &Accuracy) -> Result<Solution, SolveError> {
    let (lattice, proof) = prove(problem, accuracy)?;
    let cost = distance::check(problem, &lattice, &proof)?;
    let distance = cost.clone().with_precision(proof.precision).pow(1 / problem.ground.order.exponent());
    Ok(Solution { distance, cost, proof })
}

impl Solvable for DistanceProblem {
    fn enclose(&self, accuracy: &Accuracy) -> Result<Enclosure, SolveError> {
        let (lattice, proof) = prove(self, accuracy)?;
        let pairs: u64 = lattice.blocks.iter().map(Block::pairs).sum();
        let work = 10 * proof.coupling.len() as u64 + if lattice.dimension > 1 { pairs / 64 } else { 0 };
        Ok(Enclosure { value: distance::check(self, &lattice, &proof)?, work })
    }

    fn certify(&self, accuracy: &Accuracy) -> Result<Certificate<Self>, SolveError> {
        Ok(Certificate::new(self.clone(), prove(self, accuracy)?.1)?)
    }
}

/// A block with its masses, which are whole numbers with equal sums.
struct Task<'a> {
    lattice: &'a Lattice,
    block: Block,
    supply: Vec<IBig>,
    demand: Vec<IBig>,
}

impl<'a> Task<'a> {
    /// Lists the block's atoms in an order that keeps neighbours together.
    fn new(lattice: &'a Lattice, block: &Block, masses: &[IBig]) -> Task<'a> {
        let mut block = block.clone();
        if lattice.dimension <= 1 {
            block.first.sort_by_key(|&index| lattice.point(0, index));
            block.second.sort_by_key(|&index| lattice.point(1, index));
        } else if !block.is_small() {
            block = search::in_spatial_order(lattice, &block);
        }
        let supply = block.first.iter().map(|&index| masses[index].clone()).collect();
        let demand = block.second.iter().map(|&index| masses[lattice.counts[0] + index].clone()).collect();
        Task { lattice, block, supply, demand }
    }

    fn gap(&self, (source, sink): Pair) -> UBig {
        self.lattice.gap(self.block.first[source], self.block.second[sink])
    }

    /// The cut made of the sources and sinks at these places.
    fn cut(&self, sources: impl Iterator<Item = usize>, sinks: impl Iterator<Item = usize>) -> Bound {
        let Block { first, second } = &self.block;
        Bound::Cut { first: sources.map(|i| first[i]).collect(), second: sinks.map(|j| second[j]).collect() }
    }
}

/// The whole masses that a task ships, by their ends' places in it.
type Flows = Vec<(Pair, IBig)>;

fn prove(problem: &DistanceProblem, accuracy: &Accuracy) -> Result<(Lattice, Proof), SolveError> {
    let invalid = |rejection: Rejection| SolveError::Invalid(rejection.detail);
    let lattice = Lattice::new(problem).map_err(invalid)?;
    let weights = problem.first.weights().iter().chain(problem.second.weights());
    let (total, masses) = whole_numbers(weights, UBig::ONE).map_err(invalid)?;
    let tasks = lattice.blocks.iter().map(|block| Task::new(&lattice, block, &masses)).collect_vec();
    let digits = (-libm::ilogb(accuracy.tolerance.clamp(1e-300, 1.0))) as usize;
    let precision = Real::DEFAULT_PRECISION.max(digits + 64);

    if let Some(task) = tasks.iter().find(|task| task.supply.iter().sum::<IBig>() > task.demand.iter().sum()) {
        let bound = task.cut(0..task.supply.len(), 0..task.demand.len());
        return Ok((lattice, Proof { coupling: Vec::new(), bound, precision }));
    }
    let (flows, bound) = if lattice.dimension <= 1 {
        let sorted = |task: &Task| simplex::north_west(task.supply.clone(), task.demand.clone());
        (tasks.iter().map(sorted).collect(), Bound::Monotone)
    } else if problem.ground.order.finite().is_none() {
        bottleneck::solve(&tasks)
    } else {
        exact::solve(&lattice, &tasks, &total, digits)
    };
    let mut coupling = Vec::new();
    for (Task { block, .. }, flows) in tasks.iter().zip(flows) {
        coupling.extend(flows.into_iter().map(|((source, sink), mass)| Shipment {
            from: block.first[source],
            to: block.second[sink],
            mass: Ratio::new(mass, total.clone()),
        }));
    }
    coupling.sort_by_key(|shipment| (shipment.from, shipment.to));
    Ok((lattice, Proof { coupling, bound, precision }))
}
