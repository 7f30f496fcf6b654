//! Lemma 16: the Rademacher average of a linear class.

use crate::checks::prelude::*;
use crate::stats::rademacher;

const SUPREMUM: &str =
    r"Over $\|\theta\|_2 \le B$, the largest $\sum_i \sigma_i \theta \cdot x_i$ is $B \|\sum_i \sigma_i x_i\|_2$.";

pub fn claim() -> Claim {
    let sharp = || json!({ "d": 1, "law": [{ "x": [1], "weight": 1 }], "n": 1, "B": 1 });
    Claim::new("gao/lemma-16", "A linear class has Rademacher average at most B √(E‖x‖²/n)")
        .method(
            r"The whole ball, which is the worst case, under laws on up to three points in up to three dimensions. The
              supremum is $B \|\sum_i \sigma_i x_i\|/n$, and every sample and sign is enumerated.",
        )
        .statement(
            "bound",
            r"The functions $\theta \cdot x$ with $\|\theta\|_2 \le B$ have Rademacher average at most
              $B \sqrt{E \|x\|_2^2/n}$.",
            bound(Ratio::ONE).starting_from(sharp()),
        )
        .mutant("factor 0.99", bound(ratio(99, 100)).starting_from(sharp()))
}

fn bound(factor: Ratio) -> ForAll {
    for_all(move |case| {
        let dimension = case.integer("d", 1..=3)?;
        let law = case.distribution("law", 1..=3, |case| case.vector("x", dimension, "[-10, 10]"))?;
        let (size, radius) = (case.integer("n", 1..=4)?, case.number("B", "(0, 10]")?);
        let signed_sum =
            |net: &[i64], axis: usize| law.points().iter().zip(net).map(|(x, count)| &x[axis] * *count).sum::<Ratio>();
        let average = rademacher::expected(law.weights(), size, |net| {
            Norm::L2.of((0..dimension).map(|axis| signed_sum(net, axis)))
        });
        case.closed_form(SUPREMUM);
        let scale = (law.mean(|x| Norm::L2.power(x, &2.into())) / size as i64).sqrt();
        Ok(at_most(average * &radius, scale * radius * &factor).named("the Rademacher average", "B√(E‖x‖²/n)"))
    })
}
