//! Lemma A.4: the gradient and Hessian of a network whose hidden layers have norm at most 1.

use super::instances::{chain, hessian_at_most, network, normalized, smooth_point};
use crate::checks::prelude::*;
use crate::learning::network::absolute_sum;

pub fn claim() -> Claim {
    Claim::new("liu/lemma-a.4", "A normalized network has a bounded gradient and Hessian on the cube")
        .at("Appendix A, Lemma A.4")
        .method(
            r"Each unit of a drawn network is scaled to norm at most 1. Derivatives are exact, and are taken where no
              unit is at its kink. The chain $x^{m^L}$ attains the first bound, and $m^L (m^L - 1) \|A_L\|_\infty$ in
              the second. At $m = 1$ the Hessian is 0 wherever it exists.",
        )
        .statement(
            "gradient",
            r"If every $\|(A_\ell, b_\ell)\|_\infty \le 1$, then $\|\nabla g\|_1 \le m^L \|A_L\|_\infty$ on
              $[-1, 1]^d$.",
            gradient(Ratio::ONE),
        )
        .mutant("0.9 times the gradient's bound", gradient(ratio(9, 10)))
        .statement(
            "Hessian",
            r"If every $\|(A_\ell, b_\ell)\|_\infty \le 1$, then $\|\nabla^2 g\|_\infty \le L m^{2L} \|A_L\|_\infty$
              on $[-1, 1]^d$.",
            hessian(|depth, degree| (depth * degree * degree).into()),
        )
        .mutant("0.9 times the sharp m^L (m^L − 1)", hessian(|_, degree| ratio(9 * degree * (degree - 1), 10)))
}

fn gradient(factor: Ratio) -> ForAll {
    for_all(move |case| {
        let network = normalized(&network(case, 1..=3)?)?;
        let norm = absolute_sum(&network.gradient(&smooth_point(case, &network)?));
        let (bound, flat) = (&factor * i64::from(network.degree()) * absolute_sum(network.output()), norm.is_zero());
        Ok(at_most(norm, bound).trivial_if(flat).named("‖∇g(x)‖₁", "m^L ‖A_L‖_∞"))
    })
    .starting_from(chain(3, 1, json!({})))
    .instances(100)
}

/// `factor` gives the multiple of the output row's norm from `L` and `m^L`.
fn hessian(factor: fn(i64, i64) -> Ratio) -> ForAll {
    for_all(move |case| {
        let network = normalized(&network(case, 2..=3)?)?;
        let bound = factor(network.depth() as i64, network.degree().into()) * absolute_sum(network.output());
        hessian_at_most(case, &network, "L m^(2L) ‖A_L‖_∞", bound)
    })
    .starting_from(chain(3, 1, json!({})))
    .instances(60)
}
