//! Lemma A.3: the hidden layers can be scaled to norm 1, at the expense of the output row.

use super::instances::{chain, network};
use crate::checks::prelude::*;
use crate::learning::network::{Field, Layer, Network, absolute_sum};

pub fn claim() -> Claim {
    Claim::new("liu/lemma-a.3", "Every network can be rescaled so that its hidden layers have norm at most 1")
        .at("Appendix A, Lemma A.3")
        .method(
            r"The hidden layers are rescaled as in the proof, and the output row by the printed product. The two
              networks are compared exactly, at points on and off the cube. The norms are the operator norms
              $q = \infty$ and $q = 1$, which are rational; the paper uses only the first.",
        )
        .statement(
            "reparameterization",
            r"Let $r_s = \max(\|(A_s, b_s)\|_q, 1)$. The same function has hidden layers of $q$-norm at most 1 and the
              output row $A_L \prod_s r_s^{m^{L-s}}$.",
            rescaling(u32::pow, Ratio::ONE),
        )
        .mutant("the power m for m^(L−s)", rescaling(|order, _| order, Ratio::ONE))
        .mutant("norms of at most 0.9", rescaling(u32::pow, ratio(9, 10)))
}

/// `power` gives the exponent of `r_s` from `m` and `L − s`.
fn rescaling(power: fn(u32, u32) -> u32, limit: Ratio) -> ForAll {
    for_all(move |case| {
        let network = network(case, 1..=3)?;
        let norm = if case.choice("q", &["inf", "1"])? == "1" { largest_column } else { Layer::norm };
        let point = case.vector("x", network.dimension(), "[-4, 4]")?;

        let factor = network.hidden().iter().rev().zip(1..).fold(Ratio::ONE, |factor, (layer, remaining)| {
            factor * norm(layer).larger(Ratio::ONE).power(power(network.order(), remaining))
        });
        let output = network.output().iter().map(|weight| weight * &factor).collect();
        let hidden = network.rescaled_by(norm).hidden().to_vec();
        let largest = Real::largest(hidden.iter().map(norm));
        let rescaled = Network::new(network.order(), hidden, output).map_err(Stop::broken)?;
        let same = equal(rescaled.value(&point), network.value(&point)).named("the new value", "the old");
        let limit = case.term("the norm limit 1", &limit);
        Ok(same.and(at_most(largest, limit).named("the largest ‖(A_s, b_s)‖_q", "the norm limit")))
    })
    .starting_from(chain(2, 2, json!({})))
    .instances(100)
}

/// The operator 1-norm of `(A, b)`.
fn largest_column(layer: &Layer<Ratio>) -> Ratio {
    let column = |index: usize| layer.weights.iter().map(|row| row[index].abs()).sum();
    (0..layer.weights[0].len()).map(column).fold(absolute_sum(&layer.biases), Ratio::larger)
}
