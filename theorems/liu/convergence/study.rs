//! The rule by which simulations support a bound, with its guards and its mutants.

use itertools::Itertools;

use super::design::{Design, Exponent, Task, Width};
use super::quantity::{End, Quantity, Run};
use super::simulation::{Stage, Trial, simulate};
use crate::checks::prelude::*;

/// How far a slope may exceed the predicted one.
const WINDOW: f64 = 0.075;
/// The same for the classification risk, which few values of the covariate decide, and which scatters twice as much.
const WIDE_WINDOW: f64 = 0.15;
/// The largest optimality gap, as a share of the excess natural risk plus what the ball adds to the least risk.
const MAX_GAP: f64 = 0.05;

/// The family, the model and the rule, as every claim about a rate states them.
pub const METHOD: &str = r"Rates are measured on splines of degree $m = k$ with 6 to 48 cells, which are networks of
    one hidden layer with fixed inner weights. One covariate is uniform on three points a cell, and eight functions
    in the unit Hölder ball take turns as the target. The budget $K$ is the norm of the target's nearest spline, and
    the radius is proportional to $n^{-\gamma}$. Each fit minimizes the empirical worst-case risk within the budget,
    up to a gap known by duality. At every $\gamma$ the exponent of $n$ may exceed the bound's by at most 0.075.
    Logarithmic factors are out of reach.";
/// The noise, for Huber's loss and for least squares.
pub const NOISE: &str = r"The noise is $\pm 1/4$, or $\pm 3$ once in 16 times. Huber's threshold is 2, which is at
    least $4 M_n$ for $M_n = (\log n)/64$.";
/// The noise for the check loss.
pub const BINS: &str = r"The check loss has level 0.3 and uniform noise of range 1. Its responses are counted in one
    bin on each side of the quantile, and spread evenly within it.";

/// A bound on a quantity, and the designs on which it is measured. Those of a sweep of the radius come in a row.
#[derive(Clone)]
pub struct Study {
    quantity: Quantity,
    exponent: Exponent,
    /// The power of `log n` in the bound.
    logarithms: u32,
    designs: Vec<Design>,
    at_full_effort: Vec<Design>,
    /// What each changes, its bound, and its design if it has one of its own.
    mutants: Vec<(&'static str, Exponent, Option<Design>)>,
}

impl Study {
    /// The bound of Theorem 4.2 or 4.4, with this power of `log n`.
    pub fn new(quantity: Quantity, logarithms: u32, designs: impl IntoIterator<Item = Design>) -> Study {
        let designs = designs.into_iter().collect();
        Study { quantity, exponent: Design::printed, logarithms, designs, at_full_effort: vec![], mutants: vec![] }
    }

    /// Another bound.
    pub fn bounded_by(self, exponent: Exponent) -> Study {
        Study { exponent, ..self }
    }

    pub fn at_full_effort(self, designs: impl IntoIterator<Item = Design>) -> Study {
        Study { at_full_effort: designs.into_iter().collect(), ..self }
    }

    /// Adds a false bound, without logarithms, which one of the designs must reject.
    pub fn rejecting(mut self, change: &'static str, exponent: Exponent) -> Study {
        self.mutants.push((change, exponent, None));
        self
    }

    /// Adds the false bound whose rate is faster.
    pub fn rejecting_a_faster_rate(self) -> Study {
        self.rejecting("an exponent 0.2 faster", |design| design.printed() - 0.2)
    }

    /// Adds the false bound that has no term in the radius.
    pub fn rejecting_any_radius(self) -> Study {
        self.rejecting("no term in δ", Design::rate)
    }

    /// Adds the false statement that this design keeps the rate at a radius that falls with this exponent only.
    pub fn rejecting_the_decay(mut self, design: Design, decay: f64) -> Study {
        self.mutants.push(("a radius beyond the threshold", Design::rate, Some(Design { decay, ..design })));
        self
    }

    /// Adds the false bounds that improve a term of the bound for any width.
    pub fn rejecting_smaller_terms(self) -> Study {
        self.rejecting("the approximation term divided by N", |it| {
            (it.approximation() - 1.0 / it.growth()).max(it.stochastic())
        })
        .rejecting("√S for S", |it| it.approximation().max(it.stochastic() - 0.5 / it.growth()))
    }

    fn runs(&self, lab: &Lab) -> Outcome<Vec<Run>> {
        let designs = self.designs.iter().chain(lab.effort().pick(&[][..], &self.at_full_effort));
        designs
            .map(|&design| Ok(Run { design, stages: simulate(lab, design)?, predicted: (self.exponent)(design) }))
            .collect()
    }

    /// Support must come without the logarithms, and an accusation in spite of them. Only a lower bound accuses.
    fn judge(&self, Run { stages, predicted, .. }: &Run) -> Measurement {
        let logarithm = SlopeFit::of_points(&stages.iter().map(|it| (it.size, libm::log(it.size))).collect_vec()).slope;
        let window = if self.quantity == Quantity::Misclassified { WIDE_WINDOW } else { WINDOW };
        let rate = Rate::at_most(*predicted, window).as_upper_bound(f64::from(self.logarithms) * logarithm);
        let fits = stages.iter().map(|stage| stage.trials().count()).sum();
        let at = |end| rate.judge(&self.quantity.slope(stages, end), Evidence::Statistical, fits);
        let support = match at(End::Lower).support {
            Support::Against => Support::Against,
            _ => at(End::Upper).support.min(Support::Unclear),
        };
        Measurement { support, ..at(self.quantity.shown()) }
    }

    fn measure(&self, lab: &Lab, name: &str) -> Outcome<Measurement> {
        let runs = self.runs(lab)?;
        let sweeps = runs.chunk_by(|a, b| Design { decay: a.design.decay, ..b.design } == a.design).collect_vec();
        let judged = sweeps.iter().flat_map(|runs| self.sweep(runs));
        let all = judged.reduce(Measurement::and).ok_or_else(|| Stop::broken("no design"))?;
        // The plot of a constant would only magnify its noise.
        let is_constant = runs.iter().all(|run| run.predicted == 0.0);
        Ok(if is_constant { all } else { all.with_plot(self.quantity.plot(name, &sweeps, self.exponent)) })
    }

    /// Judges designs that differ in the radius alone, of which the first has the least.
    fn sweep(&self, runs: &[Run]) -> Option<Measurement> {
        let (first, stages) = (&runs[0], || runs.iter().flat_map(|run| run.stages.iter()));
        let mean = |stage: &Stage, of: fn(&Trial) -> f64| stage.estimate(of).mean;
        let gap = stages().map(|it| mean(it, |it| it.gap) / (mean(it, |it| it.risks.excess) + it.model.price()));
        let (gap, trials) = (gap.fold(1e-3, f64::max), || first.stages.iter().flat_map(Stage::trials));
        let binds = trials().filter(|trial| trial.norm > 0.99).count() as f64 / trials().count() as f64;
        let shares = first.stages.iter().map(|stage| stage.bias / mean(stage, |it| it.risks.error)).collect_vec();
        let is_admitted = stages().flat_map(Stage::trials).all(|trial| trial.norm <= 1.0 + 1e-9 && trial.height <= 1.0);
        // Where the radius is small and nothing biases the fit, the statistical error is what is measured.
        let Design { task, width, decay, .. } = first.design;
        let is_plain = width == Width::Tuned && decay == 1.0 && !matches!(task, Task::SkewedHuber | Task::NoisyLabels);
        let summary = format!(
            "{} The budget binds in {:.0}% of the fits at γ = {decay}, and optimality gaps stay within {}% of the \
             excess risk and the cost of the ball.",
            self.account(runs),
            100.0 * binds,
            two_digits(100.0 * gap),
        );
        let judged = runs.iter().map(|run| self.judge(run)).reduce(Measurement::and)?;
        let guarded = Measurement { summary, ..judged }
            .provided(gap <= MAX_GAP, "The fits are too far from the minimum.")
            .provided(is_admitted, "A fit exceeds the norm budget or the truncation level.")
            .provided(!is_plain || binds >= 0.25, "The budget seldom binds.")
            .provided(
                !is_plain || shares.iter().all(|it| (0.2..=0.9).contains(it)),
                "Bias and variance are out of balance.",
            );
        Some(guarded)
    }

    /// The exponents of a sweep, and the figures that show whether the radius matters in it.
    fn account(&self, runs: &[Run]) -> String {
        let list = |of: &dyn Fn(&Run) -> f64| runs.iter().map(|run| format!("{:.2}", of(run))).join(", ");
        let (design, widest) = (runs[0].design, &runs[runs.len() - 1].stages);
        let (first, last) = (&widest[0], &widest[widest.len() - 1]);
        let mut account = format!(
            "{design}, n from {:.0e} to {:.0e}, δ up to {:.0e}: at γ = {} the exponent is {}, against {}.",
            first.size,
            last.size,
            first.model.worst_case.radius,
            runs.iter().map(|run| run.design.decay).join(", "),
            list(&|run| self.quantity.slope(&run.stages, self.quantity.shown()).slope),
            list(&|run| run.predicted),
        );
        if self.quantity == Quantity::WorstCase && design.with_best && runs.len() > 1 {
            let regrets = list(&|run| Quantity::Regret.slope(&run.stages, End::Upper).slope);
            account += &format!(" Over the best spline it is {regrets}.");
        }
        if self.quantity == Quantity::SkewedError {
            let share = first.model.skew().powi(2) / first.estimate(|it| it.risks.skewed_error).mean;
            account += &format!(" At that δ the skew's square is {} of the error.", two_digits(share));
        }
        account + &flipped(&runs[runs.len() - 1])
    }

    /// The design that speaks most against a bound.
    fn gravest(&self, lab: &Lab) -> Outcome<Measurement> {
        let runs = self.runs(lab)?;
        let judged = runs.iter().rev().map(|run| Measurement {
            summary: format!("{}, γ = {}.{}", run.design, run.design.decay, flipped(run)),
            ..self.judge(run)
        });
        judged.max_by_key(|it| it.support).ok_or_else(|| Stop::broken("no design"))
    }
}

/// A sentence on how many labels are flipped in a sample, if it has labels.
fn flipped(Run { design, stages, .. }: &Run) -> String {
    let [first, last] = [0, stages.len() - 1].map(|index| stages[index].size * stages[index].model.flips());
    match design.has_labels() {
        true => format!(" The mean number of flipped labels goes from {first:.0e} to {last:.0e}."),
        false => String::new(),
    }
}

/// The builder method that adds a part of some kind, such as [`Claim::statement`].
type Add = fn(Claim, &str, &str, Check) -> Claim;

/// Adding a measured bound to a claim.
pub trait WithRate: Sized {
    /// Adds a part and its mutants.
    fn rate_as(self, add: Add, name: &'static str, statement: &str, study: Study) -> Claim;

    /// Adds a statement and its mutants.
    fn rate(self, name: &'static str, statement: &str, study: Study) -> Claim {
        self.rate_as(Claim::statement, name, statement, study)
    }
}

impl WithRate for Claim {
    fn rate_as(self, add: Add, name: &'static str, statement: &str, study: Study) -> Claim {
        let printed = study.clone();
        let claim = add(self, name, statement, measured(move |lab| printed.measure(lab, name)));
        study.mutants.iter().fold(claim, |claim, &(change, exponent, design)| {
            let designs = design.map_or_else(|| study.designs.clone(), |design| vec![design]);
            let mutant = Study::new(study.quantity, 0, designs).bounded_by(exponent);
            claim.mutant(&format!("{name}: {change}"), measured(move |lab| mutant.gravest(lab)))
        })
    }
}
