//! The simulated data of Section 6.1, and the Bayes rule of each test distribution.

use std::f64::consts::PI;

use libm::{cos, exp, sin};
use rand::RngExt;
use rand_distr::StandardNormal;
use rand_pcg::Pcg64Mcg;

use super::sample::{Draw, Sample};
use crate::learning::network::estimator::Dataset;

/// Five uniform covariates, then five binary ones.
pub const DIMENSION: usize = 10;

/// What the shift adds to the uniform covariates.
const OFFSET: [f64; 5] = [0.3, -0.2, 0.25, -0.15, 0.2];

type Covariates = [f64; DIMENSION];

/// The standard deviations of the noise.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize)]
pub struct Noise {
    /// On the standard responses.
    pub standard: f64,
    /// On the shifted responses.
    pub shifted: f64,
}

impl Noise {
    /// The paper's `N(0, 0.5)` and `N(0, 0.6)`, read as standard deviations.
    pub const PRINTED: Self = Self { standard: 0.5, shifted: 0.6 };
}

/// The terms that the two regression functions share.
fn common(x: &Covariates) -> f64 {
    2.0 * sin(2.0 * PI * x[3]) + cos(3.0 * PI * x[8]) + exp(x[4] * x[7]) / 10.0
}

fn standard_function(x: &Covariates) -> f64 {
    3.0 * x[0] * x[0] - 2.0 * x[1] + 4.0 * x[2] * x[6] + common(x)
}

fn shifted_function(x: &Covariates) -> f64 {
    x[0] * x[0] + 2.0 * x[2] * x[6] + common(x)
}

fn standard_example(noise: Noise, random: &mut Pcg64Mcg) -> (Covariates, f64) {
    let x = std::array::from_fn(|i| if i < OFFSET.len() { random.random() } else { random.random::<bool>().into() });
    (x, standard_function(&x) + noise.standard * random.sample::<f64, _>(StandardNormal))
}

fn shifted_example(noise: Noise, random: &mut Pcg64Mcg) -> (Covariates, f64) {
    let (mut x, _) = standard_example(noise, random);
    for (x, offset) in x.iter_mut().zip(OFFSET) {
        *x = (*x + offset).clamp(0.0, 1.0);
    }
    for binary in [5, 7] {
        if random.random() {
            x[binary] = 1.0 - x[binary];
        }
    }
    (x, shifted_function(&x) + noise.shifted * random.sample::<f64, _>(StandardNormal))
}

/// The mean of the response given `x`, when an example is shifted with this probability.
///
/// Only a shifted example has a clipped coordinate, and only a standard one lies where the shift
/// has left a gap. Elsewhere both have the same density, so the prior probability stands.
fn conditional_mean(x: &Covariates, shift: f64) -> f64 {
    let uniform = || x.iter().zip(OFFSET);
    let posterior = if uniform().any(|(&x, _)| x == 0.0 || x == 1.0) {
        1.0
    } else if uniform().all(|(x, offset)| (0.0..1.0).contains(&(x - offset))) {
        shift
    } else {
        0.0
    };
    posterior * shifted_function(x) + (1.0 - posterior) * standard_function(x)
}

/// Regression examples, with the Bayes rule's mean squared error on them.
pub fn regression(draw: Draw, noise: Noise, random: &mut Pcg64Mcg) -> Sample {
    let (mut covariates, mut responses, mut squares) = (Vec::new(), Vec::new(), 0.0);
    for _ in 0..draw.examples {
        let example = if random.random_bool(draw.shift) { shifted_example } else { standard_example };
        let (x, y) = example(noise, random);
        let residual = y - conditional_mean(&x, draw.shift);
        squares += residual * residual;
        covariates.extend(x.map(|x| x as f32));
        responses.push(y as f32);
    }
    let data = Dataset::regression(covariates, responses).expect("the examples are finite");
    Sample { data, bayes: squares / draw.examples as f64 }
}

/// Examples labelled by the sign of the response, with the Bayes rule's accuracy on them in
/// percent. A shifted example has its label reversed, which must be no likelier than not.
pub fn classification(draw: Draw, noise: Noise, random: &mut Pcg64Mcg) -> Sample {
    let (mut covariates, mut labels, mut right) = (Vec::new(), Vec::new(), 0u32);
    for _ in 0..draw.examples {
        let (x, y) = standard_example(noise, random);
        let positive = ((y > 0.0) != random.random_bool(draw.shift)) && (!draw.imbalanced || random.random());
        // With half of the positive labels reversed, a positive label is nowhere the likelier.
        let bayes = !draw.imbalanced && standard_function(&x) > 0.0;
        right += u32::from(bayes == positive);
        covariates.extend(x.map(|x| x as f32));
        labels.push(usize::from(positive));
    }
    let data = Dataset::classification(covariates, &labels, 2).expect("the examples are finite");
    Sample { data, bayes: 100.0 * f64::from(right) / draw.examples as f64 }
}
