//! Proposition 1: the rate function inverts the regularizer.

use serde_json::Value;

use crate::checks::prelude::*;
use crate::theorems::families::tables::{Table, one_step};

const CONSEQUENCE: &str =
    r"Theorem 1 is unharmed, since its event is empty when the multiplier is 0, so the $n^{-1/2}$ radius survives.";

pub fn claim() -> Claim {
    Claim::new("gao/proposition-1", "The rate function is the inverse of the regularizer")
        .method(
            r"The space is a few points with a tabulated loss $f \ge 0$, and everything outside a large ball, where
              $f(z) = \underline\lambda \|z\|^p$ with $\underline\lambda = 0$ or $-1$. No move goes there, so the regularizer, the dual minimizer
              $\lambda_o$ and the rate function $\mathcal{I}_p$ are all exact: the last two are found among the dual's kinks. The
              minimizer is unique in every instance of the printed statement. A positive $\underline\lambda$ is not tested.",
        )
        .statement(
            "equality",
            r"For $\rho > 0$, $\mathcal{I}_p(\mathcal{R}_p(\rho; f); f) = \rho$ if $\lambda_o > \underline\lambda$.",
            inverse(-1, Multiplier::Any, Relation::Equal),
        )
        .finding(
            Weight::EdgeCase,
            r"Once the radius lets all the mass reach the maximum of $f$, the multiplier is 0 and the regularizer stops
              growing, so it has no inverse. The proof divides by $\lambda_o$.",
            CONSEQUENCE,
        )
        .repair("positive multiplier", r"The equality holds if $\lambda_o > 0$ as well.", inverse(-1, Multiplier::Positive, Relation::Equal))
        .mutant("a strict inequality", inverse(-1, Multiplier::Positive, Relation::Below))
        .repair("at most the radius", r"$\mathcal{I}_p(\mathcal{R}_p(\rho; f); f) \le \rho$ at every radius.", inverse(-1, Multiplier::Any, Relation::AtMost))
        .mutant("below the radius", inverse(-1, Multiplier::Any, Relation::Below).starting_from(one_step(1, "1")))
        .statement(
            "inequality",
            r"For $\rho > 0$, $\mathcal{I}_p(\mathcal{R}_p(\rho; f); f) \ge \rho$ if $\lambda_o = \underline\lambda$.",
            inverse(0, Multiplier::Zero, Relation::AtLeast),
        )
        .finding(Weight::EdgeCase, r"For a bounded loss and a large radius both multipliers are 0, and the same saturation occurs.", CONSEQUENCE)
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

fn inverse(growth: i64, required: Multiplier, relation: Relation) -> ForAll {
    for_all(move |case| {
        let table = Table::read_rational(case, &[Order::ONE, Order::of(2, 1)])?;
        let radius = case.number("radius", "(0, inf)")?;
        let (regularizer, budget, dual) = (table.gain(case, &radius)?, table.ground.budget(&radius), table.dual());
        let kinks = dual.kinks();
        let minimizes = |multiplier: &Real| dual.gain_at(multiplier, &budget).is_at_most(&regularizer);
        let minimizers: Vec<Real> = kinks.iter().cloned().chain([Real::ZERO]).filter(minimizes).collect();
        case.assume("the dual minimizer is unique", minimizers.iter().all(|other| *other == minimizers[0]))?;
        let minimizer = minimizers.first().ok_or_else(|| Stop::broken("the dual does not reach the primal"))?;
        match required {
            Multiplier::Any => {}
            Multiplier::Positive => case.assume("the multiplier is positive", Real::ZERO.is_below(minimizer))?,
            Multiplier::Zero => case.assume("the multiplier is 0", minimizer.is_at_most(0))?,
        }
        case.show(
            "the regularizer, the multiplier and the growth rate",
            format_args!("{regularizer}, {minimizer} and {growth}"),
        );
        // In t = 1/λ the objective t (ε − surplus(1/t)) is concave and piecewise linear, starts at 0, and ends
        // with slope ε − surplus(0) ≤ 0, so its supremum is 0 or lies at a kink.
        let rate = Real::largest(kinks.iter().map(|kink| (&regularizer - dual.surplus(kink)) / kink)).max(0);
        Ok(Comparison::new(rate, relation, budget)
            .named("the rate function to the power p", "the radius to that power"))
    })
    .starting_from(saturated())
}
