//! Fits a Lipschitz network to a small noisy sample, with the radius chosen by cross-validation.
//!
//! Run it with `cargo run --release --example estimator`.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use wasserproof::network::estimator::{Architecture, Constraint, Dataset, Estimator, EstimatorError, Loss};

/// Eight covariates, of which the response depends on two.
fn sample(examples: usize, random: &mut Pcg64Mcg) -> Result<Dataset, EstimatorError> {
    let covariates: Vec<f32> = (0..8 * examples).map(|_| random.random_range(-1.0..1.0)).collect();
    let response = |x: &[f32]| 2.0 * x[0].abs() - x[1] + random.random_range(-1.0..1.0);
    let responses = covariates.chunks(8).map(response).collect();
    Dataset::regression(covariates, responses)
}

fn main() -> Result<(), EstimatorError> {
    let random = &mut Pcg64Mcg::seed_from_u64(0);
    let (training, test) = (sample(200, random)?, sample(5000, random)?);

    let mut estimator = Estimator::new(Architecture::dense(8, &[32, 16], 1), Loss::Huber(1.0));
    estimator.constraint = Constraint::Spectral(10.0);
    let radii = [0.0, 0.05, 0.1, 0.2, 0.4];
    let selection = estimator.select_radius(&training, &radii, 5)?;
    for (radius, error) in radii.iter().zip(&selection.errors) {
        println!("radius {radius:<4}  held-out Huber loss {error:.3}");
    }

    let erm = estimator.fit(&training)?.risk(&test, Loss::Quadratic)?;
    let wdro = selection.model.risk(&test, Loss::Quadratic)?;
    println!("test mean squared error: ERM {erm:.3}, WDRO {wdro:.3} at radius {}", radii[selection.chosen]);
    Ok(())
}
