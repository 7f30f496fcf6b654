//! After Lemma 2.2: for linear least squares with a fixed response, order 2 gives the square-root lasso.

use crate::checks::prelude::*;
use crate::expr::Expr;
use crate::problem::continuous::{ContinuousProblem, Domain};
use crate::theorems::families::linear;

pub fn claim() -> Claim {
    Claim::new("liu/square-root-lasso", "Robust linear least squares is the square-root lasso")
        .method(
            r"Up to three atoms with two covariates, which move freely in $\mathbb{R}^2$ as in the result that the paper
              cites, under each of the three norms. The worst case is enclosed from both sides over the whole plane.",
        )
        .statement(
            "identity",
            r"With the cost $\|x - x'\|_q$ and $y$ fixed,
              $R_{P,2}(\beta;\delta) = ((E (y - x^\top \beta)^2)^{1/2} + \delta \|\beta\|_{q^*})^2$.",
            identity(Norm::dual, |risk, penalty| (risk.sqrt() + penalty).square()),
        )
        .mutant("the norm for its dual", identity(|norm| norm, |risk, penalty| (risk.sqrt() + penalty).square()))
        .mutant("a ridge penalty", identity(Norm::dual, |risk, penalty| risk + penalty.square()))
}

fn identity(penalty_norm: fn(Norm) -> Norm, formula: fn(Real, Real) -> Real) -> ForAll {
    for_all(move |case| {
        let norm = case.choice("norm", &Norm::ALL)?;
        let beta = case.vector("beta", 2, "(-inf, inf)")?;
        let sample = case.distribution("P", 1..=3, |case| {
            Ok([case.vector("x", 2, "[0, 1]")?, vec![case.number("y", "(-inf, inf)")?]].concat())
        })?;
        let radius = case.number("radius", "[0, inf)")?;
        let loss = (Expr::coordinate(2) - linear(&beta)).square();
        let predicted = formula(sample.mean(|point| loss.at(point)), &radius * penalty_norm(norm).of(&beta));
        let ground = Ground { norm, order: Order::of(2, 1), fixed: vec![2] };
        let worst = case.optimum(&ContinuousProblem { loss, sample, domain: Domain::whole(3), ground, radius })?;
        Ok(equal(worst, predicted).named("R_{P,2}(β; δ)", "(√R_P(β) + δ ‖β‖_q*)²"))
    })
    .starting_from(json!({ "norm": "max", "beta": [1, 1], "P": [{ "x": [0, 0], "y": 1 }], "radius": 1 }))
}
