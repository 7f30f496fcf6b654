//! A file of numbers alone, with no header.

use super::cell::trimmed;
use super::delimiter;
use super::error::{Result, ensure};
use super::numbers::{Marks, Numbers};
use crate::number::Ratio;

const MAX_CELLS: usize = 25_000_000;

/// Reads rows of one length. Empty rows are skipped, and so are empty cells at the end of a row.
pub fn matrix(text: &str) -> Result<Vec<Vec<Ratio>>> {
    let declared = delimiter::declared(text);
    let delimiter = declared.unwrap_or_else(|| delimiter::guess(text));
    let (mut numbers, mut marks) = (Numbers::new(delimiter, false), Marks::default());
    let (mut rows, mut count) = (Vec::<Vec<Ratio>>::new(), 0);
    let lines =
        text.lines().flat_map(|line| line.split('\r')).map(|line| line.trim_end_matches([char::from(delimiter), ' ']));
    let lines = (1..).zip(lines).skip(usize::from(declared.is_some()));
    for (line, text) in lines.filter(|(_, text)| !text.trim().is_empty()) {
        let mut row = Vec::with_capacity(rows.first().map_or(0, Vec::len));
        for cell in text.split(char::from(delimiter)).map(trimmed).filter(|cell| delimiter != b' ' || !cell.is_empty())
        {
            count += 1;
            ensure!(count <= MAX_CELLS, "a matrix may have at most {MAX_CELLS} cells");
            let (column, value) = (row.len() + 1, numbers.parse(cell, line, &mut marks));
            let advice = if rows.is_empty() || column == 1 { "; a matrix has no header and no labels" } else { "" };
            ensure!(value.is_ok(), "line {line}, column {column}: {}{advice}", value.unwrap_err());
            row.extend(value);
        }
        let width = rows.first().unwrap_or(&row).len();
        ensure!(row.len() == width, "line {line}: the row has {} cells, but the first has {width}", row.len());
        rows.push(row);
    }
    marks.ensure_unambiguous(&marks)?;
    Ok(rows)
}
