//! `--code`: numbers for a column of text.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::cell::{is_number, trimmed};
use super::error::{Result, TableError, ensure};
use super::names::are_same;
use crate::number::Ratio;

/// The number of each label in one column.
pub struct Code {
    pub column: String,
    numbers: BTreeMap<String, Ratio>,
}

impl Code {
    /// Reads `class:M=1,B=-1`. The name of the column may hold a colon, and a label a comma or an equals sign.
    pub fn parse(text: &str, is_column: impl Fn(&str) -> bool) -> Result<Code> {
        const FORM: &str = "write a column and a number for each of its labels, such as class:M=1,B=-1";
        let colons = || text.match_indices(':').map(|(at, _)| at);
        let at =
            colons().find(|&at| is_column(&text[..at])).or_else(|| colons().next()).ok_or(TableError::new(FORM))?;
        let (mut numbers, mut pending) = (BTreeMap::new(), String::new());
        for piece in text[at + 1..].split(',') {
            pending += piece;
            let Some((label, number)) = pending.rsplit_once('=') else {
                pending.push(',');
                continue;
            };
            let (label, number) = (trimmed(label), number.parse().map_err(TableError::new)?);
            ensure!(numbers.insert(label.to_owned(), number).is_none(), "the label `{label}` has two numbers");
            pending.clear();
        }
        ensure!(pending.is_empty(), "{FORM}");
        Ok(Code { column: text[..at].to_owned(), numbers })
    }

    /// The number of a cell. One that holds a label's number already, as in a file that we wrote, keeps it.
    pub fn number(&self, cell: &str) -> Result<Ratio> {
        let in_any_case = || self.numbers.iter().filter(|(label, _)| are_same(label, cell)).exactly_one().ok();
        let coded = || {
            let number: Ratio = cell.parse().ok().filter(|_| !self.numbers.keys().any(|label| is_number(label)))?;
            self.numbers.values().find(|known| **known == number)
        };
        let number = self.numbers.get(cell).or_else(|| in_any_case().map(|(_, number)| number)).or_else(coded);
        number.cloned().ok_or_else(|| {
            TableError(format!("--code gives no number to `{cell:.40}`, only to {}", self.numbers.keys().join(", ")))
        })
    }
}
