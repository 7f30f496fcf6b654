//! Remark 3.5: functions of finite variation norm are approximated with their derivatives.

use super::lemma_a_5::{ROUNDING, rate, with_mutants};
use super::thinning::thinned;
use crate::checks::prelude::*;
use crate::learning::network::Network;

pub fn claim() -> Claim {
    let claim = Claim::new("liu/remark-3.5", "Functions of finite variation norm are approximated with their derivatives")
        .method(
            r"The remark defines its norm almost everywhere under $P_X$, so on $[0, 1]^d$, and concludes on the unit
              ball. If the integral is taken to define $f$ on the ball, the test is that of Lemma A.5, with each network's
              $\kappa$ held to the budget. If not, take $d = m = W = 1$, $f(x) = \max(-x, 0)$ and $K = 1/t$. The norm of $f$
              is 0, and $|g(-1)| \le \kappa \le \sqrt 2 K$, so the error is at least $1/2$ once $t \ge 4$.",
        )
        .reading("f is its integral on the whole ball")
        .statement(
            "rate",
            r"If $f$ has variation norm below $K$ and $0 \le r \le m$, some $g \in NN(W, 1, W(d+1), mK(d+1)^{m/2})$ has its
              derivatives up to order $r$ within a multiple of $K W^{-1/2-(2(m-r)+1)/(2d)}$ of those of $f$, on the unit ball.",
            measured(|lab| Ok(rate(lab).provided(thinned(lab).norm <= 1.0 + ROUNDING, "A norm exceeds the budget."))),
        );
    with_mutants(claim)
        .reading("f need equal its integral only almost everywhere under P_X")
        .statement(
            "rate on the ball",
            "The same bound, for every function whose norm as defined is below $K$.",
            off_the_support(),
        )
        .finding(
            Weight::EdgeCase,
            "The norm sees only the support of the covariates, and most of the ball lies outside it.",
            "None: the proof of Theorem 3.4 uses Lemma A.5, which asks for the integral on the whole ball.",
        )
        .uses("liu/lemma-a.5", &["rate"])
}

fn off_the_support() -> ForAll {
    bounded_on_family(PowerLaw::new(ratio(1, 2), 0), PowerLaw::new(1, -1), [4, 16, 64], |case, t| {
        let target = Network::shallow(1, [(vec![-Ratio::ONE], Ratio::ZERO, Ratio::ONE)]).map_err(Stop::broken)?;
        // One unit is monotone, so it vanishes between two of its zeros.
        case.assume("f is 0 on [0, 1]", [0, 1].iter().all(|end| target.value(&[Ratio::from(*end)]).is_zero()))?;
        let error = Real::from(target.value(&[-Ratio::ONE])) - Real::from(2).sqrt() / t;
        Ok((error.hull(&Real::INFINITY), (1 / t).into()))
    })
}
