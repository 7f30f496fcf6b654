//! The worst-case risk as a function of the radius.

use super::floats::{Arrangement, FloatProblem};
use super::frontier::{Run, Scanner};
use super::knapsack::{Knapsack, hull};
use super::model::{ChoiceSet, Model, Side};
use crate::number::{Ratio, Real, ratio};
use crate::problem::finite::FiniteProblem;
use crate::solve::solver::{Accuracy, SolveError};

/// The most moves that may matter at some radius, in a problem whose whole curve is asked for.
pub const MAX_CURVE_MOVES: usize = 2_000_000;

/// A radius at which the curve bends or, at order ∞, jumps.
#[derive(Clone, Debug)]
pub struct Corner {
    /// The radius.
    pub radius: Real,
    /// The radius to the power of the order; at order ∞, the radius.
    pub budget: Real,
    /// The worst-case risk at that radius.
    pub value: Real,
    /// The slope of the value in the budget, up to the next corner; none at order ∞.
    pub multiplier: Option<Ratio>,
}

/// Every corner, from radius 0 to the radius beyond which nothing is gained. The problem's own radius is not used.
///
/// Between corners the value is linear in the budget at a finite order, and constant at order ∞.
pub fn curve(problem: &FiniteProblem, accuracy: &Accuracy) -> Result<Vec<Corner>, SolveError> {
    let model = Model::new(problem, accuracy)?;
    let floats = FloatProblem::new(&model, Arrangement::ByLoss);
    let frontiers: Vec<Vec<Run>> = Scanner::new(&floats).map(1, |_, runs| runs.collect());
    let moves: usize = frontiers.iter().flatten().map(|run| run.count()).sum();
    if moves > MAX_CURVE_MOVES {
        let limit = format!("the curve depends on {moves} moves, which is above the limit of {MAX_CURVE_MOVES}");
        return Err(SolveError::Invalid(limit));
    }
    let frontiers = model.atoms.iter().zip(&frontiers).map(|(&atom, runs)| {
        (atom, runs.iter().flat_map(|run| run.positions()).map(|position| floats.points[position]).collect())
    });
    Ok(match problem.ground.order.finite() {
        Some(order) => {
            let choice_sets: Vec<ChoiceSet> = frontiers.map(|(atom, points)| on_hull(&model, atom, points)).collect();
            bends(&model, &choice_sets, order)
        }
        None => jumps(&model, frontiers),
    })
}

fn on_hull(model: &Model, atom: usize, points: Vec<usize>) -> ChoiceSet {
    let choice_set = model.choice_set(atom, points);
    let (free, vertices) = hull(model, &choice_set, Side::Upper);
    std::iter::once(free)
        .chain(vertices.into_iter().map(|(pick, _)| pick))
        .map(|pick| choice_set[pick].clone())
        .collect()
}

/// A corner of one side's curve.
struct Bend {
    budget: Ratio,
    value: Ratio,
    slope: Ratio,
}

fn bends_on(model: &Model, choice_sets: &[ChoiceSet], side: Side) -> Vec<Bend> {
    let (mut budget, mut value, mut bends) = (Ratio::ZERO, model.nominal(side), Vec::new());
    for edges in Knapsack::new(model, choice_sets, side).edges.chunk_by(|a, b| a.slope == b.slope) {
        let (price, slope): (Ratio, _) = (edges.iter().map(|edge| &edge.price).sum(), edges[0].slope.clone());
        let next = (&budget + &price, &value + &slope * &price);
        bends.push(Bend { budget, value, slope });
        (budget, value) = next;
    }
    bends.push(Bend { budget, value, slope: Ratio::ZERO });
    bends
}

fn bends(model: &Model, choice_sets: &[ChoiceSet], order: &Ratio) -> Vec<Corner> {
    let lower = (!model.is_exact(choice_sets)).then(|| bends_on(model, choice_sets, Side::Lower));
    let corner = |Bend { budget, value, slope }| {
        let least = lower.as_ref().map_or_else(
            || value.clone(),
            |lower| {
                let before = &lower[lower.partition_point(|bend| bend.budget <= budget) - 1];
                &before.value + &before.slope * (&budget - &before.budget)
            },
        );
        let budget = Real::from(budget);
        Corner { radius: budget.pow(1 / order), budget, value: Real::between(least, value), multiplier: Some(slope) }
    };
    bends_on(model, choice_sets, Side::Upper).into_iter().map(corner).collect()
}

fn jumps(model: &Model, frontiers: impl Iterator<Item = (usize, Vec<usize>)>) -> Vec<Corner> {
    let mut arrivals = Vec::new();
    for (atom, (from, points)) in frontiers.enumerate() {
        arrivals.extend(points.into_iter().map(|point| (model.gauge(from, point), atom, point)));
    }
    arrivals.sort_by(|a, b| a.0.cmp(&b.0));
    let sides = [Side::Lower, Side::Upper];
    let (mut reached, mut value) = (model.atoms.clone(), sides.map(|side| model.nominal(side)));
    let mut corners = Vec::new();
    for arrivals in arrivals.chunk_by(|a, b| a.0 == b.0) {
        // Each atom's frontier holds the atom itself, so the first arrivals are at radius 0.
        let mut is_corner = corners.is_empty();
        for &(_, atom, point) in arrivals {
            if model.loss(point, Side::Upper) > model.loss(reached[atom], Side::Upper) {
                for (value, side) in value.iter_mut().zip(sides) {
                    *value += model.weight(atom) * (model.loss(point, side) - model.loss(reached[atom], side));
                }
                (reached[atom], is_corner) = (point, true);
            }
        }
        if is_corner {
            let radius = Real::from(&arrivals[0].0).pow(ratio(1, model.domain.gauge_power()));
            let value = Real::between(&value[0], &value[1]);
            corners.push(Corner { budget: radius.clone(), radius, value, multiplier: None });
        }
    }
    corners
}
