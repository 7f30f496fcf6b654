//! Corollary 2: a union bound over a cover, for a class of losses.

use super::finite_class::{Cover, Penalty, uniform_bound};
use super::finite_space::{any_law, bit, length};
use super::gaussian_loss::{GaussianLoss, Shape, confidence, far_tail};
use super::lemma_8::{CAUSE, SURVIVAL};
use super::level::{PRINTED, radius, tighter, union_fails_at_most};
use super::linear_ball;
use super::tabulated::Tabulated;
use crate::checks::prelude::*;

const COVER: &str = r"Let $N$ be the covering number of the class at radius $1/n$ in the larger of the $L^1(P)$ and
    $L^1(P_n)$ norms, and let $\rho_n = \sqrt{\tau t/n}$. With probability at least $1 - N e^{-t}$, every $f$ has";
const ORDER_1: &str = r"Let $P$ satisfy $T_1(\tau)$, and let the losses be Lipschitz.";
const ORDER_2: &str = r"Let $P$ satisfy $T_2(\tau)$, and let the gradients be $\hbar$-Lipschitz.";
const LIPSCHITZ_PENALTY: &str = r"$E_P f \le E_{P_n} f + \rho_n \|f\|_{\mathrm{Lip}} + 2/n$.";
const ROBUST_LOSS: &str = r"$E_P f \le E_{P_n} f + R_{P_n,1}(\rho_n; f) + 2/n$.";
const GRADIENT_PENALTY: &str = r"$E_P f \le E_{P_n} f + \rho_n (E_P \|\nabla f\|_*^2)^{1/2} + (\hbar\tau t + 2)/n$.";

pub fn claim() -> Claim {
    let lipschitz = |cover, factor| uniform_bound(cover, Penalty::Lipschitz, factor);
    let robust = |cover, factor| uniform_bound(cover, Penalty::RobustLoss, factor);
    Claim::new("gao/corollary-2", "Variation penalties bound the gap over a class, by a cover in the sample's norm")
        .method(&format!(
            r"At order 1 the classes are finite and every sample is enumerated. The covering number $N$ is bounded by
              the largest of greedy covers over all samples, so its randomness is no excuse. Each loss extends to the
              whole space so that Assumption 1(II) holds too, and there
              $R_{{P_n,1}}(\rho; f) = \rho \|f\|_{{\mathrm{{Lip}}}}$. {} The repair at order 2 is tried on the classes
              $\{{f, -f\}}$ only.",
            linear_ball::METHOD
        ))
        .statement(
            "Lipschitz penalty",
            &format!("{ORDER_1} {COVER} {LIPSCHITZ_PENALTY}"),
            lipschitz(Cover::Printed, PRINTED),
        )
        .finding(Weight::Substantive, CAUSE, SURVIVAL)
        .repair(
            "Lipschitz penalty, fixed cover",
            r"It holds with $N$ taken in the supremum norm on the support of $P$, and $4/n$ for $2/n$.",
            lipschitz(Cover::Fixed, PRINTED),
        )
        .mutant("0.9 τ in the Lipschitz penalty", lipschitz(Cover::Fixed, tighter()))
        .statement("robust loss", &format!("{ORDER_1} {COVER} {ROBUST_LOSS}"), robust(Cover::Printed, PRINTED))
        .finding(
            Weight::Substantive,
            "The regularizer is at most the Lipschitz penalty, so the same instance refutes this display.",
            SURVIVAL,
        )
        .repair(
            "robust loss, fixed cover",
            r"Under Assumption 1(II) it holds with $N$ in the supremum norm on the support of $P$, and $4/n$ for
              $2/n$.",
            robust(Cover::Fixed, PRINTED).instances(60),
        )
        .mutant("0.9 τ in the robust loss", robust(Cover::Fixed, tighter()))
        .statement("gradient penalty", &format!("{ORDER_2} {COVER} {GRADIENT_PENALTY}"), linear_ball::uniform_bound())
        .finding(
            Weight::Substantive,
            "The cover again follows the sample. The instance shows that this matters for linear losses and large \
             samples: the mean of the sample is long in high dimension, like $\\sqrt{d}$, while $\\ln N$ grows only \
             like $\\ln d$.",
            SURVIVAL,
        )
        .repair(
            "gradient penalty, fixed cover",
            r"It holds with $N$ taken in the supremum norm on the support of $P$, and $\hbar\tau t + 4$ for
              $\hbar\tau t + 2$.",
            smooth_pair(PRINTED),
        )
        .mutant("0.9 τ in the gradient penalty", smooth_pair(tighter()))
        .step_of(
            &["robust loss"],
            "the regularizer reaches the penalty",
            r"For every Lipschitz loss (Assumption 1(I)) and every sample,
              $\rho \|f\|_{\mathrm{Lip}} \le R_{P_n,1}(\rho; f)$.",
            reaches_the_penalty(),
        )
        .finding(
            Weight::Slip,
            "The second display is said to assume 1(I) \"in addition\", which the first already does. Lemma 1 gives \
             this equality under 1(II), which was surely meant.",
            "Nothing else is affected, once 1(II) is read for 1(I).",
        )
        .uses_for(&["Lipschitz penalty", "robust loss"], "gao/lemma-8", &["order 1"])
        .uses_for(&["gradient penalty"], "gao/lemma-8", &["order 2"])
        .uses_for(&["Lipschitz penalty", "robust loss"], "gao/lemma-1", &["upper bound"])
        .uses_for(&["robust loss"], "gao/lemma-1", &["equality"])
        .uses_for(&["gradient penalty"], "gao/lemma-2", &["upper half on any set"])
}

fn smooth_pair(factor: Ratio) -> ForAll {
    for_all(move |case| {
        let (loss, tau) = GaussianLoss::draw(case, Shape::ALL)?;
        let t = confidence(case)?;
        let radius = radius(loss.size, &t, &(&factor * tau));
        let allowed = case.event_term("ρₙ ‖∇f‖", &radius * loss.gradient_norm())
            + case.event_term("ħτt/n", radius.square() * loss.smoothness())
            + case.event_term("4/n", 4 / Ratio::integer(loss.size));
        case.show("the class", "f and −f");
        Ok(union_fails_at_most(loss.either_gap_above(|_| allowed.clone()), "N e^(−t)", 2, t))
    })
    .starting_from(far_tail())
}

fn reaches_the_penalty() -> ForAll {
    for_all(|case| {
        let law = any_law(case)?;
        let (loss, radius) = (Tabulated::draw(case, &law)?, length(case, "radius", &law)?);
        case.show("the sample's law Pₙ", "P, whose points are all of Z");
        case.show("‖f‖", loss.lipschitz());
        Ok(at_most(loss.lipschitz() * &radius, loss.regularizer(case, &radius)?).named("ρ ‖f‖", "R(ρ; f)"))
    })
    .starting_from(json!({ "space": "line", "P": bit("1", "1"), "f": [0, 1], "radius": 1 }))
}
