//! Reads cells as numbers, with the one decimal mark that a file uses.

use serde::Deserialize;
use serde::de::value::{Error as ValueError, StrDeserializer};

use super::error::{Result, TableError, ensure};
use crate::number::{MAX_DIGITS, Ratio};

/// The most binary digits in all of a file's numbers. Only exponents reach it: `1e999` has 3,320.
const MAX_TOTAL_BITS: usize = 1 << 30;

/// The reader of one file's numbers.
pub struct Numbers {
    /// The decimal mark of the countries that use the file's delimiter.
    usual_mark: char,
    /// Whether a number may be as long as in a certificate.
    allows_long: bool,
    total_bits: usize,
}

/// What the cells of one column show of the decimal mark.
#[derive(Default)]
pub struct Marks {
    /// The first cell with a mark: the mark, the line and the text.
    first: Option<(char, u64, String)>,
    /// Whether some cell shows that the mark does not separate thousands.
    is_decimal: bool,
}

impl Numbers {
    pub fn new(delimiter: u8, allows_long: bool) -> Numbers {
        Numbers { usual_mark: if delimiter == b';' { ',' } else { '.' }, allows_long, total_bits: 0 }
    }

    pub fn parse(&mut self, cell: &str, line: u64, marks: &mut Marks) -> Result<Ratio> {
        let value = self.value(cell, line, marks)?;
        self.total_bits += value.size();
        ensure!(
            self.total_bits <= MAX_TOTAL_BITS,
            "written out, the file's numbers pass the limit of {MAX_TOTAL_BITS} bits; use smaller exponents"
        );
        Ok(value)
    }

    fn value(&self, cell: &str, line: u64, marks: &mut Marks) -> Result<Ratio> {
        ensure!(!cell.is_empty(), "the cell is empty");
        let mut found = cell.bytes().filter(|byte| matches!(byte, b'.' | b','));
        let Some(mark) = found.next().map(char::from) else {
            if self.allows_long && cell.len() > MAX_DIGITS {
                return Ratio::deserialize(StrDeserializer::<ValueError>::new(cell)).map_err(TableError::new);
            }
            return cell.parse().map_err(TableError::new);
        };
        ensure!(
            found.next().is_none() || cell.contains('/') || cell.contains(char::is_alphabetic),
            "`{cell:.40}` is not a number; write it without thousands separators"
        );
        let value = if mark == ',' { cell.replace(',', ".").parse() } else { cell.parse() }.map_err(TableError::new)?;
        marks.note(mark, line, cell)?;
        marks.is_decimal = marks.is_decimal || mark == self.usual_mark || !could_be_thousands(cell, mark);
        Ok(value)
    }
}

impl Marks {
    fn note(&mut self, mark: char, line: u64, cell: &str) -> Result<()> {
        let (first_mark, first_line, first) = self.first.get_or_insert_with(|| (mark, line, cell.to_owned()));
        ensure!(
            mark == *first_mark,
            "`{cell}` and `{first}` on line {first_line} have different marks; \
             use one decimal mark and no thousands separators"
        );
        Ok(())
    }

    /// Adds what another column shows, unless it uses the other mark.
    pub fn join(&mut self, other: &Marks) -> Result<()> {
        if let Some((mark, line, cell)) = &other.first {
            self.note(*mark, *line, cell).map_err(|error| error.within(format_args!("line {line}")))?;
        }
        self.is_decimal |= other.is_decimal;
        Ok(())
    }

    /// Refuses these cells if, in all the `file`, every mark could as well separate thousands.
    pub fn ensure_unambiguous(&self, file: &Marks) -> Result<()> {
        let Some((mark, line, cell)) = &self.first else { return Ok(()) };
        ensure!(
            file.is_decimal,
            "line {line}: `{cell}` is ambiguous: write {cell}0 if the mark is decimal, or {} if it marks thousands",
            cell.replace(*mark, "")
        );
        Ok(())
    }
}

fn could_be_thousands(cell: &str, mark: char) -> bool {
    cell.trim_start_matches(['-', '+', '−']).split_once(mark).is_some_and(|(head, tail)| {
        let is_group = tail.len() == 3 && tail.bytes().all(|byte| byte.is_ascii_digit());
        is_group && (1..=3).contains(&head.len()) && !head.starts_with('0')
    })
}
