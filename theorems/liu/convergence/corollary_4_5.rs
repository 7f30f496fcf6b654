//! Corollary 4.5: the rate above order 1, for a small radius.

use serde_json::Value;

use super::design::HUBER_2;
use super::exponents::{Requirement, Tuning, radius_terms};
use super::quantity::Quantity;
use super::study::{METHOD, NOISE, Study, WithRate};
use super::theorem_4_2::UPPER_BOUND;
use crate::checks::prelude::*;

pub fn claim() -> Claim {
    let terms = |required: Requirement, start| radius_terms("(1, 100]", required).starting_from(start);
    Claim::new("liu/corollary-4.5", "Above order 1 a small radius keeps the nonparametric rate")
        .at("Section 4.1, Corollary 4.5")
        .method(&format!("{METHOD} {NOISE} {UPPER_BOUND} Exponents are compared in rationals."))
        .rate(
            "rate",
            r"Under the conditions of Theorem 4.4, with $c_1 = c_4 = 0$ and $\delta = o(n^{-c/(2(d + 2\beta))})$ for
              $c = \max(4\beta, 2(d + 2m + 1)/k, 2\beta/k + d + 2m + 1)$, the mean excess worst-case risk is
              $\lesssim n^{-2\beta/(d + 2\beta)} \log^2 n$.",
            Study::new(Quantity::WorstCase, 2, [HUBER_2]).rejecting_a_faster_rate(),
        )
        .step(
            "exponents",
            r"At that power of $n$ the slowest term in $\delta$ has exactly the exponent of the rate, so no smaller
              $c$ would do.",
            radius_terms("(1, 100]", Tuning::printed),
        )
        .mutant("c without its first entry", terms(|tuning, order| tuning.without(order, Some(0)), tuned("3", "3")))
        .mutant(
            "c without its second entry",
            terms(|tuning, order| tuning.without(order, Some(1)), tuned("6/5", "3/2")),
        )
        .mutant("c without its third entry", terms(|tuning, order| tuning.without(order, Some(2)), tuned("2", "3/2")))
        .statement(
            "c does not grow with k",
            r"The remark that $c = \max(4\beta, 2(d + 2m + 1)/k, 2\beta/k + d + 2m + 1)$ decreases as $k$ grows, in
              the weak sense, for $k > 1$.",
            monotone("(1, 100]", Relation::AtMost),
        )
        .mutant("strictly", monotone("(1, 100]", Relation::Below).starting_from(tuned("2", "3")))
        .mutant("from k = 1 on", monotone("[1, 100]", Relation::AtMost).starting_from(tuned("1", "3/2")))
        .uses_for(&["rate"], "liu/theorem-4.4", &["rate"])
}

fn tuned(order: &str, smoothness: &str) -> Value {
    json!({ "k": order, "d": 1, "m": 2, "alpha": smoothness, "increase": "1/5" })
}

fn monotone(orders: &'static str, relation: Relation) -> ForAll {
    for_all(move |case| {
        let (order, tuning) = (case.number("k", orders)?, Tuning::read(case, false)?);
        let larger = &order + case.number("increase", "(0, 100]")?;
        Ok(Comparison::new(tuning.printed(&larger), relation, tuning.printed(&order))
            .named("c at the larger order", "max(4β, 2(d + 2m + 1)/k, 2β/k + d + 2m + 1)"))
    })
}
