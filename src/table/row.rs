//! One row of cells.

use csv::StringRecord;

use super::cell::{is_number, looks_numeric, trimmed};
use super::error::{Result, ensure};

/// A row that is not empty.
#[derive(Clone, Default)]
pub struct Row {
    /// Where it stands, counted from 1.
    pub line: u64,
    pub record: StringRecord,
    /// Whether spaces part the cells, so that a run of delimiters counts as one.
    pub spaced: bool,
}

impl Row {
    pub fn cells(&self) -> impl Iterator<Item = &str> {
        self.record.iter().map(trimmed).filter(|cell| !(self.spaced && cell.is_empty()))
    }

    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells().filter(|cell| !cell.is_empty())
    }

    /// The number of cells up to the last filled one.
    pub fn extent(&self) -> usize {
        self.cells().enumerate().filter(|(_, cell)| !cell.is_empty()).last().map_or(0, |(index, _)| index + 1)
    }

    pub fn has_number(&self) -> bool {
        self.filled().any(is_number)
    }

    /// Whether numbers lead the row, or fill most of it.
    pub fn is_numeric(&self) -> bool {
        let numbers = self.filled().filter(|cell| looks_numeric(cell)).count();
        self.filled().next().is_some_and(looks_numeric) || 2 * numbers > self.filled().count()
    }

    /// Whether a cell runs on over lines that look like rows, as it does between two stray quotes.
    pub fn holds_rows(&self, delimiter: u8) -> bool {
        let is_row = |line: &str| {
            let cells = || line.split(char::from(delimiter));
            cells().count() == self.record.len() && cells().any(|cell| is_number(trimmed(cell)))
        };
        !self.spaced && self.record.iter().any(|cell| cell.lines().skip(1).any(is_row))
    }

    /// Refuses a row that has too few cells, or filled ones beyond the header.
    pub fn ensure_width(&self, width: usize) -> Result<()> {
        if !self.spaced && self.record.len() == width {
            return Ok(());
        }
        let count = self.cells().count();
        let advice = if count > width && !self.spaced && self.has_number() {
            "; name every column, and if a comma here is a decimal mark, put `sep=;` on the first line"
        } else {
            ""
        };
        ensure!(
            count >= width && self.extent() <= width,
            "the row has {count} cells, but the header has {width}{advice}"
        );
        Ok(())
    }
}
