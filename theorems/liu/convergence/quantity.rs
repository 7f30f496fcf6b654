//! What is measured against the sample size, and its plots.

use std::sync::Arc;

use itertools::Itertools;

use super::design::{Design, Exponent};
use super::simulation::{Stage, Trial};
use crate::checks::prelude::*;
use crate::learning::spline::Bracket;
use crate::stats::Estimate;

/// A population risk of a fit.
#[derive(Clone, Copy, PartialEq)]
pub enum Quantity {
    /// The excess worst-case risk.
    WorstCase,
    /// An upper bound on the excess worst-case risk over the best spline within the budget.
    Regret,
    ShiftedExcess,
    Error,
    ShiftedError,
    SkewedError,
    Misclassified,
}

/// One of the two bounds between which a quantity is known. For most quantities they are equal.
#[derive(Clone, Copy, PartialEq)]
pub enum End {
    Lower,
    Upper,
}

/// A design with its fits, and the power of `n` that a bound predicts of it.
pub struct Run {
    pub design: Design,
    pub stages: Arc<Vec<Stage>>,
    pub predicted: f64,
}

/// A mean with its 95% interval, to plot at a sample size.
pub fn banded(size: f64, estimate: &Estimate) -> Sample {
    let (low, high) = estimate.interval(0.05);
    (size, estimate.mean, low, high).into()
}

impl Quantity {
    fn of(self, Trial { risks, regret, .. }: &Trial, end: End) -> f64 {
        let pick = |bounds: Bracket| if end == End::Lower { bounds.lower } else { bounds.upper };
        match self {
            Quantity::WorstCase => pick(risks.worst_case),
            Quantity::Regret => regret.unwrap_or(f64::NAN),
            Quantity::ShiftedExcess => pick(risks.shifted_excess),
            Quantity::Error => risks.error,
            Quantity::ShiftedError => risks.shifted_error,
            Quantity::SkewedError => risks.skewed_error,
            Quantity::Misclassified => risks.misclassified,
        }
    }

    /// The end that is reported, which is the one that shows the radius best.
    pub fn shown(self) -> End {
        if self == Quantity::WorstCase { End::Upper } else { End::Lower }
    }

    fn label(self) -> &'static str {
        match self {
            Quantity::WorstCase | Quantity::Regret => "excess worst-case risk",
            Quantity::ShiftedExcess => "excess risk after the shift",
            Quantity::Error => "mean squared error",
            Quantity::ShiftedError | Quantity::SkewedError => "mean squared error after the shift",
            Quantity::Misclassified => "excess classification risk",
        }
    }

    fn estimates(self, stages: &[Stage], end: End) -> Vec<(f64, Estimate)> {
        stages.iter().map(|stage| (stage.size, stage.estimate(|trial| self.of(trial, end)))).collect()
    }

    /// Its exponent of `n`.
    pub fn slope(self, stages: &[Stage], end: End) -> SlopeFit {
        SlopeFit::of_estimates(&self.estimates(stages, end))
    }

    /// For each sweep of the radius, the quantity against `n`, and then its exponent against that of the radius.
    pub fn plot(self, name: &str, sweeps: &[&[Run]], bound: Exponent) -> Plot {
        let exponents = |runs: &[Run]| (runs.len() > 1).then(|| self.exponents(runs, bound));
        let panels = sweeps.iter().flat_map(|runs| [Some(self.curves(runs)), exponents(runs)]).flatten();
        let caption = "Splines, fitted by the least empirical worst-case risk at a radius δ proportional to n^(−γ). \
                       Means over independent samples, with 95% intervals. Dashed lines have the bound's exponent.";
        Plot::new(&name.replace(' ', "-"), &format!("Splines: the {}", self.label()), caption, panels)
    }

    fn curves(self, runs: &[Run]) -> Panel {
        let empty = Panel::new(&runs[0].design.to_string(), Axis::log("sample size n"), Axis::log(self.label()));
        let shown = [0, runs.len() - 1].into_iter().dedup().map(|index| &runs[index]);
        shown.fold(empty, |panel, run| {
            let means =
                self.estimates(&run.stages, self.shown()).into_iter().map(|(size, estimate)| banded(size, &estimate));
            let panel = panel.with(Mark::Measured, &format!("γ = {}", run.design.decay), means);
            panel.with_slope(&format!("the bound's slope {:.2}", run.predicted).replace('-', "−"), run.predicted)
        })
    }

    fn exponents(self, runs: &[Run], bound: Exponent) -> Panel {
        let measured = |quantity: Quantity| {
            runs.iter().map(move |run| {
                let fit = quantity.slope(&run.stages, quantity.shown());
                let (low, high) = fit.interval(0.05);
                (run.design.decay, fit.slope, low, high)
            })
        };
        let least = runs[runs.len() - 1].design.decay;
        let decays = (0..=80).map(|step| f64::from(step) / 80.0).filter(|decay| *decay >= least);
        let label = match self {
            Quantity::WorstCase => "measured upper bound",
            Quantity::ShiftedExcess if runs[0].design.order == 1 => "measured lower bound",
            _ => "measured",
        };
        let panel = Panel::new(
            &runs[0].design.to_string(),
            Axis::linear("exponent γ of the radius"),
            Axis::linear("exponent of n"),
        )
        .with(Mark::Measured, label, measured(self))
        .with(
            Mark::Guide,
            "the paper's bound",
            decays.map(|decay| (decay, bound(Design { decay, ..runs[0].design }))),
        );
        match self == Quantity::WorstCase && runs[0].design.with_best {
            true => panel.with(Mark::Measured, "over the best spline", measured(Quantity::Regret)),
            false => panel,
        }
    }
}
