//! The rule by which simulations support a rate, with its guards, its mutants and its plot.

use itertools::Itertools;

use super::design::{Design, Flaw};
use super::simulation::{Stage, Trial, simulate};
use crate::checks::prelude::*;
use crate::stats::Estimate;

/// How far a slope may lie from the predicted one, in one dimension and in two.
const WINDOW: [f64; 2] = [0.075, 0.15];
/// The largest optimality gap, as a share of the excess natural risk.
const MAX_GAP: f64 = 0.05;

/// The family, the targets and the rule, as every claim about a rate states them.
pub const METHOD: &str = r"The family is the splines of degree $m = k$ on $N$ equal cells, as networks of one hidden
    layer within the budget $K$ and the level $M_n = \log n$; at full effort in two dimensions, ridge units with
    fixed inner weights. Covariates are uniform and move within the cube. Sixteen series of cosines in the unit
    Hölder ball take turns as the target, under a uniform noise that makes variance and bias equal at the first size.
    Width, budget and radius follow the paper's powers of $n$. Each fit minimizes the empirical worst-case risk over
    the family, up to a gap known by duality. A slope must lie within 0.075 of the predicted one, or 0.15 in two
    dimensions, and the bias must make up a quarter to three quarters of the error at every size. These slopes test
    only the power of $n$: the radius is too small for its terms to show, $c_1 = c_4 = 0$, and logarithmic factors
    are out of reach. Where a claim has a part on the radius, it shows at one $n$ and one $K$ that the fit is a
    minimizer and meets the bound, not that the bound is sharp.";

/// What is measured against the sample size.
#[derive(Clone, Copy, PartialEq)]
pub enum Quantity {
    WorstCase,
    ShiftedExcess,
    Error,
    ShiftedError,
    SkewedError,
    Misclassified,
}

impl Quantity {
    fn of(self, trial: &Trial) -> f64 {
        match self {
            Quantity::WorstCase => trial.worst_case.upper,
            Quantity::ShiftedExcess => trial.shifted_excess,
            Quantity::Error => trial.error,
            Quantity::ShiftedError => trial.shifted_error,
            Quantity::SkewedError => trial.skewed_error,
            Quantity::Misclassified => trial.misclassified,
        }
    }

    fn label(self) -> &'static str {
        match self {
            Quantity::WorstCase => "excess worst-case risk",
            Quantity::ShiftedExcess => "excess risk after the shift",
            Quantity::Error => "mean squared error",
            Quantity::ShiftedError | Quantity::SkewedError => "mean squared error after the shift",
            Quantity::Misclassified => "excess classification risk",
        }
    }
}

/// A rate, and the designs on which it is measured.
#[derive(Clone)]
pub struct Study {
    quantity: Quantity,
    /// The power of `log n` in the printed bound.
    logarithms: u32,
    designs: Vec<Design>,
    at_full_effort: Vec<Design>,
    controls: Vec<Flaw>,
}

impl Study {
    pub fn new(quantity: Quantity, logarithms: u32, designs: &[Design]) -> Study {
        Study { quantity, logarithms, designs: designs.to_vec(), at_full_effort: Vec::new(), controls: Vec::new() }
    }

    pub fn at_full_effort(self, designs: &[Design]) -> Study {
        Study { at_full_effort: designs.to_vec(), ..self }
    }

    /// Adds mutants that break a hypothesis of the first design, and face the same rule, logarithms included.
    pub fn controlled_by(self, flaws: &[Flaw]) -> Study {
        Study { controls: flaws.to_vec(), ..self }
    }

    fn measure(&self, lab: &Lab, name: &str) -> Outcome<Measurement> {
        let designs = self.designs.iter().chain(lab.effort().pick(&[][..], &self.at_full_effort));
        let runs: Vec<_> = designs.map(|&design| simulate(lab, design).map(|stages| (design, stages))).try_collect()?;
        let panels = runs.iter().map(|(design, stages)| self.panel(*design, stages));
        let title = format!("The {} against the sample size", self.quantity.label());
        let caption = "Means over independent samples, with 95% intervals. The dashed line has the predicted slope. \
                       The bias is the mean squared distance from the targets to the family.";
        let plot = Plot::new(&name.replace(' ', "-"), &title, caption, panels);
        let judged = runs.iter().map(|(design, stages)| self.guarded(*design, stages));
        Ok(judged.reduce(Measurement::and).ok_or_else(|| Stop::broken("no design"))?.with_plot(plot))
    }

    fn predicted(&self, design: Design) -> f64 {
        if self.quantity == Quantity::Misclassified { design.rate() / 2.0 } else { design.rate() }
    }

    /// The targets are fixed and take equal turns, so their differences are no sampling error. Taking out each
    /// one's known bias leaves the mean as it is, and keeps those differences out of its standard error.
    fn estimates(&self, stages: &[Stage]) -> Vec<(f64, Estimate)> {
        let estimate = |stage: &Stage| {
            let (bias, unit) = (stage.bias(), self.unit(stage));
            Estimate::of(&stage.trials.iter().map(|it| self.quantity.of(it) - unit * (it.bias - bias)).collect_vec())
        };
        stages.iter().map(|stage| (stage.size as f64, estimate(stage))).collect()
    }

    /// The quantity per unit of squared error.
    fn unit(&self, stage: &Stage) -> f64 {
        stage.mean(|it| self.quantity.of(it)) / stage.mean(|it| it.error)
    }

    fn judge(&self, rate: Rate, stages: &[Stage]) -> Measurement {
        let fits = stages.iter().map(|stage| stage.trials.len()).sum();
        rate.judge(&SlopeFit::of_estimates(&self.estimates(stages)), Evidence::Statistical, fits)
    }

    /// Judges the slope of the quantity, and that of the bias, which no fit in the family can escape.
    fn as_printed(&self, design: Design, stages: &[Stage]) -> Measurement {
        let sizes = stages.iter().map(|stage| stage.size as f64);
        let logarithm = SlopeFit::of_points(&sizes.map(|size| (size, libm::log(size))).collect_vec()).slope;
        let (predicted, window) = (self.predicted(design), WINDOW[design.dimension as usize - 1]);
        // The classification risk is bounded through a comparison that fixed targets do not make sharp.
        let below = if self.quantity == Quantity::Misclassified { f64::INFINITY } else { window };
        let logarithms = f64::from(self.logarithms) * logarithm;
        let total = self.judge(Rate::within(predicted, below, window).as_upper_bound(logarithms), stages);
        let bias = SlopeFit::of_points(&stages.iter().map(|stage| (stage.size as f64, stage.bias())).collect_vec());
        let rule = Rate::at_most(design.rate(), window).as_upper_bound(logarithms);
        let too_slow = rule.judge(&bias, Evidence::Numeric, 0).support == Support::Against;
        let support = if too_slow { Support::Against } else { total.support };
        Measurement { support, summary: format!("The bias alone has slope {:.2}.", bias.slope), ..total }
    }

    fn guarded(&self, design: Design, stages: &[Stage]) -> Measurement {
        let most = |of: &dyn Fn(&Stage) -> f64| stages.iter().map(of).fold(f64::NEG_INFINITY, f64::max);
        let share = |stage: &Stage| stage.bias() / stage.mean(|it| it.error);
        let (least_share, most_share) = (-most(&|stage| -share(stage)), most(&share));
        let gap = most(&|stage| stage.mean(|it| it.gap) / stage.mean(|it| it.excess));
        let norm = most(&|stage| stage.trials.iter().map(|it| it.norm).fold(0.0, f64::max));
        let spread = most(&|stage| stage.mean(|it| it.worst_case.width()) / stage.mean(|it| it.worst_case.upper));
        let (fit, first, last) =
            (SlopeFit::of_estimates(&self.estimates(stages)), &stages[0], &stages[stages.len() - 1]);
        let mut summary = format!(
            "{design}: slope {:.2} against {:.2}, from n = {} with {} units to n = {} with {}; \
             bias share {least_share:.2} to {most_share:.2}; optimality gap at most {} of the excess risk.",
            fit.slope,
            self.predicted(design),
            first.size,
            first.units,
            last.size,
            last.units,
            two_digits(gap.max(1e-6)),
        );
        if design.dimension > 1 {
            summary += " In two dimensions the rule shuts out the parametric rate, but no exponent within 0.15.";
        }
        Measurement { summary, ..self.as_printed(design, stages) }
            .provided(least_share >= 0.25 && most_share <= 0.75, "Bias and variance are out of balance.")
            .provided(gap <= MAX_GAP, "The fits are too far from the minimum.")
            .provided(norm <= 1.0, "A fit exceeds the norm budget or the truncation level.")
            .provided(self.quantity != Quantity::WorstCase || spread <= 0.1, "The worst case is not known to a tenth.")
    }

    fn panel(&self, design: Design, stages: &[Stage]) -> Panel {
        let banded = self.estimates(stages).into_iter().map(|(size, estimate)| {
            let (low, high) = estimate.interval(0.05);
            (size, estimate.mean, low, high)
        });
        let predicted = self.predicted(design);
        let panel = Panel::new(&design.to_string(), Axis::log("sample size n"), Axis::log(self.quantity.label()))
            .with(Mark::Measured, "measured", banded)
            .with_slope(&format!("slope {predicted:.2}"), predicted);
        // The bias is drawn as its share of the quantity, whose units depend on the loss.
        let bias = |stage: &Stage| stage.bias() * self.unit(stage);
        match self.quantity {
            Quantity::Misclassified => panel,
            _ => panel.with(Mark::Line, "its part due to bias", stages.iter().map(|it| (it.size as f64, bias(it)))),
        }
    }

    /// The false rates that the first design must reject. They are stated without logarithms.
    fn false_rates(&self) -> Vec<(&'static str, Rate)> {
        let predicted = self.predicted(self.designs[0]);
        let parametric = ("the parametric rate", Rate::at_most(-1.0, WINDOW[0]));
        if self.quantity == Quantity::Misclassified {
            return vec![parametric];
        }
        let faster = ("exponent 0.15 faster", Rate::at_most(predicted - 0.15, WINDOW[0]));
        vec![faster, ("exactly 0.15 slower", Rate::near(predicted + 0.15, WINDOW[0])), parametric]
    }
}

/// Adding a rate to a claim.
pub trait WithRate {
    /// Adds the statement and its mutants.
    fn rate(self, name: &'static str, statement: &str, study: Study) -> Claim;
}

impl WithRate for Claim {
    fn rate(self, name: &'static str, statement: &str, study: Study) -> Claim {
        let (design, printed) = (study.designs[0], study.clone());
        let mut claim = self.statement(name, statement, measured(move |lab| printed.measure(lab, name)));
        for (change, rate) in study.false_rates() {
            let study = study.clone();
            let check = measured(move |lab| Ok(study.judge(rate, &simulate(lab, design)?)));
            claim = claim.mutant(&format!("{name}: {change}"), check);
        }
        for &flaw in &study.controls {
            let change = if flaw == Flaw::FrozenWidth { "the width frozen" } else { "a rough target under loud noise" };
            let study = study.clone();
            let check = measured(move |lab| Ok(study.as_printed(design, &simulate(lab, design.with_flaw(flaw))?)));
            claim = claim.mutant(&format!("{name}: {change}"), check);
        }
        claim
    }
}
