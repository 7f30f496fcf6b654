//! Mass that the worst case of a tail sends very far, and near moves that may do as well.

use itertools::Itertools;

use crate::bound::along;
use crate::certificate::continuous::Move;
use crate::number::{Ratio, Real};
use crate::problem::Point;
use crate::problem::general::CvarProblem;

/// A change counts as distant if it is this many times what its whole atom could make, and more than this.
const FAR: i64 = 1_000_000;
/// The most moves of the tail that are tried in place of a distant one.
const CANDIDATES: usize = 8;

/// Moves without their distant mass, and the direction in which that went.
pub struct Distant<'a> {
    problem: &'a CvarProblem,
    near: Vec<Move>,
    direction: Point,
}

impl<'a> Distant<'a> {
    /// None if no move goes far along a coordinate that has no end.
    pub fn find(problem: &'a CvarProblem, moves: &[Move]) -> Option<Distant<'a>> {
        let base = &problem.worst.base;
        let direction = |step: &Move| {
            let far = (&base.radius / &base.sample.weights()[step.atom] + 1) * FAR;
            let changes = step.to.iter().zip(&base.sample.points()[step.atom]).zip(&base.domain.ranges);
            let changes = changes.map(|((to, from), range)| if range.is_bounded() { Ratio::ZERO } else { to - from });
            let changes = changes.collect_vec();
            let longest = changes.iter().map(Ratio::abs).max().filter(|longest| *longest > far)?;
            let share = |by: Ratio| Some(by / &longest).filter(|share| share.abs() * FAR > 1).unwrap_or_default();
            Some(changes.into_iter().map(|by| share(by).simplified(26)).collect_vec())
        };
        let (far, mut near): (Vec<Move>, Vec<Move>) = moves.iter().cloned().partition(|step| direction(step).is_some());
        for step in &far {
            near.iter_mut().find(|other| other.atom == step.atom)?.mass += &step.mass;
        }
        Some(Distant { problem, near, direction: direction(far.first()?)? })
    }

    /// Moves that spend what is left of the budget at order 1 on taking some of the tail a short way, in that direction
    /// or against it. They are yet to be checked.
    pub fn replacements(&self) -> impl Iterator<Item = Vec<Move>> {
        let (problem, task) = (self.problem, self.problem.worst.task());
        let spent: Real =
            self.near.iter().map(|step| task.cost(&task.sample.points()[step.atom], &step.to) * &step.mass).sum();
        let reach =
            (Real::from(&task.radius) - spent) / task.cost(&vec![Ratio::ZERO; self.direction.len()], &self.direction);
        let reach = reach.exact().cloned().or_else(|| Some(reach.lower().finite()?.round_down(60)));
        let loss = |place: &usize| problem.at(&task.loss, &self.near[*place].to).lower().clone();
        let highest = (0..self.near.len()).sorted_by_cached_key(loss).rev().take(CANDIDATES);
        highest.cartesian_product([1, -1]).filter_map(move |(place, sign): (usize, i64)| {
            let (mut moves, mass) = (self.near.clone(), self.near[place].mass.clone().min(problem.share.clone()));
            let to = along(&moves[place].to, &(reach.as_ref()? * sign / &mass), &self.direction);
            moves[place].mass -= &mass;
            moves.insert(place + 1, Move { atom: moves[place].atom, to, mass });
            moves.retain(|step| step.mass.is_positive());
            Some(moves)
        })
    }
}
