//! Proposition 5.7: the excess classification risk under every law in the ball.

use crate::checks::prelude::*;
use crate::expr::Expr;
use crate::problem::finite::FiniteProblem;
use crate::theorems::families::{gradient_penalty, written};
use crate::theorems::liu::convergence::design::{Design, Flaw, Task};
use crate::theorems::liu::convergence::laws::problem;
use crate::theorems::liu::convergence::study::{Quantity, Study, WithRate};

pub const LABELS: Design = Design::new(Task::Labels, 2);

/// The experiment, which Corollary 5.8 shares.
pub const METHOD: &str = r"Quadratic splines on $N$ equal cells, as networks of one hidden layer, are fitted to
    labels whose regression function is one of sixteen series of cosines of smoothness 3/2. These are scaled to
    height 0.95, and the norm budget with them, because in the unit Hölder ball the bias is invisible beside the
    noise of labels. Width and radius follow the paper's powers of $n$ at $k = 2$. The sample's labels are flipped
    with probability $(\delta/2)^2$, and the fit is scored on the true ones. At this radius the least-squares fit
    minimizes objective 12 up to a known gap, whether or not labels may leave $\pm 1$. The bias must make up a
    quarter to three quarters of the squared error at every size. Logarithmic factors are out of reach.";

const OPEN: &str = "Under either reading the proposition does not follow from Theorem 5.2 as written. No
    counterexample to its rate is known.";

const FLIPS: &str = r"A constant $f$ ignores $x$, so moving a covariate gains nothing. The worst case over
    $[0, 1] \times \{-1, 1\}$ is therefore that over the two atoms of $P$.";

pub fn claim() -> Claim {
    Claim::new("liu/proposition-5.7", "The excess classification risk falls at half the exponent of regression")
        .method(METHOD)
        .rate(
            "squared error",
            r"Let $\hat f$ minimize the empirical worst case of $(1 - y f(x))^2$. Under the conditions of Theorem
              5.2, the mean of $\|\hat f - f_0'\|^2$ in $L^2(P')$ is $\lesssim n^{-2\beta/(d + 2\beta)} \log^4 n$.",
            Study::new(Quantity::Error, 4, &[LABELS]),
        )
        .rate(
            "rate",
            r"Then the mean excess classification risk under $P'$ is $\lesssim n^{-\beta/(d + 2\beta)} \log^2 n$. Fixed
              targets beat this bound, so only slower decay counts against it.",
            Study::new(Quantity::Misclassified, 2, &[LABELS]).controlled_by(&[Flaw::FrozenWidth]),
        )
        .reading("the adversary may move a label along the line")
        .step(
            "the surrogate is least squares",
            r"For labels $\pm 1$ that the adversary may move along the line, the worst cases of $(1 - y f(x))^2$ and
              of $(y - f(x))^2$ over a ball of radius $\delta$ are equal, so Theorem 5.2 applies.",
            same_objective().starting_from(json!({ "f": 0, "chance of 1": "1/2", "radius": "1/2" })),
        )
        .finding(Weight::Substantive, r"The two losses agree only where $y^2 = 1$.", OPEN)
        .reading(r"labels stay in $\{-1, 1\}$")
        .step(
            "display 24 for labels",
            r"The proof of Theorem 5.2 rests on display 24, which for a constant $f$ and the quadratic loss says
              $|R_{P,2}(f;\delta) - R_P(f) - \delta V(f)^{1/2}| \le 2 \delta^2$. Here
              $V(f) = E \|\nabla \ell(Z;f)\|_1^2$, and labels stay in $\{-1, 1\}$.",
            display_24().starting_from(json!({ "f": 0, "chance of 1": "1/2", "radius": "1/10" })),
        )
        .finding(Weight::Substantive, "Lemma 2.5 moves each response a little, which a label cannot do.", OPEN)
        .every_reading()
        .uses("liu/theorem-5.2", &["rate"])
        .uses_for(&["rate"], "liu/classification-comparison", &["comparison"])
}

/// Labels that are 1 with this chance. A constant score ignores the covariate, so one value stands for its law.
fn labels(chance: &Ratio) -> Outcome<Distribution> {
    Distribution::new([1, -1].map(|label| vec![ratio(1, 2), label.into()]).into(), vec![chance.clone(), 1 - chance])
        .map_err(Stop::broken)
}

/// The worst-case squared risk of order 2 of a constant score, where labels can only flip.
pub fn worst_flips(case: &mut Case, score: &Ratio, chance: &Ratio, radius: &Ratio) -> Outcome<Real> {
    let (loss, ground) = (|point: &Point| (&point[1] - score).pow(2), Ground::new(Norm::Max, Order::of(2, 1)));
    case.closed_form(FLIPS);
    case.optimum(&FiniteProblem::tabulate(labels(chance)?, Vec::new(), loss, ground, radius.clone()))
}

/// A constant score, the chance of the label 1, and the radius.
fn read(case: &mut Case) -> Outcome<[Ratio; 3]> {
    let (score, chance) = (case.number("f", "[-1, 1]")?, case.number("chance of 1", "(0, 1)")?);
    let radius = case.number("radius", "(0, 1]")?;
    case.show("P", written(&labels(&chance)?));
    case.show("the constant f, k and δ", format_args!("{score}, 2 and {radius}"));
    Ok([score, chance, radius])
}

fn same_objective() -> ForAll {
    for_all(|case| {
        let ([score, chance, radius], label) = (read(case)?, Expr::coordinate(1));
        let mut worst =
            |error: Expr| case.optimum(&problem(&error.square(), &labels(&chance)?, &Order::of(2, 1), &radius));
        Ok(equal(worst(1 - &label * &score)?, worst(&label - &score)?)
            .named("the worst case of (1 − y f(x))²", "that of (y − f(x))²"))
    })
}

fn display_24() -> ForAll {
    for_all(|case| {
        let [score, chance, radius] = read(case)?;
        let (loss, law) = ((Expr::coordinate(1) - &score).square(), labels(&chance)?);
        let gain = worst_flips(case, &score, &chance, &radius)? - law.mean(|point| loss.at(point));
        let penalty = &radius * gradient_penalty(&problem(&loss, &law, &Order::of(2, 1), &radius));
        case.show("R_{P,2}(f; δ) − R_P(f) and δ V(f)^(1/2)", format_args!("{gain} and {penalty}"));
        let sides = at_most((gain - penalty).abs(), 2 * radius.pow(2));
        Ok(sides.named("|R_{P,2}(f; δ) − R_P(f) − δ V(f)^(1/2)|", "2δ²"))
    })
}
