//! Lemma 1: at order 1 the regularizer is at most a Lipschitz penalty, and equal to it if the loss is steepest at infinity.

use itertools::Itertools;

use super::losses::lipschitz_equality;
use crate::checks::prelude::*;
use crate::theorems::families::tables::{Table, one_step};

pub fn claim() -> Claim {
    Claim::new("gao/lemma-1", "Order 1 is Lipschitz regularization")
        .method(
            r"The inequalities are tested on tabulated losses, where the regularizer is linear below a known radius, so
              that its derivative at 0 is a solved quotient. The equality is tested on non-convex piecewise-linear
              losses on the plane, in all three norms, with the worst case enclosed from both sides. A regularizer
              that is linear at every radius has that slope at 0.",
        )
        .statement(
            "upper bound",
            r"Under Assumption 1(I), $\mathcal{R}_{Q,1}(\rho; f) \le \rho \mathcal{R}'_{Q,1}(0; f) \le \rho \|f\|_{\mathrm{Lip}}$.",
            chain(Ratio::ONE, Ratio::ONE),
        )
        .mutant("0.99 times the derivative", chain(ratio(99, 100), Ratio::ONE))
        .mutant("0.99 times the Lipschitz norm", chain(Ratio::ONE, ratio(99, 100)))
        .statement(
            "equality",
            r"If also the Lipschitz norm is attained at infinity (Assumption 1(II)), then $\mathcal{R}_{Q,1}(\rho; f) = \rho \|f\|_{\mathrm{Lip}}$.",
            lipschitz_equality(Norm::dual, None),
        )
        .mutant("a loss capped at 5", lipschitz_equality(Norm::dual, Some(5)))
}

fn chain(first: Ratio, second: Ratio) -> ForAll {
    for_all(move |case| {
        let table = Table::read(case, &[Order::ONE])?;
        let radius = case.number("radius", "[0, inf)")?;
        // Below the cost of the cheapest move of a whole atom, all the budget goes to the steepest move.
        let separation = table
            .points
            .iter()
            .tuple_combinations()
            .filter_map(|(a, b)| a.iter().zip(b).map(|(a, b)| (a - b).abs()).max());
        let small = separation.min().unwrap_or(Ratio::ONE) * table.sample.weights().iter().product::<Ratio>();
        let tangent = &radius * table.gain(case, &small)? / small;
        let penalty = &radius * table.steepest(table.points.len());
        let below_tangent =
            at_most(table.gain(case, &radius)?, &first * &tangent).named("the regularizer", "its tangent");
        Ok(below_tangent.and(at_most(tangent, &second * penalty).named("the tangent", "the penalty")))
    })
    .starting_from(one_step(1, "1"))
}
