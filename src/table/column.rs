//! Reads the cells of one column, as its role demands.

use super::cell::{is_dressed_number, is_missing, is_number, starts_with_digit};
use super::code::Code;
use super::error::{Result, TableError, ensure};
use super::names::as_argument;
use super::numbers::{Marks, Numbers};
use super::roles::{Assignment, Role};
use crate::number::Ratio;
use crate::problem::Point;

/// A column as it is being read.
pub struct Column<'a> {
    pub name: &'a str,
    pub role: Role,
    pub is_settled: bool,
    /// Whether its first cell is a number, or has a code.
    pub is_numeric: bool,
    starts_with_gap: bool,
    pub state: State,
    /// Its numbers, unless they go into the points.
    pub values: Vec<Ratio>,
    pub marks: Marks,
    code: Option<&'a Code>,
}

/// What is done with the next cell.
pub enum State {
    /// It must be a number, and goes into the point.
    Coordinate,
    /// It must be a number, and goes into the values.
    Kept,
    /// It goes into the values if it is a number.
    Optional {
        is_complete: bool,
        has_digits: bool,
    },
    /// It must be no number, as the first was none.
    Text(Text),
    /// It must be a row number, if the column leads the others, or else no number.
    Unnamed {
        leads: bool,
        is_filled: bool,
    },
    Skipped,
}

/// What has been seen of a column without numbers.
#[derive(Default)]
pub struct Text {
    /// The first cell, with its line.
    first: Option<(u64, String)>,
    /// The first quantity that is not written as a plain number.
    dressed: Option<(u64, String)>,
    /// How many more such quantities there are than words.
    balance: i64,
}

impl<'a> Column<'a> {
    pub fn new(name: &'a str, assignment: Assignment, code: Option<&'a Code>, first: &str, state: State) -> Column<'a> {
        let (Assignment { role, is_settled }, is_numeric) = (assignment, code.is_some() || is_number(first));
        let may_be_text = matches!(role, Role::Coordinate | Role::Weight) && !is_settled && !is_numeric;
        let state = if may_be_text { State::Text(Text::default()) } else { state };
        let (values, marks, starts_with_gap) = (Vec::new(), Marks::default(), is_missing(first));
        Column { name, role, is_settled, is_numeric, starts_with_gap, state, values, marks, code }
    }

    /// Whether it has numbers, even if its first value is missing.
    pub fn may_hold_numbers(&self) -> bool {
        match self.state {
            State::Optional { has_digits, .. } => self.is_numeric || has_digits,
            State::Skipped => self.is_numeric || self.starts_with_gap,
            _ => self.is_numeric,
        }
    }

    #[inline]
    pub fn read(&mut self, cell: &str, line: u64, numbers: &mut Numbers, point: &mut Point) -> Result<()> {
        let mut parse =
            || self.code.map_or_else(|| numbers.parse(cell, line, &mut self.marks), |code| code.number(cell));
        match &mut self.state {
            State::Coordinate => point.push(parse()?),
            State::Kept => {
                let value = parse()?;
                ensure!(
                    self.role != Role::Weight || !value.is_negative(),
                    "the weight {cell} is negative; if these are no masses, give --weight none"
                );
                self.values.push(value);
            }
            State::Optional { is_complete, has_digits } => {
                let is_likely = starts_with_digit(cell) || self.code.is_some();
                *has_digits |= is_likely;
                match is_likely.then(parse) {
                    Some(Ok(value)) => self.values.push(value),
                    _ => *is_complete = false,
                }
            }
            State::Text(text) => text.read(cell, line)?,
            State::Unnamed { leads, is_filled } => {
                let is_label = *leads && cell.bytes().all(|byte| byte.is_ascii_digit());
                ensure!(
                    is_label || !is_number(cell),
                    "it has no name, and `{cell:.40}` is no row number; name or delete it"
                );
                *is_filled |= !cell.is_empty();
            }
            State::Skipped => {}
        }
        Ok(())
    }

    /// An error of [`Column::read`] with its place, and with the flags that may help.
    pub fn explain(&self, error: TableError, index: usize, cell: &str, unit: &str, line: u64) -> TableError {
        let (name, column) = (self.name, as_argument([self.name]));
        if let State::Unnamed { .. } = self.state {
            return error.within(format_args!("{unit} {line}, column {}", index + 1));
        }
        let (_, line, cell) = self.first_word().unwrap_or((name, line, cell));
        let is_word = self.code.is_none() && cell.starts_with(char::is_alphabetic) && !is_missing(cell);
        let advice = match (self.role, self.is_settled) {
            (Role::Coordinate, false) if !is_number(cell) => {
                format!("; to leave the column out, give --ignore {column}")
            }
            (Role::Coordinate, true) if is_word => {
                format!("; give numbers to labels with --code {column}:{cell:.40}=1,…")
            }
            _ => String::new(),
        };
        TableError(format!("{unit} {line}, column `{name}`: {error}{advice}"))
    }

    /// The name, and the line and the text of the first cell, of a column with no number in it.
    pub fn first_word(&self) -> Option<(&str, u64, &str)> {
        let State::Text(Text { first: Some((line, cell)), .. }) = &self.state else { return None };
        Some((self.name, *line, cell))
    }

    /// Refuses a column that has no number only because its quantities are written in another way.
    pub fn ensure_undressed(&self, unit: &str) -> Result<()> {
        let State::Text(Text { dressed: Some((line, cell)), balance: 1.., .. }) = &self.state else { return Ok(()) };
        Err(TableError(format!(
            "{unit} {line}, column `{}`: `{cell:.40}` is not a plain finite number; write it without units, symbols \
             and thousands separators, or give --ignore {} to leave the column out",
            self.name,
            as_argument([self.name])
        )))
    }
}

impl Text {
    fn read(&mut self, cell: &str, line: u64) -> Result<()> {
        let (_, first) = self.first.get_or_insert_with(|| (line, cell.to_owned()));
        if is_number(cell) {
            let fault =
                if first.is_empty() { "the cell is empty".into() } else { format!("`{first:.40}` is not a number") };
            return Err(TableError(format!("{fault}, though the column has numbers, such as `{cell:.40}`")));
        }
        if is_dressed_number(cell) {
            self.dressed.get_or_insert_with(|| (line, cell.to_owned()));
            self.balance += 1;
        } else if !cell.is_empty() && !is_missing(cell) {
            self.balance -= 1;
        }
        Ok(())
    }
}
