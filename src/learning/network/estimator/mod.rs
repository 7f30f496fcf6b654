//! The Wasserstein distributionally robust (WDRO) estimator: a norm-constrained network, trained
//! on mini-batches that an adversary has moved.
//!
//! Each step moves the covariates by Frank-Wolfe, then the responses, and descends on the moved
//! batch. Radius 0 is empirical risk minimization (ERM). The same seed gives the same weights,
//! bit for bit, whatever the processor's vector instructions.
//!
//! ```
//! use wasserproof::network::estimator::{Architecture, Constraint, Dataset, Estimator, Loss};
//!
//! let x: Vec<f32> = (0..64).map(|i| i as f32 / 64.0).collect();
//! let y = x.iter().map(|x| (x - 0.5).abs()).collect();
//! let data = Dataset::regression(x, y)?;
//!
//! let mut estimator = Estimator::new(Architecture::dense(1, &[16], 1), Loss::Huber(1.0));
//! estimator.constraint = Constraint::Spectral(4.0);
//! let selection = estimator.select_radius(&data, &[0.0, 0.01, 0.1], 3)?;
//! assert!(selection.model.risk(&data, Loss::Quadratic)? < 0.01);
//! # Ok::<(), wasserproof::network::estimator::EstimatorError>(())
//! ```

mod adversary;
mod architecture;
mod batch;
mod constraint;
mod convolution;
mod data;
mod dense;
mod lanes;
mod loss;
mod model;
mod optimizer;
mod selection;
mod weights;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64Mcg;
use serde::Serialize;

pub use adversary::{Adversary, Step};
pub use architecture::Architecture;
pub use constraint::Constraint;
pub use data::Dataset;
pub use loss::Loss;
pub use model::{Gradients, Model};
pub use optimizer::Training;
pub use selection::Selection;

use batch::Batch;
use optimizer::Optimizer;

/// The most examples that the initial biases are centered on.
const CENTERING_EXAMPLES: usize = 128;

/// Why a model cannot be trained or evaluated.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum EstimatorError {
    /// The examples are malformed.
    #[error("unusable data: {0}")]
    Data(&'static str),
    /// The network cannot be built.
    #[error("unusable architecture: {0}")]
    Architecture(&'static str),
    /// A setting is out of range.
    #[error("{0}")]
    Setting(&'static str),
    /// The examples do not fit the network.
    #[error("the network has (inputs, outputs) = {model:?}, but the examples have {examples:?}")]
    Mismatch {
        /// The network's numbers of inputs and outputs.
        model: (usize, usize),
        /// An example's numbers of covariates and responses.
        examples: (usize, usize),
    },
    /// There are no folds, or too few examples to fill them.
    #[error("{examples} examples cannot be split for validation with folds = {folds}")]
    Folds {
        /// The number of folds asked for.
        folds: usize,
        /// The number of examples.
        examples: usize,
    },
    /// The weights overflowed.
    #[error("training diverged; lower the learning rate, or rescale the data")]
    Diverged,
}

/// Everything that decides a fit, except the data.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Estimator {
    /// The network.
    pub architecture: Architecture,
    /// The loss to minimize.
    pub loss: Loss,
    /// The bound on the network's norm.
    pub constraint: Constraint,
    /// The radius, and how the worst batch within it is sought.
    pub adversary: Adversary,
    /// The optimizer's settings.
    pub training: Training,
}

/// The uses of randomness after the initial weights, which have the seed itself.
enum Stream {
    Batches = 1,
    Folds = 2,
}

impl Estimator {
    /// Unconstrained empirical risk minimization with the default training.
    pub fn new(architecture: Architecture, loss: Loss) -> Self {
        let (adversary, training) = Default::default();
        Self { architecture, loss, constraint: Constraint::None, adversary, training }
    }

    /// The model that training starts from: [`Model::new`], within the norm bound, with biases
    /// that center its units on the data.
    pub fn initial_model(&self, data: &Dataset) -> Result<Model, EstimatorError> {
        let mut model = Model::new(&self.architecture, self.training.seed)?;
        model.validate(data, self.loss)?;
        let mut bounds = self.constraint.bounds(&self.architecture, &model.layers)?;
        let spread: Vec<_> = (0..data.examples()).step_by(data.examples().div_ceil(CENTERING_EXAMPLES)).collect();
        constraint::enforce(&mut bounds, &mut model.layers);
        model.center(data, &spread);
        constraint::enforce(&mut bounds, &mut model.layers);
        Ok(model)
    }

    /// Trains a model, on one thread.
    pub fn fit(&self, data: &Dataset) -> Result<Model, EstimatorError> {
        let Training { epochs, batch: size, weight_decay, .. } = self.training;
        self.training.validate()?;
        let mut attack = self.adversary.prepare()?;
        let mut model = self.initial_model(data)?;
        let bounds = self.constraint.bounds(&self.architecture, &model.layers)?;
        let mut optimizer = Optimizer::new(&model.layers, bounds);

        let (mut batch, mut order) = (Batch::new(&model), data.indices());
        let mut random = self.random(Stream::Batches);
        for epoch in 0..epochs {
            order.shuffle(&mut random);
            let steps = order.len().div_ceil(size) as f64;
            for (step, indices) in order.chunks(size).enumerate() {
                let rate = self.training.rate((epoch as f64 + (step as f64 + 0.5) / steps) / epochs as f64);
                batch.load(&model, data, indices);
                attack.attack(&model, self.loss, &mut batch);
                batch.add_gradient(&model, self.loss, &mut optimizer.gradients);
                optimizer.step(&mut model.layers, indices.len(), rate, weight_decay);
            }
            if !model.layers.iter().all(weights::Weights::is_finite) {
                return Err(EstimatorError::Diverged);
            }
        }
        constraint::enforce(&mut optimizer.bounds, &mut model.layers);
        Ok(model)
    }

    fn random(&self, stream: Stream) -> Pcg64Mcg {
        Pcg64Mcg::seed_from_u64(self.training.seed ^ ((stream as u64) << 60))
    }
}
