//! Section 3.2: which laws satisfy a transportation-information inequality.

use super::finite_space::{Tilt, any_law, bit};
use super::level::{PRINTED, tighter};
use crate::checks::prelude::*;
use crate::theorems::gao::inequalities::{below, positive};

const GAUSSIANS: &str = r"If the coordinates are independent, $N(0, s_j^2)$ under $P$ and $N(m_j, r_j^2)$ under $Q$,
    then $W_2(Q, P)^2 = \sum_j (m_j^2 + (r_j - s_j)^2)$, $H(Q \| P) = \sum_j ((r_j^2 + m_j^2)/(2 s_j^2) - 1/2 -
    \ln(r_j/s_j))$, and $1/\lambda$ is the largest $s_j^2$.";

pub fn claim() -> Claim {
    Claim::new("gao/transport-inequalities", "Bounded laws satisfy T₁, and strongly log-concave laws T₂")
        .method(
            r"$P$ satisfies $T_p(\tau)$ if $W_p(Q, P)^2 \le \tau H(Q \| P)$ for every $Q$. On finite spaces the distance
              comes from the solver and the entropy is enclosed. Between Gaussian laws with independent coordinates both
              have closed forms; no other log-concave law is tried. That a square-exponential moment gives $T_1$ is
              tested as Lemma 5, and the converse is not tested.",
        )
        .statement(
            "bounded support",
            r"A law on a set of diameter $D$ satisfies $T_1(2D^2)$.",
            bounded(2.into(), Order::ONE),
        )
        .mutant("0.45 D², below the sharp D²/2", bounded(ratio(9, 20), Order::ONE))
        .mutant("T₂ in place of T₁", bounded(2.into(), Order::of(2, 1)))
        .statement(
            "strongly convex potential",
            r"A law with density $e^{-V}$ satisfies $T_2(2/\lambda)$ in the Euclidean norm, where $\lambda > 0$ is the
              smallest eigenvalue of the Hessian of $V$.",
            gaussian(PRINTED),
        )
        .mutant("1.8/λ", gaussian(tighter()))
        .statement(
            "lower orders are weaker",
            r"$W_p \le W_q$ for $p \le q$, so $T_q(\tau)$ implies $T_p(\tau)$.",
            orders(PRINTED),
        )
        .mutant("a factor 0.9 on the squares", orders(tighter()))
}

fn bounded(factor: Ratio, order: Order) -> ForAll {
    for_all(move |case| {
        let law = any_law(case)?;
        Tilt::draw(case, &law)?.obeys(case, order.clone(), "2D²", law.diameter().square() * &factor)
    })
    .starting_from(json!({ "space": "line", "P": bit("1", "1"), "density": ["99/100", "101/100"] }))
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

fn orders(factor: Ratio) -> ForAll {
    for_all(move |case| {
        let law = any_law(case)?;
        let tilt = Tilt::draw(case, &law)?;
        let orders = [Order::ONE, Order::of(3, 2), Order::of(2, 1)];
        let (low, high) = (case.choice("p", &orders[..2])?, case.choice("q", &orders[1..])?);
        case.require("the orders differ", below(low.exponent(), high.exponent()))?;
        let (lower, higher) = (tilt.squared_distance(case, low)?, tilt.squared_distance(case, high)?);
        Ok(at_most(lower, higher * &factor).named("W_p²", "W_q²"))
    })
    .starting_from(json!({ "space": "line", "P": bit("1", "1/100"), "density": [0, 1], "p": 1, "q": 2 }))
    .instances(80)
}
