//! Lemma 19: the Rademacher average of a two-layer network.

use serde_json::Value;

use super::example_4::NETWORKS;
use super::orthonormal::{Layer, length};
use crate::checks::prelude::*;
use crate::number::Interval;

const BOUND: &str = r"The functions $W_2 \phi(W_1 x)$ have Rademacher average at most $B \sqrt{2 d_2 E \|x\|^2/n}$.";

const SUPREMUM: &str = r"Over $\|W_2\|_2 \le B$, the largest $\sum_i \sigma_i W_2 \phi(W_1 x_i)$ is
    $B \|\sum_i \sigma_i \phi(W_1 x_i)\|_2$.";

pub fn claim() -> Claim {
    let root_two = || Real::from(2).sqrt();
    Claim::new("gao/lemma-19", "A two-layer network has Rademacher average at most B √(2 d₂ E‖x‖²/n)")
        .at("Appendix C, Lemma 19")
        .method(
            r"Laws on one or two points in one or two dimensions, with every sample and sign enumerated. The supremum
              over $W_2$ is a Euclidean norm, and that over $W_1$ is enclosed on arcs that cover all rotations and
              reflections. Each activation is smooth, increasing and 1-Lipschitz, so with $\ell(u) = u$ the setting of
              Example 4 holds.",
        )
        .statement(
            "bound",
            &format!("{NETWORKS} {BOUND}"),
            bound(false, root_two()).starting_from(one_point("sigmoid")),
        )
        .finding(
            Weight::EdgeCase,
            r"The bound vanishes with $x$, but the class keeps the constants $W_2 \phi(0)$. The proof applies Lemma 18
              to $W_2 \phi$, which is not one fixed function.",
            r"Activations such as $\tanh$ meet the repair's hypothesis, and the order $n^{-1/2}$ survives for all.",
        )
        .titled("The activation must vanish at 0, which is not assumed")
        .example(
            r"Take one sigmoid unit, $B = n = 1$, and $x = 1/10$ surely. The member with $W_1 = 1$ and $W_2$ of the
              drawn sign reaches $\phi(1/10) > 1/2$, while the bound is $\sqrt{2}/10$.",
        )
        .repair(
            "activation through 0",
            r"The same bound, if $\phi(0) = 0$.",
            bound(true, root_two()).starting_from(one_point("identity")),
        )
        .mutant("0.99 for √2", bound(true, ratio(99, 100).into()).starting_from(one_point("identity")))
        .uses("gao/lemma-18", &["supremum over the rows"])
}

fn one_point(activation: &str) -> Value {
    json!({ "d": 1, "law": [{ "x": ["1/10"], "weight": 1 }], "rows": 1, "n": 1, "B": 1, "activation": activation })
}

fn bound(through_zero: bool, factor: Real) -> ForAll {
    for_all(move |case| {
        let (layer, radius) = (Layer::read(case)?, case.number("B", "(0, 10]")?);
        let name = case.choice("activation", &["identity", "tanh", "sigmoid", "softplus"])?;
        let activation = match name {
            "tanh" => Interval::tanh,
            "sigmoid" => Interval::sigmoid,
            "softplus" => Interval::softplus,
            _ => |u| u,
        };
        case.show("d₂", layer.rows);
        case.show("φ", format_args!("{name}{}", if through_zero { ", less its value at 0" } else { "" }));
        case.show("ℓ(u)", "u");
        case.closed_form(SUPREMUM);
        let offset = if through_zero { activation(Interval::ZERO) } else { Interval::ZERO };
        let average = layer.average(|image| image.iter().map(|u| activation(*u) - offset).collect(), length);
        let bound = &factor * Real::integer(layer.rows).sqrt() * layer.scale();
        Ok(at_most(average * &radius, bound * radius).named("the Rademacher average", "B√(2d₂ E‖x‖²/n)"))
    })
    .instances(100)
}
