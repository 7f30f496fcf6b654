//! An atom's supremum as the largest of those of its branches.

use crate::bound::{Aim, Branch, Branches, Goal, InnerProblem, Maximizer, Penalty, Ray, Supremum, along};
use crate::number::{Extended, Ratio};

/// The supremum over the branches tried so far.
pub struct Best<'a> {
    branches: &'a Branches,
    /// The atom's variables in the whole slice, and what its gains are measured from.
    origin: &'a [Ratio],
    level: &'a Ratio,
    penalty: &'a Penalty,
    /// The gain of the best move, less its charge.
    surplus: Ratio,
    pub supremum: Supremum,
}

impl<'a> Best<'a> {
    pub fn new(branches: &'a Branches, origin: &'a [Ratio], level: &'a Ratio, penalty: &'a Penalty) -> Best<'a> {
        Best { branches, origin, level, penalty, surplus: Ratio::ZERO, supremum: Supremum::at_rest(origin.len()) }
    }

    /// Takes in one branch, whose inner problem `solve` bounds. Each branch gets an equal share of the goal's work.
    pub fn try_branch(
        &mut self,
        index: usize,
        inner: &InnerProblem,
        goal: Goal,
        solve: impl FnOnce(&Penalty, Goal) -> Supremum,
    ) {
        let (branch, multiplier) = (&self.branches.all[index], &self.penalty.multiplier);
        let (rise, entry) = (&inner.level - self.level, branch.entry_cost(self.penalty));
        let start = &rise - multiplier * &entry;
        let aim = match goal.aim {
            Aim::Within { absolute, relative, base } => Aim::Within { absolute, relative, base: base + start.to_f64() },
            stated => stated,
        };
        let budget = goal.budget / self.branches.all.len() as u64;
        let found = solve(&branch.penalty(self.penalty), Goal { aim, budget, ..goal });

        let Maximizer { offset, cost, gain, piece, .. } = found.maximizer;
        let maximizer = Maximizer { offset, cost: cost + entry, gain: gain + rise, piece, branch: Some(index) };
        let surplus = &maximizer.gain - multiplier * &maximizer.cost;
        if (&surplus, &self.supremum.maximizer.cost) > (&self.surplus, &maximizer.cost) {
            (self.surplus, self.supremum.maximizer) = (surplus, maximizer);
        }
        let bound = found.bound.finite().map_or(Extended::Infinity, |bound| (bound + start).into());
        if bound > Extended::from(&self.surplus) {
            self.supremum.shortfall = self.supremum.shortfall.max(found.shortfall);
        }
        self.supremum.bound = bound.max(self.supremum.bound.clone());
        let ray = found.ray.map(|ray| self.lifted(branch, inner, ray));
        self.supremum.ray = self.supremum.ray.take().into_iter().chain(ray).max_by(|a, b| a.rate.cmp(&b.rate));
    }

    /// A branch's ray in the variables of the whole slice.
    fn lifted(&self, branch: &Branch, inner: &InnerProblem, ray: Ray) -> Ray {
        let slice = &branch.piecewise().slice;
        let variables =
            |point: Vec<Ratio>| self.branches.slice.axes().map(|axis| point[axis].clone()).collect::<Vec<_>>();
        let start = along(&variables(slice.embed(inner.end_of(&ray.start))), &-Ratio::ONE, self.origin);
        Ray { start, direction: variables(slice.embed_direction(ray.direction)), rate: ray.rate }
    }
}
