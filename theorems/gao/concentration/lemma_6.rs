//! Lemma 6: a transportation-information inequality passes to products.

use super::finite_space::{Product, bit, obeys};
use super::level::{PRINTED, tighter};
use crate::checks::prelude::*;
use crate::theorems::gao::laws::gaussian_t2;

const SHIFT: &str = r"If $P$ is the law of $n$ independent standard normal variables and $Q$ is its shift by a vector
    $m$, then $W_p(Q, P) = \|m\|_p$ and $H(Q \| P) = \|m\|_2^2/2$.";

pub fn claim() -> Claim {
    Claim::new("gao/lemma-6", "The law of a sample inherits a transportation-information inequality")
        .at("Appendix A.1, Lemma 6")
        .method(
            r"The paper cites this lemma from Villani. At order 1, $P$ is a finite law and $Q$ any law on the product,
              with $W_1$ from the solver. Above it, $P = N(0, 1)$ and $Q$ is the product shifted by a vector $m$, so
              that $W_p = \|m\|_p$ and $H = \|m\|_2^2/2$.",
        )
        .statement(
            "tensorization",
            r"If $P$ satisfies $T_1(\tau)$, then $P^{\otimes n}$ satisfies $T_1(\tau n)$ for the sum of the $n$
              distances.",
            finite(PRINTED),
        )
        .mutant("0.9 τ at order 1", finite(tighter()))
        .statement(
            "tensorization, higher orders",
            r"If $1 < p \le 2$ and $P$ satisfies $T_p(\tau)$, then $P^{\otimes n}$ satisfies $T_p(\tau n^{2/p - 1})$ for
              the $\ell_p$ norm of the $n$ distances.",
            shifts(|order| 2 / order - 1),
        )
        .mutant("the power 1/p − 1/2 of n", shifts(|order| 1 / order - ratio(1, 2)))
}

fn finite(factor: Ratio) -> ForAll {
    for_all(move |case| {
        let product = Product::draw(case)?;
        let tau = &factor * product.factor.t1(case)? * Ratio::integer(product.size);
        obeys(case, &product.law, "τn", tau)
    })
    .starting_from(json!({ "P": bit("1", "1"), "n": 2, "density": ["49/50", 1, 1, "51/50"] }))
    .instances(120)
}

fn shifts(power: fn(&Ratio) -> Ratio) -> ForAll {
    for_all(move |case| {
        let order = case.choice("p", &[ratio(2, 1), ratio(3, 2), ratio(5, 4), ratio(7, 4)])?;
        let shift = case.list("m", 1..=5, |case| case.number("shift", "(0, inf)"))?;
        let tau = gaussian_t2(case, &Ratio::ONE)? * Real::integer(shift.len()).pow(power(&order));
        let squared = shift.iter().map(|entry| Real::from(entry).pow(&order)).sum::<Real>().pow(2 / order);
        let entropy = shift.iter().map(|entry| entry.pow(2) / 2).sum::<Ratio>();
        case.closed_form(SHIFT);
        Ok(at_most(squared, tau * entropy).named("W(Q, P)²", "τ n^(2/p − 1) H(Q‖P)"))
    })
    .starting_from(json!({ "p": "3/2", "m": [{ "shift": 1 }, { "shift": 1 }] }))
    .instances(100)
}
