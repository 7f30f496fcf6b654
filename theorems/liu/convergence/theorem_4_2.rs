//! Theorem 4.2: the excess worst-case risk at order 1.

use serde_json::Value;

use super::design::{Design, Flaw, Task};
use super::exponents::balance;
use super::laws::{covariate, point, problem, ramp, residual};
use super::radius::{Estimator, dependence};
use super::study::{METHOD, Quantity, Study, WithRate};
use crate::checks::prelude::*;
use crate::expr::Expr;

pub const HUBER: Design = Design::new(Task::Huber, 1);
pub const CHECK: Design = Design::new(Task::Check, 1);

const LEAST_WORST_CASE: &str = r"Let $d = 1$, the loss be absolute, and $Y = f_0(X)$ for the ramp $f_0$ of height
    $h$, so that $R_P(f_0) = 0$. Let $X$ have atoms of mass $p$ at 0 and at $h^2$. Moving the first atom's covariate
    onto the second's costs $\delta = p h^2$. One value must then fit the responses 0 and $h$, so every function $f$
    has $R_{P,1}(f;\delta) \ge p h$.";

pub fn claim() -> Claim {
    let study = Study::new(Quantity::WorstCase, 2, &[HUBER, CHECK, HUBER.with_smoothness(3.5)])
        .at_full_effort(&[HUBER.with_smoothness(0.5), CHECK.with_smoothness(0.5), CHECK.with_smoothness(3.5)])
        .controlled_by(&[Flaw::FrozenWidth, Flaw::RoughTarget]);
    Claim::new("liu/theorem-4.2", "At order 1 the excess worst-case risk has the nonparametric rate, plus δK")
        .method(METHOD)
        .rate(
            "rate",
            r"Let the loss be Lipschitz, Assumption 1 hold, $\beta = \min(\alpha, (d + 2m + 1)/2)$, the width be
              $N \asymp n^{d/(d + 2\beta)}$ and the budget
              $K \asymp \max(N^{(d + 2m + 1 - 2\alpha)/(2d)}, \sqrt{\log N})$. Then the mean excess worst-case risk
              is $\lesssim c_1 + c_4^2 + n^{-2\beta/(d + 2\beta)} \log^2 n + \delta K$.",
            study,
        )
        .statement(
            "radius",
            r"At a fixed $n$, the radius adds at most a multiple of $\delta K$ to the excess worst-case risk of the
              minimizer of the empirical worst-case risk.",
            dependence(CHECK, Estimator::Robust),
        )
        .mutant("an estimator that ignores the radius", dependence(CHECK, Estimator::Nominal))
        .step(
            "balance",
            r"At that width the terms $N^{-2\beta/d}$ and $N/n$ of the general bound both have the exponent of the
              rate.",
            balance(true, Ratio::ONE),
        )
        .mutant("a width of exponent 1% larger", balance(true, ratio(101, 100)))
        .step(
            "the true function's worst case",
            r"The bound on $c_3 \|\hat f - f_0\|_2^2$ relies on
              $R_{P,1}(f^*;\delta) - R_P(f_0) \le (d + 1) \delta \|\ell\|_{Lip}$, where $f_0 \in H^\alpha$ for any
              $\alpha > 0$, and $f^*$ minimizes the worst case over $H^\alpha$.",
            least_worst_case().starting_from(json!({ "height": "1/10", "mass": "1/4" })),
        )
        .finding(
            Weight::EdgeCase,
            r"For $\alpha < 1$ a function in the Hölder ball need not be Lipschitz.",
            "The theorem survives: compare the estimator with the approximating network instead of the true function.",
        )
        .repair(
            "comparison with a network",
            r"If $R_{P_n,1}(f;\delta) \le R_{P_n,1}(g;\delta)$, then
              $R_{P_n}(f) \le R_{P_n}(g) + \delta \|\ell\|_{Lip} (1 + \|g\|_{Lip})$.",
            oracle_inequality(1).starting_from(constant_against_line()),
        )
        .mutant("no term in δ", oracle_inequality(0).starting_from(constant_against_line()))
        .uses("liu/lemma-2.3", &["upper bound"])
        .uses("liu/network-lipschitz", &["Lipschitz bound", "Lipschitz bound on the cube"])
        .uses("liu/theorem-3.4", &["value"])
        .uses("liu/lemma-a.12", &["bound"])
        .uses("liu/lemma-a.14", &["bound"])
}

/// The model of [`LEAST_WORST_CASE`].
fn least_worst_case() -> ForAll {
    for_all(|case| {
        let (height, mass) = (case.number("height", "(0, 1]")?, case.number("mass", "(0, 1/2)")?);
        let width = height.pow(2);
        let (truth, radius) = (ramp(case, &height), &mass * &width);
        case.closed_form(LEAST_WORST_CASE);
        case.show("f₀(x), with α = 1/2", truth.named(&["x"]));
        case.show("P", format_args!("X is 0 or {width} with mass {mass} each, and otherwise uniform; Y = f₀(X)"));
        case.show("ℓ(u) and δ", format_args!("|u| and {radius}"));
        let responses = [Ratio::ZERO, width].map(|x| truth.at(&[x]));
        // The risk on two responses is convex and piecewise linear in the value, with its kinks at them.
        let risk = |value: &Real| responses.iter().map(|response| (response - value).abs()).sum::<Real>() * &mass;
        let least = Real::smallest(responses.iter().map(risk));
        let sides = at_most(least.hull(&Real::INFINITY), 2 * radius);
        Ok(sides.named("R_{P,1}(f*; δ) − R_P(f₀)", "(d + 1) δ ‖ℓ‖_Lip"))
    })
}

/// Two points on a line, at a radius that makes a constant the better fit.
fn constant_against_line() -> Value {
    let network = |intercept: &str, slope: i64| json!({ "intercept": intercept, "slope": slope, "kink": 0 });
    let sample = json!([{ "x": 0, "y": 0, "weight": 1 }, { "x": 1, "y": 1, "weight": 1 }]);
    json!({ "first": network("1/2", 0), "second": network("0", 1), "sample": sample, "radius": 1 })
}

/// Under the absolute loss, for two networks of one unit and an intercept. `weight` multiplies the term in `δ`.
fn oracle_inequality(weight: i64) -> ForAll {
    let network = |case: &mut Case| -> Outcome<(Expr, Ratio)> {
        let (intercept, slope) = (case.number("intercept", "[-2, 2]")?, case.number("slope", "[-4, 4]")?);
        let function = (covariate() - case.number("kink", "[0, 1]")?).relu() * &slope + intercept;
        Ok((residual(&function).abs(), slope.abs()))
    };
    let check = for_all(move |case| {
        let (first, second) = (case.group("first", network)?, case.group("second", network)?);
        let (sample, radius) = (case.distribution("sample", 1..=3, point)?, case.number("radius", "(0, 2]")?);
        let mut worst = |(loss, _): &(Expr, Ratio)| case.optimum(&problem(loss, &sample, &Order::ONE, &radius));
        let (one, other) = (worst(&first)?, worst(&second)?);
        case.assume("one worst case is the smaller", one.is_at_most(&other) || other.is_at_most(&one))?;
        let ((better, _), (worse, steepness)) = if one.is_at_most(&other) { (first, second) } else { (second, first) };
        let risk = |loss: &Expr| sample.mean(|point| loss.at(point));
        let (difference, price) = (risk(&better) - case.term("R_{P_n}(g)", risk(&worse)), weight * radius);
        let bound = case.term("δ ‖ℓ‖_Lip", &price) + case.term("δ ‖ℓ‖_Lip ‖g‖_Lip", price * steepness);
        Ok(at_most(difference, bound).named("R_{P_n}(f) − R_{P_n}(g)", "δ ‖ℓ‖_Lip (1 + ‖g‖_Lip)"))
    });
    check.instances(60)
}
