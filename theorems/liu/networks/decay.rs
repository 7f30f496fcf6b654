//! Errors against the width of a network, and the rule by which their slopes are judged.

use itertools::Itertools;

use crate::checks::prelude::*;

/// What `√(log N)` adds to a slope at the widths tried.
const LOGARITHM: f64 = 0.1;

/// A quantity measured at several widths, with the slope predicted for it.
#[derive(Clone)]
pub struct Decay {
    pub dimension: usize,
    /// The other parameters, such as `m = 1, α = 1.5`.
    pub setting: String,
    pub predicted: f64,
    pub points: Vec<(f64, f64)>,
}

impl Decay {
    pub fn fit(&self) -> SlopeFit {
        SlopeFit::of_points(&self.points)
    }

    /// The window around the predicted slope plus `shift`. In two dimensions the widths span less, and the
    /// largest error over the square carries a logarithm.
    fn rate(&self, shift: f64) -> Rate {
        let (below, above) = if self.dimension == 1 { (0.075, 0.075) } else { (0.15, 0.25) };
        Rate::within(self.predicted + shift, below, above)
    }

    fn judge(&self, rate: Rate) -> Measurement {
        rate.judge(&self.fit(), Evidence::Numeric, self.points.len())
    }
}

/// Judges the predicted slopes as upper bounds. Each must be met, within its window.
pub fn as_predicted(decays: &[Decay]) -> Measurement {
    let judged = decays.iter().map(|decay| decay.judge(decay.rate(0.0).as_upper_bound(LOGARITHM)));
    let by_dimension = decays.chunk_by(|a, b| a.dimension == b.dimension).map(|group| {
        let slopes =
            group.iter().map(|it| format!("{:.2} against {:.2} ({})", it.fit().slope, it.predicted, it.setting));
        format!("For d = {}: {}.", group[0].dimension, slopes.format("; "))
    });
    Measurement { summary: by_dimension.format(" ").to_string(), ..gravest(judged) }
}

/// Judges slopes that are off by `shift` in one of the dimensions. A single setting that supports them saves them.
pub fn shifted(decays: &[Decay], dimension: usize, shift: f64) -> Measurement {
    let settings = decays.iter().filter(|decay| decay.dimension == dimension);
    let judged = settings.map(|decay| decay.judge(decay.rate(shift))).collect_vec();
    let count = |support| judged.iter().filter(|measurement| measurement.support == support).count();
    let (accepted, rejected) = (count(Support::For), count(Support::Against));
    let summary = format!("Of {} settings, {rejected} reject it and {accepted} support it.", judged.len());
    let all = gravest(judged.into_iter());
    Measurement { summary, support: if accepted > 0 { Support::For } else { all.support }, ..all }
}

/// Judges the claim that no slope exceeds the predicted one.
pub fn no_steeper(decays: &[Decay], predicted: fn(&Decay) -> f64) -> Measurement {
    gravest(decays.iter().map(|decay| decay.judge(Rate::at_most(predicted(decay), LOGARITHM))))
}

fn gravest(judged: impl Iterator<Item = Measurement>) -> Measurement {
    judged.reduce(Measurement::and).expect("something was measured")
}

/// One panel for each dimension, with the predicted slopes drawn in.
pub fn panels(decays: &[Decay], quantity: &str) -> Vec<Panel> {
    let panel = |group: &[Decay]| {
        let axes = Panel::new(&format!("d = {}", group[0].dimension), Axis::log("width"), Axis::log(quantity));
        group.iter().fold(axes, |panel, decay| {
            panel.with(Mark::Measured, &decay.setting, decay.points.clone()).with_slope("", decay.predicted)
        })
    };
    decays.chunk_by(|a, b| a.dimension == b.dimension).map(panel).collect()
}

/// The geometric mean, whose slope on log-log axes is the mean of the slopes.
pub fn typical(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    libm::exp(values.map(libm::log).sum::<f64>() / count)
}

/// The largest absolute value.
pub fn largest(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(0.0, |largest, value| value.abs().max(largest))
}

/// The fits of networks of one order to targets of one smoothness.
pub struct Study {
    pub dimension: usize,
    pub order: usize,
    pub smoothness: f64,
    /// Each width, with the outcomes for each target.
    pub fits: Vec<(usize, Vec<Fit>)>,
}

/// The largest errors of one network, and its norm `κ`.
pub struct Fit {
    pub value: f64,
    pub gradient: f64,
    pub norm: f64,
}

impl Study {
    /// The smoothness beyond which Theorem 3.4 promises no faster rate.
    pub fn breakpoint(&self) -> f64 {
        (self.dimension + 2 * self.order + 1) as f64 / 2.0
    }

    /// The slope predicted for the error in a derivative of this order.
    pub fn error_slope(&self, derivative: f64) -> f64 {
        (derivative - self.smoothness.min(self.breakpoint())) / self.dimension as f64
    }

    /// The slope of the norm budget.
    pub fn budget_slope(&self) -> f64 {
        (self.breakpoint() - self.smoothness).max(0.0) / self.dimension as f64
    }

    /// The typical value of a quantity at each width.
    pub fn decay(&self, predicted: f64, quantity: fn(&Fit) -> f64) -> Decay {
        let points = self.fits.iter().map(|(width, fits)| (*width as f64, typical(fits.iter().map(quantity))));
        let setting = format!("m = {}, α = {}", self.order, self.smoothness);
        Decay { dimension: self.dimension, setting, predicted, points: points.collect() }
    }
}
