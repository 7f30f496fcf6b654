//! A network in training's own layout, and what can be asked of it.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::architecture::{Kind, Shape};
use super::batch::Batch;
use super::lanes::{LANES, Lanes};
use super::weights::Weights;
use super::{Architecture, Dataset, EstimatorError, Loss};
use crate::learning::network::{Layer, Network};

/// A network with `f32` weights, usually the result of [`Estimator::fit`](super::Estimator::fit).
#[derive(Debug, Clone, PartialEq)]
pub struct Model {
    pub(super) inputs: usize,
    pub(super) shapes: Vec<Shape>,
    pub(super) layers: Vec<Weights>,
}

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
    /// An untrained model: the weights of a unit with `n` inputs are uniform within `±√(6/n)`, over
    /// the activation's order. The biases are 0.
    pub fn new(architecture: &Architecture, seed: u64) -> Result<Self, EstimatorError> {
        let shapes = architecture.shapes()?;
        let mut random = Pcg64Mcg::seed_from_u64(seed);
        let draw = |shape: &Shape| {
            let mut layer = Weights::zeros(shape.inputs, shape.units);
            let range = (6.0 / shape.inputs as f32).sqrt() / architecture.order as f32;
            layer.update(|parameter| *parameter = range * (2.0 * random.random::<f32>() - 1.0));
            layer.groups().for_each(|group| *layer.group_mut(group).1 = Lanes::ZERO);
            layer
        };
        Ok(Self { inputs: architecture.inputs, layers: shapes.iter().map(draw).collect(), shapes })
    }

    /// Layer after layer and unit after unit, the weights and then the bias. A kernel, like the
    /// image that a convolution puts out, runs over rows, then columns, then channels.
    pub fn parameters(&self) -> Vec<f32> {
        self.layers.iter().flat_map(Weights::parameters).collect()
    }

    /// A model of the same shape with other [`parameters`](Self::parameters), such as saved ones.
    pub fn with_parameters(&self, parameters: &[f32]) -> Result<Self, EstimatorError> {
        if parameters.len() != self.parameters().len() {
            return Err(EstimatorError::Architecture("it has another number of parameters"));
        }
        let (mut model, mut values) = (self.clone(), parameters.iter());
        for layer in &mut model.layers {
            layer.update(|parameter| *parameter = *values.next().expect("they were counted"));
        }
        Ok(model)
    }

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

    /// The same function as a [`Network`], for its `κ`, its Hessian or exact arithmetic; `None`
    /// unless the model is fully connected, with a hidden layer and one output. An output bias
    /// becomes one more, constant, unit of the last hidden layer.
    pub fn to_network(&self) -> Option<Network<f64>> {
        let (Kind::Dense(Some(order)), 1) = (self.shapes[0].kind, self.outputs()) else { return None };
        let convert = |layer: &Weights| {
            let row = |unit| (0..layer.inputs).map(|input| f64::from(layer.weight(unit, input))).collect();
            let (weights, biases) = (0..layer.units).map(|unit| (row(unit), f64::from(layer.bias(unit)))).unzip();
            Layer { weights, biases }
        };
        let mut hidden: Vec<_> = self.layers.iter().map(convert).collect();
        let Layer { mut weights, biases } = hidden.pop()?;
        let mut output: Vec<f64> = weights.pop()?;
        if biases[0] != 0.0 {
            let last = hidden.last_mut()?;
            last.weights.push(vec![0.0; last.weights[0].len()]);
            last.biases.push(1.0);
            output.push(biases[0]);
        }
        Network::new(order, hidden, output).ok()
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

    pub(super) fn outputs(&self) -> usize {
        self.shapes[self.shapes.len() - 1].outputs
    }

    pub(super) fn validate(&self, data: &Dataset, loss: Loss) -> Result<(), EstimatorError> {
        let (model, examples) = ((self.inputs, self.outputs()), (data.dimension, data.outputs));
        if model != examples {
            Err(EstimatorError::Mismatch { model, examples })
        } else if !loss.is_valid() {
            Err(EstimatorError::Setting("Huber's threshold must be positive, and a quantile level in (0, 1)"))
        } else if loss == Loss::CrossEntropy && data.outputs < 2 {
            Err(EstimatorError::Setting("classification needs an output for each class, and two classes"))
        } else {
            Ok(())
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
