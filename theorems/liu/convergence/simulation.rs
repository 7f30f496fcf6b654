//! Fitting the estimator to samples of growing size.

use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;

use super::design::{Design, Width};
use super::model::{Model, Risks, Truth, sample, truncation};
use crate::checks::prelude::*;
use crate::learning::spline::{Fit, Spline};
use crate::stats::Estimate;

/// How many targets the repetitions take in turn.
const TARGETS: usize = 8;
/// The number of cells at each size, and the samples that each target gets there. Small fits scatter more.
const STAGES: [(usize, usize); 4] = [(6, 12), (12, 4), (24, 3), (48, 3)];

/// What is known of one fit.
pub struct Trial {
    pub risks: Risks,
    /// An upper bound on how far its worst case under the population exceeds that of the best spline, if asked for.
    pub regret: Option<f64>,
    /// The optimality gap in the empirical worst-case risk.
    pub gap: f64,
    /// `κ(θ)/K`.
    pub norm: f64,
    /// `sup |f|/M_n`, at most.
    pub height: f64,
}

/// The fits at one sample size.
pub struct Stage {
    pub size: f64,
    pub model: Model,
    /// The mean squared distance from a target to the splines.
    pub bias: f64,
    /// The trials of each target.
    trials: Vec<Vec<Trial>>,
}

impl Stage {
    pub fn trials(&self) -> impl Iterator<Item = &Trial> {
        self.trials.iter().flatten()
    }

    /// A mean over the trials. The targets are fixed and take equal turns, so their differences are no sampling error.
    pub fn estimate(&self, of: impl Fn(&Trial) -> f64) -> Estimate {
        let each = self.trials.iter().map(|trials| Estimate::of(&trials.iter().map(&of).collect_vec())).collect_vec();
        let sum = |of: fn(&Estimate) -> f64| each.iter().map(of).sum::<f64>();
        // The noise is the same for every target, so their degrees of freedom are pooled.
        let (error, count) = (sum(|it| it.error.powi(2)).sqrt(), self.trials().count() - TARGETS + 1);
        Estimate { mean: sum(|it| it.mean) / TARGETS as f64, error: error / TARGETS as f64, count }
    }
}

/// Runs a design, once for all who ask.
pub fn simulate(lab: &Lab, design: Design) -> Outcome<Arc<Vec<Stage>>> {
    lab.shared(&format!("liu {design:?}"), |lab| stages(lab, design).map(Arc::new)).as_ref().clone()
}

/// The targets of a design for splines of so many cells.
pub fn truths(lab: &Lab, design: Design, cells: usize) -> Arc<Vec<Truth>> {
    let name = format!("liu targets {:?}", (design.has_labels(), design.order, design.smoothness, cells));
    lab.shared(&name, |_| (0..TARGETS as u64).map(|variant| Truth::new(design, cells, variant)).collect())
}

/// The spline nearest to a function of the true value.
fn projection(truth: &Truth, of: impl Fn(f64) -> f64) -> Outcome<Spline> {
    let points = truth.points.iter().map(|&(x, value)| (x, of(value)));
    truth.space.nearest_to(points).ok_or_else(|| Stop::broken("too few points for a spline"))
}

/// The mean squared distance from the targets to their splines.
pub fn bias(truths: &[Truth]) -> Outcome<f64> {
    let distance = |truth| Ok(Truth::mean(truth, &projection(truth, |value| value)?, |error, _| error * error));
    Ok(truths.iter().map(distance).sum::<Outcome<f64>>()? / truths.len() as f64)
}

fn stages(lab: &Lab, design: Design) -> Outcome<Vec<Stage>> {
    // At the tuned width, the first sample makes variance and bias equal.
    let (first_cells, variance) = (STAGES[0].0, Model::new(Design { scale: 0.0, ..design }, 1.0).variance());
    let balanced = variance * (first_cells + design.order as usize) as f64 / bias(&truths(lab, design, first_cells))?;
    // A wide network has a short range of sizes, and no bias to steady its error, so it gets more samples.
    let (first_size, spare, repeats) = match design.width {
        Width::Tuned => (balanced, 1.0, 1),
        Width::Narrow => (4.0 * balanced, 1.0, 1),
        Width::Wide => (balanced / 16.0, 100.0, 3),
    };
    let stage = |(cells, rounds): (usize, usize)| {
        let size = (first_size * libm::pow(cells as f64 / first_cells as f64, design.growth())).round();
        let (model, truths) = (Model::new(design, size), truths(lab, design, cells));
        let tolerance = 1e-3 * variance * cells as f64 / size + 1e-9 * model.price();
        let trials_of = |(variant, truth): (usize, &Truth)| {
            let budget = spare * projection(truth, |value| model.best_value(value))?.network().kappa();
            let fit = |law: &[_]| model.worst_case.minimize(&truth.space, budget, law, tolerance).map_err(Stop::broken);
            let population = model.population(truth);
            let best = design.with_best.then(|| fit(&population)).transpose()?;
            let trial = |round: usize| {
                let mut rng = lab.rng((cells << 32 | variant << 16 | round) as u64);
                let Fit { function, least } = fit(&sample(&population, size, &mut rng))?;
                let regret =
                    |best: &Fit| model.worst_case.at_most(&function, &population).map(|it| it - best.least.lower);
                Ok(Trial {
                    risks: model.assess(&function, truth),
                    regret: best.as_ref().map(regret).transpose().map_err(Stop::broken)?,
                    gap: least.width(),
                    norm: function.network().kappa() / budget,
                    height: height(&function) / truncation(size),
                })
            };
            (0..repeats * rounds * lab.effort().pick(1, 4)).map(trial).collect::<Outcome<Vec<Trial>>>()
        };
        let trials = truths.par_iter().enumerate().map(trials_of).collect::<Outcome<_>>()?;
        Ok(Stage { size, bias: bias(&truths)?, model, trials })
    };
    STAGES.into_iter().map(stage).collect()
}

/// A bound on a spline's absolute value on the unit interval.
fn height(function: &Spline) -> f64 {
    let largest = (0..=16).map(|i| function.value(f64::from(i) / 16.0).abs()).fold(0.0, f64::max);
    largest + function.lipschitz() / 32.0
}
