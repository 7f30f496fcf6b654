//! Lemma 14: a uniform bound with the largest gradient norm.

use serde_json::Value;

use super::families::{ORDER_2, ORDER_2_METHOD, holds};
use super::guarantee::Guarantee;
use super::setting::{Change, Class};
use super::sharp::{far_tail, high_dimension, paraboloid};
use super::table::ClassTable;
use crate::checks::prelude::*;
use crate::stats::rademacher;

pub fn claim() -> Claim {
    Claim::new("gao/lemma-14", "Under T₂, the largest gradient norm and the Rademacher average bound every gap")
        .method(ORDER_2_METHOD)
        .statement(
            "bound",
            r"Let the law satisfy $T_2(\tau)$, let the gradients be $\hbar$-Lipschitz with root mean squares $V(f)$, and
              let $G$ hold the functions $\|\nabla f\|^2/V(f)^2$. With probability at least $1 - e^{-t}$ every $f$ has
              $E f - E_n f \le \sqrt{\tau t/n} (1 + 2 \mathrm{Rad}(G)) \sup_F V + 2 \mathrm{Rad}(F) + \hbar \tau
              t/n$.",
            bound(Change::None).starting_from(far_tail()).starting_from(paraboloid()),
        )
        .mutant("τ/2", bound(Change::Tau(1, 2)).starting_from(far_tail()))
        .mutant("no ħ", bound(Change::Flat).starting_from(paraboloid()))
        .mutant("0.8 Rad(F)", bound(Change::Complexity(2, 5)).starting_from(high_dimension()))
        .step(
            "squared gradients",
            r"Let $V(f)$ be the root mean square of $\nabla f$ under the law, let $S = \sup_F V$, and let $G$ hold the
              functions $\|\nabla f\|^2/V(f)^2$. The functions $\|\nabla f\|^2$ have Rademacher average at most
              $S^2 E \sup_G (E_n g - 1)$.",
            squared_gradients().starting_from(json!({ "B": 1, "n": 1 })),
        )
        .finding(
            Weight::Slip,
            r"A Rademacher average is bounded by a centred deviation. For linear functions the squared gradients are
              different constants, while $G$ holds only the constant 1.",
            "The repair gives the proof what it needs, so the lemma is unharmed.",
        )
        .repair(
            "largest sample gradient",
            r"Under any law, $E \sup_F E_n \|\nabla f\|^2 \le S^2 (1 + 2 \mathrm{Rad}(G))$. This is tested on finite
              laws.",
            largest_sample_gradient(2).starting_from(indicators()),
        )
        .mutant("1 + Rad(G)", largest_sample_gradient(1).starting_from(indicators()))
        .uses("gao/lemma-12", &["order 2"])
        .uses("gao/lemma-10", &["symmetrization"])
}

fn indicators() -> Value {
    let class = json!([{ "f": [1, 0, 0] }, { "f": [0, 1, 0] }, { "f": [0, 0, 1] }]);
    json!({ "points": 3, "weights": [1, 1, 1], "class": class, "n": 1 })
}

fn bound(change: Change) -> ForAll {
    holds(ORDER_2, change, |case, setting| {
        let constants = &setting.constants;
        let penalty = constants.radius() * &constants.kappa;
        let correction = 2 * &constants.gradient_average * &penalty;
        Ok(Guarantee::uniform(vec![
            ("√(τt/n) sup V", penalty),
            ("2√(τt/n) Rad(G) sup V", correction),
            ("2Rad(F)", 2 * setting.average(case)),
            ("ħτt/n", constants.curvature() / constants.n()),
        ]))
    })
}

/// Two linear functions, of norms `B` and `B/2`, under any law that satisfies T₂.
fn squared_gradients() -> ForAll {
    for_all(|case| {
        let (radius, size) = (case.number("B", "(0, 100]")?, case.integer("n", 1..=10)?);
        let rows = [radius.pow(2), radius.pow(2) / 4].map(|squared| vec![squared]).to_vec();
        let average = rademacher::expected(&[Ratio::ONE], size, |net| rademacher::largest_sum(&rows, net));
        let constants = ClassTable { weights: vec![Ratio::ONE], rows, variations: Vec::new(), size };
        let means = constants.true_means();
        // The largest gap of −G is the largest excess of G.
        let deviation = constants.map(|member, value| -value / &means[member]).mean_largest_gap();
        case.show("the law", "any that satisfies T₂");
        case.show("the class", format_args!("two linear functions, of norms {radius} and {}", &radius / 2));
        case.show("their squared gradients, which are constant", format_args!("{} and {}", means[0], means[1]));
        case.show("G", "the constant 1 alone");
        Ok(at_most(average, deviation * radius.pow(2)).named("the Rademacher average", "S² E sup (Eₙ g − 1)"))
    })
}

fn largest_sample_gradient(factor: i64) -> ForAll {
    for_all(move |case| {
        let (table, normalized) = ClassTable::of_gradients(case)?;
        let largest = table.sample().mean(|counts| Real::largest(table.sample_means(counts)));
        let square = Real::largest(table.true_means());
        let bound = case.term("S²", &square) + case.term("2S² Rad(G)", factor * normalized.average() * square);
        Ok(at_most(largest, bound).named("E sup Eₙ ‖∇f‖²", "S² (1 + 2Rad(G))"))
    })
    .instances(100)
}
