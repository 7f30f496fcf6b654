//! A fully connected layer on sixteen examples. Every signal is padded to whole tiles.

use super::lanes::{LANES, Lanes, vectorized};
use super::weights::{TILE, Weights};

vectorized!(
    /// `output = σ(A input + b)`, where `σ` is the rectified power of that order, or nothing.
    pub fn forward(layer: &Weights, order: Option<u32>, input: &[Lanes], output: &mut [Lanes]) {
        for (tile, output) in output.as_chunks_mut::<TILE>().0.iter_mut().enumerate() {
            let (weights, bias) = layer.group(tile / 2);
            let mut sums = [Lanes::ZERO; TILE];
            for (sum, &bias) in sums.iter_mut().zip(half(bias, tile)) {
                *sum = Lanes::splat(bias);
            }
            for (weights, &x) in weights.iter().zip(&input[..layer.inputs]) {
                let weights = half(weights, tile);
                for unit in 0..TILE {
                    sums[unit].add_scaled(weights[unit], x);
                }
            }
            *output = sums;
        }
        if let Some(order) = order {
            for unit in output {
                let rectified = unit.max(Lanes::ZERO);
                *unit = rectified;
                for _ in 1..order {
                    *unit = *unit * rectified;
                }
            }
        }
    }
);

/// The eight lanes that belong to a tile of units.
#[inline(always)]
fn half(lanes: &Lanes, tile: usize) -> &[f32; TILE] {
    &lanes.0.as_chunks().0[tile % 2]
}

vectorized!(
    /// Turns a gradient in the units' outputs into one in their arguments.
    pub fn through_activation(order: u32, output: &[Lanes], gradient: &mut [Lanes]) {
        for (gradient, &output) in gradient.iter_mut().zip(output) {
            // The slope m u^(m-1), from the output u^m.
            let m = order as f32;
            *gradient = match order {
                1 => gradient.where_positive(output),
                2 => *gradient * output.map(f32::sqrt) * m,
                _ => *gradient * output.map(|power| libm::powf(power, 1.0 - 1.0 / m)) * m,
            };
        }
    }
);

vectorized!(
    /// `downstream = Aᵀ upstream`.
    pub fn input_gradient(layer: &Weights, upstream: &[Lanes], downstream: &mut [Lanes]) {
        for (tile, downstream) in downstream.as_chunks_mut::<TILE>().0.iter_mut().enumerate() {
            let mut sums = [Lanes::ZERO; TILE];
            for (group, upstream) in upstream[..layer.units].chunks(LANES).enumerate() {
                let weights = &layer.group(group).0.as_chunks::<TILE>().0[tile];
                for (lane, &gradient) in upstream.iter().enumerate() {
                    for input in 0..TILE {
                        sums[input].add_scaled(weights[input].0[lane % LANES], gradient);
                    }
                }
            }
            *downstream = sums;
        }
    }
);

vectorized!(
    /// Adds `upstream inputᵀ`, summed over the examples, to `gradient`.
    pub fn weight_gradient(input: &[Lanes], upstream: &[Lanes], gradient: &mut Weights) {
        for (group, upstream) in upstream[..gradient.units].chunks(LANES).enumerate() {
            // With the units along the lanes, the sum over examples needs no sum across lanes.
            let mut examples = [Lanes::ZERO; LANES];
            for (unit, upstream) in upstream.iter().enumerate() {
                for (example, &value) in examples.iter_mut().zip(&upstream.0) {
                    example.0[unit % LANES] = value;
                }
            }
            let (weights, bias) = gradient.group_mut(group);
            *bias = examples.iter().fold(*bias, |sum, &example| sum + example);
            let tiles = weights.as_chunks_mut::<TILE>().0.iter_mut();
            for (weights, input) in tiles.zip(input.as_chunks::<TILE>().0) {
                let mut sums = *weights;
                for (lane, &example) in examples.iter().enumerate() {
                    for k in 0..TILE {
                        sums[k].add_scaled(input[k].0[lane], example);
                    }
                }
                *weights = sums;
            }
        }
    }
);
