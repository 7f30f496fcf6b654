//! Table 3: accuracies of ERM and WDRO on corrupted MNIST digits.

use super::arithmetic::{term, with_gain};
use super::digits::Corruption;
use super::protocol::Table;
use super::published::Published;
use crate::checks::prelude::*;

pub fn claim() -> Claim {
    let claim = Claim::new("liu/table-3", "WDRO classifies corrupted digits better than ERM")
        .at("Section 6.2, Table 3")
        .method(
            "The text's account of the table is checked against the printed means, in rationals. The figures after ±
             are not checked: the paper does not say whether each run draws its own digits.",
        )
        .statement("nearly all", "WDRO is the more accurate in nearly all, taken as 90%, of the cells.", wins(90))
        .mutant("in all", wins(100))
        .statement(
            "corner",
            "Under corner corruption it gains over 0.9 on average.",
            gain(Corruption::Corner, "(0.9, inf)"),
        )
        .mutant("over 1", gain(Corruption::Corner, "(1, inf)"))
        .statement(
            "occlusion",
            "Under occlusion it gains about 0.5 on average.",
            gain(Corruption::Occlusion, "[0.45, 0.55]"),
        )
        .mutant("about 0.6", gain(Corruption::Occlusion, "[0.55, 0.65]"));
    with_gain(claim, Table::Three)
}

fn exactly(holds: bool, cells: usize, summary: String) -> Outcome<Measurement> {
    Ok(Measurement::new(if holds { Support::For } else { Support::Against }, Evidence::Exact, cells, summary))
}

fn wins(percent: usize) -> Check {
    measured(move |lab| {
        let rows = Published::rows(Table::Three);
        let (wins, cells) = (rows.iter().filter(|row| row.gain().value.is_positive()).count(), rows.len());
        let enough = Real::integer(percent * cells).is_at_most(100 * term(lab, "WDRO's wins", Real::integer(wins)));
        exactly(enough, cells, format!("It is in {wins} of {cells} cells."))
    })
}

/// The mean gain over a corruption's cells lies in `range`.
fn gain(corruption: Corruption, range: &'static str) -> Check {
    measured(move |lab| {
        let rows = Published::rows(Table::Three).into_iter().filter(|row| row.task == corruption.name());
        let gains: Vec<Ratio> = rows.map(|row| row.gain().value).collect();
        let mean = gains.iter().sum::<Ratio>() / gains.len() as i64;
        let range: Range = range.parse().map_err(Stop::broken)?;
        let holds = term(lab, "the mean gain", &mean).exact().is_some_and(|mean| range.contains(mean));
        exactly(holds, gains.len(), format!("The mean gain is {} points.", mean.to_decimal(3)))
    })
}
