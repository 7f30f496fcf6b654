//! Corollary 1: the variation of one loss bounds its gap.

use super::level::{PRINTED, radius, tighter};
use crate::checks::prelude::*;
use crate::theorems::gao::classes::gaussian_loss::{GaussianLoss, Shape, confidence, far_tail};
use crate::theorems::gao::disconnected;
use crate::theorems::gao::inequalities::fails_at_most;
use crate::theorems::stated::stated_within;

pub fn claim() -> Claim {
    let claim = stated_within("gao/corollary-1", include_str!("corollary-1.toml"), 200_000)
        .statement(
            "order 2",
            r"Let $P$ satisfy $T_2(\tau)$, let $\nabla f$ be $\hbar$-Lipschitz, and let $t > 0$. With probability at
              least $1 - e^{-t}$, $E_P f \le E_{P_n} f + \sqrt{\tau t/n}\, (E_P \|\nabla f\|_*^2)^{1/2} + \hbar\tau
              t/n$.",
            smooth(PRINTED, PRINTED),
        )
        .mutant("0.9 τ at order 2", smooth(tighter(), PRINTED))
        .mutant("0.45 ħ, below the sharp ħ/2", smooth(PRINTED, ratio(9, 20)));
    disconnected::remark(claim)
        .uses("gao/theorem-1", &["growth of −f"])
        .uses_for(&["order 1"], "gao/lemma-1", &["derivative", "upper bound"])
        .uses_for(&["order 2"], "gao/lemma-2", &["upper half on a convex set"])
        .uses_for(&["order 1"], "gao/lemma-7", &["deviation bound"])
        .uses_for(&["order 2"], "gao/lemma-7", &["deviation bound, order 2"])
}

fn smooth(on_tau: Ratio, on_smoothness: Ratio) -> ForAll {
    for_all(move |case| {
        let (loss, tau) = GaussianLoss::draw(case, Shape::ALL)?;
        let t = confidence(case)?;
        let radius = radius(loss.size, &t, &(&on_tau * tau));
        let allowed = case.event_term("√(τt/n) ‖∇f‖", &radius * loss.gradient_norm())
            + case.event_term("ħτt/n", radius.square() * &on_smoothness * loss.smoothness());
        Ok(fails_at_most(loss.gap_above(&allowed), "e^(−t)", t))
    })
    .starting_from(far_tail())
    .starting_from(
        json!({ "f": Shape::Concave.to_string(), "c": 1, "d": 1, "mu": 0, "n": 1, "t up to": 500, "t": 500 }),
    )
    .instances(100)
}
