//! Fitting the estimator to samples of growing size.

use std::sync::Arc;

use rand_pcg::Pcg64;
use rayon::prelude::*;

use super::design::{Design, Flaw, Task, truncation};
use super::model::{Family, Model, Truth};
use crate::checks::prelude::*;
use crate::learning::spline::{Bracket, Expansion, Fit, FitError, Loss, Ridges, Spline, WorstCase};
use crate::theorems::liu::targets::Target;

/// How many targets the repetitions take in turn.
const VARIANTS: usize = 16;
/// The first radius, as a share of the one at which the ball would add as much as the first bias.
const RADIUS: f64 = 0.05;
/// The largest absolute value of a regression function of labels.
const LABEL_AMPLITUDE: f64 = 0.95;

/// What is known of one fit. Errors are mean squares.
#[derive(Clone, Copy, Default)]
pub struct Trial {
    pub error: f64,
    /// The least error in the space, for this fit's target.
    pub bias: f64,
    /// The excess natural risk.
    pub excess: f64,
    pub worst_case: Bracket,
    /// The excess natural risk under the shifted law.
    pub shifted_excess: f64,
    pub shifted_error: f64,
    /// The error from Huber's minimizer under a law with skewed noise.
    pub skewed_error: f64,
    /// The excess classification risk.
    pub misclassified: f64,
    /// The optimality gap in the empirical worst-case risk.
    pub gap: f64,
    /// The larger of `κ(θ)/K` and `sup |f|/M_n`.
    pub norm: f64,
}

/// The fits at one sample size.
pub struct Stage {
    pub size: usize,
    pub units: usize,
    pub trials: Vec<Trial>,
}

impl Stage {
    /// The mean squared distance from a target to the space.
    pub fn bias(&self) -> f64 {
        self.mean(|it| it.bias)
    }

    pub fn mean(&self, of: impl Fn(&Trial) -> f64) -> f64 {
        self.trials.iter().map(of).sum::<f64>() / self.trials.len() as f64
    }
}

/// The targets of a design, and the radius of a Hölder ball that holds them.
struct Targets<const D: usize> {
    truths: Vec<Truth<D>>,
    radius: f64,
}

/// Runs a design, once for all who ask.
pub fn simulate(lab: &Lab, design: Design) -> Outcome<Arc<Vec<Stage>>> {
    let run = |lab: &Lab| match design.dimension {
        1 => {
            // The sample grows by the same factor whatever the smoothness.
            let span = libm::pow(lab.effort().pick(128.0, 512.0), 1.0 / design.growth());
            let cells = (0..7).map(|step| (12.0 * libm::pow(span, f64::from(step) / 6.0)).round());
            let spaces = cells.map(|cells| (cells, Spline::zero(design.degree(), cells as usize)));
            stages(lab, design, &tabulated(lab, design), spaces.collect())
        }
        _ => {
            let spaces =
                [6, 7, 8, 9, 11, 13, 15].map(Ridges::zero).map(|zero| (zero.coefficients().len() as f64, zero));
            stages(lab, design, &planar(design), spaces.into())
        }
    };
    lab.shared(&format!("liu {design:?}"), |lab| run(lab).map(Arc::new).map_err(Stop::broken)).as_ref().clone()
}

/// The targets in one variable, interpolated in tables far finer than any fit.
fn tabulated(lab: &Lab, design: Design) -> Arc<Targets<1>> {
    const CELLS: usize = 8192;
    let (smoothness, spectrum) = design.targets();
    let truth = |variant: u64| {
        let target = Target::<1>::series(smoothness, spectrum, variant);
        let table: Vec<f64> = (0..=CELLS + 1).map(|i| target.value([i as f64 / CELLS as f64])).collect();
        let peak = table.iter().fold(0.0, |peak, value| value.abs().max(peak));
        let scale = if design.task == Task::Labels { LABEL_AMPLITUDE / peak } else { 1.0 };
        let value = move |[x]: [f64; 1]| {
            let cell = (x * CELLS as f64) as usize;
            scale * (table[cell] + (x * CELLS as f64 - cell as f64) * (table[cell + 1] - table[cell]))
        };
        (Truth::new(value, scale * target.derivative_bound(1)), scale)
    };
    lab.shared(&format!("liu targets {smoothness} {spectrum:?}"), |_| {
        let (truths, scales): (_, Vec<f64>) = (0..VARIANTS as u64).into_par_iter().map(truth).unzip();
        Targets { truths, radius: scales.into_iter().fold(0.0, f64::max) }
    })
}

fn planar(design: Design) -> Targets<2> {
    let (smoothness, spectrum) = design.targets();
    let targets = (0..VARIANTS as u64).map(|variant| Target::series(smoothness, spectrum, variant));
    let truths = targets.map(|target| (target.derivative_bound(1), target));
    Targets { truths: truths.map(|(lipschitz, it)| Truth::new(move |x| it.value(x), lipschitz)).collect(), radius: 1.0 }
}

/// Fits in each space, given with its nominal width `N`. The noise makes variance and bias equal in the first.
fn stages<const D: usize, F: Family<D>>(
    lab: &Lab,
    design: Design,
    targets: &Targets<D>,
    spaces: Vec<(f64, F)>,
) -> Result<Vec<Stage>, FitError> {
    let (first_width, first_space) = &spaces[0];
    let first_bias = biases(first_space, targets)?.iter().sum::<f64>() / VARIANTS as f64;
    let coefficients = first_space.coefficients().len() as f64;
    let first_size = if design.task == Task::Labels { coefficients / first_bias } else { 40.0 * first_width };
    let size_at = |width: f64| (first_size * libm::pow(width / first_width, design.growth())).round();
    let last_size = size_at(spaces[spaces.len() - 1].0);
    let steepest = targets.truths.iter().fold(1.0, |most, truth| truth.lipschitz.max(most));
    let stage = |(index, (width, space)): (usize, &(f64, F))| {
        let space = if design.flaw == Some(Flaw::FrozenWidth) { first_space } else { space };
        let (size, units) = (size_at(*width), space.to_network().width());
        let (loss, noise) = design.loss_and_noise(first_bias * first_size / coefficients, size);
        let radius = RADIUS * first_bias / (noise[1] - noise[0]) / steepest * design.shrinkage(first_size, size);
        let model = Model { worst_case: WorstCase { loss, radius }, order: design.order, noise };
        let limits = [targets.radius * design.budget(*width), truncation(size)];
        let biases = biases(space, targets)?;
        // Small samples are cheap, and their errors scatter more.
        let rounds = if D == 1 { (last_size / size).sqrt().min(8.0) as usize * lab.effort().pick(1, 2) } else { 1 };
        let trials = (0..rounds * VARIANTS).into_par_iter().map(|repetition| {
            let (truth, rng) =
                (&targets.truths[repetition % VARIANTS], &mut lab.rng((index << 32 | repetition) as u64));
            let run = if design.task == Task::Labels { classify } else { regress };
            let (function, trial) = run(&model, space, truth, size as usize, rng)?;
            Ok(Trial { bias: biases[repetition % VARIANTS], norm: norm(&function, truth, limits), ..trial })
        });
        Ok(Stage { size: size as usize, units, trials: trials.collect::<Result<_, _>>()? })
    };
    spaces.iter().enumerate().map(stage).collect()
}

fn biases<const D: usize>(space: &impl Expansion<D>, targets: &Targets<D>) -> Result<Vec<f64>, FitError> {
    let projection = WorstCase { loss: Loss::Quadratic, radius: 0.0 };
    targets.truths.par_iter().map(|truth| Ok(projection.minimize_nominal(space, &truth.nodes)?.1)).collect()
}

fn norm<const D: usize>(function: &impl Expansion<D>, truth: &Truth<D>, [budget, level]: [f64; 2]) -> f64 {
    let peak = truth.nodes.iter().fold(0.0, |peak, &(x, _)| function.at(x).abs().max(peak));
    (function.to_network().kappa() / budget).max(peak / level)
}

/// Fits one sample of a regression model.
pub fn regress<const D: usize, F: Family<D>>(
    model: &Model,
    space: &F,
    truth: &Truth<D>,
    size: usize,
    rng: &mut Pcg64,
) -> Result<(F, Trial), FitError> {
    let Fit { function, least } = space.minimize(model, &model.sample(truth, size, rng))?;
    let trial = Trial { gap: least.width(), ..assess(model, &function, truth) };
    Ok((function, trial))
}

/// The population risks of a function.
pub fn assess<const D: usize>(model: &Model, function: &impl Expansion<D>, truth: &Truth<D>) -> Trial {
    let (plain, shifted, skew) = (|x, value| function.at(x) - value, model.shifted_error(function), model.skew());
    let (error, excess) = (truth.mean(|x, value| plain(x, value).powi(2)), model.excess(truth, plain));
    Trial {
        error,
        excess,
        worst_case: model.worst_case_excess(excess, error, [function.lipschitz_bound(), truth.lipschitz]),
        shifted_excess: model.excess(truth, &shifted),
        shifted_error: truth.mean(|x, value| shifted(x, value).powi(2)),
        skewed_error: error - 2.0 * skew * truth.mean(plain) + skew * skew,
        ..Trial::default()
    }
}

/// Fits labels that were flipped with probability `(δ/2)²`, and scores the fit on the true ones.
///
/// Whether or not labels may leave ±1, the worst case of `(1 - y f(x))²` lies between the empirical risk
/// `R` and `(√R + δ (max(1, sup |f|) + Lip f))²`, which gives the gap of the least-squares fit.
fn classify<const D: usize, F: Family<D>>(
    model: &Model,
    space: &F,
    truth: &Truth<D>,
    size: usize,
    rng: &mut Pcg64,
) -> Result<(F, Trial), FitError> {
    let radius = model.worst_case.radius;
    let observed = 1.0 - radius * radius / 2.0;
    let sample = truth.sample(size, rng, |value, uniform| (1.0 + observed * value - 2.0 * uniform).signum());
    let (function, least) = model.worst_case.minimize_nominal(space, &sample)?;
    let reach = radius * (truncation(size as f64) + function.lipschitz_bound());
    let error = truth.mean(|x, value| (function.at(x) - value).powi(2));
    let misclassified =
        truth.mean(|x, value| if (function.at(x) >= 0.0) == (value >= 0.0) { 0.0 } else { value.abs() });
    let gap = reach * (2.0 * least.sqrt() + reach);
    Ok((function, Trial { error, excess: error, misclassified, gap, ..Trial::default() }))
}
