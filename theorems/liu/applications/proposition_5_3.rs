//! Proposition 5.3: the error of Huber regression under symmetric noise.

use crate::checks::prelude::*;
use crate::theorems::liu::convergence::design::{Design, HUBER_1, HUBER_2};
use crate::theorems::liu::convergence::quantity::Quantity;
use crate::theorems::liu::convergence::study::{METHOD, NOISE, Study, WithRate};

pub fn claim() -> Claim {
    let study = |design: Design| {
        Study::new(Quantity::Error, 4, design.down_to(0.25)).rejecting_a_faster_rate().rejecting_any_radius()
    };
    Claim::new("liu/proposition-5.3", "Huber regression has the nonparametric rate under symmetric noise")
        .at("Section 5.2, Proposition 5.3")
        .method(&format!("{METHOD} {NOISE}"))
        .rate(
            "order 1",
            r"Under the conditions of Theorem 4.6, let the noise be symmetric with $r$-th moment at most $v_r$, and
              $\tau \ge 2 \max(2 M_n, (2 v_r)^{1/r})$. For $k = 1$ the mean of $\|\hat f - f_0\|_2^2$ is
              $\lesssim \tau^2 n^{-2\beta/(d + 2\beta)} \log^2 n + \delta \tau K$.",
            study(HUBER_1),
        )
        .rate(
            "higher orders",
            r"For $k > 1$ the last term is
              $\delta \tau (1 + n^{-\beta/(k^*(d + 2\beta))} K) + \delta^{\min(k,2)} \tau K^2$.",
            study(HUBER_2),
        )
        .remark(
            "the cost of the threshold",
            r"Both the statistical error and the terms in $\delta$ grow with $\tau$.",
            out_of_reach(r"The experiments keep $\tau$ fixed, so they do not test its powers."),
        )
        .uses("liu/assumption-1", &["symmetric noise"])
        .uses_for(&["order 1"], "liu/theorem-4.6", &["order 1"])
        .uses_for(&["higher orders"], "liu/theorem-4.6", &["higher orders"])
}
