//! The dependence on the radius at a fixed sample size.
//!
//! At the radius of the corollaries the estimator differs little from the minimizer of the empirical
//! risk, so no slope in `n` can tell the two apart. These experiments can.

use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;

use super::design::{Design, Task};
use super::model::{Family, Model, Truth};
use super::simulation::{Trial, assess, regress};
use crate::checks::prelude::*;
use crate::learning::spline::{Bracket, FitError, Loss, Observation, Spline, WorstCase};

const CELLS: usize = 3;
/// How far above the least worst case a minimizer may be, as a share of what the ball adds to the least risk.
const TOLERANCE: f64 = 0.02;

/// The samples and radii at which the two estimators differ by more than their brackets are wide.
struct Setting {
    size: usize,
    repetitions: u64,
    /// Half the range of the noise.
    noise: f64,
    radii: [f64; 5],
}

/// At order 1 and at order 2, where the brackets are wide unless the radius is small and the fit nearly straight.
const SETTINGS: [Setting; 2] = [
    Setting { size: 1024, repetitions: 12, noise: 0.5, radii: [0.002, 0.004, 0.008, 0.016, 0.032] },
    Setting { size: 16384, repetitions: 6, noise: 3.0, radii: [0.00025, 0.0005, 0.001, 0.002, 0.004] },
];

fn setting(design: Design) -> &'static Setting {
    &SETTINGS[design.order as usize - 1]
}

/// How a function is chosen.
#[derive(Clone, Copy, PartialEq)]
pub enum Estimator {
    /// By the least empirical worst-case risk.
    Robust,
    /// By the least empirical risk, whatever the radius.
    Nominal,
}

/// Each estimator's suboptimality on one sample, and its population risks.
type Run = [(Bracket, Trial); 2];

/// Means over the samples at one radius.
struct Row {
    radius: f64,
    /// How far each estimator is above the least worst case, in the units of [`TOLERANCE`].
    suboptimality: [Bracket; 2],
    /// An upper bound on the excess worst-case risk of the robust estimator.
    excess: f64,
    /// The theorem's terms in the radius, times `‖ℓ‖_Lip` or else `log n`, added to the excess risk at radius 0.
    bound: f64,
}

fn line() -> Truth<1> {
    Truth::new(|[x]| x - 0.5, 1.0)
}

fn model(design: Design, radius: f64) -> Model {
    let reach = setting(design).noise;
    let loss = match design.task {
        Task::Check => Loss::Check(0.5),
        Task::Huber => Loss::Huber(0.9 * reach),
        _ => Loss::Quadratic,
    };
    Model { worst_case: WorstCase { loss, radius }, order: design.order, noise: [-reach, reach] }
}

/// The statement that the estimator minimizes the worst case, and that its excess risk obeys the bound.
pub fn dependence(design: Design, estimator: Estimator) -> Check {
    measured(move |lab| {
        let (rows, Setting { size, repetitions, radii, .. }) = (sweep(lab, design)?, setting(design));
        let most = |of: &dyn Fn(&Row) -> f64| rows.iter().map(of).fold(0.0, f64::max);
        let lower = most(&|row| row.suboptimality[estimator as usize].lower);
        let upper = most(&|row| row.suboptimality[estimator as usize].upper);
        let (fits, tightness) = (radii.len() * *repetitions as usize, most(&|row| row.excess / row.bound));
        let (support, how_far, figure) =
            if lower > TOLERANCE { (Support::Against, "at least", lower) } else { (Support::For, "at most", upper) };
        let summary = format!(
            "With n = {size}, a linear target and radii from {} to {}, the fit's distance from the least \
             empirical worst case reaches {how_far} {} of what the ball adds to the risk; {TOLERANCE} is allowed.",
            radii[0],
            radii[radii.len() - 1],
            two_digits(figure)
        );
        let result = Measurement::new(support, Evidence::Statistical, fits, summary);
        Ok(match support {
            Support::Against => result,
            _ => result
                .with_tightness(tightness)
                .provided(upper <= TOLERANCE, "That is too wide to call it a minimizer.")
                .provided(tightness <= 1.0, "The bound needs a constant above 1.")
                .with_plot(plot(&rows)),
        })
    })
}

fn sweep(lab: &Lab, design: Design) -> Outcome<Arc<Vec<Row>>> {
    let rows = |lab: &Lab| setting(design).radii.iter().map(|&radius| row(lab, design, radius)).try_collect();
    lab.shared(&format!("liu radius {design:?}"), |lab| {
        rows(lab).map(Arc::new).map_err(|error: FitError| Stop::broken(error))
    })
    .as_ref()
    .clone()
}

fn row(lab: &Lab, design: Design, radius: f64) -> Result<Row, FitError> {
    let (model, truth, space) = (model(design, radius), line(), Spline::zero(design.degree(), CELLS));
    let Setting { size, repetitions, .. } = *setting(design);
    let one = |repetition| compare(&model, &space, &truth, &model.sample(&truth, size, &mut lab.rng(repetition)));
    let runs: Vec<Run> = (0..repetitions).into_par_iter().map(one).collect::<Result<_, _>>()?;
    let mean = |of: &dyn Fn(&Run) -> f64| runs.iter().map(of).sum::<f64>() / runs.len() as f64;
    let budget = design.budget(CELLS as f64);
    let terms = match design.order {
        1 => radius * budget,
        _ => radius * (1.0 + libm::pow(size as f64, design.rate() / 4.0) * budget) + (radius * budget).powi(2),
    };
    Ok(Row {
        radius,
        suboptimality: [0, 1]
            .map(|i| Bracket { lower: mean(&|run| run[i].0.lower), upper: mean(&|run| run[i].0.upper) }),
        excess: mean(&|run| run[0].1.worst_case.upper),
        bound: mean(&|run| run[1].1.excess)
            + terms * model.worst_case.loss.lipschitz().unwrap_or(libm::log(size as f64)),
    })
}

fn compare(model: &Model, space: &Spline, truth: &Truth<1>, sample: &[Observation<1>]) -> Result<Run, FitError> {
    let (robust, (nominal, least_risk)) =
        (space.minimize(model, sample)?, model.worst_case.minimize_nominal(space, sample)?);
    let price = robust.least.upper - least_risk;
    let judge = |function: &Spline| {
        let value = match model.order {
            1 => model.worst_case.of_order_one(function, sample)?,
            _ => model.worst_case.of_order_two(function, sample)?,
        };
        let (lower, upper) = ((value.lower - robust.least.upper) / price, (value.upper - robust.least.lower) / price);
        Ok((Bracket { lower, upper }, assess(model, function, truth)))
    };
    Ok([judge(&robust.function)?, judge(&nominal)?])
}

fn plot(rows: &[Row]) -> Plot {
    let series = |of: fn(&Row) -> f64| rows.iter().map(move |row| (row.radius, of(row)));
    let optimality =
        Panel::new("Who minimizes the worst case", Axis::log("radius δ"), Axis::log("relative suboptimality"))
            .with(Mark::Measured, "robust fit, at most", series(|row| row.suboptimality[0].upper))
            .with(Mark::Measured, "plain fit, at least", series(|row| row.suboptimality[1].lower))
            .with(Mark::Line, "allowed", series(|_| TOLERANCE));
    let excess = Panel::new("The bound", Axis::log("radius δ"), Axis::log("excess worst-case risk"))
        .with(Mark::Measured, "robust fit, at most", series(|row| row.excess))
        .with(Mark::Guide, "the bound", series(|row| row.bound));
    let caption = "Means over samples of a fixed size. Suboptimality is the distance from the least \
                   empirical worst-case risk, as a share of what the ball adds to the least empirical risk.";
    Plot::new("radius", "The dependence on the radius", caption, [optimality, excess])
}

/// The statement that the excess risk under a shifted law falls like this power of the radius, where
/// the noise is too small to matter.
pub fn cost_of_a_shift(power: f64) -> Check {
    measured(move |lab| {
        let (truth, space) = (line(), Spline::zero(Design::new(Task::Check, 1).degree(), CELLS));
        let point = |radius: f64| {
            let model = Model { noise: [-1e-4, 1e-4], ..model(Design::new(Task::Check, 1), radius) };
            let (_, trial) =
                regress(&model, &space, &truth, SETTINGS[0].size, &mut lab.rng(0)).map_err(Stop::broken)?;
            Ok::<_, Stop>(((radius, trial.shifted_excess), trial.gap / trial.shifted_excess))
        };
        let (points, gaps): (Vec<_>, Vec<_>) =
            SETTINGS[0].radii.into_iter().map(point).process_results(|it| it.unzip())?;
        let panel = Panel::new("", Axis::log("radius δ"), Axis::log("excess risk after the shift"))
            .with(Mark::Measured, "measured", points.iter().copied())
            .with_slope("slope 1", power);
        let caption =
            "Median regression of a line under very little noise, scored on a law at the boundary of the ball.";
        Ok(Rate::near(power, 0.075)
            .judge(&SlopeFit::of_points(&points), Evidence::Statistical, points.len())
            .provided(gaps.iter().all(|gap| *gap <= TOLERANCE), "The fits are too far from the minimum.")
            .with_plot(Plot::new("shift", "The excess risk against the size of the shift", caption, [panel])))
    })
}
