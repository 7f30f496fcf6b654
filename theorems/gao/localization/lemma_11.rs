//! Lemma 11: contraction.

use serde_json::Value;

use super::setting::Class;
use super::table::ClassTable;
use crate::checks::prelude::*;

pub fn claim() -> Claim {
    Claim::new("gao/lemma-11", "A Lipschitz function scales the Rademacher average by at most its norm")
        .method(
            r"Up to three functions on up to three points, with every sample and every sign enumerated. The outer
              function is $\ell(u) = a |u - k| + b u + c$ with a kink $k$, whose norm is $|a| + |b|$.",
        )
        .statement(
            "contraction",
            r"For any class $H$ and Lipschitz $\ell$, $\mathrm{Rad}(\ell \circ H) \le \|\ell\|_{Lip} \mathrm{Rad}(H)$.",
            bound(Ratio::ONE).starting_from(sharp()),
        )
        .mutant("factor 0.99", bound(ratio(99, 100)).starting_from(sharp()))
}

fn sharp() -> Value {
    json!({ "points": 2, "class": [{ "f": [0, 1] }, { "f": [1, 0] }], "n": 2, "a": 1, "b": 0, "c": 0, "kink": 0 })
}

fn bound(factor: Ratio) -> ForAll {
    for_all(move |case| {
        let table = ClassTable::read(case, "[-10, 10]")?;
        let mut read = |name| case.number(name, "[-10, 10]");
        let (a, b, c, kink) = (read("a")?, read("b")?, read("c")?, read("kink")?);
        case.show("ℓ(u)", "a |u − kink| + b u + c");
        let composed = table.map(|_, u| &a * (u - &kink).abs() + &b * u + &c);
        let bound = &factor * (a.abs() + b.abs()) * table.average();
        Ok(at_most(composed.average(), bound).named("Rad(ℓ∘H)", "‖ℓ‖ Rad(H)").trivial_if(table.rows.len() == 1))
    })
}
