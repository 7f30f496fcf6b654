//! A 5 × 5 convolution, ReLU and 2 × 2 max pooling, as one layer on sixteen examples.
//!
//! Images are stored row by row with the channels innermost, so that one row of a kernel meets
//! one run of the input. Nothing is copied into patches.

use super::lanes::{LANES, Lanes, vectorized};
use super::weights::Weights;

/// The side of a kernel.
pub const KERNEL: usize = 5;

/// The positions that one pooled output covers, as (row, column).
const WINDOW: [(usize, usize); 4] = [(0, 0), (0, 1), (1, 0), (1, 1)];

/// The shape of a square input image.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Image {
    pub side: usize,
    pub channels: usize,
}

impl Image {
    /// The layer's output, if the convolution leaves a side that pooling can halve.
    pub fn pooled(self, channels: usize) -> Option<Self> {
        let side = self.side.checked_sub(KERNEL - 1).filter(|side| *side > 0 && side % 2 == 0)?;
        Some(Self { side: side / 2, channels })
    }

    pub fn len(self) -> usize {
        self.side * self.side * self.channels
    }

    /// The side after the convolution, before pooling.
    #[inline(always)]
    fn convolved(self) -> usize {
        self.side + 1 - KERNEL
    }

    #[inline(always)]
    fn index(self, row: usize, column: usize) -> usize {
        (row * self.side + column) * self.channels
    }

    /// The length of the run of the input that meets one row of a kernel.
    #[inline(always)]
    fn run(self) -> usize {
        KERNEL * self.channels
    }

    /// The pooled positions, each as the top left corner of its window.
    #[inline(always)]
    fn corners(self) -> impl Iterator<Item = (usize, usize)> {
        let side = self.convolved() / 2;
        (0..side).flat_map(move |row| (0..side).map(move |column| (2 * row, 2 * column)))
    }
}

vectorized!(
    /// Computes the pooled `output`, and in `winners` the position in [`WINDOW`] that gave it.
    /// The number of units must be even.
    pub fn forward(layer: &Weights, image: Image, input: &[Lanes], output: &mut [Lanes], winners: &mut [Lanes]) {
        let pixels = output.chunks_mut(layer.units).zip(winners.chunks_mut(layer.units));
        for (corner, (output, winners)) in image.corners().zip(pixels) {
            for unit in (0..layer.units).step_by(2) {
                let window = convolve_window(layer, image, input, corner, unit);
                for k in 0..2 {
                    (output[unit + k], winners[unit + k]) = pool(&window[k]);
                }
            }
        }
    }
);

/// The four positions of one window, for the units `unit` and `unit + 1`.
#[inline(always)]
fn convolve_window(
    layer: &Weights,
    image: Image,
    input: &[Lanes],
    (top, left): (usize, usize),
    unit: usize,
) -> [[Lanes; 4]; 2] {
    let (weights, bias) = layer.group(unit / LANES);
    let pair = unit % LANES / 2;
    let of_pair = |lanes: &Lanes| lanes.0.as_chunks::<2>().0[pair];
    let [first, second] = of_pair(bias);
    let mut sums = [[Lanes::splat(first); 4], [Lanes::splat(second); 4]];
    let run = image.run();
    for row in 0..KERNEL {
        let at = |k: usize| &input[image.index(top + row + WINDOW[k].0, left + WINDOW[k].1)..][..run];
        let (runs, weights) = ([at(0), at(1), at(2), at(3)], &weights[row * run..][..run]);
        for tap in 0..run {
            let weights = of_pair(&weights[tap]);
            for position in 0..4 {
                sums[0][position].add_scaled(weights[0], runs[position][tap]);
                sums[1][position].add_scaled(weights[1], runs[position][tap]);
            }
        }
    }
    sums
}

/// The largest of 0 and the four values, and which it was: the first of equals, or -1 for 0.
#[inline(always)]
fn pool(window: &[Lanes; 4]) -> (Lanes, Lanes) {
    let (mut best, mut winner) = (Lanes::ZERO, Lanes::splat(-1.0));
    for (position, value) in window.iter().enumerate() {
        winner = Lanes::from_fn(|i| if value.0[i] > best.0[i] { position as f32 } else { winner.0[i] });
        best = value.max(best);
    }
    (best, winner)
}

/// The gradient at one position of a window, from the gradient of the pooled output.
#[inline(always)]
fn unpool(upstream: Lanes, winner: Lanes, position: usize) -> Lanes {
    upstream.zip(winner, |gradient, winner| if winner == position as f32 { gradient } else { 0.0 })
}

vectorized!(
    /// Spreads the gradient of the pooled output over the convolution's output, which `spread`
    /// holds as one plane for each unit.
    pub fn through_pooling(units: usize, image: Image, upstream: &[Lanes], winners: &[Lanes], spread: &mut Vec<Lanes>) {
        let side = image.convolved();
        if spread.len() < units * side * side {
            spread.resize(units * side * side, Lanes::ZERO);
        }
        let pixels = upstream.chunks(units).zip(winners.chunks(units));
        for ((top, left), (upstream, winners)) in image.corners().zip(pixels) {
            for (unit, (&upstream, &winner)) in upstream.iter().zip(winners).enumerate() {
                for (position, (down, right)) in WINDOW.into_iter().enumerate() {
                    spread[(unit * side + top + down) * side + left + right] = unpool(upstream, winner, position);
                }
            }
        }
    }
);

vectorized!(
    /// The gradient in the input image, from the planes of [`through_pooling`].
    pub fn input_gradient(layer: &Weights, image: Image, spread: &[Lanes], downstream: &mut [Lanes]) {
        downstream.fill(Lanes::ZERO);
        let side = image.convolved();
        for (top, left) in (0..side).flat_map(|top| (0..side).step_by(2).map(move |left| (top, left))) {
            for row in 0..KERNEL {
                for channel in 0..image.channels {
                    let sums = spread_pair(layer, image, &spread[top * side + left..], row, channel);
                    let start = image.index(top + row, left) + channel;
                    for column in 0..=KERNEL {
                        let first = if column < KERNEL { sums[0][column] } else { Lanes::ZERO };
                        let second = if column > 0 { sums[1][column - 1] } else { Lanes::ZERO };
                        let pixel = &mut downstream[start + column * image.channels];
                        *pixel = *pixel + (first + second);
                    }
                }
            }
        }
    }
);

/// What two neighbouring outputs pass back through one row of the kernel, in one channel.
#[inline(always)]
fn spread_pair(layer: &Weights, image: Image, spread: &[Lanes], row: usize, channel: usize) -> [[Lanes; KERNEL]; 2] {
    let plane = image.convolved().pow(2);
    let mut sums = [[Lanes::ZERO; KERNEL]; 2];
    let weights = &layer.group(0).0[row * image.run() + channel..];
    let at = |column: usize| &weights[column * image.channels];
    let taps = [at(0), at(1), at(2), at(3), at(4)];
    for unit in 0..layer.units.min(LANES) {
        let pair = &spread[unit * plane..][..2];
        for column in 0..KERNEL {
            sums[0][column].add_scaled(taps[column].0[unit], pair[0]);
            sums[1][column].add_scaled(taps[column].0[unit], pair[1]);
        }
    }
    sums
}

vectorized!(
    /// Adds the gradient in the kernels and biases, summed over the examples, to `gradient`.
    pub fn weight_gradient(image: Image, input: &[Lanes], spread: &[Lanes], gradient: &mut Weights) {
        let plane = image.convolved().pow(2);
        for unit in (0..gradient.units).step_by(2) {
            let planes = [&spread[unit * plane..][..plane], &spread[(unit + 1) * plane..][..plane]];
            let (weights, bias) = gradient.group_mut(0);
            for (bias, plane) in bias.0[unit..].iter_mut().zip(planes) {
                *bias += plane.iter().fold(Lanes::ZERO, |sum, &x| sum + x).sum();
            }
            for row in 0..KERNEL {
                for channel in 0..image.channels {
                    let sums = correlate(image, &input[image.index(row, 0) + channel..], planes);
                    for column in 0..KERNEL {
                        let tap = &mut weights[row * image.run() + column * image.channels + channel];
                        tap.0[unit] += sums[0][column].sum();
                        tap.0[unit + 1] += sums[1][column].sum();
                    }
                }
            }
        }
    }
);

/// The products of two planes with one channel of the input, at five horizontal offsets.
#[inline(always)]
fn correlate(image: Image, input: &[Lanes], planes: [&[Lanes]; 2]) -> [[Lanes; KERNEL]; 2] {
    let side = image.convolved();
    let mut sums = [[Lanes::ZERO; KERNEL]; 2];
    for top in 0..side {
        let [first, second] = [&planes[0][top * side..][..side], &planes[1][top * side..][..side]];
        let at = |column: usize| input[image.index(top, column)];
        let mut pixels = [Lanes::ZERO, at(0), at(1), at(2), at(3)];
        for left in 0..side {
            pixels = [pixels[1], pixels[2], pixels[3], pixels[4], at(left + KERNEL - 1)];
            for column in 0..KERNEL {
                sums[0][column].add_product(first[left], pixels[column]);
                sums[1][column].add_product(second[left], pixels[column]);
            }
        }
    }
    sums
}
