//! A network in training's own layout.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::architecture::{Kind, Shape};
use super::lanes::Lanes;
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
}
