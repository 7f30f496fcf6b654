//! Adam with decoupled weight decay, under a norm bound.

use std::f64::consts::PI;

use serde::Serialize;

use super::EstimatorError;
use super::constraint::Bound;
use super::lanes::{Lanes, vectorized};
use super::weights::Weights;

const MEAN_DECAY: f32 = 0.9;
const SQUARE_DECAY: f32 = 0.999;
const EPSILON: f32 = 1e-8;

/// How long and how fast to train. The optimizer is Adam with its usual constants. The
/// learning rate is phased in over the first twentieth of the steps, which spares units from dying
/// early, and falls to 0 along half a cosine.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Training {
    /// The number of passes over the data, each in a fresh random order.
    pub epochs: usize,
    /// The number of examples in a mini-batch.
    pub batch: usize,
    /// The learning rate at its peak.
    pub learning_rate: f32,
    /// Each step shrinks every parameter by this, times the learning rate (AdamW).
    pub weight_decay: f32,
    /// Fixes the initial weights, the order of the examples and the folds.
    pub seed: u64,
}

impl Default for Training {
    fn default() -> Self {
        Self { epochs: 200, batch: 32, learning_rate: 0.01, weight_decay: 0.0, seed: 0 }
    }
}

impl Training {
    /// The learning rate when this share of the steps is done.
    pub(super) fn rate(&self, progress: f64) -> f32 {
        self.learning_rate * ((20.0 * progress).min(1.0) * (0.5 + 0.5 * libm::cos(PI * progress))) as f32
    }

    pub(super) fn validate(&self) -> Result<(), EstimatorError> {
        let cause = if self.epochs == 0 || self.batch == 0 {
            "the epochs and the batch size must be at least 1"
        } else if !(self.learning_rate > 0.0 && self.learning_rate.is_finite()) {
            "the learning rate must be finite and positive"
        } else if !(0.0..1.0).contains(&(self.weight_decay * self.learning_rate)) {
            "the weight decay must be at least 0, and below 1 over the learning rate"
        } else {
            return Ok(());
        };
        Err(EstimatorError::Setting(cause))
    }
}

pub(super) struct Optimizer {
    /// The gradient of the batch's total loss. A step leaves it at zero.
    pub gradients: Vec<Weights>,
    /// The running means of the gradient and of its square.
    moments: Vec<[Weights; 2]>,
    pub bounds: Vec<Bound>,
    /// The two decay rates to the power of the number of steps taken.
    powers: [f64; 2],
}

/// The scalars of one step.
struct Rates {
    gradient_scale: f32,
    step: f32,
    epsilon: f32,
    kept: f32,
}

impl Optimizer {
    pub fn new(layers: &[Weights], bounds: Vec<Bound>) -> Self {
        Self {
            gradients: layers.iter().map(Weights::zeros_like).collect(),
            moments: layers.iter().map(|layer| [layer.zeros_like(), layer.zeros_like()]).collect(),
            bounds,
            powers: [1.0; 2],
        }
    }

    /// Descends along the gradient, summed over `examples`, at this learning `rate`.
    pub fn step(&mut self, layers: &mut [Weights], examples: usize, rate: f32, weight_decay: f32) {
        let [mean, square] = &mut self.powers;
        *mean = (*mean * f64::from(MEAN_DECAY)).max(1e-30);
        *square = (*square * f64::from(SQUARE_DECAY)).max(1e-30);
        let correction = (1.0 - *square).sqrt();
        let rates = Rates {
            gradient_scale: (examples as f32).recip(),
            step: rate * (correction / (1.0 - *mean)) as f32,
            epsilon: EPSILON * correction as f32,
            kept: 1.0 - rate * weight_decay,
        };
        for (index, layer) in layers.iter_mut().enumerate() {
            let (gradient, bound) = (&mut self.gradients[index], self.bounds.get_mut(index));
            if let Some(bound) = &bound {
                bound.correct(layer, gradient);
            }
            adam(layer, gradient, &mut self.moments[index], &rates);
            if let Some(bound) = bound {
                bound.restore(layer);
            }
        }
    }
}

vectorized!(
    fn adam(layer: &mut Weights, gradient: &mut Weights, moments: &mut [Weights; 2], rates: &Rates) {
        let [means, squares] = moments;
        let moments = means.values.iter_mut().zip(&mut squares.values);
        for ((weights, sum), (mean, square)) in layer.values.iter_mut().zip(&mut gradient.values).zip(moments) {
            let slope = std::mem::replace(sum, Lanes::ZERO) * rates.gradient_scale;
            let new_mean = flush(*mean * MEAN_DECAY + slope * (1.0 - MEAN_DECAY));
            let new_square = flush(*square * SQUARE_DECAY + slope * slope * (1.0 - SQUARE_DECAY));
            let direction = new_mean.zip(new_square, |mean, square| mean / (square.sqrt() + rates.epsilon));
            *weights = flush(*weights * rates.kept - direction * rates.step);
            (*mean, *square) = (new_mean, new_square);
        }
    }
);

/// What belongs to a dead unit decays for ever, and subnormal numbers are slow.
#[inline(always)]
fn flush(lanes: Lanes) -> Lanes {
    lanes.map(|value| if value.abs() < 1e-25 { 0.0 } else { value })
}
