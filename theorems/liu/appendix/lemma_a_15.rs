//! Lemma A.15: a power of at most 1 is Hölder with constant 1.

use crate::checks::prelude::*;

pub fn claim() -> Claim {
    Claim::new("liu/lemma-a.15", "A power of at most 1 is Hölder continuous with constant 1")
        .method("Both sides are enclosed at rational points, and are equal when one number is 0.")
        .statement(
            "bound",
            r"For $a, b \ge 0$ and $0 < r \le 1$, $|a^r - b^r| \le |a - b|^r$.",
            holder("(0, 1]", Ratio::ONE),
        )
        .mutant("powers above 1", holder("(1, 2]", Ratio::ONE))
        .mutant("constant 0.9", holder("(0, 1]", ratio(9, 10)))
}

fn holder(powers: &'static str, factor: Ratio) -> ForAll {
    for_all(move |case| {
        let (a, b) = (Real::from(case.number("a", "[0, inf)")?), Real::from(case.number("b", "[0, inf)")?));
        let power = case.number("r", powers)?;
        Ok(at_most((a.pow(&power) - b.pow(&power)).abs(), &factor * (a - b).abs().pow(power))
            .named("|a^r − b^r|", "|a − b|^r"))
    })
    .starting_from(json!({ "a": 2, "b": 1 }))
}
