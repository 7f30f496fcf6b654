//! What is asked of a model by running examples through it.

use super::architecture::{Kind, Shape};
use super::batch::Batch;
use super::lanes::LANES;
use super::weights::Weights;
use super::{Dataset, EstimatorError, Loss, Model};

/// The gradient of a model's mean loss.
#[derive(Debug, Clone, PartialEq)]
pub struct Gradients {
    /// In the order of [`Model::parameters`].
    pub parameters: Vec<f32>,
    /// In the order of [`Dataset::covariates`].
    pub covariates: Vec<f32>,
    /// In the order of [`Dataset::responses`].
    pub responses: Vec<f32>,
}

impl Model {
    /// The outputs (for a classifier, the logits) on covariates given example after example.
    pub fn predict(&self, covariates: &[f32]) -> Result<Vec<f32>, EstimatorError> {
        if !covariates.len().is_multiple_of(self.inputs) {
            return Err(EstimatorError::Data("the covariates do not divide into whole examples"));
        }
        let responses = vec![0.0; covariates.len() / self.inputs * self.outputs()];
        Ok(self.predictions(&Dataset::new(covariates.to_vec(), responses, self.outputs())?))
    }

    /// The mean loss.
    pub fn risk(&self, data: &Dataset, loss: Loss) -> Result<f64, EstimatorError> {
        self.validate(data, loss)?;
        let mut total = 0.0;
        self.sweep(data, |batch| {
            let examples = batch.examples;
            let block = &batch.blocks()[0];
            let losses = loss.value(block.outputs(), &block.responses);
            total += losses.0[..examples].iter().copied().map(f64::from).sum::<f64>();
        });
        Ok(total / data.examples() as f64)
    }

    /// The share of the examples whose class has the largest output.
    pub fn accuracy(&self, data: &Dataset) -> Result<f64, EstimatorError> {
        self.validate(data, Loss::CrossEntropy)?;
        let class = |row: &[f32]| (0..row.len()).reduce(|best, k| if row[k] > row[best] { k } else { best });
        let predictions = self.predictions(data);
        let rows = predictions.chunks(data.outputs).zip(data.responses.chunks(data.outputs));
        let right = rows.filter(|(logits, label)| class(logits) == class(label)).count();
        Ok(right as f64 / data.examples() as f64)
    }

    /// The gradient of [`Self::risk`], by the code that training uses.
    pub fn gradients(&self, data: &Dataset, loss: Loss) -> Result<Gradients, EstimatorError> {
        let mean = |sums: Vec<f32>| sums.iter().map(|sum| sum / data.examples() as f32).collect();
        let mut batch = self.batch_of(data, loss)?;
        batch.covariate_slopes(self, loss);
        let covariates = mean(batch.rows(|block| &block.slope));
        batch.response_slopes(loss);
        let responses = mean(batch.rows(|block| &block.slope));
        let mut sums: Vec<_> = self.layers.iter().map(Weights::zeros_like).collect();
        batch.add_gradient(self, loss, &mut sums);
        let parameters = mean(sums.iter().flat_map(Weights::parameters).collect());
        Ok(Gradients { parameters, covariates, responses })
    }

    /// Sets the biases of the fully connected layers so that, on these examples, each hidden
    /// unit's argument has mean 0 and each output has the mean response. Otherwise a narrow layer
    /// can start switched off, or be switched off for good while the output finds its level.
    pub(super) fn center(&mut self, data: &Dataset, indices: &[usize]) {
        let mut batch = Batch::new(self);
        batch.load(self, data, indices);
        for index in 0..self.layers.len() {
            let Shape { kind: Kind::Dense(order), inputs, .. } = self.shapes[index] else { continue };
            batch.forward(self);
            let means = batch.means(|block| &block.signals[index][..inputs]);
            let layer = &mut self.layers[index];
            let levels = if order.is_some() { vec![0.0; layer.units] } else { batch.means(|block| &block.responses) };
            for (unit, level) in levels.iter().enumerate() {
                let mean: f32 = means.iter().enumerate().map(|(input, mean)| layer.weight(unit, input) * mean).sum();
                layer.group_mut(unit / LANES).1.0[unit % LANES] = level - mean;
            }
        }
    }

    /// All the examples as one batch.
    pub(super) fn batch_of(&self, data: &Dataset, loss: Loss) -> Result<Batch, EstimatorError> {
        self.validate(data, loss)?;
        let mut batch = Batch::new(self);
        batch.load(self, data, &data.indices());
        Ok(batch)
    }

    fn predictions(&self, data: &Dataset) -> Vec<f32> {
        let mut outputs = Vec::new();
        self.sweep(data, |batch| outputs.extend(batch.rows(|block| block.outputs())));
        outputs
    }

    /// Runs the examples forward, one block at a time.
    fn sweep(&self, data: &Dataset, mut visit: impl FnMut(&mut Batch)) {
        let mut batch = Batch::new(self);
        for indices in data.indices().chunks(LANES) {
            batch.load(self, data, indices);
            batch.forward(self);
            visit(&mut batch);
        }
    }
}
