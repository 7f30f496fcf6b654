//! The runs that make up a table, and those that test how much it owes to our choices.

use itertools::iproduct;

use super::protocol::{LIPSCHITZ, NormBound, Protocol, Table};
use super::run::{Cell, Run};
use super::simulation::Noise;
use crate::checks::Effort;
use crate::learning::network::estimator::{Constraint, Step};
use crate::problem::{Norm, Order};

/// The name of the settings that the table itself is run with.
pub(super) const MAIN: &str = "main";

/// A rerun of a table.
///
/// ```
/// use wasserproof::checks::Effort;
/// use wasserproof::theorems::liu::experiments::{Mnist, Plan, Summary, Table};
///
/// let mut plan = Plan { repetitions: 1, sensitivity: false, ..Plan::new(Table::Two, Effort::Quick) };
/// plan.protocol.estimator.training.epochs = 1;
/// let outcomes: Result<Vec<_>, _> = plan.runs().iter().map(|run| run.execute(&Mnist::default())).collect();
/// assert_eq!(Summary::new(&plan, &outcomes?).rows.len(), 18);
/// # Ok::<(), wasserproof::network::estimator::EstimatorError>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Plan {
    /// Which table.
    pub table: Table,
    /// Its settings.
    pub protocol: Protocol,
    /// How often each cell is run; at least 1.
    pub repetitions: usize,
    /// The seed of every random stream.
    pub seed: u64,
    /// Whether one cell is also run under other fair choices.
    pub sensitivity: bool,
}

impl Plan {
    /// The paper's 20 repetitions at full effort, and 2 or 3 short ones at quick effort.
    pub fn new(table: Table, effort: Effort) -> Self {
        let repetitions = effort.pick(if table == Table::Three { 2 } else { 3 }, 20);
        Self { table, protocol: Protocol::new(table, effort), repetitions, seed: 0, sensitivity: true }
    }

    /// Every run: all the cells of the first repetition, then of the second, and so on.
    pub fn runs(&self) -> Vec<Run> {
        let runs = iproduct!(0..self.repetitions, self.cells());
        runs.map(|(repetition, cell)| Run { cell, repetition, seed: self.seed }).collect()
    }

    pub(super) fn cells(&self) -> Vec<Cell> {
        let cell = |(task, &shift)| Cell { choice: MAIN, task, shift, protocol: self.protocol.clone() };
        let mut cells: Vec<_> = iproduct!(self.table.tasks(), self.table.shifts()).map(cell).collect();
        if self.sensitivity {
            // The first task at a middling shift, where the two test sets differ.
            let Cell { task, shift, .. } = cells[if self.table == Table::Three { 1 } else { 2 }];
            cells.extend(self.choices().into_iter().map(|(choice, protocol)| Cell { choice, task, shift, protocol }));
        }
        cells
    }

    /// Other settings that an implementation of the paper might have, each one change away from ours.
    fn choices(&self) -> Vec<(&'static str, Protocol)> {
        let changed = |name, change: &dyn Fn(&mut Protocol)| {
            let mut protocol = Protocol { weight_decays: Vec::new(), ..self.protocol.clone() };
            change(&mut protocol);
            (name, protocol)
        };
        let adversary = &self.protocol.estimator.adversary;
        let (step_name, step) = match adversary.step {
            Step::Averaged => ("printed step", Step::Accumulated),
            Step::Accumulated => ("repaired step", Step::Averaged),
        };
        let (ground_name, order, norm) = match adversary.norm {
            Norm::Max => ("order 2 and l2 norm", Order::of(2, 1), Norm::L2),
            _ => ("order inf and max norm", Order::INFINITE, Norm::Max),
        };
        let epochs = self.protocol.estimator.training.epochs;
        let mut choices = vec![
            changed(step_name, &|it| it.estimator.adversary.step = step),
            changed(ground_name, &|it| {
                (it.estimator.adversary.order, it.estimator.adversary.norm) = (order.clone(), norm)
            }),
            changed("responses fixed", &|it| it.estimator.adversary.moves_responses = false),
            changed("twice the epochs", &|it| it.estimator.training.epochs = 2 * epochs),
            changed("a tenth of the epochs", &|it| it.estimator.training.epochs = epochs.div_ceil(10)),
        ];
        if self.table != Table::Three {
            let Noise { standard, shifted } = self.protocol.noise;
            let (bound_name, bound) = match self.protocol.estimator.constraint {
                Constraint::None => ("spectral bound", NormBound::Spectral),
                _ => ("no norm bound", NormBound::None),
            };
            choices.extend([
                changed(bound_name, &|it| it.estimator.constraint = bound.into()),
                changed("bound on kappa", &|it| it.estimator.constraint = Constraint::Kappa(LIPSCHITZ)),
                changed("noise as variance", &|it| {
                    it.noise = Noise { standard: standard.sqrt(), shifted: shifted.sqrt() }
                }),
            ]);
        }
        choices
    }
}
