//! The training kernels, against a plain evaluation in `f64` and its finite differences.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use wasserproof::network::estimator::{Architecture, Dataset, Loss, Model};

/// Covariates and responses uniform on `[-1, 1]`.
pub fn noise(architecture: &Architecture, examples: usize) -> Dataset {
    let mut random = Pcg64Mcg::seed_from_u64(examples as u64);
    let mut draw = |width: usize| (0..examples * width).map(|_| random.random_range(-1.0..1.0)).collect();
    Dataset::new(draw(architecture.inputs), draw(architecture.outputs), architecture.outputs).unwrap()
}

fn affine(unit: &[f64], inputs: impl Iterator<Item = f64>) -> f64 {
    inputs.chain([1.0]).zip(unit).map(|(x, w)| x * w).sum()
}

fn convolve_and_pool(image: &[f64], channels: usize, kernels: &[f64]) -> Vec<f64> {
    let side = (image.len() / channels).isqrt();
    let patch = |top: usize, left: usize| {
        (top..top + 5).flat_map(move |row| &image[(row * side + left) * channels..][..5 * channels]).copied()
    };
    let corners = (0..side - 4).step_by(2);
    itertools::iproduct!(corners.clone(), corners, kernels.chunks(25 * channels + 1))
        .map(|(top, left, kernel)| (0..4).map(|k| affine(kernel, patch(top + k / 2, left + k % 2))).fold(0.0, f64::max))
        .collect()
}

fn outputs(architecture: &Architecture, mut parameters: &[f64], covariates: &[f64]) -> Vec<f64> {
    let (mut signal, mut channels) = (covariates.to_vec(), 1);
    for &units in &architecture.channels {
        let kernels = parameters.split_off(..units * (25 * channels + 1)).unwrap();
        (signal, channels) = (convolve_and_pool(&signal, channels, kernels), units);
    }
    for &units in &architecture.hidden {
        let rows = parameters.split_off(..units * (signal.len() + 1)).unwrap().chunks(signal.len() + 1);
        signal =
            rows.map(|unit| affine(unit, signal.iter().copied()).max(0.0).powi(architecture.order as i32)).collect();
    }
    parameters.chunks(signal.len() + 1).map(|unit| affine(unit, signal.iter().copied())).collect()
}

fn risk(architecture: &Architecture, loss: Loss, [parameters, covariates, responses]: &[Vec<f64>; 3]) -> f64 {
    let examples = covariates.chunks(architecture.inputs).zip(responses.chunks(architecture.outputs));
    let count = examples.len() as f64;
    let losses = examples.map(|(x, y)| {
        let outputs = outputs(architecture, parameters, x);
        let normalizer = outputs.iter().map(|z| z.exp()).sum::<f64>().ln();
        let term = |(z, y): (&f64, &f64)| match (loss, y - z) {
            (Loss::Quadratic, u) => u * u,
            (Loss::Huber(tau), u) if u.abs() <= tau.into() => u * u / 2.0,
            (Loss::Huber(tau), u) => f64::from(tau) * (u.abs() - f64::from(tau) / 2.0),
            (Loss::Check(rho), u) => u * (f64::from(rho) - f64::from(u <= 0.0)),
            (Loss::CrossEntropy, _) => y * (normalizer - z),
        };
        outputs.iter().zip(y).map(term).sum::<f64>()
    });
    losses.sum::<f64>() / count
}

/// Compares the risk, and about `probes` entries of each of the three gradients.
fn compare(architecture: &Architecture, loss: Loss, examples: usize, probes: usize) {
    let (model, data) = (Model::new(architecture, 1).unwrap(), noise(architecture, examples));
    // The biases start at 0, which would put a unit behind a silent layer on its kink.
    let parameters: Vec<f32> = model.parameters().iter().zip(1..).map(|(w, k)| w + 0.05 * (k as f32).sin()).collect();
    let model = model.with_parameters(&parameters).unwrap();
    let point =
        [&parameters, data.covariates(), data.responses()].map(|part| part.iter().copied().map(f64::from).collect());
    let value = risk(architecture, loss, &point);
    approx::assert_relative_eq!(model.risk(&data, loss).unwrap(), value, epsilon = 1e-6, max_relative = 1e-5);

    let gradients = model.gradients(&data, loss).unwrap();
    for (part, gradient) in [gradients.parameters, gradients.covariates, gradients.responses].iter().enumerate() {
        let scale = gradient.iter().map(|entry| entry.abs()).fold(0.0, f32::max);
        assert!(scale > 1e-4, "{loss:?}: a vanishing gradient tests nothing");
        // The probes crowd toward the start, where the few parameters of the convolutions are.
        for index in itertools::Itertools::dedup((0..=probes).map(|k| (gradient.len() - 1) * k.pow(3) / probes.pow(3)))
        {
            let mut moved = point.clone();
            moved[part][index] += 1e-8;
            let quotient = (risk(architecture, loss, &moved) - value) / 1e-8;
            let error = (quotient - f64::from(gradient[index])).abs();
            assert!(error < 1e-4 * f64::from(scale) + 1e-6, "{loss:?}, part {part}, entry {index}: off by {error}");
        }
    }
}

#[test]
fn the_small_network_under_each_loss() {
    for (loss, outputs) in [(Loss::Quadratic, 1), (Loss::Huber(0.5), 1), (Loss::Check(0.3), 1), (Loss::CrossEntropy, 2)]
    {
        compare(&Architecture::dense(10, &[32, 16, 8], outputs), loss, 19, 200);
    }
}

#[test]
fn higher_orders_and_sizes_that_fill_no_tile() {
    for order in 1..=3 {
        compare(&Architecture { order, ..Architecture::dense(3, &[21, 5], 17) }, Loss::Quadratic, 33, 100);
    }
    compare(&Architecture::dense(1, &[], 1), Loss::Quadratic, 1, 2);
}

#[test]
fn convolutions() {
    compare(&Architecture { channels: vec![4, 2], ..Architecture::dense(256, &[7], 3) }, Loss::CrossEntropy, 17, 40);
    compare(&Architecture::lenet(), Loss::CrossEntropy, 2, 60);
}

#[test]
fn a_model_is_the_network_that_it_converts_to() {
    for order in 1..=2 {
        let architecture = Architecture { order, ..Architecture::dense(4, &[9, 6], 1) };
        let (model, data) = (Model::new(&architecture, 2).unwrap(), noise(&architecture, 20));
        let model = model.with_parameters(&model.parameters().iter().map(|w| w + 0.1).collect::<Vec<_>>()).unwrap();
        let network = model.to_network().unwrap();
        for (x, output) in data.covariates().chunks(4).zip(model.predict(data.covariates()).unwrap()) {
            let x: Vec<f64> = x.iter().copied().map(f64::from).collect();
            approx::assert_relative_eq!(network.value(&x), f64::from(output), epsilon = 1e-6, max_relative = 1e-6);
        }
    }
    assert!(Model::new(&Architecture::lenet(), 0).unwrap().to_network().is_none());
}
