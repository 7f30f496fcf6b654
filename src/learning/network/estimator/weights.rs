//! The parameters of one layer, laid out for the kernels.

use super::lanes::{LANES, Lanes};

/// Dense kernels work on this many units, or inputs, at a time.
pub const TILE: usize = 8;

/// A matrix of weights and its biases; also a gradient, or a moment, of the same shape.
///
/// Units lie along the lanes, in groups of sixteen. A group is one run of memory: a [`Lanes`]
/// for each input, zeros up to a whole number of tiles, then the biases. All padding stays zero.
#[derive(Debug, Clone, PartialEq)]
pub struct Weights {
    pub inputs: usize,
    pub units: usize,
    pub values: Vec<Lanes>,
}

impl Weights {
    pub fn zeros(inputs: usize, units: usize) -> Self {
        let mut weights = Self { inputs, units, values: Vec::new() };
        weights.values = vec![Lanes::ZERO; units.div_ceil(LANES) * weights.stride()];
        weights
    }

    pub fn zeros_like(&self) -> Self {
        Self::zeros(self.inputs, self.units)
    }

    /// The length of a group.
    #[inline(always)]
    pub fn stride(&self) -> usize {
        self.inputs.next_multiple_of(TILE) + 1
    }

    /// The padded weights, and the biases, of the units `16 * index` onward.
    #[inline(always)]
    pub fn group(&self, index: usize) -> (&[Lanes], &Lanes) {
        let stride = self.stride();
        let (weights, bias) = self.values[index * stride..][..stride].split_at(stride - 1);
        (weights, &bias[0])
    }

    #[inline(always)]
    pub fn group_mut(&mut self, index: usize) -> (&mut [Lanes], &mut Lanes) {
        let stride = self.stride();
        let (weights, bias) = self.values[index * stride..][..stride].split_at_mut(stride - 1);
        (weights, &mut bias[0])
    }

    #[inline(always)]
    pub fn groups(&self) -> std::ops::Range<usize> {
        0..self.units.div_ceil(LANES)
    }

    /// The weight from `input` to `unit`.
    pub fn weight(&self, unit: usize, input: usize) -> f32 {
        self.group(unit / LANES).0[input].0[unit % LANES]
    }

    pub fn bias(&self, unit: usize) -> f32 {
        self.group(unit / LANES).1.0[unit % LANES]
    }

    pub fn is_finite(&self) -> bool {
        self.values.iter().all(|lanes| lanes.0.iter().all(|value| value.is_finite()))
    }

    /// Each unit's weights followed by its bias, unit after unit.
    pub fn parameters(&self) -> impl Iterator<Item = f32> {
        (0..self.units)
            .flat_map(move |unit| (0..self.inputs).map(move |input| self.weight(unit, input)).chain([self.bias(unit)]))
    }

    /// Visits the parameters in the order of [`Self::parameters`].
    pub fn update(&mut self, mut change: impl FnMut(&mut f32)) {
        let inputs = self.inputs;
        for unit in 0..self.units {
            let (weights, bias) = self.group_mut(unit / LANES);
            for lanes in weights[..inputs].iter_mut().chain([bias]) {
                change(&mut lanes.0[unit % LANES]);
            }
        }
    }
}
