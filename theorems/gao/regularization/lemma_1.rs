//! Lemma 1: at order 1 the regularizer is at most a Lipschitz penalty, and equals it if the loss is steepest far out.

use itertools::Itertools;

use super::losses::lipschitz_equality;
use crate::checks::prelude::*;
use crate::theorems::families::tables::{Table, one_step};

const DERIVATIVE: &str = r"On a finite space the regularizer is linear in the radius up to $\rho_0$, the least distance
    between two points in the maximum norm times the product of the masses. So $\mathcal{R}'_{Q,1}(0; f) =
    \mathcal{R}_{Q,1}(\rho_0; f)/\rho_0$.";

pub fn claim() -> Claim {
    Claim::new("gao/lemma-1", "Order 1 is Lipschitz regularization")
        .method(
            r"The inequalities are tested on tabulated losses, where the regularizer is linear below a known radius, so
              that its derivative at 0 is a solved quotient. The equality is tested on non-convex piecewise-linear
              losses on the plane, in all three norms, with the worst case enclosed from both sides. A regularizer that
              is linear at every radius has that slope at 0.",
        )
        .statement(
            "upper bound",
            r"Under Assumption 1(I), $\mathcal{R}_{Q,1}(\rho; f) \le \rho \mathcal{R}'_{Q,1}(0; f) \le \rho
              \|f\|_{\mathrm{Lip}}$.",
            chain(Ratio::ONE, Ratio::ONE),
        )
        .mutant("0.99 times the derivative", chain(ratio(99, 100), Ratio::ONE))
        .mutant("0.99 times the Lipschitz norm", chain(Ratio::ONE, ratio(99, 100)))
        .statement(
            "equality",
            r"If also the Lipschitz norm is attained at infinity (Assumption 1(II)), then
              $\mathcal{R}_{Q,1}(\rho; f) = \rho \|f\|_{\mathrm{Lip}}$.",
            lipschitz_equality(Norm::dual, None),
        )
        .mutant("a loss capped at 5", lipschitz_equality(Norm::dual, Some(5)))
}

fn chain(first: Ratio, second: Ratio) -> ForAll {
    for_all(move |case| {
        let table = Table::read(case, &[Order::ONE])?;
        let radius = case.number("radius", "[0, inf)")?;
        case.closed_form(DERIVATIVE);
        // Below the cost of the cheapest move of a whole atom, all the budget goes to the steepest move.
        let separation = table
            .points
            .iter()
            .array_combinations()
            .filter_map(|[a, b]| a.iter().zip(b).map(|(a, b)| (a - b).abs()).max());
        let small = separation.min().unwrap_or(Ratio::ONE) * table.sample.weights().iter().product::<Ratio>();
        let tangent = &radius * table.gain(case, &small)? / small;
        let penalty = &radius * table.steepest(table.points.len());
        let below_tangent = at_most(table.gain(case, &radius)?, case.term("ρ R′(0; f)", &first * &tangent));
        let below_penalty = at_most(tangent, case.term("ρ ‖f‖", &second * penalty));
        Ok(below_tangent.named("R(ρ; f)", "ρ R′(0; f)").and(below_penalty.named("ρ R′(0; f)", "ρ ‖f‖")))
    })
    .starting_from(one_step(1, "1"))
}
