//! Section 5.4: the excess classification risk is at most the distance to the regression function.

use crate::checks::prelude::*;

pub fn claim() -> Claim {
    let wrong_side = |truth: &str| json!({ "cells": [{ "f0": truth, "f": 0, "weight": 1 }] });
    Claim::new(
        "liu/classification-comparison",
        "The excess classification risk is at most the distance to the regression function",
    )
    .method(
        r"The score $f$ and the regression function $f_0 = 2\eta - 1$ are constant on each of up to five cells. Both
          classification risks are computed exactly from their definitions, with the paper's sign of 0, which is 1.",
    )
    .statement(
        "comparison",
        r"The classification risk of $f$ exceeds the Bayes risk by at most $\|f - f_0\|_2$.",
        comparison(Ratio::ONE, ratio(1, 2)).starting_from(wrong_side("-1")),
    )
    .mutant("constant 0.99", comparison(ratio(99, 100), ratio(1, 2)).starting_from(wrong_side("-1")))
    .mutant("the squared distance", comparison(Ratio::ONE, Ratio::ONE).starting_from(wrong_side("-1/2")))
}

/// The excess classification risk of a score where the label 1 has this chance.
pub fn excess(score: &Ratio, chance: &Ratio) -> Ratio {
    let risk = if score.is_negative() { chance.clone() } else { 1 - chance };
    risk - chance.clone().min(1 - chance)
}

/// The bound is `constant` times a power of the mean squared distance.
fn comparison(constant: Ratio, power: Ratio) -> ForAll {
    for_all(move |case| {
        let cell = |case: &mut Case| Ok(vec![case.number("f0", "[-1, 1]")?, case.number("f", "(-inf, inf)")?]);
        let cells = case.distribution("cells", 1..=5, cell)?;
        let distance = cells.mean(|cell| (&cell[1] - &cell[0]).pow(2)).pow(&power);
        let excess = cells.mean(|cell| excess(&cell[1], &((1 + &cell[0]) / 2)));
        Ok(at_most(excess, &constant * distance).named("the excess classification risk", "‖f − f₀‖₂"))
    })
}
