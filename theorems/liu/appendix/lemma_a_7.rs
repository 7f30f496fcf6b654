//! Lemma A.7: for a star-shaped class, the localized complexity over its radius does not grow.

use super::classes::Tabulated;
use crate::checks::prelude::*;
use crate::stats::rademacher;

pub fn claim() -> Claim {
    Claim::new("liu/lemma-a.7", "The localized complexity of a star-shaped class grows at most linearly")
        .method(
            "The class is the star hull of up to three functions on up to three points. Within a radius, each
             function is best scaled as far as the radius allows, and every vector of signs is enumerated.",
        )
        .statement(
            "ratio",
            r"If $\mathcal{F}$ is star-shaped and $0 < r_1 \le r_2$, then
              $\bar{\mathcal{R}}_n(r_2)/r_2 \le \bar{\mathcal{R}}_n(r_1)/r_1$.",
            ratios(Relation::AtMost, |most| most.min(1)),
        )
        .mutant("reversed", ratios(Relation::AtLeast, |most| most.min(1)))
        .mutant("a class that is not star-shaped", ratios(Relation::AtMost, |most| most.min(1).floor()))
}

/// `scale` gives the largest multiple of a function that the class has, from the largest that the radius allows.
fn ratios(relation: Relation, scale: fn(Real) -> Real) -> ForAll {
    for_all(move |case| {
        let class = Tabulated::read(case, 3)?;
        let sample = case.list("sample", 1..=4, |case| case.integer("point", 0..=class.chances.len() - 1))?;
        let small = case.number("r1", "(0, 1]")?;
        let large = case.number("r2", Range::closed(&small, 2))?;
        let over_radius = |radius: &Ratio| {
            let scaled =
                class.members.iter().filter(|member| class.second_moment(member).is_positive()).map(|member| {
                    let factor = scale(radius / Real::from(class.second_moment(member)).sqrt());
                    sample.iter().map(|point| &factor * &member[*point]).collect::<Vec<Real>>()
                });
            let table: Vec<_> = scaled.flat_map(|row| [row.iter().map(|value| -value).collect(), row]).collect();
            rademacher::empirical(sample.len(), |signs| rademacher::largest_sum(&table, signs).max(0)) / radius
        };
        Ok(Comparison::new(over_radius(&large), relation, over_radius(&small)).named("R̄_n(r₂)/r₂", "R̄_n(r₁)/r₁"))
    })
    .starting_from(json!({ "class": [{ "f": [1] }], "r1": "1/2", "r2": 2 }))
}
