//! Chooses the route to a decision.

use super::judge::{DecisionError, DecisionSolution, Gap, Judge};
use super::master::Master;
use super::region::feasible;
use super::{exchange, subdivision};
use crate::certificate::Certificate;
use crate::certificate::decision::form::Loss;
use crate::number::Ratio;
use crate::problem::decision::DecisionProblem;
use crate::solve::solver::{Accuracy, Enclosure, Progress, Solvable, SolveError};

impl DecisionProblem {
    /// Finds a decision, and encloses the least worst case of any.
    pub fn solve(&self, accuracy: &Accuracy) -> Result<DecisionSolution, DecisionError> {
        self.solve_with(accuracy, &|_| {})
    }

    /// The same, with reports of progress.
    pub fn solve_with(
        &self,
        accuracy: &Accuracy,
        report: &dyn Fn(Progress),
    ) -> Result<DecisionSolution, DecisionError> {
        let loss = self.validate().and_then(|()| Loss::new(self)).map_err(SolveError::Invalid)?;
        let count = self.ranges.dimension();
        feasible(&self.ranges, &self.constraints, &vec![Ratio::ZERO; count]).ok_or(DecisionError::Infeasible)?;
        let mut master = Master::new(&loss, 1.0 - (accuracy.tolerance / 50.0).clamp(1e-12, 1e-6));
        let (mut judge, mut cause) = (Judge::new(&loss, *accuracy, master.size, report), Gap::NotConvex);
        let can_divide = count <= subdivision::MAX_VARIABLES;
        if master.is_convex || !can_divide {
            cause = exchange::search(&mut master, &mut judge)?;
        }
        if !master.is_convex && !judge.is_narrow() {
            cause = if can_divide { subdivision::search(&mut judge)? } else { Gap::NotConvex };
        }
        Ok(judge.conclude(cause))
    }

    fn solved(&self, accuracy: &Accuracy) -> Result<DecisionSolution, SolveError> {
        self.solve(accuracy).map_err(|error| match error {
            DecisionError::Solve(error) | DecisionError::At(_, error) => error,
            other => SolveError::Invalid(other.to_string()),
        })
    }
}

impl Solvable for DecisionProblem {
    fn enclose(&self, accuracy: &Accuracy) -> Result<Enclosure, SolveError> {
        self.solved(accuracy).map(|solution| Enclosure { value: solution.value, work: solution.work })
    }

    fn certify(&self, accuracy: &Accuracy) -> Result<Certificate<Self>, SolveError> {
        self.solved(accuracy)?.certificate(self)
    }
}
