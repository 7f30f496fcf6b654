//! Corollary 4.7: the rate under every law in a small ball.

use super::design::{Design, HUBER_1, HUBER_2, SMOOTH_HUBER};
use super::quantity::Quantity;
use super::study::{METHOD, NOISE, Study, WithRate};
use super::theorem_4_6::SHIFT;
use crate::checks::prelude::*;

pub fn claim() -> Claim {
    Claim::new("liu/corollary-4.7", "A small radius keeps the nonparametric rate under every law in the ball")
        .at("Section 4.2, Corollary 4.7")
        .method(&format!("{METHOD} {NOISE} {SHIFT}"))
        .rate(
            "order 1",
            r"With $c_1 = c_4 = 0$ and the radius of Corollary 4.3, the mean excess natural risk under any $P'$ with
              $W_1(P', P) \le \delta$ is $\lesssim n^{-2\beta/(d + 2\beta)} \log^2 n$.",
            Study::new(Quantity::ShiftedExcess, 2, [HUBER_1, SMOOTH_HUBER, Design { decay: 0.875, ..SMOOTH_HUBER }])
                .rejecting_a_faster_rate()
                .rejecting_the_decay(SMOOTH_HUBER, 0.625),
        )
        .rate(
            "higher orders",
            r"The same holds for $k > 1$, with the radius of Corollary 4.5.",
            Study::new(Quantity::ShiftedExcess, 2, [HUBER_2])
                .rejecting_a_faster_rate()
                .rejecting_the_decay(HUBER_2, 0.25),
        )
        .uses("liu/corollary-4.3", &["exponents"])
        .uses("liu/corollary-4.5", &["exponents, line 1", "exponents, line 2", "exponents, line 3"])
        .uses_for(&["order 1"], "liu/theorem-4.6", &["order 1"])
        .uses_for(&["higher orders"], "liu/theorem-4.6", &["higher orders"])
}
