//! Lemma 8: Theorem 1 for a class, by a union bound over a cover.

use super::finite_class::{Cover, Penalty, uniform_bound};
use super::gaussian_loss::{GaussianLoss, Shape, confidence, far_tail};
use super::level::{PRINTED, radius, tighter, union_fails_at_most};
use super::linear_ball;
use crate::checks::prelude::*;
use crate::theorems::gao::inequalities::class_term;

const SETTING: &str = r"Let $P$ satisfy $T_p(\tau)$, let every loss satisfy $f \le M + L\|z\|^p$, and let $N$ be the
    covering number of the class at radius $1/n$ in the larger of the $L^1(P)$ and $L^1(P_n)$ norms.";
const BOUND: &str = r"With probability at least $1 - N e^{-t}$, every $f$ has
    $E_P f \le E_{P_n} f + R_{P,p}(\sqrt{\tau t/n}; -f) + 2/n$.";
const UNION_BOUND: &str = r"Some gap $E_P f - E_{P_n} f$ exceeds $\varepsilon + 2/n$ with probability at most
    $N \max_f \exp(-n I_p(\varepsilon; -f)^2/\tau)$. It is tested at $p = 1$, with $I_1(\varepsilon; -f)$ lowered to
    $\varepsilon/\|f\|_{\mathrm{Lip}}$, which only raises the bound.";

/// Why a cover in the printed norm fails.
pub const CAUSE: &str = "The norm depends on the sample, so the centers of the cover are random, and the union bound \
    over them does not apply. In the instance, 0 and the loss at the sampled point cover the class, and that loss \
    has a gap of 12.";

/// What is left of Section 4.1.
pub const SURVIVAL: &str = r"The radius of order $n^{-1/2}$ survives for classes with a small cover that is fixed
    before sampling, and Section 4.2 does not use covers.";

pub fn claim() -> Claim {
    Claim::new("gao/lemma-8", "The regularizer bounds the gap over a class, by a cover in the sample's norm")
        .method(&format!(
            r"The lemma does not repeat $T_p(\tau)$, but every instance satisfies it. At order 1 the classes and spaces
              are finite, every sample is enumerated, and $R$ comes from the solver. The covering number $N$ is bounded
              by the largest of greedy covers over all samples. {} The repair at order 2 is tried on the classes
              $\{{f, -f\}}$ only.",
            linear_ball::METHOD
        ))
        .statement(
            "order 1",
            &format!("Take $p = 1$. {SETTING} {BOUND}"),
            uniform_bound(Cover::Printed, Penalty::Regularizer, PRINTED),
        )
        .finding(Weight::Substantive, CAUSE, SURVIVAL)
        .repair(
            "order 1, fixed cover",
            r"It holds with $N$ taken in the supremum norm on the support of $P$, and $4/n$ for $2/n$: apply Theorem 1
              to the member of each cell that has the least regularizer.",
            uniform_bound(Cover::Fixed, Penalty::Regularizer, PRINTED),
        )
        .mutant("0.9 τ at order 1", uniform_bound(Cover::Fixed, Penalty::Regularizer, tighter()))
        .statement("order 2", &format!("Take $p = 2$. {SETTING} {BOUND}"), linear_ball::uniform_bound())
        .finding(Weight::Substantive, "The cover again follows the sample.", SURVIVAL)
        .repair("order 2, fixed cover", r"The same repair holds with $p = 2$.", smooth_pair(PRINTED))
        .mutant("0.9 τ at order 2", smooth_pair(tighter()))
        .step(
            "union bound",
            &format!("{SETTING} {UNION_BOUND}"),
            uniform_bound(Cover::Printed, Penalty::Uniform, PRINTED),
        )
        .finding(Weight::Substantive, "Theorem 1 is applied to centers that are chosen after the sample.", SURVIVAL)
        .uses_for(&["order 1"], "gao/theorem-1", &["tail bound", "deviation bound"])
        .uses_for(&["order 2"], "gao/theorem-1", &["tail bound, order 2", "deviation bound, order 2"])
}

fn smooth_pair(factor: Ratio) -> ForAll {
    for_all(move |case| {
        let (loss, tau) = GaussianLoss::draw(case, Shape::ALL)?;
        let t = confidence(case)?;
        let radius = radius(loss.size, &t, &(&factor * tau));
        let penalty = |loss: &GaussianLoss| loss.negated().regularizer(&radius);
        let share = class_term(case, "R(√(τt/n); −f)", &penalty(&loss).max(penalty(&loss.negated())));
        let remainder = case.event_term("4/n", 4 / Ratio::integer(loss.size));
        case.show("the class", "f and −f");
        Ok(union_fails_at_most(loss.either_gap_above(|loss| &share * penalty(loss) + &remainder), "N e^(−t)", 2, t))
    })
    .starting_from(far_tail())
}
