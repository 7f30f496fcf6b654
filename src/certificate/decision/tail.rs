//! A part of a distribution in the ball, and the bound that it gives on a box of decisions.
//!
//! The mean of the largest share of a loss is at least its mean on any part of that mass. So a proof lists only such a
//! part, and the rest of the sample stays where it is. For the mean, the share is 1.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::form::{Form, Loss};
use super::plane::{Plane, floor, least};
use crate::certificate::Rejection;
use crate::number::{Interval, Ratio};
use crate::problem::Point;
use crate::problem::decision::{Constraint, DecisionProblem};

/// Some of an atom's mass, and where it goes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Portion {
    /// The atom's index among the sample's points.
    pub atom: usize,
    /// The destination; none for mass that stays.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub to: Option<Point>,
    /// The mass, as a share of the whole sample.
    pub mass: Ratio,
    /// Where the operations of the loss are replaced by their tangents. Any numbers give a true bound.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tangents: Vec<f64>,
}

/// The evidence for a lower bound on one box.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Leaf {
    /// The index of its tail.
    pub tail: usize,
    /// A multiplier of at least 0 for each constraint.
    pub multipliers: Vec<f64>,
    /// The point from which unbounded ranges are measured. Any gives a true bound, and a missing coordinate is 0.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub center: Vec<f64>,
    /// Other tails near that one, whose planes rise in the directions in which the box is unbounded.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub variants: Vec<Variant>,
}

/// A tail that differs from another in a few portions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variant {
    /// The differences, in increasing order of their portions.
    pub changes: Vec<Change>,
    /// A multiplier of at least 0 for each constraint.
    pub multipliers: Vec<f64>,
}

/// A new mass and new tangents for one portion.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    /// The portion's index in its tail.
    pub portion: usize,
    /// The mass.
    pub mass: Ratio,
    /// The tangents.
    pub tangents: Vec<f64>,
}

/// Portions that are shown to be a part of a distribution in the ball, with the problem's share of its mass.
pub struct Tail<'a> {
    problem: &'a DecisionProblem,
    pub portions: Vec<Portion>,
    losses: Vec<Form<Interval>>,
    /// Each portion's mass over the share.
    weights: Vec<Interval>,
    /// An upper bound on the cost of a unit of each portion's mass; 0 at order ∞.
    costs: Vec<Ratio>,
    /// What is left of each atom's weight.
    unused: Vec<Ratio>,
    /// What is left of the budget, at least.
    leftover: Ratio,
}

fn check_mass(holds: bool) -> Result<(), Rejection> {
    Rejection::unless(holds, "mass", || {
        "a tail has a negative mass, takes more from an atom than it has, or does not sum to the share".into()
    })
}

fn check_budget(holds: bool) -> Result<(), Rejection> {
    Rejection::unless(holds, "radius", || "a tail is not within the radius".into())
}

impl<'a> Tail<'a> {
    pub fn new(loss: &Loss<'a>, portions: Vec<Portion>) -> Result<Tail<'a>, Rejection> {
        let (problem, task) = (loss.problem, loss.problem.worst.task());
        let budget = task.ground.budget(&task.radius).lower().finite().cloned().unwrap_or_default();
        let (mut unused, mut leftover) = (task.sample.weights().to_vec(), budget.clone());
        let (mut losses, mut costs, share) = (Vec::new(), Vec::new(), problem.counted());
        for Portion { atom, to, mass, .. } in &portions {
            check_mass(*atom < unused.len() && !mass.is_negative())?;
            let from = &task.sample.points()[*atom];
            let cost = to.as_ref().map_or(Some(Ratio::ZERO), |to| {
                task.contains(to).then(|| task.cost(from, to).upper().finite().cloned()).flatten()
            });
            let cost =
                cost.ok_or_else(|| Rejection::new("reach", "a tail leaves the domain or changes a fixed coordinate"))?;
            check_budget(task.ground.order.finite().is_some() || cost <= budget)?;
            let cost = if task.ground.order.finite().is_some() { cost } else { Ratio::ZERO };
            unused[*atom] -= mass;
            leftover -= &(mass * &cost);
            costs.push(cost);
            losses.push(loss.at(to.as_ref().unwrap_or(from)));
        }
        let total: Ratio = portions.iter().map(|portion| &portion.mass).sum();
        check_mass(total == share && !unused.iter().any(Ratio::is_negative))?;
        check_budget(!leftover.is_negative())?;
        let weights = portions.iter().map(|portion| Interval::from(&(&portion.mass / &share))).collect();
        Ok(Tail { problem, portions, losses, weights, costs, unused, leftover })
    }

    /// A plane below the tail's mean loss on a box.
    pub fn plane(&self, cell: &[Interval]) -> Plane {
        // Short sums are added up, since the rounding of one long sum grows with its length.
        let (mut plane, indices) = (Plane::zero(cell.len()), (0..self.portions.len()).collect_vec());
        for run in indices.chunks(indices.len().isqrt().max(16)) {
            let mut part = Plane::zero(cell.len());
            run.iter().for_each(|&index| self.add_portion(&mut part, index, cell));
            plane.add(&part, 1.0);
        }
        plane
    }

    fn add_portion(&self, plane: &mut Plane, index: usize, cell: &[Interval]) {
        plane.add_below(&self.losses[index], self.weights[index], &mut self.portions[index].tangents.iter(), cell);
    }

    /// An enclosure of the tail's mean loss on a box.
    pub fn range(&self, cell: &[Interval]) -> Interval {
        self.losses.iter().zip(&self.weights).map(|(loss, &weight)| weight * loss.range(cell)).sum()
    }

    /// The plane of a variant, from this tail's own.
    fn varied(&self, plane: &Plane, changes: &[Change], cell: &[Interval]) -> Result<Plane, Rejection> {
        let indices = changes.iter().map(|change| change.portion).chain([self.portions.len()]);
        Rejection::unless(indices.tuple_windows().all(|(a, b)| a < b), "variant", || {
            "a variant's changes are not of its tail's portions, in increasing order".into()
        })?;
        let (mut taken, mut spent, share) = (BTreeMap::<usize, Ratio>::new(), Ratio::ZERO, self.problem.counted());
        let [mut before, mut after] = [(); 2].map(|()| Plane::zero(cell.len()));
        for Change { portion, mass, tangents } in changes {
            check_mass(!mass.is_negative())?;
            let more = mass - &self.portions[*portion].mass;
            spent += &(&more * &self.costs[*portion]);
            *taken.entry(self.portions[*portion].atom).or_default() += &more;
            self.add_portion(&mut before, *portion, cell);
            after.add_below(&self.losses[*portion], Interval::from(&(mass / &share)), &mut tangents.iter(), cell);
        }
        let fits = taken.iter().all(|(atom, more)| *more <= self.unused[*atom]);
        check_mass(fits && taken.values().sum::<Ratio>().is_zero())?;
        check_budget(spent <= self.leftover)?;
        after.add(&before, -1.0);
        after.add(plane, 1.0);
        Ok(after)
    }

    /// A lower bound on the worst case of every decision in a box that meets the `rows`.
    pub fn bound(&self, leaf: &Leaf, rows: &[Plane], cell: &[Interval]) -> Result<f64, Rejection> {
        let own = self.plane(cell);
        let mut planes = vec![relaxed(own.clone(), rows, &leaf.multipliers)?];
        for Variant { changes, multipliers } in &leaf.variants {
            planes.push(relaxed(self.varied(&own, changes, cell)?, rows, multipliers)?);
        }
        Ok(least(&planes, cell, &leaf.center).max(floor(self.range(cell))))
    }
}

/// Each constraint as a plane that is at most 0 where it holds.
pub fn rows(constraints: &[Constraint]) -> Vec<Plane> {
    let row = |row: &Constraint| Plane {
        level: -Interval::from(&row.bound),
        slopes: row.coefficients.iter().map(Interval::from).collect(),
    };
    constraints.iter().map(row).collect()
}

/// Whether one of the rows fails on all of a box.
pub fn excludes(rows: &[Plane], cell: &[Interval]) -> bool {
    let range = |row: &Plane| row.level + row.slopes.iter().zip(cell).map(|(&a, &b)| a * b).sum::<Interval>();
    rows.iter().any(|row| floor(range(row)) > 0.0)
}

/// A plane plus multiples of the rows, which is no higher where they hold.
pub fn relaxed(mut plane: Plane, rows: &[Plane], multipliers: &[f64]) -> Result<Plane, Rejection> {
    let is_price = |multiplier: &f64| (0.0..f64::INFINITY).contains(multiplier);
    Rejection::unless(multipliers.len() == rows.len() && multipliers.iter().all(is_price), "multipliers", || {
        "there is not one multiplier of at least 0 for each constraint".into()
    })?;
    rows.iter().zip(multipliers).for_each(|(row, &multiplier)| plane.add(row, multiplier));
    Ok(plane)
}
