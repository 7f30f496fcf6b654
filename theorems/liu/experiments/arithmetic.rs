//! What the claims about the three tables share.

use super::protocol::Table;
use super::published::Published;
use crate::checks::prelude::*;

/// The runs behind each printed figure.
pub const RUNS: i64 = 20;

/// What is wrong with the captions of Tables 1 and 2.
pub const CAPTION: &str = "The tables' captions seem to call standard errors standard deviations";

/// The statement that `test` passes on every item that it yields from the table's rows.
pub fn every<Results: IntoIterator<Item = bool>>(
    table: Table,
    items: &'static str,
    test: impl Fn(&Lab, &[Published]) -> Results + Send + Sync + 'static,
) -> Check {
    measured(move |lab| Ok(tally(test(lab, &Published::rows(table)), items, Evidence::Exact)))
}

/// The statement that every row passes a test.
pub fn every_row(table: Table, test: impl Fn(&Lab, &Published) -> bool + Send + Sync + 'static) -> Check {
    every(table, "rows", move |lab, rows| rows.iter().map(|row| test(lab, row)).collect::<Vec<_>>())
}

/// Names a printed figure as a term of an inequality, and returns the enclosure to use for it.
pub fn term(lab: &Lab, name: &str, value: impl Into<Real>) -> Real {
    let factor = lab.term(name, 1.0);
    value.into() * Real::between_floats(factor, factor)
}

/// Support if all the results are true, and evidence against otherwise.
pub fn tally(results: impl IntoIterator<Item = bool>, items: &str, evidence: Evidence) -> Measurement {
    let (passed, count) =
        results.into_iter().fold((0, 0), |(passed, count), result| (passed + usize::from(result), count + 1));
    let support = match (count, count - passed) {
        (0, _) => Support::Empty,
        (_, 0) => Support::For,
        _ => Support::Against,
    };
    Measurement::new(support, evidence, count, format!("It holds in {passed} of {count} {items}."))
}

/// Adds the statement that only training can test.
pub fn with_gain(claim: Claim, table: Table) -> Claim {
    let digits = if table == Table::Three { " --mnist-dir DIR" } else { "" };
    let reason = format!("The audit trains no network. `wasserproof reproduce {table}{digits}` reruns the experiment.");
    claim.statement(
        "gain",
        "Trained as Section 6 describes, WDRO beats ERM by the printed margins.",
        out_of_reach(&reason),
    )
}
