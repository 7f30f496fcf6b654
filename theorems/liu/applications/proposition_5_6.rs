//! Proposition 5.6: the error of quantile regression under every law in the ball.

use crate::checks::prelude::*;
use crate::theorems::liu::convergence::design::{Design, Task};
use crate::theorems::liu::convergence::exponents::{Tuning, lowered, radius_terms};
use crate::theorems::liu::convergence::study::{METHOD, Quantity, Study, WithRate};
use crate::theorems::liu::convergence::theorem_4_6::SHIFT;

pub fn claim() -> Claim {
    let check = Design::new(Task::Check, 1);
    Claim::new("liu/proposition-5.6", "Quantile regression has the nonparametric rate under every law in a small ball")
        .method(&format!("{METHOD} The quantile is 0.3. {SHIFT}"))
        .rate(
            "rate",
            r"Under the conditions of Theorem 4.6 and Assumption 4, let $W_1(P', P) \le \delta$, and let $P'$ meet
              Assumption 4(2) and have its quantile function $f'$ in $H^\alpha$. Then the mean of $\|\hat f - f'\|^2$
              in $L^2(P')$ is $\lesssim n^{-2\beta/(d + 2\beta)} \log^3 n + \delta K \log n$.",
            Study::new(Quantity::ShiftedError, 3, &[check])
                .at_full_effort(&[0.5, 3.5].map(|it| check.with_smoothness(it))),
        )
        .step(
            "exponents",
            r"At the radius of Corollary 4.3 the term in $\delta$ has exactly the exponent of the rate, and drops
              out.",
            radius_terms("[1, 1]", Tuning::printed),
        )
        .mutant("a slightly larger radius", radius_terms("[1, 1]", lowered))
        .uses("liu/assumption-1", &["check loss"])
        .uses("liu/theorem-4.6", &["order 1"])
}
