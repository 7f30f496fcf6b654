//! Table 1: regression errors of ERM and WDRO on simulated data.

use itertools::iproduct;

use super::arithmetic::{CAPTION, RUNS, every, every_row, term, with_gain};
use super::protocol::{Table, TestSet};
use crate::checks::prelude::*;

pub fn claim() -> Claim {
    let claim = Claim::new("liu/table-1", "WDRO has a lower regression error than ERM")
        .at("Section 6.1, Table 1")
        .method(
            r"The printed figures are checked against one another and the text, each as the interval of numbers that
              round to it. The improvement is not $1 - \bar W/\bar E$ for the mean errors $\bar E$ of ERM and
              $\bar W$ of WDRO, so it is taken to be the mean $\bar I$ of each run's $I = 1 - W/E$. Then
              $1 - \bar W/\bar E - \bar I = \mathrm{cov}(E, I)/\bar E$, which the two standard deviations bound.",
        )
        .statement("lower error", "WDRO's mean error is below ERM's in every row.", lower_error(ratio(1, 1)))
        .mutant("lower by 5%", lower_error(ratio(95, 100)))
        .statement("perturbed sets", "The improvement is larger on the perturbed test sets.", larger_if_perturbed(1))
        .mutant("twice as large", larger_if_perturbed(2))
        .remark("spreads", "The figures after ± are standard deviations, as the caption says.", spreads(1))
        .finding(
            Weight::Slip,
            "They are too small to let the improvement differ from the ratio of the means as it does. This rests on
             our reading of the improvement, which the paper does not define.",
            "The means are not in question, but single runs vary about 4.5 times as much as the caption says.",
        )
        .titled(CAPTION)
        .example(
            r"In the first row the mean errors are $\bar E = 1.088$ and $\bar W = 0.973$, so $1 - \bar W/\bar E$ is
              10.57%, while the improvement is 9.72%. Standard deviations of 2.85% and 2.93% let these differ by at
              most their product, 0.084 points. Standard errors of 20 runs allow 20 times as much.",
        )
        .repair("standard errors", "The figures after ± are standard errors of the mean of 20 runs.", spreads(RUNS))
        .mutant("standard errors of 5 runs", spreads(5));
    with_gain(claim, Table::One)
}

fn lower_error(factor: Ratio) -> Check {
    every_row(Table::One, move |lab, row| {
        row.wdro.range.is_below(term(lab, "ERM's mean error", &row.erm.range) * &factor)
    })
}

fn larger_if_perturbed(factor: i64) -> Check {
    every(Table::One, "pairs of rows", move |lab, rows| {
        let on = |test_set| rows.iter().filter(move |row| row.test_set == test_set);
        iproduct!(on(TestSet::Standard), on(TestSet::Perturbed))
            .filter(|(standard, perturbed)| (&standard.task, standard.shift) == (&perturbed.task, perturbed.shift))
            .map(|(standard, perturbed)| {
                let larger = term(lab, "the improvement on the perturbed set", perturbed.gain().range);
                (standard.gain().range * factor).is_below(larger)
            })
            .collect::<Vec<_>>()
    })
}

/// Cauchy-Schwarz can hold, if each spread is a standard deviation over the root of `runs`.
fn spreads(runs: i64) -> Check {
    every_row(Table::One, move |lab, row| {
        let discrepancy = (1 - &row.wdro.range / &row.erm.range) * 100 - row.gain().range;
        // ERM's spread is in percent, of its mean or of 1. Every mean exceeds 1, so the first is the more lenient.
        let bound = row.gain_spread() * &row.erm_spread.range / 100 * runs;
        !term(lab, "sd(E) sd(I)/Ē", bound).is_below(discrepancy.abs())
    })
}
