//! The exact optimum over given choice sets.
//!
//! What an atom can gain for its mean cost is the upper concave hull of its choices in the plane of
//! cost and loss. Spending the budget on the hulls' edges, steepest first, is optimal.

use super::model::{ChoiceSet, Model, Plan, Side, Split};
use crate::number::Ratio;

/// An edge of an atom's hull.
pub struct Edge {
    pub atom: usize,
    /// The place in the choice set of its dearer end.
    pub pick: usize,
    /// The loss that it gains for a unit of cost.
    pub slope: Ratio,
    /// What it costs to move the whole atom along it.
    pub price: Ratio,
}

pub struct Knapsack<'a> {
    model: &'a Model<'a>,
    side: Side,
    /// Each atom's best free choice.
    free: Vec<usize>,
    /// From the steepest to the flattest.
    pub edges: Vec<Edge>,
}

impl<'a> Knapsack<'a> {
    pub fn new(model: &'a Model, choice_sets: &[ChoiceSet], side: Side) -> Knapsack<'a> {
        let (mut free, mut edges) = (Vec::with_capacity(choice_sets.len()), Vec::with_capacity(choice_sets.len()));
        for (atom, choice_set) in choice_sets.iter().enumerate() {
            let (mut previous, vertices) = hull(model, choice_set, side);
            free.push(previous);
            for (pick, slope) in vertices {
                let price = model.weight(atom) * (choice_set[pick].cost.on(side) - choice_set[previous].cost.on(side));
                edges.push(Edge { atom, pick, slope, price });
                previous = pick;
            }
        }
        // Slopes fall strictly along a hull, so each atom's edges stay in order.
        edges.sort_by(|a, b| b.slope.cmp(&a.slope));
        Knapsack { model, side, free, edges }
    }

    /// Spends the budget. The multiplier is the slope of the first edge that it does not cover.
    pub fn fill(self) -> Plan {
        let (mut picks, mut left) = (self.free, self.model.budget(self.side).clone());
        for Edge { atom, pick, slope, price } in self.edges {
            if price > left {
                let mass = self.model.weight(atom) * left / price;
                return Plan { picks, split: Some(Split { atom, pick, mass }), multiplier: slope };
            }
            picks[atom] = pick;
            left -= price;
        }
        Plan { picks, split: None, multiplier: Ratio::ZERO }
    }
}

/// The rising part of a choice set's upper hull: its free vertex, then each other with the slope that leads to it.
pub fn hull(model: &Model, choice_set: &ChoiceSet, side: Side) -> (usize, Vec<(usize, Ratio)>) {
    let (cost, loss) =
        (|pick: usize| choice_set[pick].cost.on(side), |pick: usize| model.loss(choice_set[pick].point, side));
    let mut picks: Vec<usize> = (0..choice_set.len()).collect();
    picks.sort_by(|&a, &b| cost(a).cmp(cost(b)).then_with(|| loss(b).cmp(loss(a))));
    let free = picks[0];
    let mut vertices: Vec<(usize, Ratio)> = Vec::new();
    let last = |vertices: &[(usize, Ratio)]| vertices.last().map_or(free, |&(pick, _)| pick);
    for &pick in &picks[1..] {
        if loss(pick) <= loss(last(&vertices)) {
            continue;
        }
        loop {
            let previous = last(&vertices);
            let slope = (loss(pick) - loss(previous)) / (cost(pick) - cost(previous));
            if vertices.pop_if(|(_, earlier)| *earlier <= slope).is_none() {
                vertices.push((pick, slope));
                break;
            }
        }
    }
    (free, vertices)
}
