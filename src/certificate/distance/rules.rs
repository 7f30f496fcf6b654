//! The rules by which a proof of a transport cost is checked.

use std::borrow::Cow;
use std::collections::BTreeSet;

use dashu_int::IBig;
use itertools::Itertools;

use super::coupling::{check_count, check_coupling, excess, weighted_sum};
use super::duality::{self, Costs};
use super::lattice::{Block, Lattice, whole_numbers};
use super::line::sorted_coupling;
use super::proof::{Bound, Proof, Shipment};
use crate::certificate::limits::check_precision;
use crate::certificate::{Checkable, Rejection};
use crate::number::{Ratio, Real};
use crate::problem::Distribution;
use crate::problem::distance::DistanceProblem;

impl Checkable for DistanceProblem {
    const KIND: &'static str = "distance";
    type Proof = Proof;

    fn check(&self, proof: &Proof) -> Result<Real, Rejection> {
        check(self, &Lattice::new(self)?, proof)
    }

    /// On a line the coupling is most of the certificate, and any that does not cross costs the same.
    fn abridged(proof: &Proof) -> Option<Proof> {
        let Proof { bound: Bound::Monotone, precision, .. } = *proof else { return None };
        Some(Proof { coupling: Vec::new(), bound: Bound::Monotone, precision })
    }
}

/// What a proof establishes about a problem, given the problem's lattice.
pub(crate) fn check(problem: &DistanceProblem, lattice: &Lattice, proof: &Proof) -> Result<Real, Rejection> {
    let Proof { coupling, bound, precision } = proof;
    check_precision(*precision)?;
    let coupling = &match bound {
        Bound::Monotone if coupling.is_empty() => Cow::Owned(sorted_coupling(problem, lattice)?),
        _ => Cow::Borrowed(coupling),
    };
    let cost = coupling_cost(problem, lattice, coupling, *precision)?;
    let floor = match bound {
        Bound::Zero => Real::ZERO,
        Bound::Monotone => check_monotone(lattice, coupling).map(|()| cost.clone())?,
        Bound::Potentials { first, second } => dual_value(problem, lattice, first, second)?.into(),
        Bound::Cut { first, second } => cut_value(problem, lattice, first, second, *precision)?,
    };
    Ok(Real::between(floor.max(0).lower().clone(), cost.upper().clone()))
}

fn coupling_cost(
    problem: &DistanceProblem,
    lattice: &Lattice,
    coupling: &[Shipment],
    precision: usize,
) -> Result<Real, Rejection> {
    if coupling.is_empty() {
        return Ok(Real::INFINITY);
    }
    let (first, second) = (&problem.first, &problem.second);
    let (total, masses) = check_coupling(coupling, [first.weights(), second.weights()])?;
    for &Shipment { from, to, .. } in coupling {
        Rejection::unless(problem.ground.connects(&first.points()[from], &second.points()[to]), "fixed", || {
            format!("the shipment from {from} to {to} changes a fixed coordinate")
        })?;
    }
    let gaps = coupling.iter().map(|shipment| lattice.gap(shipment.from, shipment.to));
    if problem.ground.order.finite().is_none() {
        return Ok(lattice.cost(gaps.max().unwrap_or_default(), precision));
    }
    Ok(lattice.total_cost(gaps.zip(masses), precision) / Real::integer(total))
}

fn check_monotone(lattice: &Lattice, coupling: &[Shipment]) -> Result<(), Rejection> {
    Rejection::unless(lattice.dimension <= 1 && !coupling.is_empty(), "line", || {
        "a monotone proof needs a coupling, and at most one coordinate that can move".to_owned()
    })?;
    let mut block_of = vec![0; lattice.counts[0]];
    for (number, block) in lattice.blocks.iter().enumerate() {
        block.first.iter().for_each(|&from| block_of[from] = number);
    }
    let ends = |&Shipment { from, to, .. }| (block_of[from], lattice.point(0, from), lattice.point(1, to));
    let ordered = coupling.iter().map(ends).sorted().tuple_windows().all(|(a, b)| a.0 != b.0 || a.2 <= b.2);
    Rejection::unless(ordered, "crossing", || "two shipments cross".to_owned())
}

fn dual_value(
    problem: &DistanceProblem,
    lattice: &Lattice,
    first: &[Ratio],
    second: &[Ratio],
) -> Result<Ratio, Rejection> {
    Rejection::unless(problem.ground.order.finite().is_some(), "order", || {
        "potentials prove nothing at order inf".to_owned()
    })?;
    check_count(first, second, lattice.counts)?;
    let (scale, potentials) = whole_numbers(first.iter().chain(second), lattice.least_scale())?;
    let (u, v) = potentials.split_at(first.len());
    let costs = Costs::new(lattice, scale);
    for block in &lattice.blocks {
        let pick = |all: &[IBig], indices: &[usize]| indices.iter().map(|&index| all[index].clone()).collect_vec();
        if let Some((i, j)) = costs.violations(block, &pick(u, &block.first), &pick(v, &block.second), 1).next() {
            return Err(excess(block.first[i], block.second[j]));
        }
    }
    weighted_sum(&potentials, &costs.scale, problem.first.weights().iter().chain(problem.second.weights()))
}

fn cut_value(
    problem: &DistanceProblem,
    lattice: &Lattice,
    first: &BTreeSet<usize>,
    second: &BTreeSet<usize>,
    precision: usize,
) -> Result<Real, Rejection> {
    let mass = |set: &BTreeSet<usize>, distribution: &Distribution| {
        let sum: Option<Ratio> = set.iter().map(|&index| distribution.weights().get(index)).sum();
        sum.ok_or_else(|| Rejection::new("index", "the cut names a missing point"))
    };
    Rejection::unless(mass(first, &problem.first)? > mass(second, &problem.second)?, "cut", || {
        "the first set of the cut does not outweigh the second".to_owned()
    })?;
    let escapes = lattice.blocks.iter().map(|block| Block {
        first: block.first.iter().copied().filter(|from| first.contains(from)).collect(),
        second: block.second.iter().copied().filter(|to| !second.contains(to)).collect(),
    });
    let Some(gap) = escapes.filter_map(|block| duality::least_gap(lattice, &block)).min() else {
        return Ok(Real::INFINITY);
    };
    Rejection::unless(problem.ground.order.finite().is_none(), "order", || {
        "at a finite order a cut proves only that no transport exists, but mass can leave this one".to_owned()
    })?;
    Ok(lattice.cost(gap, precision))
}
