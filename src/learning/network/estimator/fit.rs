//! The training loop.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64Mcg;
use serde::Serialize;

use super::batch::Batch;
use super::optimizer::Optimizer;
use super::{Adversary, Architecture, Constraint, Dataset, EstimatorError, Loss, Model, Training, constraint, weights};

/// The most examples that the initial biases are centered on.
const CENTERING_EXAMPLES: usize = 128;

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
pub(super) enum Stream {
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

    pub(super) fn random(&self, stream: Stream) -> Pcg64Mcg {
        Pcg64Mcg::seed_from_u64(self.training.seed ^ ((stream as u64) << 60))
    }
}
