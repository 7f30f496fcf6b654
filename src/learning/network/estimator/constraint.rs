//! Bounds on a network's norm, and how training keeps to them.

use nalgebra::DMatrix;
use serde::Serialize;

use super::lanes::{Lanes, vectorized};
use super::weights::Weights;
use super::{Architecture, EstimatorError};

/// A bound is met with this much to spare, so that rounding in `f32` cannot break it.
const MARGIN: f32 = 1.0 - 1e-5;

/// A bound on the norm of a fully connected network. The trained model meets it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Constraint {
    /// No bound.
    #[default]
    None,
    /// A ReLU network's Lipschitz constant in the Euclidean norm is at most this, because each
    /// of its `n` matrices has spectral norm at most the `n`-th root.
    Spectral(f32),
    /// A ReLU network's Lipschitz constant in the maximum norm is at most this, because each row of
    /// each of its `n` matrices has an absolute sum of at most the `n`-th root.
    MaxNorm(f32),
    /// [`Network::kappa`](crate::learning::network::Network::kappa) is at most this. The hidden layers are
    /// kept at norm 1 or less, which loses no function, and the output layer has no bias.
    Kappa(f32),
}

/// One layer's part of a constraint.
pub(super) enum Bound {
    Spectral(SpectralBound),
    /// Each unit's weights have at most this absolute sum.
    Rows {
        radius: f32,
        bias: Bias,
    },
}

/// What a bound on the rows makes of a unit's bias.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Bias {
    /// It counts as one more weight.
    Counted,
    /// It may be anything.
    Free,
    /// It is 0.
    Absent,
}

/// A bound on the spectral norm, with the top singular vectors as power iteration tracks them.
pub(super) struct SpectralBound {
    limit: f32,
    left: Vec<Lanes>,
    right: Vec<f32>,
    is_active: bool,
}

impl Constraint {
    /// A bound for each layer, or none at all.
    pub(super) fn bounds(self, architecture: &Architecture, layers: &[Weights]) -> Result<Vec<Bound>, EstimatorError> {
        let refuse = |cause| Err(EstimatorError::Setting(cause));
        let depth = architecture.hidden.len();
        let share = |bound| libm::powf(bound, 1.0 / layers.len() as f32);
        match self {
            Self::None => Ok(Vec::new()),
            Self::Spectral(bound) | Self::MaxNorm(bound) | Self::Kappa(bound)
                if !(bound > 0.0 && bound.is_finite()) =>
            {
                refuse("a norm bound must be finite and positive")
            }
            _ if !architecture.channels.is_empty() => refuse("a norm bound needs a fully connected network"),
            Self::Spectral(_) if architecture.order != 1 => {
                refuse("a spectral bound needs order 1; bound kappa instead")
            }
            Self::MaxNorm(_) if architecture.order != 1 => {
                refuse("a bound in the maximum norm needs order 1; bound kappa instead")
            }
            Self::Spectral(bound) => {
                let limit = share(bound) * MARGIN;
                Ok(layers.iter().map(|layer| Bound::Spectral(SpectralBound::new(layer, limit))).collect())
            }
            Self::MaxNorm(bound) => {
                Ok(layers.iter().map(|_| Bound::Rows { radius: share(bound), bias: Bias::Free }).collect())
            }
            Self::Kappa(bound) => {
                let radius = (0..depth).fold(bound, |radius, _| radius / architecture.order as f32);
                let hidden = (0..depth).map(|_| Bound::Rows { radius: 1.0, bias: Bias::Counted });
                Ok(hidden.chain([Bound::Rows { radius, bias: Bias::Absent }]).collect())
            }
        }
    }
}

/// Brings finite layers within their bounds for certain: power iteration can fall short.
pub(super) fn enforce(bounds: &mut [Bound], layers: &mut [Weights]) {
    bounds.iter_mut().zip(layers).for_each(|(bound, layer)| bound.enforce(layer));
}

impl Bound {
    /// Takes out of a gradient what the bound would undo.
    pub fn correct(&self, layer: &Weights, gradient: &mut Weights) {
        if let Self::Spectral(bound @ SpectralBound { is_active: true, .. }) = self {
            differentiate_normalization(bound, layer, gradient);
        }
    }

    /// Brings a layer back within the bound after a step, as far as a cheap estimate tells.
    pub fn restore(&mut self, layer: &mut Weights) {
        match self {
            Self::Spectral(bound) => {
                let norm = iterate_power(bound, layer);
                bound.shrink(layer, norm);
            }
            Self::Rows { radius, bias } => project_rows(layer, *radius * MARGIN, *bias),
        }
    }

    fn enforce(&mut self, layer: &mut Weights) {
        let Self::Spectral(bound) = self else { return self.restore(layer) };
        let matrix = DMatrix::from_fn(layer.units, layer.inputs, |i, j| f64::from(layer.weight(i, j)));
        bound.shrink(layer, matrix.singular_values().max() as f32);
    }
}

impl SpectralBound {
    fn new(layer: &Weights, limit: f32) -> Self {
        let left = vec![Lanes::ZERO; layer.groups().len()];
        Self { limit, left, right: vec![1.0; layer.inputs], is_active: false }
    }

    fn shrink(&mut self, layer: &mut Weights, norm: f32) {
        self.is_active = norm > self.limit;
        if self.is_active {
            scale(layer, self.limit / norm);
        }
    }
}

vectorized!(
    fn scale(layer: &mut Weights, factor: f32) {
        for group in layer.groups() {
            for weights in layer.group_mut(group).0 {
                *weights = *weights * factor;
            }
        }
    }
);

vectorized!(
    /// One step of power iteration; returns its estimate of the spectral norm.
    fn iterate_power(bound: &mut SpectralBound, layer: &Weights) -> f32 {
        let mut squares = Lanes::ZERO;
        for (group, left) in bound.left.iter_mut().enumerate() {
            let mut sum = Lanes::ZERO;
            for (&weights, &right) in layer.group(group).0.iter().zip(&bound.right) {
                sum.add_scaled(right, weights);
            }
            squares.add_product(sum, sum);
            *left = sum;
        }
        let length = squares.sum().sqrt();
        if length == 0.0 {
            return 0.0;
        }
        bound.right.fill(0.0);
        for (group, left) in bound.left.iter_mut().enumerate() {
            *left = *left * length.recip();
            for (&weights, right) in layer.group(group).0.iter().zip(&mut bound.right) {
                *right += (weights * *left).sum();
            }
        }
        let norm = bound.right.iter().map(|right| right * right).sum::<f32>().sqrt();
        bound.right.iter_mut().for_each(|right| *right /= norm);
        norm
    }
);

vectorized!(
    /// Where descent would grow the matrix `W`, replaces the gradient `G` by that of
    /// `limit · W / ‖W‖`, which is `G - ⟨G, W⟩ u vᵀ / ‖W‖` (spectral normalization). Shrinking
    /// after each step would by itself stall short of a constrained optimum.
    fn differentiate_normalization(bound: &SpectralBound, layer: &Weights, gradient: &mut Weights) {
        let mut radial = Lanes::ZERO;
        for group in layer.groups() {
            for (&weights, &slope) in layer.group(group).0.iter().zip(gradient.group(group).0) {
                radial.add_product(weights, slope);
            }
        }
        let outward = (-radial.sum() / bound.limit).max(0.0);
        for (group, &left) in bound.left.iter().enumerate() {
            for (slope, &right) in gradient.group_mut(group).0.iter_mut().zip(&bound.right) {
                slope.add_scaled(outward * right, left);
            }
        }
    }
);

vectorized!(
    /// Projects each unit's parameters on the l1 ball, by soft thresholding at the level that
    /// Michelot's iteration finds.
    fn project_rows(layer: &mut Weights, radius: f32, bias: Bias) {
        let stride = layer.stride();
        for group in layer.values.chunks_mut(stride) {
            if bias == Bias::Absent {
                group[stride - 1] = Lanes::ZERO;
            }
            let group = &mut group[..stride - usize::from(bias == Bias::Free)];
            let mut level = Lanes::ZERO;
            let total = loop {
                let (mut total, mut count) = (Lanes::ZERO, Lanes::ZERO);
                for entry in group.iter() {
                    let excess = entry.map(f32::abs) - level;
                    total = total + excess.max(Lanes::ZERO);
                    count = count + Lanes::splat(1.0).where_positive(excess);
                }
                let rise = total.zip(count, |total, count| (total - radius) / count);
                let raised = level + rise.where_positive(rise);
                if raised == level {
                    break total;
                }
                level = raised;
            };
            // A large level is too coarse in floats to land on the sphere.
            let shrink = total.map(|total| (radius / total).min(1.0));
            for entry in group {
                *entry = entry.zip(level, |w, level| (w.abs() - level).max(0.0).copysign(w)) * shrink;
            }
        }
    }
);
