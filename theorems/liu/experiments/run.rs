//! One repetition of one cell: draw the data, train each method, score it.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use serde::{Deserialize, Serialize};

use super::digits::{Digit, Mnist};
use super::protocol::{Protocol, Task, TestSet};
use super::sample::{Draw, Sample};
use super::simulation;
use crate::learning::network::estimator::{
    Constraint, Dataset, Estimator, EstimatorError, Loss, Model, Selection, Training,
};

/// One training distribution and one set of settings.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Cell {
    /// `main`, or the name of the one choice that was changed.
    pub choice: &'static str,
    /// What is learned.
    pub task: Task,
    /// The probability that a training example is shifted, at most 1/2.
    pub shift: f64,
    /// The settings.
    pub protocol: Protocol,
}

/// One repetition of a cell. Its outcome depends on nothing else, but for the digits.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Run {
    /// The cell.
    #[serde(flatten)]
    pub cell: Cell,
    /// The repetition, counted from 0.
    pub repetition: usize,
    /// The seed of the whole plan.
    pub seed: u64,
}

/// What a run found.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    /// The held-out error at each radius.
    pub validation_errors: Vec<f64>,
    /// The radius chosen.
    pub radius: f32,
    /// The scores on each of [`Task::test_sets`].
    pub scores: Vec<Scores>,
}

/// Each method's mean squared error, or accuracy in percent, on one test set.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Scores {
    /// At radius 0.
    pub erm: f64,
    /// At the radius chosen.
    pub wdro: f64,
    /// ERM with weight decay in place of the norm bound, if it was trained.
    pub tuned: Option<f64>,
    /// The best rule for the test distribution.
    pub bayes: f64,
}

impl Run {
    /// Counts the changes to the generators and to training that alter this task's outcomes, so that an outcome saved
    /// before one is not taken for current. The program's version plays no part. A test pins each revision's outcomes.
    pub fn revision(&self) -> u32 {
        match self.cell.task {
            // In revision 1, no example of the imbalanced test set is shifted.
            Task::Simulation(Loss::CrossEntropy) => 2,
            _ => 1,
        }
    }

    /// Trains and scores. The digits are read by Table 3 alone.
    pub fn execute(&self, mnist: &Mnist) -> Result<Outcome, EstimatorError> {
        let Cell { task, shift, protocol, .. } = &self.cell;
        if matches!(task, Task::Digits(_)) && (mnist.training.is_empty() || mnist.test.is_empty()) {
            return Err(EstimatorError::Data("there are no digits"));
        }
        let random = &mut self.random();
        let mut estimator = Estimator { loss: task.loss(), ..protocol.estimator.with_radius(0.0) };
        estimator.training.seed = random.random();
        let draw = Draw { examples: protocol.training_examples, shift: *shift, imbalanced: false };
        let training = self.sample(&mnist.training, draw, random).data;

        let selection = estimator.select_radius(&training, &protocol.radii, protocol.folds)?;
        let radius = protocol.radii[selection.chosen];
        let erm = if radius == 0.0 { selection.model.clone() } else { estimator.fit(&training)? };
        let tuned = self.tuned(&estimator, &training)?;

        let mut scores = Vec::new();
        for &test_set in task.test_sets() {
            let shift = test_set.shift(*shift);
            let draw = Draw { examples: protocol.test_examples, shift, imbalanced: test_set == TestSet::Imbalanced };
            let Sample { data, bayes } = self.sample(&mnist.test, draw, random);
            let score = |model: &Model| match task.loss() {
                Loss::CrossEntropy => model.accuracy(&data).map(|share| 100.0 * share),
                _ => model.risk(&data, Loss::Quadratic),
            };
            let tuned = tuned.as_ref().map(score).transpose()?;
            scores.push(Scores { erm: score(&erm)?, wdro: score(&selection.model)?, tuned, bayes });
        }
        Ok(Outcome { validation_errors: selection.errors, radius, scores })
    }

    /// Examples of the cell's task; `pool` is where digits come from.
    pub fn sample(&self, pool: &[Digit], draw: Draw, random: &mut Pcg64Mcg) -> Sample {
        let noise = self.cell.protocol.noise;
        match self.cell.task {
            Task::Simulation(Loss::CrossEntropy) => simulation::classification(draw, noise, random),
            Task::Simulation(_) => simulation::regression(draw, noise, random),
            Task::Digits(corruption) => corruption.sample(pool, draw, random),
        }
    }

    fn tuned(&self, erm: &Estimator, data: &Dataset) -> Result<Option<Model>, EstimatorError> {
        let protocol = &self.cell.protocol;
        let candidate = |&weight_decay| {
            let training = Training { weight_decay, ..erm.training.clone() };
            Estimator { training, constraint: Constraint::None, ..erm.clone() }
        };
        let candidates: Vec<_> = protocol.weight_decays.iter().map(candidate).collect();
        (!candidates.is_empty()).then(|| Ok(Selection::among(&candidates, data, protocol.folds)?.model)).transpose()
    }

    /// The stream leaves out the choice, so that a changed choice meets the same data.
    fn random(&self) -> Pcg64Mcg {
        let name = self.cell.task.name().bytes().map(u64::from);
        let words = name.chain([self.cell.shift.to_bits(), self.repetition as u64]);
        words.fold(Pcg64Mcg::seed_from_u64(self.seed), |mut random, word| {
            Pcg64Mcg::seed_from_u64(random.random::<u64>() ^ word)
        })
    }
}
