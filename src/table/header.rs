//! Tells the header from the title above it and the data below it.

use super::cell::{is_numeral, looks_numeric, trimmed};
use super::row::Row;

/// A spreadsheet runs a cell that starts with one of these.
pub const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

/// Where the header stands among a file's first rows, of which only the last may be [`Row::is_numeric`].
///
/// It is the last row of names above the data. A row above that one which could be the header too is
/// preferred, so that a row of bad data is reported, not lost.
pub fn find(rows: &[Row]) -> Option<usize> {
    let Some(data) = (0..rows.len()).find(|&at| rows[at].is_numeric() || is_mixed_data(rows, at)) else {
        let width = rows.last()?.extent();
        return rows.iter().position(|row| row.extent() >= width).filter(|&at| is_names(&rows[at]));
    };
    let mut at = rows[..data].iter().rposition(is_names)?;
    while at > 0 && could_head(&rows[at - 1], &rows[at], &rows[data]) {
        at -= 1;
    }
    Some(at)
}

fn is_names(row: &Row) -> bool {
    !row.is_numeric() && !row.filled().any(is_numeral)
}

/// Whether a row of text with some numbers is data under a header, and no line of a title such as `Year,2024`.
fn is_mixed_data(rows: &[Row], at: usize) -> bool {
    let row = &rows[at];
    let fitting = row.extent()..=row.cells().count();
    let heads = |above: &Row| is_names(above) && fitting.contains(&above.extent());
    let is_wider_header = |below: &Row| is_names(below) && below.extent() > row.extent();
    let is_lone = || rows.get(at + 1).is_some_and(|next| !next.has_number());
    let is_title = || row.extent() <= 2 && is_lone() && rows[at..].iter().any(is_wider_header);
    row.has_number() && rows[..at].iter().any(heads) && !is_title()
}

/// Whether a row could name the columns of the row just `below`, rather than be a title.
fn could_head(row: &Row, below: &Row, data: &Row) -> bool {
    let count = row.filled().count();
    let is_phrase = |cell: &str| !cell.starts_with(' ') && !cell.contains([':', '#', '=']);
    let is_word = |cell: &str| is_phrase(cell) && !cell.contains(' ');
    let are_names = row.filled().all(is_word) || count > 2 && !row.spaced && row.record.iter().all(is_phrase);
    let has_gaps = count > below.filled().count() && row.cells().count() == data.cells().count() && !row.spaced;
    row.line + 1 == below.line && is_names(row) && are_names && (count == below.filled().count() || has_gaps)
}

/// The names in a header.
pub fn names(header: &Row) -> Vec<String> {
    let mut names: Vec<&str> = header.cells().collect();
    // NumPy's savetxt writes the header as a comment.
    if header.spaced && names[0] == "#" {
        names.remove(0);
    } else if let Some(name) = names[0].strip_prefix("# ") {
        names[0] = trimmed(name);
    }
    while names.pop_if(|name| name.is_empty()).is_some() {}
    names
        .into_iter()
        .map(|name| name.strip_prefix('\'').filter(|name| needs_apostrophe(name)).unwrap_or(name).into())
        .collect()
}

/// Whether a name would be taken for a formula, a number, a comment or a byte-order mark,
/// unless an apostrophe marks it as text.
pub fn needs_apostrophe(name: &str) -> bool {
    let name = name.trim_start_matches('\'');
    name.starts_with(FORMULA_STARTS) || name.starts_with("# ") || name.starts_with('\u{feff}') || looks_numeric(name)
}
