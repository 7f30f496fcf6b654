//! Example 1: linear prediction with a Lipschitz loss, at order 1.

use serde_json::Value;

use super::experiment::{Prediction, experiment, with_mutants};
use super::labels;
use super::populations::Classifiers;
use crate::checks::prelude::*;
use crate::theorems::families::tables::listed;
use crate::theorems::gao::localization::guarantee::{Constants, Guarantee, Penalty};
use crate::theorems::gao::localization::setting::Class;
use crate::theorems::gao::localization::table::ClassTable;
use crate::theorems::gao::localization::{corollary_5, regularizer};

/// The statements that are about a sample.
const GUARANTEES: &[&str] = &["regression", "classification", "classification, sampled", "robust loss"];

const REGRESSION: &str = r"Let the loss be $f = \ell(\theta \cdot x - y)$.";
const CLASSIFICATION: &str = r"Let the loss be $f = \ell(y \theta \cdot x)$ with $y = \pm 1$.";
const SETTING: &str = r"Let $\ell$ attain its Lipschitz norm $L$ at infinity, let $\|\theta\| \le B = \kappa$, and let
    $C = \ln E \exp(a \|x\|^2)$ be finite. Put $\tau = 2 (1 + C)/a$, $r_* = C/(a n)$, $\rho_n = 2 L \sqrt{\tau t/n} + 4
    L^2 \sqrt{r_*} + 2 L/(n \sqrt{r_*})$ and $\epsilon_n = 4 L^2 r_* + 2L/n$. With probability at least
    $1 - \lceil \log_2(L \kappa \sqrt{\tau t n}) \rceil e^{-t}$, where that count is positive, every $\theta$ has";
const PENALTY: &str = r"$E f - E_n f \le \rho_n \|\theta\| + \epsilon_n$.";
const ROBUST_LOSS: &str = r"$E f - E_n f \le R_{P_n,1}(\rho_n; f) + \epsilon_n$.";

const REGULARIZER: &str = r"As a function of $x$ the loss is $L \|\theta\|$-Lipschitz, and attains that norm at
    infinity. So $R_{P_n,1}(\rho; f) = L \rho \|\theta\|$, by Lemma 1.";

/// The penalty on the slope alone.
const ON_SLOPE: Penalty = Penalty::Variation("‖θ‖");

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
            &format!("{REGRESSION} {SETTING} {PENALTY}"),
            printed(Task::Regression, ON_SLOPE).starting_from(noisy_label(4, 100, 10)),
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
            &format!("{CLASSIFICATION} {SETTING} {PENALTY}"),
            printed(Task::Classification, ON_SLOPE).starting_from(flat_loss()),
        )
        .finding(
            Weight::EdgeCase,
            r"The labels do no harm here, as $y x$ has the same constant $C$. But the example inherits the factor $L^2$
              of Corollary 5, and its generous $\tau$ does not make up for that when $L$ and $t$ are both small.",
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
            r"The printed bound holds at $L = 1$ for the hinge loss in five dimensions, and the radius needed falls like
              $n^{-1/2}$.",
            experiment::<Classifiers>(Prediction::Guarantee),
        );
    with_mutants::<Classifiers>(claim)
        .statement(
            "regularizer",
            r"Let the loss be $f = \ell(\theta \cdot x - y)$, where $\ell$ attains its Lipschitz norm $L$ at infinity
              and only $x$ may move. The penalty is the regularizer: $R_{P_n,1}(\rho; f) = \rho \|\theta\|$.",
            penalty("ρ ‖θ‖", |_| Ratio::ONE).starting_from(steep_loss()),
        )
        .finding(
            Weight::Slip,
            r"A factor $L$ is missing.",
            r"The hinge and logistic losses have $L = 1$, and are not affected.",
        )
        .repair(
            "regularizer, with L",
            r"On $X = \mathbb{R}^d$, $R_{P_n,1}(\rho; f) = L \rho \|\theta\|$.",
            penalty("L ρ ‖θ‖", Ratio::clone),
        )
        .mutant("1.01 L", penalty("L ρ ‖θ‖", |lipschitz| lipschitz * ratio(101, 100)).starting_from(steep_loss()))
        .statement(
            "robust loss",
            &format!("{CLASSIFICATION} {SETTING} {ROBUST_LOSS}"),
            printed(Task::Classification, Penalty::Regularizer).starting_from(fair_margin(ratio(1, 100), 100)),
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
    let class = json!([{ "θ": 100 }, { "θ": -100 }]);
    json!({ "law": law, "B": 100, "class": class, "L": "1/100", "a": 1, "n": 1, "t": "1/100" })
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

    /// Shows a law of `(x, y)` and the loss in a counterexample.
    fn show(self, case: &mut Case, name: &str, law: &Distribution) {
        case.show(name, listed(law.points(), law.weights()));
        case.show("the loss", if self == Task::Regression { "L |θx − y|" } else { "L max(0, 1 − yθx)" });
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
    table: ClassTable,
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
        let (tau, fixed_point) = (2 * (1 + &moment) / &rate, &moment / &rate / size as i64);
        task.show(case, "the law of (x, y)", &law);
        case.show("C", &moment);
        case.show("τ", &tau);
        case.show("r*", &fixed_point);
        let variation = |slope: &Ratio| Real::from(slope.pow(2) + label_slope.pow(2)).sqrt();
        let losses = |slope| law.points().iter().map(|point| &lipschitz * task.loss(slope, point)).collect();
        let (rows, variations) = slopes.iter().map(|slope| (losses(slope), variation(slope))).unzip();
        let table = ClassTable { weights: law.weights().to_vec(), rows, variations, size };
        table.show_members(case);
        let constants = Constants::read(case, size, tau, variation(&radius))?;
        Ok(Predictors { table, lipschitz, constants, root: fixed_point.sqrt() })
    }

    fn repaired(&self, case: &mut Case, penalty: Penalty) -> Guarantee {
        case.cite(Fact::BOLLEY_VILLANI);
        Guarantee { penalty, ..corollary_5::repaired(&self.constants, &self.lipschitz, &self.root) }
    }

    /// Tests a guarantee, with its radius times `scale`.
    fn test(&self, case: &mut Case, guarantee: &Guarantee, scale: &Ratio) -> Comparison {
        let (slope, remainder) = guarantee.bound(case, &self.constants);
        guarantee.against(case, &self.constants, self.table.failure(&(slope * scale), &remainder))
    }
}

fn printed(task: Task, penalty: Penalty) -> ForAll {
    for_all(move |case| {
        let predictors = Predictors::read(case, task, 1, 0)?;
        let guarantee = corollary_5::printed(case, &predictors.constants, &predictors.lipschitz, &predictors.root)?;
        let scale = if penalty == Penalty::Regularizer {
            case.closed_form(REGULARIZER);
            predictors.lipschitz.clone()
        } else {
            Ratio::ONE
        };
        Ok(predictors.test(case, &Guarantee { penalty, ..guarantee }, &scale))
    })
    .instances(100)
}

fn moving_labels(label_slope: i64) -> ForAll {
    for_all(move |case| {
        let predictors = Predictors::read(case, Task::Regression, 2, label_slope)?;
        let penalty = if label_slope == 0 { ON_SLOPE } else { Penalty::Variation("√(1 + ‖θ‖²)") };
        let guarantee = predictors.repaired(case, penalty);
        Ok(predictors.test(case, &guarantee, &Ratio::ONE))
    })
    .instances(100)
}

/// The repaired guarantee, with its radius times `scale`.
fn classification(scale: Ratio) -> ForAll {
    for_all(move |case| {
        let predictors = Predictors::read(case, Task::Classification, 1, 0)?;
        let guarantee = predictors.repaired(case, ON_SLOPE);
        Ok(predictors.test(case, &guarantee, &scale))
    })
    .instances(100)
}

/// The regularizer is `factor(L) ρ |θ|`, which is written as `formula`.
fn penalty(formula: &'static str, factor: fn(&Ratio) -> Ratio) -> ForAll {
    for_all(move |case| {
        let sample = case.distribution("sample", 1..=3, |case| Task::Regression.point(case))?;
        let (slope, lipschitz) = (case.number("θ", "[-10, 10]")?, case.number("L", "(0, 4]")?);
        let radius = case.number("ρ", "(0, 10]")?;
        Task::Regression.show(case, "the sample's law of (x, y)", &sample);
        let loss = |point: &Point| Real::from(&lipschitz * Task::Regression.loss(&slope, point));
        let gain = regularizer::on_the_line(case, sample, loss, &(&lipschitz * slope.abs()).into(), &radius)?;
        Ok(equal(gain, factor(&lipschitz) * radius * slope.abs()).named("R(ρ; f)", formula))
    })
    .instances(100)
}
