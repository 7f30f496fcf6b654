//! The primal simplex method in rationals, for a program with one row an atom and one for the budget.
//!
//! A basis has one *key* column for each atom, and one more: the budget's slack, or a dearer column
//! that shares an atom with its key. Ties in the ratio test are broken as if the budget were
//! infinitesimally larger, so no basis repeats.

use crate::certificate::Rejection;
use crate::number::Ratio;
use crate::solve::finite::model::{ChoiceSet, Model, Plan, Side, Split};

/// A solution in floats that needs more passes than this was of no use.
const MAX_PASSES: usize = 100;

pub struct Simplex<'a> {
    model: &'a Model<'a>,
    choice_sets: &'a [ChoiceSet],
    side: Side,
    keys: Vec<usize>,
    /// The atom and the place of the further column, unless the slack is basic.
    shared: Option<(usize, usize)>,
    /// The budget that the keys leave: at least 0, and less than the further column could take.
    left: Ratio,
}

impl<'a> Simplex<'a> {
    /// The basis in which nothing moves.
    pub fn new(model: &'a Model, choice_sets: &'a [ChoiceSet], side: Side) -> Simplex<'a> {
        Simplex {
            model,
            choice_sets,
            side,
            keys: vec![0; choice_sets.len()],
            shared: None,
            left: model.budget(side).clone(),
        }
    }

    /// Pivots until none of the given columns has a positive reduced gain. True if the mean loss rose.
    pub fn optimize(&mut self, columns: &[Vec<usize>]) -> Result<bool, Rejection> {
        let before = self.mean_loss();
        for _ in 0..MAX_PASSES {
            if !self.pass(columns) {
                return Ok(self.mean_loss() > before);
            }
        }
        Err(Rejection::new("optimality", "the solution of the linear program is far from optimal"))
    }

    pub fn plan(&self) -> Plan {
        let split =
            self.shared.map(|(atom, pick)| Split { atom, pick, mass: &self.left / self.extra_cost(atom, pick) });
        Plan { picks: self.keys.clone(), split, multiplier: self.multiplier() }
    }

    fn mean_loss(&self) -> Ratio {
        self.model.mean_loss(&self.model.coupling(self.choice_sets, &self.plan()), self.side)
    }

    /// Brings in each atom's column of the largest reduced gain, if that is positive. False if none was.
    fn pass(&mut self, columns: &[Vec<usize>]) -> bool {
        let (mut multiplier, mut pivoted) = (self.multiplier(), false);
        for (atom, picks) in columns.iter().enumerate() {
            let score = |pick: usize| self.model.score(&self.choice_sets[atom][pick], &multiplier, self.side);
            let best = picks.iter().copied().max_by_key(|&pick| score(pick));
            if let Some(pick) = best.filter(|&pick| score(pick) > score(self.keys[atom])) {
                self.pivot(atom, pick);
                // The slack's reduced gain is the negative of the multiplier.
                if self.multiplier().is_negative() {
                    self.shared = None;
                }
                (multiplier, pivoted) = (self.multiplier(), true);
            }
        }
        pivoted
    }

    /// The dual value of the budget's row.
    fn multiplier(&self) -> Ratio {
        self.shared.map_or(Ratio::ZERO, |(atom, pick)| {
            let loss = |pick: usize| self.model.loss(self.choice_sets[atom][pick].point, self.side);
            (loss(pick) - loss(self.keys[atom])) / self.extra_cost(atom, pick)
        })
    }

    fn extra_cost(&self, atom: usize, pick: usize) -> Ratio {
        let choice_set = &self.choice_sets[atom];
        choice_set[pick].cost.on(self.side) - choice_set[self.keys[atom]].cost.on(self.side)
    }

    /// What it costs to move a whole atom from its key to another column.
    fn price(&self, atom: usize, pick: usize) -> Ratio {
        self.model.weight(atom) * self.extra_cost(atom, pick)
    }

    fn pivot(&mut self, atom: usize, pick: usize) {
        let left = &self.left - self.price(atom, pick);
        if left.is_negative() {
            // The budget runs out first, so the further column leaves.
            self.shared = Some((atom, pick));
            return;
        }
        let former = std::mem::replace(&mut self.keys[atom], pick);
        self.left = left;
        let Some((other, dearer)) = self.shared.filter(|&(other, _)| other != atom) else { return };
        let price = self.price(other, dearer);
        if price <= self.left {
            // The savings fill the further column first, so the key beside it leaves.
            self.keys[other] = dearer;
            self.left -= price;
            self.shared = Some((atom, former));
        }
    }
}
