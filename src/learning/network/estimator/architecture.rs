//! The shape of a network to be trained.

use serde::Serialize;

use super::EstimatorError;
use super::convolution::{Image, KERNEL};
use super::lanes::LANES;

/// The most parameters that a network may have.
const MAX_PARAMETERS: usize = 100_000_000;

/// Optional convolutions, then fully connected hidden layers, then an affine output layer.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Architecture {
    /// The number of covariates. Under convolutions they are a square image, row after row.
    pub inputs: usize,
    /// The channels of each 5 × 5 convolution, which ReLU and 2 × 2 max pooling follow: even
    /// numbers up to 16.
    pub channels: Vec<usize>,
    /// The units of each fully connected hidden layer.
    pub hidden: Vec<usize>,
    /// The number of responses, or of classes.
    pub outputs: usize,
    /// The order of the rectified power in the fully connected layers; 1 is ReLU.
    pub order: u32,
}

/// What a layer does.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// A convolution of this image.
    Convolution(Image),
    /// An affine map, then a rectified power of this order unless it is the last layer.
    Dense(Option<u32>),
}

/// A layer's kind and sizes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Shape {
    pub kind: Kind,
    /// The number of weights of each unit.
    pub inputs: usize,
    pub units: usize,
    /// The number of values that the layer puts out.
    pub outputs: usize,
}

impl Architecture {
    /// A fully connected ReLU network.
    pub fn dense(inputs: usize, hidden: &[usize], outputs: usize) -> Self {
        Self { inputs, channels: Vec::new(), hidden: hidden.to_vec(), outputs, order: 1 }
    }

    /// LeNet with ReLU and max pooling, for ten classes of unpadded 28 × 28 images.
    pub fn lenet() -> Self {
        Self { channels: vec![6, 16], ..Self::dense(28 * 28, &[120, 84], 10) }
    }

    pub(super) fn shapes(&self) -> Result<Vec<Shape>, EstimatorError> {
        let refuse = EstimatorError::Architecture;
        let mut sizes = self.hidden.iter().chain([&self.inputs, &self.outputs]);
        if sizes.any(|size| !(1..=MAX_PARAMETERS).contains(size)) || !(1..=16).contains(&self.order) {
            return Err(refuse("each layer needs 1 to 10^8 units, and the order must be 1 to 16"));
        }
        let mut shapes = Vec::new();
        let mut image = Image { side: self.inputs.isqrt(), channels: 1 };
        let mut width = self.inputs;
        for &units in &self.channels {
            if !(2..=LANES).contains(&units) || units % 2 == 1 {
                return Err(refuse("a convolution needs an even number of channels, at most 16"));
            }
            let pooled = image.pooled(units).filter(|_| image.len() == width);
            let pooled = pooled.ok_or(refuse("a convolution needs a square image of even side, at least 6"))?;
            let inputs = KERNEL * KERNEL * image.channels;
            width = pooled.len();
            shapes.push(Shape { kind: Kind::Convolution(image), inputs, units, outputs: width });
            image = pooled;
        }
        let hidden = self.hidden.iter().map(|&units| (units, Some(self.order)));
        for (units, order) in hidden.chain([(self.outputs, None)]) {
            shapes.push(Shape { kind: Kind::Dense(order), inputs: width, units, outputs: units });
            width = units;
        }
        let parameters = shapes.iter().map(|shape| shape.units.saturating_mul(shape.inputs + 1));
        if parameters.fold(0, usize::saturating_add) > MAX_PARAMETERS {
            return Err(refuse("there are more than 10^8 parameters"));
        }
        Ok(shapes)
    }
}
