//! Section 5.4: flipping labels with probability ξ moves a distribution by at most 2 ξ^(1/k).

use crate::checks::prelude::*;
use crate::theorems::families::wasserstein;

pub fn claim() -> Claim {
    Claim::new("liu/label-noise-distance", "Label noise stays within a Wasserstein ball")
        .method(
            r"The true law has up to four atoms in $[0,1]^2 \times \{-1, 1\}$; the observed one flips each label with
              probability $\xi$. Their distance is a solved transport problem in the max norm. A single atom gives
              equality.",
        )
        .statement(
            "bound",
            r"If labels $\pm 1$ are flipped with probability $\xi$, then
              $W_k(P_{\mathrm{true}}, P_{\mathrm{obs}}) \le 2 \xi^{1/k}$.",
            within(|noise, order| 2 * noise.pow(1 / order)),
        )
        .mutant("constant 1.8", within(|noise, order| ratio(9, 5) * noise.pow(1 / order)))
        .mutant("no root", within(|noise, _| 2 * noise))
}

fn within(bound: fn(Real, &Ratio) -> Real) -> ForAll {
    for_all(move |case| {
        let order = case.choice("k", &[Order::ONE, Order::of(2, 1), Order::of(3, 1), Order::of(3, 2)])?;
        let noise = case.number("xi", "(0, 1)")?;
        let truth = case.distribution("P", 1..=4, |case| {
            Ok([case.vector("x", 2, "[0, 1]")?, vec![case.choice("y", &[1, -1])?.into()]].concat())
        })?;
        let outcomes = truth.atoms().flat_map(|(point, weight)| {
            let flipped = vec![point[0].clone(), point[1].clone(), -&point[2]];
            [(point.clone(), weight * (1 - &noise)), (flipped, weight * &noise)]
        });
        let (points, weights) = outcomes.unzip();
        let observed = Distribution::new(points, weights).map_err(Stop::broken)?;
        let bound = bound(noise.into(), order.exponent());
        let distance = wasserstein(case, &truth, &observed, Ground::new(Norm::Max, order))?;
        Ok(at_most(distance, bound).named("W_k(P_true, P_obs)", "2ξ^(1/k)"))
    })
    .starting_from(json!({ "k": 2, "xi": "1/4" }))
}
