//! Notices rows that are no data: totals, footers and the head of a second table.

use super::cell::{looks_numeric, starts_with_digit};
use super::error::{Result, ensure};
use super::names::Words;
use super::row::Row;
use crate::problem::Point;

/// Labels of a summary, and labels that may as well name a category.
const CERTAIN: &str = "total totals grandtotal subtotal sum mean median std stdev summe gesamt";
const POSSIBLE: &str = "average avg all overall";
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
    /// Looks at the label of a row whose first column holds no coordinate.
    pub fn consider(&mut self, index: usize, row: &Row) {
        let first = row.filled().next().unwrap_or_default();
        let starts_like = |word: &str| first.get(..3).is_some_and(|start| start.eq_ignore_ascii_case(&word[..3]));
        if !starts_with_digit(first) && CERTAIN.split(' ').chain(POSSIBLE.split(' ')).any(starts_like) {
            let (words, lead) = (Words::of(first), first.split(' ').next().unwrap_or_default());
            if words.are(CERTAIN) || words.are(POSSIBLE) || lead.eq_ignore_ascii_case("total") {
                self.0.push((index, first.to_owned()));
            }
        } else if looks_numeric(first) && row.cells().next() == Some("") {
            self.0.push((index, String::new()));
        }
    }

    /// Refuses a labelled row that holds the others' sum, and a last row that is labelled as a summary.
    pub fn ensure_none(&self, points: &[Point], lines: &[u64]) -> Result<()> {
        if self.0.is_empty() || points.len() < 2 {
            return Ok(());
        }
        let others = (points.len() - 1) as f64;
        let totals: Vec<f64> =
            (0..points[0].len()).map(|axis| points.iter().map(|point| point[axis].to_f64()).sum()).collect();
        for (index, label) in &self.0 {
            let matches = |divisor: f64| {
                points[*index].iter().zip(&totals).map(move |(value, total)| {
                    let value = value.to_f64();
                    others >= 2.0 && ((total - value) / divisor - value).abs() < ROUNDING * value.abs()
                })
            };
            let is_last = index + 1 == points.len() && self.0.iter().filter(|(_, other)| other == label).count() == 1;
            let words = Words::of(label);
            let is_summary = match () {
                _ if label.is_empty() => is_last && others >= 3.0 && matches(1.0).all(|is_sum| is_sum),
                _ if words.are("subtotal grandtotal") || is_last && words.are(CERTAIN) => true,
                _ => {
                    matches(1.0).all(|is_sum| is_sum) && !words.are("average avg")
                        || is_last && matches(others).all(|is_mean| is_mean)
                }
            };
            ensure!(
                !is_summary,
                "line {}: the row looks like a total or a footer, not a point; delete it",
                lines[*index]
            );
        }
        Ok(())
    }
}
