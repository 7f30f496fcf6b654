//! Proposition 5.3: the error of Huber regression under symmetric noise.

use crate::checks::prelude::*;
use crate::theorems::liu::convergence::design::{Design, Task};
use crate::theorems::liu::convergence::study::{METHOD, Quantity, Study, WithRate};

/// Huber's loss with the least threshold allowed, at orders 1 and 2.
pub const WIDE: [Design; 2] = [Design::new(Task::WideHuber, 1), Design::new(Task::WideHuber, 2)];

pub fn claim() -> Claim {
    Claim::new("liu/proposition-5.3", "Huber regression has the nonparametric rate under symmetric noise")
        .method(&format!(
            r"{METHOD} The threshold is the least allowed, $\tau = 4 \log n$, so $\tau^2$ is two more logarithms. It
              lies far beyond the noise, and at order 1 the minimizer of the worst case is then the least-squares fit
              at every radius."
        ))
        .rate(
            "order 1",
            r"Under the conditions of Theorem 4.6, let the noise be symmetric with $r$-th moment at most $v_r$, and
              $\tau \ge 2 \max(2 M_n, (2 v_r)^{1/r})$. For $k = 1$ the mean of $\|\hat f - f_0\|_2^2$ is
              $\lesssim \tau^2 n^{-2\beta/(d + 2\beta)} \log^2 n + \delta \tau K$.",
            Study::new(Quantity::Error, 4, &WIDE[..1]),
        )
        .rate(
            "higher orders",
            r"For $k > 1$ the last term is
              $\delta \tau (1 + n^{-\beta/(k^*(d + 2\beta))} K) + \delta^{\min(k,2)} \tau K^2$.",
            Study::new(Quantity::Error, 4, &WIDE[1..]),
        )
        .uses("liu/assumption-1", &["symmetric noise"])
        .uses_for(&["order 1"], "liu/theorem-4.6", &["order 1"])
        .uses_for(&["higher orders"], "liu/theorem-4.6", &["higher orders"])
}
