//! Section 3.2: which laws satisfy a transportation-information inequality.

use super::level::{PRINTED, tighter};
use crate::checks::prelude::*;
use crate::theorems::gao::inequalities::positive;
use crate::theorems::stated::stated_within;

const GAUSSIANS: &str = r"If the coordinates are independent, $N(0, s_j^2)$ under $P$ and $N(m_j, r_j^2)$ under $Q$,
    then $W_2(Q, P)^2 = \sum_j (m_j^2 + (r_j - s_j)^2)$, $H(Q \| P) = \sum_j ((r_j^2 + m_j^2)/(2 s_j^2) - 1/2 -
    \ln(r_j/s_j))$, and $1/\lambda$ is the largest $s_j^2$.";

pub fn claim() -> Claim {
    stated_within("gao/transport-inequalities", include_str!("transport-inequalities.toml"), 60_000)
        .statement(
            "strongly convex potential",
            r"A law with density $e^{-V}$ satisfies $T_2(2/\lambda)$ in the Euclidean norm, where $\lambda > 0$ is the
              smallest eigenvalue of the Hessian of $V$.",
            gaussian(PRINTED),
        )
        .mutant("1.8/λ", gaussian(tighter()))
}

fn gaussian(factor: Ratio) -> ForAll {
    for_all(move |case| {
        // In each coordinate P is N(0, s²) and Q is N(m, r²).
        let coordinates = case.list("coordinates", 1..=3, |case| {
            Ok([case.number("s", "(0, inf)")?, case.number("m", "(-inf, inf)")?, case.number("r", "(0, inf)")?])
        })?;
        let squared: Ratio = coordinates.iter().map(|[s, m, r]| m.pow(2) + (r - s).pow(2)).sum();
        case.require("Q is not P", positive(&squared))?;
        case.closed_form(GAUSSIANS);
        let entropy = |[s, m, r]: &[Ratio; 3]| ((r.pow(2) + m.pow(2)) / s.pow(2) - 1) / 2 - Real::from(r / s).ln();
        let tau = 2 * &factor * Real::largest(coordinates.iter().map(|[s, ..]| s.pow(2)));
        Ok(at_most(squared, tau * coordinates.iter().map(entropy).sum::<Real>()).named("W₂(Q, P)²", "(2/λ) H(Q‖P)"))
    })
    .starting_from(json!({ "coordinates": [{ "s": 1, "m": 1, "r": 1 }] }))
}
