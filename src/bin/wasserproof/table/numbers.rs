//! Reads cells as numbers, with the one decimal mark that a file uses.

use anyhow::{Result, bail, ensure};
use wasserproof::number::Ratio;

/// The most binary digits in all of a file's numbers. Only exponents reach it: `1e999` has 3,320.
const MAX_TOTAL_BITS: usize = 1 << 30;

/// The reader of one file's numbers.
pub struct Numbers {
    /// The decimal mark of the countries that use the file's delimiter.
    usual_mark: char,
    /// The first cell with a mark: the mark, the line and the text.
    first: Option<(char, u64, String)>,
    /// Whether some cell shows that the mark does not separate thousands.
    is_decimal: bool,
    total_bits: usize,
}

impl Numbers {
    pub fn new(delimiter: u8) -> Numbers {
        Numbers { usual_mark: if delimiter == b';' { ',' } else { '.' }, first: None, is_decimal: false, total_bits: 0 }
    }

    pub fn parse(&mut self, cell: &str, line: u64) -> Result<Ratio> {
        let value = self.value(cell, line)?;
        self.total_bits += value.size();
        ensure!(
            self.total_bits <= MAX_TOTAL_BITS,
            "written out, the file's numbers pass the limit of {MAX_TOTAL_BITS} bits; use smaller exponents"
        );
        Ok(value)
    }

    fn value(&mut self, cell: &str, line: u64) -> Result<Ratio> {
        ensure!(!cell.is_empty(), "the cell is empty");
        let mut marks = cell.bytes().filter(|byte| matches!(byte, b'.' | b','));
        let Some(mark) = marks.next().map(char::from) else {
            return Ok(cell.parse()?);
        };
        ensure!(
            marks.next().is_none() || cell.contains('/'),
            "`{cell:.40}` is not a number; write it without thousands separators"
        );
        let value = if mark == ',' { cell.replace(',', ".").parse() } else { cell.parse() }?;
        let (first_mark, first_line, first) = self.first.get_or_insert_with(|| (mark, line, cell.to_owned()));
        ensure!(
            mark == *first_mark,
            "`{cell}` and `{first}` on line {first_line} have different marks; \
             use one decimal mark and no thousands separators"
        );
        self.is_decimal = self.is_decimal || mark == self.usual_mark || !could_be_thousands(cell, mark);
        Ok(value)
    }

    /// Refuses a file whose every mark could as well separate thousands.
    pub fn ensure_unambiguous(&self) -> Result<()> {
        let Some((mark, line, cell)) = self.first.as_ref().filter(|_| !self.is_decimal) else {
            return Ok(());
        };
        let whole = cell.replace(*mark, "");
        bail!(
            "line {line}: `{cell}` is ambiguous: write {cell}0 if the mark is decimal, or {whole} if it marks thousands"
        )
    }
}

/// Whether a cell is meant as a number, be it a malformed or a missing one.
pub fn looks_numeric(cell: &str) -> bool {
    const MISSING: [&str; 9] = ["nan", "na", "n/a", "#n/a", "null", "none", "inf", "infinity", "?"];
    let unsigned = cell.trim_start_matches(['-', '+', '−']);
    let is_numeral = |c: char| c.is_ascii_digit() || ".,/eE+-".contains(c);
    let digit_first = unsigned.strip_prefix(['.', ',']).unwrap_or(unsigned).starts_with(|c: char| c.is_ascii_digit());
    digit_first && unsigned.chars().all(is_numeral) || MISSING.iter().any(|word| unsigned.eq_ignore_ascii_case(word))
}

fn could_be_thousands(cell: &str, mark: char) -> bool {
    cell.trim_start_matches(['-', '+', '−']).split_once(mark).is_some_and(|(head, tail)| {
        let is_group = tail.len() == 3 && tail.bytes().all(|byte| byte.is_ascii_digit());
        is_group && (1..=3).contains(&head.len()) && !head.starts_with('0')
    })
}
