//! Table 2: accuracies of ERM and WDRO on simulated data.

use itertools::Itertools;
use statrs::distribution::{ChiSquared, ContinuousCDF};

use super::arithmetic::{CAPTION, RUNS, every, every_row, tally, term, with_gain};
use super::protocol::{Protocol, Table};
use super::published::{Printed, Published};
use crate::checks::prelude::*;
use crate::checks::{Effort, FALSE_ALARM};

pub fn claim() -> Claim {
    let claim = Claim::new("liu/table-2", "WDRO classifies better than ERM")
        .at("Section 6.1, Table 2")
        .method(
            r"The printed figures are checked against one another and the text, each as the interval of numbers that
              round to it. An accuracy of mean $p$ on 500 fresh examples has variance at least $p(1 - p)/500$; a
              spread is too small if the chi-squared law of a variance of 20 runs puts it past a false-alarm rate of
              $10^{-4}$ for the whole table.",
        )
        .statement("improvement", "The improvement is WDRO's accuracy less ERM's.", improvement(|_| Real::ONE))
        .mutant("relative to ERM", improvement(|row| &row.erm.range / 100))
        .statement("higher accuracy", "WDRO's accuracy is above ERM's in every row.", higher_by(0))
        .mutant("higher by 2 points", higher_by(2))
        .statement("shrinking gap", "The gap falls as the shift grows, up to its printed spread.", shrinking(1))
        .mutant("with no allowance", shrinking(0))
        .remark("spreads", "The figures after ± are standard deviations, as the caption says.", spreads(1))
        .finding(
            Weight::Slip,
            "Drawing a test set of 500 varies an accuracy by more than that. This takes the independent repetitions
             to draw their own test sets.",
            "The means are not in question.",
        )
        .titled(CAPTION)
        .repair("standard errors", "The figures after ± are standard errors of the mean of 20 runs.", spreads(RUNS))
        .mutant("standard errors of 2 runs", spreads(2));
    with_gain(claim, Table::Two)
}

fn improvement(unit: fn(&Published) -> Real) -> Check {
    every_row(Table::Two, move |_, row| row.gain().range.overlaps(&(row.difference().range / unit(row))))
}

fn higher_by(points: i64) -> Check {
    every_row(Table::Two, move |lab, row| {
        (&row.erm.range + points).is_below(term(lab, "WDRO's accuracy", &row.wdro.range))
    })
}

fn shrinking(allowance: i64) -> Check {
    every(Table::Two, "steps of the shift", move |lab, rows| {
        let steps = rows.iter().tuple_windows().filter(|(before, after)| before.test_set == after.test_set);
        steps
            .map(|(before, after)| {
                let gap = term(lab, "the gap at the smaller shift", before.gain().range);
                !(gap + term(lab, "the printed spread", after.gain_spread() * allowance)).is_below(&after.gain().range)
            })
            .collect_vec()
    })
}

/// No spread is too small for sampling, if each is a standard deviation over the root of `runs`.
fn spreads(runs: i64) -> Check {
    measured(move |lab| {
        let rows = Published::rows(Table::Two);
        let examples = Protocol::new(Table::Two, Effort::Full).test_examples as f64;
        let law = ChiSquared::new((RUNS - 1) as f64).map_err(Stop::broken)?;
        let is_plausible = |(accuracy, spread): (&Printed, &Printed)| {
            let (accuracy, spread) =
                (accuracy.value.to_f64(), lab.term("the printed spread", spread.range.upper().to_f64()));
            let share = spread * spread * runs as f64 / (accuracy * (100.0 - accuracy) / examples);
            law.cdf(share * law.freedom()) >= FALSE_ALARM / (2 * rows.len()) as f64
        };
        let figures = rows.iter().flat_map(|row| [(&row.erm, &row.erm_spread), (&row.wdro, &row.wdro_spread)]);
        Ok(tally(figures.map(is_plausible), "figures", Evidence::Statistical))
    })
}
