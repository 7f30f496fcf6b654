//! Example 1: linear prediction with a Lipschitz loss, at order 1.

use serde_json::Value;

use super::experiment::{Prediction, experiment, with_mutants};
use super::labels;
use super::populations::Classifiers;
use crate::checks::prelude::*;
use crate::theorems::gao::localization::setting::{Class, Constants, Guarantee};
use crate::theorems::gao::localization::table::Table;
use crate::theorems::gao::localization::{corollary_5, regularizer};

/// The statements that are about a sample.
const GUARANTEES: &[&str] = &["regression", "classification", "classification, sampled", "robust loss"];

pub fn claim() -> Claim {
    let claim = Claim::new("gao/example-1", "The stated radius covers linear prediction with a Lipschitz loss")
        .method(
            r"Laws on two or three points $(x, y)$ and up to three slopes $\theta$, with the loss $L |u|$ in regression
              and $L (1 - u)_+$ in classification. The constant $C$ is computed, and every sample is enumerated. The
              printed count of shells is taken only where it is positive. The experiment samples 16 classifiers on the
              corners of a cube in five dimensions, with noisy labels.",
        )
        .statement(
            "regression",
            r"Let $C = \ln E \exp(a \|x\|^2)$ be finite, $\|\theta\| \le B$, and the loss $\ell(\theta \cdot x - y)$
              with $\ell$ attaining its Lipschitz norm $L$ at infinity. Put $\tau = 2 (1 + C)/a$, $r_* = C/(a n)$,
              $\rho_n = 2 L \sqrt{\tau t/n} + 4 L^2 \sqrt{r_*} + 2 L/(n \sqrt{r_*})$ and $\epsilon_n = 4 L^2 r_* + 2L/n$.
              With probability at least $1 - \lceil \log_2(L B \sqrt{\tau t n}) \rceil e^{-t}$ every $\theta$ has
              $E f - E_n f \le \rho_n \|\theta\| + \epsilon_n$.",
            printed(Task::Regression, |_| Ratio::ONE).starting_from(noisy_label(4, 100, 10)),
        )
        .finding(Weight::Substantive, labels::CAUSE, r"With labels that move, the radius of order $n^{-1/2}$ survives.")
        .repair(
            "labels that move",
            r"Give $(x, y)$ the Euclidean norm, take $C$ for the pair, and apply the repair of Corollary 5 with the
              variation $\sqrt{1 + \|\theta\|^2}$.",
            moving_labels(1).starting_from(noisy_label(1, 100, 5)).starting_from(noisy_label(1, 400, 2)),
        )
        .mutant("the variation in x alone", moving_labels(0).starting_from(noisy_label(1, 100, 5)))
        .statement(
            "classification",
            r"The same bound for the loss $\ell(y \theta \cdot x)$ with $y = \pm 1$, where the count is positive.",
            printed(Task::Classification, |_| Ratio::ONE).starting_from(flat_loss()),
        )
        .finding(
            Weight::EdgeCase,
            r"The labels do no harm here, as $y x$ has the same constant $C$. But the example inherits the factor $L^2$ of
              Corollary 5, and its generous $\tau$ does not make up for that when $L$ and $t$ are both small.",
            r"With the repair of that corollary, the radius of order $n^{-1/2}$ survives.",
        )
        .repair(
            "classification, linear in L",
            r"The repair of Corollary 5, applied to $y x$ with these $\tau$ and $r_*$.",
            classification(Ratio::ONE).starting_from(fair_margin(Ratio::ONE, 400)).starting_from(flat_loss()),
        )
        .mutant("radius/16", classification(ratio(1, 16)).starting_from(fair_margin(Ratio::ONE, 400)))
        .statement(
            "classification, sampled",
            r"The printed bound holds at $L = 1$ for the hinge loss in five dimensions, and the radius needed falls like $n^{-1/2}$.",
            experiment::<Classifiers>(Prediction::Guarantee),
        );
    with_mutants::<Classifiers>(claim)
        .statement(
            "regularizer",
            r"The penalty is the regularizer: $R_{P_n,1}(\rho; f) = \rho \|\theta\|$.",
            penalty(|_| Ratio::ONE).starting_from(steep_loss()),
        )
        .finding(
            Weight::Slip,
            r"A factor $L$ is missing.",
            r"The hinge and logistic losses have $L = 1$, and are not affected.",
        )
        .repair(
            "regularizer, with L",
            r"On $X = \mathbb{R}^d$, $R_{P_n,1}(\rho; f) = L \rho \|\theta\|$.",
            penalty(Ratio::clone),
        )
        .mutant("1.01 L", penalty(|lipschitz| lipschitz * ratio(101, 100)).starting_from(steep_loss()))
        .statement(
            "robust loss",
            r"In classification, the bound holds with $R_{P_n,1}(\rho_n; f)$ in place of $\rho_n \|\theta\|$.",
            printed(Task::Classification, Ratio::clone).starting_from(fair_margin(ratio(1, 100), 100)),
        )
        .finding(
            Weight::Slip,
            r"The regularizer is $L \rho_n \|\theta\|$, and $\rho_n$ already holds a factor $L$, so a small $L$ enters
              twice.",
            r"On $X = \mathbb{R}^d$ and with the radius $\rho_n/L$, this is the bound for classification above.",
        )
        .uses_for(GUARANTEES, "gao/corollary-5", &["bound"])
        .uses_for(GUARANTEES, "gao/lemma-16", &["bound"])
        .uses_for(GUARANTEES, "gao/lemma-5", &["transport inequality", "constant"])
        .uses_for(&["regularizer", "robust loss"], "gao/lemma-1", &["equality"])
}

fn noisy_label(label: i64, size: usize, level: i64) -> Value {
    let law = json!([{ "x": "1/10", "y": 0, "weight": 1 }, { "x": "-1/10", "y": label, "weight": 1 }]);
    json!({ "law": law, "B": 1, "class": [{ "θ": 0 }], "L": 1, "a": 4, "n": size, "t": level })
}

fn fair_margin(lipschitz: Ratio, size: usize) -> Value {
    let law = json!([{ "x": 1, "y": 1, "weight": 1 }, { "x": -1, "y": 1, "weight": 1 }]);
    json!({ "law": law, "B": 1 / &lipschitz, "class": [{ "θ": 1 }], "L": lipschitz, "a": 4, "n": size, "t": 6 })
}

fn flat_loss() -> Value {
    let law = json!([{ "x": 10, "y": 1, "weight": 1 }, { "x": 10, "y": -1, "weight": 1 }]);
    json!({ "law": law, "B": 100, "class": [{ "θ": 100 }, { "θ": -100 }], "L": "1/100", "a": 1, "n": 1, "t": "1/100" })
}

fn steep_loss() -> Value {
    json!({ "sample": [{ "x": 1, "y": 0, "weight": 1 }], "θ": 1, "L": 2, "ρ": "1/2" })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Task {
    Regression,
    Classification,
}

impl Task {
    fn point(self, case: &mut Case) -> Outcome<Point> {
        let x = case.number("x", "[-10, 10]")?;
        let y = match self {
            Task::Regression => case.number("y", "[-4, 4]")?,
            Task::Classification => case.choice("y", &[1, -1])?.into(),
        };
        Ok(vec![x, y])
    }

    /// The loss at `L = 1`.
    fn loss(self, slope: &Ratio, point: &Point) -> Ratio {
        match self {
            Task::Regression => (slope * &point[0] - &point[1]).abs(),
            Task::Classification => (1 - slope * &point[0] * &point[1]).max(Ratio::ZERO),
        }
    }
}

/// Linear predictors under a finite law.
struct Predictors {
    table: Table,
    lipschitz: Ratio,
    constants: Constants,
    /// `√r*`.
    root: Real,
}

impl Predictors {
    /// The first `moving` coordinates of `(x, y)` count in `C`, and `label_slope` counts in the variation.
    fn read(case: &mut Case, task: Task, moving: usize, label_slope: i64) -> Outcome<Predictors> {
        let law = case.distribution("law", 2..=3, |case| task.point(case))?;
        case.assume("x is not always 0", law.points().iter().any(|point| !point[0].is_zero()))?;
        let radius = case.number("B", "(0, 100]")?;
        let slopes = case.list("class", 1..=3, |case| case.number("θ", Range::closed(-&radius, &radius)))?;
        let (lipschitz, rate) = (case.number("L", "(0, 4]")?, case.number("a", "(0, 4]")?);
        let size = case.integer("n", 1..=if law.points().len() == 2 { 400 } else { 12 })?;
        let moment = law.mean(|point| (Norm::L2.power(&point[..moving], &2.into()) * &rate).exp()).ln();
        case.show("C", &moment);
        let variation = |slope: &Ratio| Real::from(slope.pow(2) + label_slope.pow(2)).sqrt();
        let losses = |slope| law.points().iter().map(|point| &lipschitz * task.loss(slope, point)).collect();
        let (rows, variations) = slopes.iter().map(|slope| (losses(slope), variation(slope))).unzip();
        Ok(Predictors {
            table: Table { weights: law.weights().to_vec(), rows, variations, size },
            constants: Constants::read(case, size, 2 * (1 + &moment) / &rate, variation(&radius))?,
            root: (moment / rate / size as i64).sqrt(),
            lipschitz,
        })
    }

    fn mended(&self, case: &mut Case) -> Guarantee {
        case.cite(Fact::BOLLEY_VILLANI);
        corollary_5::mended(&self.constants, &self.lipschitz, &self.root)
    }

    fn test(&self, case: &mut Case, guarantee: &Guarantee) -> Comparison {
        guarantee.against(case, &self.constants.level, self.table.failure(&guarantee.slope, &guarantee.remainder))
    }
}

/// The printed guarantee, with its radius times `scale(L)`.
fn printed(task: Task, scale: fn(&Ratio) -> Ratio) -> ForAll {
    for_all(move |case| {
        let predictors = Predictors::read(case, task, 1, 0)?;
        let mut guarantee = corollary_5::printed(case, &predictors.constants, &predictors.lipschitz, &predictors.root)?;
        guarantee.slope *= scale(&predictors.lipschitz);
        Ok(predictors.test(case, &guarantee))
    })
    .instances(100)
}

fn moving_labels(label_slope: i64) -> ForAll {
    for_all(move |case| {
        let predictors = Predictors::read(case, Task::Regression, 2, label_slope)?;
        let guarantee = predictors.mended(case);
        Ok(predictors.test(case, &guarantee))
    })
    .instances(100)
}

/// The repaired guarantee, with its radius times `scale`.
fn classification(scale: Ratio) -> ForAll {
    for_all(move |case| {
        let predictors = Predictors::read(case, Task::Classification, 1, 0)?;
        let guarantee = predictors.mended(case);
        Ok(predictors.test(case, &Guarantee { slope: &guarantee.slope * &scale, ..guarantee }))
    })
    .instances(100)
}

/// The regularizer is `factor(L) ρ |θ|`.
fn penalty(factor: fn(&Ratio) -> Ratio) -> ForAll {
    for_all(move |case| {
        let sample = case.distribution("sample", 1..=3, |case| Task::Regression.point(case))?;
        let (slope, lipschitz) = (case.number("θ", "[-10, 10]")?, case.number("L", "(0, 4]")?);
        let radius = case.number("ρ", "(0, 10]")?;
        let loss = |point: &Point| Real::from(&lipschitz * Task::Regression.loss(&slope, point));
        let gain = regularizer::on_the_line(case, sample, loss, &(&lipschitz * slope.abs()).into(), &radius)?;
        Ok(equal(gain, factor(&lipschitz) * radius * slope.abs()).named("the regularizer", "the penalty"))
    })
    .instances(100)
}
