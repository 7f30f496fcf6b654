//! What Section 6 says of its experiments, and our choices where it says nothing.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::digits::Corruption;
use super::simulation::{DIMENSION, Noise};
use crate::checks::Effort;
use crate::learning::network::estimator::{Architecture, Constraint, Estimator, Loss, Training};
use crate::problem::{Norm, Order};

/// The bound on the Lipschitz constant in Section 6.1.
pub(super) const LIPSCHITZ: f32 = 10.0;

/// The widths of the hidden layers in Section 6.1.
const HIDDEN: [usize; 3] = [32, 16, 8];

/// A way to enforce the Lipschitz bound of Section 6.1, which names neither a norm nor a method.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum NormBound {
    /// The spectral norms of the layers have a product of at most 10
    #[default]
    Spectral,
    /// The same in the maximum norm, which the paper's theory uses
    MaxNorm,
    /// Each layer has a spectral norm of at most 10
    PerLayer,
    /// No bound
    None,
}

impl From<NormBound> for Constraint {
    fn from(bound: NormBound) -> Self {
        let product = (0..HIDDEN.len()).fold(LIPSCHITZ, |product, _| product * LIPSCHITZ);
        match bound {
            NormBound::Spectral => Self::Spectral(LIPSCHITZ),
            NormBound::MaxNorm => Self::MaxNorm(LIPSCHITZ),
            NormBound::PerLayer => Self::Spectral(product),
            NormBound::None => Self::None,
        }
    }
}

/// An experiment of the paper.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Table {
    /// Regression on simulated data, under three losses
    #[cfg_attr(feature = "cli", value(name = "table-1"))]
    #[serde(rename = "table-1")]
    One,
    /// Classification of simulated data, with reversed labels
    #[cfg_attr(feature = "cli", value(name = "table-2"))]
    #[serde(rename = "table-2")]
    Two,
    /// LeNet on corrupted MNIST digits
    #[cfg_attr(feature = "cli", value(name = "table-3"))]
    #[serde(rename = "table-3")]
    Three,
}

/// What is learned, and from what.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Task {
    /// The simulated data, under this loss; under cross-entropy, the sign of the response.
    Simulation(Loss),
    /// Digits, some of them damaged in this way.
    Digits(Corruption),
}

/// The distribution that a model is scored on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TestSet {
    /// No example is shifted.
    Standard,
    /// Examples are shifted twice as often as in training.
    Perturbed,
    /// Examples are shifted as often as in training, and then half the labels of class 1 are reversed.
    ///
    /// The paper does not say whether this set is shifted. If it were not, no classifier could have the
    /// accuracies of Table 2: see the claim `liu/imbalanced-test-set`.
    Imbalanced,
}

/// Every setting of a table's runs.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Protocol {
    /// ERM, and WDRO but for its radius. Each run sets the loss and the seed.
    pub estimator: Estimator,
    /// The radii that WDRO chooses among.
    pub radii: Vec<f32>,
    /// The folds of cross-validation; 1 holds out a fifth.
    pub folds: usize,
    /// The weight decays that the tuned ERM, which has no norm bound, chooses among. If there
    /// are none, it is not trained.
    pub weight_decays: Vec<f32>,
    /// The size of a training set.
    pub training_examples: usize,
    /// The size of a test set.
    pub test_examples: usize,
    /// The noise of the simulated responses.
    pub noise: Noise,
}

impl Table {
    /// Its number in the paper.
    pub fn number(self) -> u8 {
        self as u8 + 1
    }

    /// What its columns measure.
    pub fn score(self) -> &'static str {
        if self == Self::One { "mean squared error" } else { "accuracy (%)" }
    }

    /// What its gain is.
    pub fn gain_unit(self) -> &'static str {
        if self == Self::One { "percent of ERM's error" } else { "points of accuracy" }
    }

    pub(super) fn gain(self, erm: f64, wdro: f64) -> f64 {
        if self == Self::One { 100.0 * (erm - wdro) / erm } else { wdro - erm }
    }

    pub(super) fn tasks(self) -> Vec<Task> {
        match self {
            Self::One => [Loss::Quadratic, Loss::Huber(1.0), Loss::Check(0.5)].map(Task::Simulation).into(),
            Self::Two => vec![Task::Simulation(Loss::CrossEntropy)],
            Self::Three => Corruption::ALL.map(Task::Digits).into(),
        }
    }

    pub(super) fn shifts(self) -> &'static [f64] {
        if self == Self::Three { &[0.1, 0.2, 0.3] } else { &[0.0, 0.05, 0.1, 0.15, 0.2, 0.25] }
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "table-{}", self.number())
    }
}

impl Task {
    /// Its name in the output.
    pub fn name(self) -> &'static str {
        match self {
            Self::Simulation(Loss::Quadratic) => "quadratic",
            Self::Simulation(Loss::Huber(_)) => "huber",
            Self::Simulation(Loss::Check(_)) => "check",
            Self::Simulation(Loss::CrossEntropy) => "cross-entropy",
            Self::Digits(corruption) => corruption.name(),
        }
    }

    /// The sets that it is scored on.
    pub fn test_sets(self) -> &'static [TestSet] {
        match self {
            Self::Simulation(Loss::CrossEntropy) => &[TestSet::Standard, TestSet::Perturbed, TestSet::Imbalanced],
            _ => &[TestSet::Standard, TestSet::Perturbed],
        }
    }

    pub(super) fn loss(self) -> Loss {
        match self {
            Self::Simulation(loss) => loss,
            Self::Digits(_) => Loss::CrossEntropy,
        }
    }
}

impl TestSet {
    /// The probability that one of its examples is shifted, given that in training.
    pub fn shift(self, in_training: f64) -> f64 {
        match self {
            Self::Standard => 0.0,
            Self::Perturbed => 2.0 * in_training,
            Self::Imbalanced => in_training,
        }
    }
}

impl fmt::Display for TestSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Standard => "standard",
            Self::Perturbed => "perturbed",
            Self::Imbalanced => "imbalanced",
        })
    }
}

impl Protocol {
    /// The paper's protocol at full effort, and a sketch of it at quick effort.
    ///
    /// The settings that the paper leaves out were chosen on pilot samples: a training that
    /// brings both methods to a plateau, and the order and norm that served WDRO best.
    pub fn new(table: Table, effort: Effort) -> Self {
        match table {
            Table::One => Self::simulation(1, Loss::Quadratic, effort),
            Table::Two => Self::simulation(2, Loss::CrossEntropy, effort),
            Table::Three => Self::digits(effort),
        }
    }

    fn simulation(outputs: usize, loss: Loss, effort: Effort) -> Self {
        let mut estimator = Estimator::new(Architecture::dense(DIMENSION, &HIDDEN, outputs), loss);
        estimator.constraint = NormBound::default().into();
        (estimator.adversary.order, estimator.adversary.norm) = (Order::INFINITE, Norm::Max);
        estimator.training = Training { epochs: effort.pick(100, 200), learning_rate: 0.02, ..Training::default() };
        Self {
            estimator,
            radii: vec![0.0, 0.05, 0.1, 0.15, 0.2, 0.25],
            folds: effort.pick(1, 5),
            weight_decays: vec![0.03, 0.1, 0.3],
            training_examples: 1000,
            test_examples: 500,
            noise: Noise::PRINTED,
        }
    }

    fn digits(effort: Effort) -> Self {
        let (epochs, batch) = effort.pick((8, 32), (20, 64));
        let training = Training { epochs, batch, learning_rate: 0.008, ..Training::default() };
        Self {
            estimator: Estimator { training, ..Estimator::new(Architecture::lenet(), Loss::CrossEntropy) },
            radii: vec![0.0, 0.1, 0.2, 0.3],
            folds: 1,
            weight_decays: vec![0.3, 1.0],
            training_examples: effort.pick(600, 3000),
            test_examples: 600,
            noise: Noise::PRINTED,
        }
    }
}
