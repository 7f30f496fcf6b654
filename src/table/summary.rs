//! Notices rows that are no data: totals, footers and the head of a second table.

use itertools::Itertools;

use super::cell::{looks_numeric, starts_with_digit};
use super::error::{Result, ensure};
use super::names::Words;
use super::row::Row;
use crate::number::Ratio;
use crate::problem::Point;

/// Labels of a summary, and labels that may as well name a category or a person.
const CERTAIN: &str = "total totals grandtotal subtotal sum mean median std stdev stddev summe gesamt";
const POSSIBLE: &str = "average avg all overall min minimum max maximum count sd variance range";
/// Words with which a longer label of a summary starts, as `All stores` does.
const LEADING: &str = "total sum mean average all overall";
/// How far a rounded total may be from the true one, relative to it.
const ROUNDING: f64 = 0.005;

/// Whether a row that cannot be read looks like the start of a footer or of a second table.
pub fn ends_table(row: &Row) -> bool {
    let first = row.filled().next().unwrap_or_default();
    let is_remark = first.contains([':', '©', '#']) && !starts_with_digit(first) || Words::of(first).are(CERTAIN);
    !looks_numeric(first) && (is_remark || !row.has_number())
}

/// The rows whose labels suggest that they sum up the others. They read as points when the labels are skipped.
#[derive(Default)]
pub struct Summaries(Vec<(usize, String)>);

impl Summaries {
    /// Looks at the labels of a row.
    pub fn consider(&mut self, index: usize, row: &Row) {
        let is_listed = |words: Words| words.are(CERTAIN) || words.are(POSSIBLE) || words.starts_with(LEADING);
        let is_label = |cell: &&str| {
            let starts_like = |word: &str| cell.get(..2).is_some_and(|start| start.eq_ignore_ascii_case(&word[..2]));
            !starts_with_digit(cell)
                && CERTAIN.split(' ').chain(POSSIBLE.split(' ')).any(starts_like)
                && is_listed(Words::of(cell))
        };
        if let Some(label) = row.filled().find(is_label) {
            self.0.push((index, label.to_owned()));
        } else if row.cells().next() == Some("") && row.filled().next().is_some_and(looks_numeric) {
            self.0.push((index, String::new()));
        }
    }

    /// Refuses a labelled row that holds the sum of the others, or of those above it, and a footer of summaries.
    pub fn ensure_none(&self, points: &[Point], lines: &[u64]) -> Result<()> {
        if self.0.is_empty() || points.len() < 2 {
            return Ok(());
        }
        let mut sums = vec![vec![0.0; points[0].len()]];
        for point in points {
            sums.push(point.iter().zip(&sums[sums.len() - 1]).map(|(value, sum)| sum + value.to_f64()).collect());
        }
        let uses = self.0.iter().map(|(_, label)| label).counts();
        for block in self.0.chunk_by(|a, b| a.0 + 1 == b.0 && !a.1.is_empty() && !b.1.is_empty()) {
            let (above, ends_table) = (block[0].0, block[block.len() - 1].0 + 1 == points.len());
            for (index, label) in block {
                let values = || points[*index].iter().map(Ratio::to_f64);
                let is_near = |value: f64, wanted: f64| (wanted - value).abs() < ROUNDING * value.abs();
                let is_above_over = |divisor: usize| {
                    above >= 2 && values().zip(&sums[above]).all(|(value, sum)| is_near(value, sum / divisor as f64))
                };
                let is_sum_of_others = points.len() > 2
                    && values().zip(&sums[points.len()]).all(|(value, sum)| is_near(value, sum - value));
                let (words, is_footer) = (Words::of(label), ends_table && uses[label] == 1);
                let is_summary = match () {
                    _ if label.is_empty() => is_footer && above >= 3 && is_above_over(1),
                    _ if words.are("subtotal grandtotal") || is_footer && words.are(CERTAIN) => true,
                    _ if words.are("min minimum max maximum count sd variance range") => is_footer && block.len() > 1,
                    _ => {
                        (is_sum_of_others || uses[label] == 1 && is_above_over(1)) && !words.are("average avg")
                            || (is_footer || words.are("mean")) && is_above_over(above)
                    }
                };
                ensure!(
                    !is_summary,
                    "line {}: the row looks like a total or a footer, not a point; delete it",
                    lines[*index]
                );
            }
        }
        Ok(())
    }
}
