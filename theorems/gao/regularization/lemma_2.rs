//! Lemma 2: at order 2 the regularizer is a gradient-norm penalty, to within ħρ².

use serde_json::Value;

use super::losses::{around_atoms, smooth};
use crate::checks::prelude::*;
use crate::number::Extended;
use crate::problem::continuous::Smoothness;
use crate::theorems::families::tables::Table;
use crate::theorems::families::{gain, gradient_penalty};
use crate::theorems::gao::inequalities::positive;

const LINE: &str = "(-inf, inf)";
const BOX: &str = "[0, 1]";

const TWO_INTERVALS: &str = r"The loss is constant on each of the two intervals, so its gradient is 0: the penalty
    vanishes, and every $\hbar > 0$ is valid. The regularizer on $\mathcal{Z}$ is at least that on the two points 0 and
    1, which is certified.";

/// Which of the two inequalities in the lemma's absolute value are claimed.
#[derive(Clone, Copy)]
enum Halves {
    Both,
    Upper,
}

pub fn claim() -> Claim {
    Claim::new("gao/lemma-2", "Order 2 is gradient regularization")
        .method(
            r"Quadratics of any sign, plus a Huber term, in one or two coordinates and all three norms. The paper lets
              $\mathcal{Z}$ be any subset of a Banach space: the tests take the unit box, the whole space, and two
              intervals. The worst case and the gradient's Lipschitz constant are both enclosed over all of
              $\mathcal{Z}$.",
        )
        .statement(
            "expansion",
            r"If the gradient is $\hbar$-Lipschitz on $\mathcal{Z}$, then $|\mathcal{R}_{Q,2}(\rho; f) - \rho \|\|\nabla
              f\|_*\|_{Q,2}| \le \hbar \rho^2$.",
            expansion(BOX, Halves::Both, Ratio::ONE).starting_from(atom_on_the_edge()),
        )
        .finding(
            Weight::Substantive,
            r"Mass on the boundary of $\mathcal{Z}$ cannot move along an outward gradient, so the regularizer falls
              short of the penalty at first order. The stated derivative at 0 fails with it.",
            r"The results of order 2 need $\mathcal{Z}$ to be the whole space, or convex where only the upper half is
              used. The $n^{-1/2}$ radius survives there.",
        )
        .repair(
            "on the whole space",
            r"On the whole space the error is at most $\hbar \rho^2 / 2$.",
            expansion(LINE, Halves::Both, ratio(1, 2)),
        )
        .mutant("constant 0.45", expansion(LINE, Halves::Both, ratio(9, 20)).starting_from(parabola()))
        .repair(
            "upper half on a convex set",
            r"On a convex $\mathcal{Z}$, $\mathcal{R}_{Q,2}(\rho; f) \le \rho \|\|\nabla f\|_*\|_{Q,2} + \hbar \rho^2 /
              2$.",
            expansion(BOX, Halves::Upper, ratio(1, 2)),
        )
        .mutant("constant 0.45 on a convex set", expansion(BOX, Halves::Upper, ratio(9, 20)).starting_from(parabola()))
        .statement(
            "upper half on any set",
            r"If the gradient is $\hbar$-Lipschitz on $\mathcal{Z}$, then $\mathcal{R}_{Q,2}(\rho; f) \le \rho
              \|\|\nabla f\|_*\|_{Q,2} + \hbar \rho^2$, here on $\mathcal{Z} = [-1, 0] \cup [1, 2]$.",
            across_a_gap(),
        )
        .finding(
            Weight::EdgeCase,
            r"Across a gap in the set the gradient says nothing of the loss: it may be constant on each side and still
              jump.",
            r"A convex $\mathcal{Z}$ mends this half, and the $n^{-1/2}$ radius survives there.",
        )
}

/// `f(z) = z` on [0, 1], with all the mass at 1.
fn atom_on_the_edge() -> Value {
    json!({
        "dimension": 1, "linear": [1], "quadratic": [0, 0], "Q": [{ "z": [1] }], "radius": "1/2", "excess of hbar": 1,
    })
}

/// `f(z) = z²` around 0, where the error is exactly `ħρ²/2`.
fn parabola() -> Value {
    json!({
        "dimension": 1, "linear": [0], "quadratic": [1, 0], "Q": [{ "z": [0] }], "radius": "1/2", "excess of hbar": 0,
    })
}

fn expansion(side: &'static str, halves: Halves, factor: Ratio) -> ForAll {
    let remainder_name = if factor == 1 { "ħρ²" } else { "ħρ²/2" };
    for_all(move |case| {
        let (norm, dimension) = (case.choice("norm", &Norm::ALL)?, case.integer("dimension", 1..=2)?);
        let loss = smooth(case, dimension)?;
        let problem = around_atoms(case, loss, Ground::new(norm, Order::of(2, 1)), dimension, side)?;
        let (function, domain) = (problem.loss.clone(), problem.domain.clone());
        let hbar = case.optimum(&Smoothness { function, domain, norm, fixed: Vec::new() })?
            + case.choice("excess of hbar", &[0, 1])?;
        case.require("hbar is positive", positive(&hbar))?;
        let (gain, penalty) = (gain(case, &problem)?, &problem.radius * gradient_penalty(&problem));
        case.show("ħ", &hbar);
        case.show("R(ρ; f)", &gain);
        case.show("ρ ‖∇f‖", &penalty);
        let remainder = case.term(remainder_name, &factor * hbar * problem.radius.pow(2));
        let (name, error) = match halves {
            Halves::Both => ("|R(ρ; f) − ρ ‖∇f‖|", (&gain - penalty).abs()),
            Halves::Upper => ("R(ρ; f) − ρ ‖∇f‖", &gain - case.term("ρ ‖∇f‖", penalty)),
        };
        Ok(at_most(error, remainder).relative_to(&gain).named(name, remainder_name))
    })
}

/// A loss that is 0 on [−1, 0] and `jump` on [1, 2] has gradient 0, so every positive `ħ` will do.
fn across_a_gap() -> ForAll {
    for_all(|case| {
        let (jump, hbar) = (case.number("jump", "[0, inf)")?, case.number("hbar", "(0, inf)")?);
        let radius = case.number("radius", "(0, inf)")?;
        let points = vec![vec![Ratio::ZERO], vec![Ratio::ONE]];
        let (sample, ground) = (Distribution::dirac(points[0].clone()), Ground::new(Norm::Max, Order::of(2, 1)));
        case.show("f", format_args!("0 on [−1, 0], and {jump} on [1, 2]"));
        case.show("the law Q", "the point mass at 0");
        case.show("ρ", &radius);
        case.closed_form(TWO_INTERVALS);
        let floor = Table { sample, points, losses: vec![Ratio::ZERO, jump], ground }.gain(case, &radius)?;
        let regularizer = Real::between(floor.lower().clone(), Extended::Infinity);
        Ok(at_most(regularizer, hbar * radius.pow(2)).named("R(ρ; f)", "ρ ‖∇f‖ + ħρ²"))
    })
    .starting_from(json!({ "jump": 8, "hbar": 1, "radius": "1/2" }))
}
