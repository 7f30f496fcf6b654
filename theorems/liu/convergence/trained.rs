//! The rate of the paper's own estimator: norm-constrained networks of two hidden layers, with every weight learned.
//!
//! Training is not convex, so no optimality gap is known. A slope that misses the rate may be the optimizer's, and
//! never counts against the theorem.

use itertools::Itertools;
use rand::RngExt;
use rand_pcg::Pcg64;
use rayon::prelude::*;

use super::quantity::banded;
use crate::checks::Effort;
use crate::checks::prelude::*;
use crate::learning::network::estimator::{Architecture, Constraint, Dataset, Estimator, EstimatorError, Loss};
use crate::stats::Estimate;
use crate::theorems::liu::targets::{Spectrum, Target};

pub const STATEMENT: &str = r"ReLU networks of two hidden layers, trained within the norm budget by Algorithm 1 at a
    radius that Corollary 4.3 allows, have a squared error that falls like $n^{-2\alpha/(d + 2\alpha)}$ or faster, for
    $\alpha = 3/2$ and $d = 1$, 2 and 4.";

const SMOOTHNESS: f64 = 1.5;
const SIZES: [usize; 4] = [512, 2048, 8192, 32768];
const REPETITIONS: u64 = 8;
/// The root mean square of a target and of the noise, and Huber's threshold.
const SCALE: f64 = 0.05;
/// How far a slope may exceed the predicted one.
const WINDOW: f64 = 0.1;

/// The squared errors in one dimension.
struct Curve {
    dimension: f64,
    errors: Vec<(f64, Estimate)>,
    /// The least and the largest `κ(θ)/K` of a fit.
    norms: (f64, f64),
}

impl Curve {
    fn predicted(&self) -> f64 {
        -2.0 * SMOOTHNESS / (self.dimension + 2.0 * SMOOTHNESS)
    }

    /// The dimension, the slope and its 95% interval.
    fn slope(&self) -> (f64, f64, f64, f64) {
        let fit = SlopeFit::of_estimates(&self.errors);
        let (low, high) = fit.interval(0.05);
        (self.dimension, fit.slope, low, high)
    }

    fn judge(&self) -> Measurement {
        let (dimension, slope, low, high) = self.slope();
        let summary = format!(
            "At d = {dimension} the exponent is {slope:.2}, within [{low:.2}, {high:.2}], against {:.2}; the fits use \
             {:.0}% to {:.0}% of the budget.",
            self.predicted(),
            100.0 * self.norms.0,
            100.0 * self.norms.1,
        );
        let rate = Rate::at_most(self.predicted(), WINDOW).as_upper_bound(f64::INFINITY);
        let fits = SIZES.len() * REPETITIONS as usize;
        Measurement { summary, ..rate.judge(&SlopeFit::of_estimates(&self.errors), Evidence::Statistical, fits) }
    }
}

pub fn rates(lab: &Lab) -> Outcome<Measurement> {
    if lab.effort() == Effort::Quick {
        let reason = "Training takes minutes, so it runs at full effort only.";
        return Ok(Measurement::new(Support::Unclear, Evidence::Statistical, 0, reason));
    }
    let curves = lab.shared("liu trained networks", |lab| Ok([curve::<1>(lab)?, curve::<2>(lab)?, curve::<4>(lab)?]));
    let curves = curves.as_ref().as_ref().map_err(|error: &EstimatorError| Stop::broken(error))?;
    let [first, second, third] = curves.each_ref().map(Curve::judge);
    let all = first.and(second).and(third).with_plot(plot(curves));
    let is_met = all.support == Support::For;
    Ok(all.provided(is_met, "No optimality gap is known, so a slower exponent may be the optimizer's."))
}

fn curve<const D: usize>(lab: &Lab) -> Result<Curve, EstimatorError> {
    let (mut errors, mut norms) = (Vec::new(), (f64::INFINITY, 0.0_f64));
    for size in SIZES {
        let one = |variant| trial::<D>(size, variant, &mut lab.rng((D << 48 | size << 16) as u64 | variant));
        let trials: Vec<[f64; 2]> = (0..REPETITIONS).into_par_iter().map(one).collect::<Result<_, _>>()?;
        errors.push((size as f64, Estimate::of(&trials.iter().map(|[error, _]| *error).collect_vec())));
        norms = trials.iter().fold(norms, |(least, most), [_, norm]| (least.min(*norm), most.max(*norm)));
    }
    Ok(Curve { dimension: D as f64, errors, norms })
}

/// The squared error of one fit, and its share of the budget.
fn trial<const D: usize>(size: usize, variant: u64, rng: &mut Pcg64) -> Result<[f64; 2], EstimatorError> {
    // With few directions in an octave, learned weights would find them and escape the dimension.
    let spectrum = Spectrum { lowest: 4.0, per_octave: (4 * D * D) as u32, octaves: 6 };
    let series = Target::<D>::series(SMOOTHNESS, spectrum, variant);
    let power: f64 = series.waves.iter().map(|wave| wave.amplitude * wave.amplitude / 2.0).sum();
    let (target, seed) = (series.scaled(SCALE / power.sqrt()), rng.random());
    let mut draw = |size: usize, noise: f64| {
        let covariates: Vec<[f64; D]> = (0..size).map(|_| std::array::from_fn(|_| rng.random())).collect();
        let responses = covariates.iter().map(|&x| (target.value(x) + noise * rng.random_range(-1.0..1.0)) as f32);
        Dataset::regression(covariates.iter().flatten().map(|&x| x as f32).collect(), responses.collect())
    };
    let (estimator, budget) = estimator(D, size, seed);
    let model = estimator.fit(&draw(size, SCALE * 3.0_f64.sqrt())?)?;
    let norm = model.to_network().map_or(f64::NAN, |network| network.kappa());
    Ok([model.risk(&draw(4096, 0.0)?, Loss::Quadratic)?, norm / budget])
}

/// The first layer has `N` units and the second a fixed number, so that the size is proportional to `N`. Width and
/// budget follow the powers of Theorem 4.2. Returns the budget too.
fn estimator(dimension: usize, size: usize, seed: u64) -> (Estimator, f64) {
    let (growth, d) = (size as f64 / SIZES[0] as f64, dimension as f64);
    let widening = libm::pow(growth, d / (d + 2.0 * SMOOTHNESS));
    let budget = 4.0 * d * libm::pow(widening, (d + 3.0 - 2.0 * SMOOTHNESS) / (2.0 * d));
    let architecture = Architecture::dense(dimension, &[(16.0 * widening).round() as usize, 16], 1);
    let mut estimator = Estimator::new(architecture, Loss::Huber(SCALE as f32));
    estimator.constraint = Constraint::Kappa(budget as f32);
    let adversary = &mut estimator.adversary;
    (adversary.order, adversary.norm, adversary.steps) = (Order::ONE, Norm::Max, 1);
    adversary.radius = (SCALE / size as f64) as f32;
    let (training, batch) = (&mut estimator.training, (size / 4).min(512));
    let steps = 3000.0 * growth.sqrt().sqrt();
    (training.batch, training.epochs) = (batch, (steps * batch as f64 / size as f64).ceil() as usize);
    (training.learning_rate, training.seed) = (0.003, seed);
    (estimator, budget)
}

fn plot(curves: &[Curve]) -> Plot {
    let empty = Panel::new("Errors", Axis::log("sample size n"), Axis::log("mean squared error"));
    let errors = curves.iter().fold(empty, |panel, curve| {
        let means = curve.errors.iter().map(|(size, estimate)| banded(*size, estimate));
        let panel = panel.with(Mark::Measured, &format!("d = {}", curve.dimension), means);
        panel.with_slope(&format!("slope {:.2}", curve.predicted()), curve.predicted())
    });
    let exponents = Panel::new("Exponents", Axis::linear("dimension d"), Axis::linear("exponent of n"))
        .with(Mark::Measured, "measured", curves.iter().map(Curve::slope))
        .with(Mark::Guide, "−2α/(d + 2α)", curves.iter().map(|curve| (curve.dimension, curve.predicted())));
    let caption = "ReLU networks of two hidden layers within the norm budget, trained under Huber's loss on targets of \
                   smoothness α = 3/2. Means over eight targets, with 95% intervals.";
    Plot::new("trained-networks", "The rate of trained networks", caption, [errors, exponents])
}
