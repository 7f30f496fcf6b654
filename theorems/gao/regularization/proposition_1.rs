//! Proposition 1: the rate function inverts the regularizer.

use serde_json::Value;

use crate::checks::prelude::*;
use crate::theorems::families::tables::{Table, one_step};
use crate::theorems::gao::inequalities::positive;

const SETTING: &str = r"Let $f \le M + L \|z\|^p$, let $\rho > 0$, let $\lambda_o$ minimize the dual of the worst case,
    and let $\underline\lambda$ be the limit of $f(z)/\|z\|^p$ at infinity.";
const EQUALITY: &str = r"If $\lambda_o > \underline\lambda$, then $\mathcal{I}_p(\mathcal{R}_p(\rho; f); f) = \rho$.";
const INEQUALITY: &str =
    r"If $\lambda_o = \underline\lambda$, then $\mathcal{I}_p(\mathcal{R}_p(\rho; f); f) \ge \rho$.";

const FAR_POINTS: &str = r"The space is the listed points and everything outside a large ball, where
    $f(z) = \underline\lambda \|z\|^p \le 0$. The listed losses are nonnegative, so no move outside gains anything, and
    every supremum is taken over the listed points alone.";

const CONSEQUENCE: &str =
    r"Theorem 1 is unharmed, since its event is empty when the multiplier is 0, so the $n^{-1/2}$ radius survives.";

pub fn claim() -> Claim {
    Claim::new("gao/proposition-1", "The rate function is the inverse of the regularizer")
        .method(
            r"The space is a few points with a tabulated loss $f \ge 0$, and everything outside a large ball, where
              $f(z) = \underline\lambda \|z\|^p$ with $\underline\lambda = 0$ or $-1$. No move goes there, so the
              regularizer, the dual minimizer $\lambda_o$ and the rate function $\mathcal{I}_p$ are all exact: the last
              two are found among the dual's kinks. The minimizer is unique in every instance of the printed statement.
              A positive $\underline\lambda$ is not tested.",
        )
        .statement("equality", &format!("{SETTING} {EQUALITY}"), inverse(-1, Multiplier::Any, Relation::Equal))
        .finding(
            Weight::EdgeCase,
            r"Once the radius lets all the mass reach the maximum of $f$, the multiplier is 0 and the regularizer stops
              growing, so it has no inverse. The proof divides by $\lambda_o$.",
            CONSEQUENCE,
        )
        .repair(
            "positive multiplier",
            r"The equality holds if $\lambda_o > 0$ as well.",
            inverse(-1, Multiplier::Positive, Relation::Equal),
        )
        .mutant("a strict inequality", inverse(-1, Multiplier::Positive, Relation::Below))
        .repair(
            "at most the radius",
            r"$\mathcal{I}_p(\mathcal{R}_p(\rho; f); f) \le \rho$ at every radius.",
            inverse(-1, Multiplier::Any, Relation::AtMost),
        )
        .mutant("below the radius", inverse(-1, Multiplier::Any, Relation::Below).starting_from(one_step(1, "1")))
        .statement("inequality", &format!("{SETTING} {INEQUALITY}"), inverse(0, Multiplier::Zero, Relation::AtLeast))
        .finding(
            Weight::EdgeCase,
            r"For a bounded loss and a large radius both multipliers are 0, and the same saturation occurs.",
            CONSEQUENCE,
        )
        .repair(
            "multiplier 0",
            r"If $\lambda_o = 0$, then instead $\mathcal{R}_p(\rho; f) = \sup f - E f$. So $f$ never exceeds its mean by
              more than the regularizer, which is all that Lemma 7 needs in this case.",
            reaches_the_maximum(Multiplier::Zero),
        )
        .mutant("any multiplier", reaches_the_maximum(Multiplier::Any).starting_from(one_step(1, "1")))
        .uses("gao/duality", &["dual"])
}

/// What the dual minimizer must be.
#[derive(Clone, Copy)]
enum Multiplier {
    Any,
    Positive,
    Zero,
}

/// A radius beyond the distance to the best point.
fn saturated() -> Value {
    one_step(1, "3")
}

/// A table, a radius and their regularizer, where the dual minimizer is unique and as required.
fn solved(case: &mut Case, growth: i64, required: Multiplier) -> Outcome<(Table, Ratio, Real)> {
    let table = Table::read_rational(case, &[Order::ONE, Order::of(2, 1)])?;
    let radius = case.number("radius", "(0, inf)")?;
    let (regularizer, budget, dual) = (table.gain(case, &radius)?, table.ground.budget(&radius), table.dual());
    let minimizes = |multiplier: &Real| dual.gain_at(multiplier, &budget).is_at_most(&regularizer);
    let minimizers: Vec<Real> = dual.kinks().into_iter().chain([Real::ZERO]).filter(minimizes).collect();
    case.assume("the dual minimizer is unique", minimizers.iter().all(|other| *other == minimizers[0]))?;
    let minimizer = minimizers.first().ok_or_else(|| Stop::broken("the dual does not reach the primal"))?;
    match required {
        Multiplier::Any => {}
        Multiplier::Positive => case.require("the multiplier is positive", positive(minimizer))?,
        Multiplier::Zero => case.require("the multiplier is 0", at_most(minimizer, 0))?,
    }
    case.closed_form(FAR_POINTS);
    case.show("p", &table.ground.order);
    case.show("ρ", &radius);
    case.show("R(ρ; f)", &regularizer);
    case.show("the dual minimizer λₒ", minimizer);
    case.show("the limit of f(z)/‖z‖^p", growth);
    Ok((table, radius, regularizer))
}

fn inverse(growth: i64, required: Multiplier, relation: Relation) -> ForAll {
    for_all(move |case| {
        let (table, radius, regularizer) = solved(case, growth, required)?;
        Ok(Comparison::new(table.dual().rate(&regularizer)?, relation, table.ground.budget(&radius))
            .named("I(R(ρ; f); f)^p", "ρ^p"))
    })
    .starting_from(saturated())
}

fn reaches_the_maximum(required: Multiplier) -> ForAll {
    for_all(move |case| {
        let (table, _, regularizer) = solved(case, 0, required)?;
        let largest_rise = Real::largest(&table.losses) - table.nominal();
        Ok(equal(regularizer, largest_rise).named("R(ρ; f)", "sup f − E f"))
    })
    .starting_from(saturated())
}
