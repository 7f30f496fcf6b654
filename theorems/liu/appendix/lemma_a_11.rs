//! Lemma A.11: McDiarmid's inequality.

use crate::checks::prelude::*;
use crate::stats::tails::{Multinomial, exceeds};

pub fn claim() -> Claim {
    Claim::new("liu/lemma-a.11", "A function with bounded differences concentrates")
        .method(
            r"The function is $c\,|S - a|$ for the number $S$ of successes in $n$ trials, so that every $c_i$ is $c$.
              Its mean and its tail are exact binomial sums.",
        )
        .statement(
            "tail",
            r"If changing $X_i$ changes $f$ by at most $c_i$, then
              $P(|f - Ef| \ge t) \le 2 \exp(-2t^2 / \sum_i c_i^2)$.",
            tail(2),
        )
        .mutant("4t² for 2t²", tail(4))
}

fn tail(constant: i64) -> ForAll {
    for_all(move |case| {
        let (size, chance) = (case.integer("n", 1..=60)?, case.number("chance", "(0, 1)")?);
        let (step, kink) = (case.number("c", "(0, inf)")?, case.number("a", "[0, 60]")?);
        let margin = case.number("t over c", "(0, 30]")? * &step;
        let law = Multinomial::new(size, &[1 - &chance, chance]);
        let value = |counts: &[usize]| &step * (counts[1] as i64 - &kink).abs();
        let mean = law.mean(value);
        case.show("f", format_args!("{step} |S − {kink}|, for the number S of successes in {size} trials"));
        let level = case.event_term("t", &margin);
        let far = law.probability(|counts| exceeds(&level, &(value(counts) - &mean).abs()).map(|near| !near));
        let exponent = constant * (&margin / &step).pow(2) / size as i64;
        Ok(probability_at_most(far, 2 * Real::from(-exponent).exp()).named("P(|f − Ef| ≥ t)", "2 exp(−2t²/Σ c_i²)"))
    })
    .starting_from(json!({ "n": 50, "chance": "1/2", "a": 0, "t over c": 10 }))
}
