//! Assumption 1: its constants for the quadratic, Huber and check losses, from Section 5.

use serde_json::Value;

use super::noise::{Constants, HuberModel, Level, QuantileModel};
use crate::checks::prelude::*;
use crate::learning::spline::Loss;

const DISPLAY_10: &str = r"Let $E[\varepsilon \mid X] = 0$, $E[|\varepsilon|^r \mid X] \le v_r$,
    $\tau \ge 2 \max(2 M_n, (2 v_r)^{1/r})$ and $b = \tau^{1-r} v_r$. Under Huber's loss, every $f \in F_n$, so with
    $|f| \le M_n$, at distance $e = \|f - f_0\|_2$ has $e^2/4 - b e \le R_P(f) - R_P(f_0) \le b^2/2 + e^2$.";
const CHECK: &str = r"Let the noise have its $\varrho$-quantile at 0, and let its mass between 0 and $u$ be at most
    $\nu_1 |u|$, and at least $\nu_2 |u|$ for $|u| \le L$. Under the check loss, every $f \in F_n$, so with
    $|f| \le M_n$, at distance $e = \|f - f_0\|_2$ has $c_3 e^2 \le R_P(f) - R_P(f_0) \le c_2 e^2$, with
    $c_2 = \nu_1/2$ and $c_3 = \min(\nu_2/2, \nu_2 L/(8 M_n))$. So the conditions hold with $c_1 = c_4 = 0$.";
/// The excess risk of condition (ii). As the larger side of a lower bound, it is that bound's term.
const OVER_TARGET: &str = "R_P(f) − R_P(f₀)";
/// The excess risk of condition (i).
const OVER_LEAST: &str = "R_P(f) − inf R_P";
const CAUSE: &str = r"The constants take $|f - f_0| \le 2 M_n$, which needs $|f_0| \le M_n$.";
const HARMLESS: &str = r"The theorems let $M_n$ grow like $\log n$, so for large $n$ nothing changes.";

pub fn claim() -> Claim {
    Claim::new("liu/assumption-1", "The excess risk of three losses is equivalent to the squared distance")
        .method(
            r"Assumption 1 asks for (i) $R_P(f) - \inf R_P \le c_1 + c_2 \|f - f_0\|_2^2$ and (ii)
              $R_P(f) - R_P(f_0) \ge c_3 \|f - f_0\|_2^2$ once $\|f - f_0\|_2 \ge c_4$. Both are means over the
              covariates of their case for constants, so $f$ and $f_0$ are constants here. The noise has a few atoms,
              or a piecewise constant density, and risks and minimizers are exact. No Lipschitz loss meets (ii) with
              fixed $c_3$ and $c_4$ as $M_n$ grows, so Theorems 4.2 and 4.4 must be read with $c_3$ of order $1/M_n$;
              their proofs allow that.",
        )
        .statement(
            "quadratic loss",
            r"With $E[\varepsilon \mid X] = 0$, the quadratic loss has $R_P(f) - R_P(f_0) = \|f - f_0\|_2^2$, so the
              conditions hold with $c_1 = c_4 = 0$ and $c_2 = c_3 = 1$.",
            quadratic(true),
        )
        .mutant("noise that is not centered", quadratic(false))
        .reading(r"$M_n$ is at least $\sup |f_0|$, as it is for large $n$")
        .statement("display 10", DISPLAY_10, display_10(Level::BoundsTarget, 1).starting_from(skewed_noise("-1/50")))
        .mutant("no term in b", display_10(Level::BoundsTarget, 0).starting_from(skewed_noise("-1/50")))
        .statement(
            "Huber loss",
            r"Under the hypotheses of display 10, Huber's minimizer has $\|f_\tau - f_0\|_2 \le 4 b$, and the
              conditions hold with $c_1 = 5 b^2$, $c_2 = 1$, $c_3 = 1/8$ and $c_4 = 8 b$.",
            huber(1).starting_from(skewed_noise("0")),
        )
        .mutant("no bias under skewed noise", huber(0).starting_from(skewed_noise("0")))
        .statement(
            "symmetric noise",
            r"Under the hypotheses of display 10 and symmetric noise, the conditions hold with $c_1 = c_4 = 0$,
              $c_2 = 1/2$ and $c_3 = 1/4$.",
            symmetric(ratio(1, 4)),
        )
        .mutant("c₃ = 1/2", symmetric(ratio(1, 2)).starting_from(skewed_noise("1")))
        .statement("check loss", CHECK, check(Level::BoundsTarget, ratio(1, 2), true))
        .mutant(
            "c₂ a tenth smaller",
            check(Level::BoundsTarget, ratio(9, 20), true).starting_from(uniform_noise("0", "1", "1/8")),
        )
        .mutant(
            "c₃ free of the level",
            check(Level::BoundsTarget, ratio(1, 2), false).starting_from(uniform_noise("0", "4", "4")),
        )
        .reading(r"$M_n$ is any positive level, as in the definition of $F_n$")
        .statement(
            "display 10 at any level",
            DISPLAY_10,
            display_10(Level::Any, 1)
                .starting_from(json!({ "f0": 1, "M": "1/100", "f": 0, "tau/4M": 1, "outliers": [], "r": 1 })),
        )
        .finding(Weight::EdgeCase, CAUSE, HARMLESS)
        .statement(
            "check loss at any level",
            CHECK,
            check(Level::Any, ratio(1, 2), true).starting_from(uniform_noise("1", "1/16", "0")),
        )
        .finding(Weight::EdgeCase, CAUSE, HARMLESS)
}

/// One outlier in sixteen, at `2τ`.
fn skewed_noise(fit: &str) -> Value {
    json!({ "f0": 0, "M": 1, "f": fit, "tau/4M": 1, "outliers": [{ "value/tau": 2, "mass": "1/16" }], "r": 1 })
}

/// Noise that is uniform on `[-1/4, 1/4]`.
fn uniform_noise(truth: &str, level: &str, fit: &str) -> Value {
    let side = json!([{ "length": "1/4", "weight": 1 }]);
    json!({ "f0": truth, "M": level, "f": fit, "below": side, "above": side, "L": "1/4" })
}

fn quadratic(centered: bool) -> ForAll {
    for_all(move |case| {
        let error = Constants::read(case, Level::Any)?.error;
        let noise = case.distribution("noise", 1..=4, |case| Ok(vec![case.number("value", "(-inf, inf)")?]))?;
        let mean: Ratio = noise.atoms().filter(|_| centered).map(|(value, mass)| &value[0] * mass).sum();
        let risk = |shift: &Ratio| noise.mean(|value| Loss::Quadratic.value(&value[0] - &mean - shift));
        Ok(equal(risk(&error) - risk(&Ratio::ZERO), error.pow(2)).named(OVER_TARGET, "‖f − f₀‖₂²"))
    })
}

/// `weight` multiplies the bias `b`.
fn display_10(level: Level, weight: i64) -> ForAll {
    for_all(move |case| {
        let model = HuberModel::read(case, level, false)?;
        let (excess, distance, bias) = (model.excess(&model.error), model.error.abs(), weight * &model.bias);
        let least = distance.pow(2) / 4 - case.term("b e", &bias * &distance);
        let lower = at_least(case.term(OVER_TARGET, &excess), least).named(OVER_TARGET, "e²/4 − b e");
        let most = case.term("b²/2", bias.pow(2) / 2) + case.term("e²", distance.pow(2));
        Ok(lower.and(at_most(excess, most).named(OVER_TARGET, "b²/2 + e²")))
    })
}

fn huber(weight: i64) -> ForAll {
    for_all(move |case| {
        let model = HuberModel::read(case, Level::BoundsTarget, false)?;
        let (excess, square, bias) = (model.excess(&model.error), model.error.pow(2), weight * &model.bias);
        let minimizer = model.minimizer();
        let near = at_most(minimizer.abs(), case.term("4b", 4 * &bias)).named("‖f_τ − f₀‖₂", "4b");
        let most = case.term("5b²", 5 * bias.pow(2)) + case.term("‖f − f₀‖₂²", &square);
        let both = near.and(at_most(&excess - model.excess(&minimizer), most).named(OVER_LEAST, "5b² + ‖f − f₀‖₂²"));
        if model.error.abs() < 8 * bias {
            return Ok(both);
        }
        Ok(both.and(at_least(case.term(OVER_TARGET, excess), square / 8).named(OVER_TARGET, "‖f − f₀‖₂²/8")))
    })
}

fn symmetric(convexity: Ratio) -> ForAll {
    for_all(move |case| {
        let model = HuberModel::read(case, Level::BoundsTarget, true)?;
        let (excess, square) = (model.excess(&model.error), model.error.pow(2));
        let most = case.term("‖f − f₀‖₂²/2", &square / 2);
        let upper = at_most(&excess - model.excess(&model.minimizer()), most).named(OVER_LEAST, "‖f − f₀‖₂²/2");
        Ok(at_least(case.term(OVER_TARGET, excess), &convexity * square).named(OVER_TARGET, "c₃ ‖f − f₀‖₂²").and(upper))
    })
}

/// `c₂` is `smoothness · ν₁`, and `c₃` has its second entry only if `falls_with_level`.
fn check(level: Level, smoothness: Ratio, falls_with_level: bool) -> ForAll {
    for_all(move |case| {
        let (Constants { level, error }, model) = (Constants::read(case, level)?, QuantileModel::read(case)?);
        let reach = case.number("L", "(0, 8]")?;
        let (excess, (largest, least)) = (model.excess(&error), model.densities(&reach));
        case.show("ν₁ and ν₂", format_args!("{largest} and {least}"));
        let convexity = if falls_with_level { (&least / 2).min(&least * reach / (8 * level)) } else { least / 2 };
        let smoothness = &smoothness * largest;
        case.show("c₂ and c₃", format_args!("{smoothness} and {convexity}"));
        let lower = at_least(case.term(OVER_TARGET, &excess), convexity * error.pow(2)).named(OVER_TARGET, "c₃ e²");
        Ok(lower.and(at_most(excess, case.term("c₂ e²", smoothness * error.pow(2))).named(OVER_TARGET, "c₂ e²")))
    })
}
