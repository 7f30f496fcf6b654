//! Corollary 1: the variation of one loss bounds its gap.

use super::finite_space::{any_law, bit, length, sample_size};
use super::gaussian_loss::{GaussianLoss, Shape, confidence, far_tail};
use super::level::{PRINTED, fails_at_most, radius, shown_level, tighter};
use super::tabulated::Tabulated;
use crate::checks::prelude::*;

pub fn claim() -> Claim {
    Claim::new("gao/corollary-1", "A Lipschitz or gradient penalty bounds the gap of one loss")
        .method(
            r"The families of Theorem 1, with computed probabilities: any loss on a small finite space at order 1, and
              linear and quadratic losses under $N(\mu e_1, I_d)$ at order 2. There the space is all of $\mathbb{R}^d$;
              one that is not convex is not tried.",
        )
        .statement(
            "order 1",
            r"Let $P$ satisfy $T_1(\tau)$, let $f$ be Lipschitz, and let $t > 0$. With probability at least
              $1 - e^{-t}$, $E_P f \le E_{P_n} f + \sqrt{\tau t/n}\, \|f\|_{\mathrm{Lip}}$.",
            lipschitz(PRINTED),
        )
        .mutant("0.9 τ at order 1", lipschitz(tighter()))
        .statement(
            "order 2",
            r"Let $P$ satisfy $T_2(\tau)$, let $\nabla f$ be $\hbar$-Lipschitz, and let $t > 0$. With probability at
              least $1 - e^{-t}$, $E_P f \le E_{P_n} f + \sqrt{\tau t/n}\, (E_P \|\nabla f\|_*^2)^{1/2} + \hbar\tau
              t/n$.",
            smooth(PRINTED, PRINTED),
        )
        .mutant("0.9 τ at order 2", smooth(tighter(), PRINTED))
        .mutant("0.45 ħ, below the sharp ħ/2", smooth(PRINTED, ratio(9, 20)))
        .uses("gao/theorem-1", &["growth of −f"])
        .uses_for(&["order 1"], "gao/lemma-1", &["upper bound"])
        .uses_for(&["order 2"], "gao/lemma-2", &["upper half on any set"])
        .uses_for(&["order 1"], "gao/lemma-7", &["deviation bound"])
        .uses_for(&["order 2"], "gao/lemma-7", &["deviation bound, order 2"])
}

fn lipschitz(factor: Ratio) -> ForAll {
    for_all(move |case| {
        let law = any_law(case)?;
        let (size, loss) = (sample_size(case, &law)?, Tabulated::draw(case, &law)?);
        let (radius, tau) = (length(case, "radius", &law)?, &factor * law.t1(case)?);
        let penalty = case.event_term("√(τt/n) ‖f‖", loss.lipschitz() * &radius);
        Ok(fails_at_most(loss.gap_above(size, &penalty), "e^(−t)", shown_level(case, size, radius, &tau)))
    })
    .starting_from(json!({ "space": "line", "P": bit("99/100", "1/100"), "n": 1, "f": [1, 0], "radius": "989/1000" }))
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
}
