//! The corrupted and mislabelled digits of Section 6.2.

use rand::RngExt;
use rand::seq::{IndexedRandom, index};
use rand_distr::StandardNormal;
use rand_pcg::Pcg64Mcg;
use serde::Serialize;

use super::sample::{Draw, Sample};
use crate::learning::network::estimator::Dataset;

/// The side of an image, in pixels.
pub const SIDE: usize = 28;

/// The side of the occluded square.
const OCCLUSION: usize = 12;

/// The side of the bright corner, which the paper does not give.
pub(super) const CORNER: usize = 6;

/// The standard deviation of the noise on a pixel.
const NOISE: f32 = 0.3;

/// The digits that are taken for one another.
const CONFUSIONS: [[usize; 3]; 2] = [[3, 5, 8], [1, 2, 7]];

/// A grey image, row after row, with its label from 0 to 9.
#[derive(Debug, Clone, PartialEq)]
pub struct Digit {
    /// 0 is the background and 255 is ink.
    pub pixels: [u8; SIDE * SIDE],
    /// The digit shown.
    pub label: u8,
}

/// The digits that runs draw from. Neither part may be empty.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Mnist {
    /// The training file.
    pub training: Vec<Digit>,
    /// The test file.
    pub test: Vec<Digit>,
}

/// A way to damage an image.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Corruption {
    /// A square at a random place is set to 0.
    Occlusion,
    /// A square in the top left corner is set to 1.
    Corner,
    /// Gaussian noise is added to each pixel, which is then clipped to `[0, 1]`.
    Noise,
}

impl Digit {
    /// The pixels, scaled to `[0, 1]`.
    pub fn image(&self) -> [f32; SIDE * SIDE] {
        self.pixels.map(|pixel| f32::from(pixel) / 255.0)
    }
}

impl Corruption {
    /// All three, in the paper's order.
    pub const ALL: [Self; 3] = [Self::Occlusion, Self::Corner, Self::Noise];

    /// Its name in the output.
    pub fn name(self) -> &'static str {
        match self {
            Self::Occlusion => "occlusion",
            Self::Corner => "corner",
            Self::Noise => "noise",
        }
    }

    /// Damages an image.
    pub fn apply(self, image: &mut [f32; SIDE * SIDE], random: &mut Pcg64Mcg) {
        let mut paint = |top: usize, left: usize, side: usize, value: f32| {
            image.chunks_mut(SIDE).skip(top).take(side).for_each(|row| row[left..left + side].fill(value));
        };
        match self {
            Self::Occlusion => {
                let [top, left] = [(); 2].map(|()| random.random_range(0..=SIDE - OCCLUSION));
                paint(top, left, OCCLUSION, 0.0);
            }
            Self::Corner => paint(0, 0, CORNER, 1.0),
            Self::Noise => {
                for pixel in image {
                    *pixel = (*pixel + NOISE * random.sample::<f32, _>(StandardNormal)).clamp(0.0, 1.0);
                }
            }
        }
    }

    /// Digits drawn from `pool` without replacement. A shifted one is damaged, and its label, if
    /// it has lookalikes, is replaced by one of the other two.
    ///
    /// The Bayes rule is unknown, so the score given is a ceiling: the expected accuracy of an
    /// oracle that knows the true digit and whether it was shifted.
    pub fn sample(self, pool: &[Digit], draw: Draw, random: &mut Pcg64Mcg) -> Sample {
        let (mut covariates, mut labels, mut confused) = (Vec::new(), Vec::new(), 0u32);
        for chosen in index::sample(random, pool.len(), draw.examples.min(pool.len())) {
            let (mut image, mut label) = (pool[chosen].image(), usize::from(pool[chosen].label));
            if random.random_bool(draw.shift) {
                self.apply(&mut image, random);
                let group = CONFUSIONS.into_iter().filter(|group| group.contains(&label)).flatten();
                if let Some(&other) = group.filter(|&other| other != label).collect::<Vec<_>>().choose(random) {
                    (label, confused) = (other, confused + 1);
                }
            }
            covariates.extend(image);
            labels.push(label);
        }
        let data = Dataset::classification(covariates, &labels, 10).expect("the pool holds digits");
        Sample { data, bayes: 100.0 - 50.0 * f64::from(confused) / labels.len() as f64 }
    }
}
