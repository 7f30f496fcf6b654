//! Reads the rows of one table, in one pass.

use itertools::Itertools;

use super::column::{Column, State};
use super::doubt::Suspect;
use super::error::{Result, TableError, ensure};
use super::names;
use super::numbers::{Marks, Numbers};
use super::points::{Carried, Table};
use super::roles::{self, Purpose, Role, Roles};
use super::sheet::{Origin, Sheet};
use super::summary::{self, Summaries};
use crate::number::Ratio;
use crate::problem::Point;

const MAX_DENOMINATOR_BITS: usize = 8192;

/// A table whose rows have been read.
pub struct Reading<'a> {
    pub origin: Origin,
    header: &'a [String],
    is_numbered: bool,
    pub roles: &'a Roles,
    pub columns: Vec<Column<'a>>,
    pub points: Vec<Point>,
    lines: Vec<u64>,
    /// The sum of the weights; 0 without them.
    pub total: Ratio,
    notes: Vec<String>,
}

impl<'a> Reading<'a> {
    pub fn of(mut sheet: Sheet, header: &'a [String], roles: &'a Roles) -> Result<Reading<'a>> {
        let mut reading = Reading {
            origin: sheet.origin.clone(),
            header,
            is_numbered: sheet.is_numbered,
            roles,
            columns: Vec::new(),
            points: Vec::new(),
            lines: Vec::new(),
            total: Ratio::ZERO,
            notes: Vec::new(),
        };
        reading.read(&mut sheet).map_err(|error| error.within(&sheet.origin.name))?;
        Ok(reading)
    }

    fn read(&mut self, sheet: &mut Sheet) -> Result<()> {
        self.open_columns(sheet)?;
        let summaries = self.read_rows(sheet)?;
        self.columns.iter().try_for_each(|column| column.ensure_undressed(self.origin.unit))?;
        if self.roles.purpose != Purpose::Masses {
            self.ensure_coordinates()?;
            summaries.ensure_none(&self.points, &self.lines)?;
        }
        self.settle_decimal_mark()?;
        if let Some(weights) = self.kept(Role::Weight) {
            self.total = sum(&weights.values)?;
        }
        if sheet.has_title {
            self.note(format!("the header is line {}; the text above it is skipped", sheet.header_line));
        }
        let gap = || (sheet.header_line + 1..).zip(&self.lines).find(|(expected, line)| expected != *line);
        if let Some((line, _)) = (self.header.len() == 1).then(gap).flatten() {
            self.note(format!("line {line} is skipped as an empty row; in one column it may be a missing value"));
        }
        Ok(())
    }

    fn open_columns(&mut self, sheet: &mut Sheet) -> Result<()> {
        let first = sheet.peek()?.ok_or_else(|| TableError::new("there are no rows below the header"))?;
        let cells = first.cells().chain(std::iter::repeat(""));
        for ((name, assignment), cell) in self.header.iter().zip(self.roles.assign(self.header)).zip(cells) {
            let state = match assignment.role {
                Role::Coordinate => State::Coordinate,
                Role::Weight => State::Kept,
                Role::Loss if self.roles.purpose == Purpose::Finite => State::Kept,
                Role::Unused => State::Optional { is_complete: true, has_digits: false },
                Role::Unlisted if self.suspect(name).may_have_masses() => {
                    State::Optional { is_complete: true, has_digits: false }
                }
                Role::Unnamed => State::Unnamed { leads: self.coordinates().next().is_none(), is_filled: false },
                Role::Loss | Role::Unlisted | Role::Ignored => State::Skipped,
            };
            self.columns.push(Column::new(name, assignment, self.roles.code(name), cell, state));
        }
        let read = self.columns.iter().filter(|column| matches!(column.state, State::Coordinate | State::Kept));
        let mut twice = read.filter(|column| self.is_repeated(column.name));
        twice.next_back().map_or(Ok(()), |Column { name, .. }| {
            Err(TableError(format!("the column `{name}` appears twice (letter case does not count); rename one")))
        })
    }

    fn read_rows(&mut self, sheet: &mut Sheet) -> Result<Summaries> {
        let mut numbers = Numbers::new(sheet.delimiter, roles::is_ours(self.header));
        let (unit, dimension, mut summaries) = (self.origin.unit, self.coordinates().count(), Summaries::default());
        let has_labels = unit == "line"
            && self.columns.iter().any(|column| !matches!(column.state, State::Coordinate | State::Kept));
        while let Some(row) = sheet.next_row()? {
            let (line, mut point) = (row.line, Vec::with_capacity(dimension));
            let fits = row.ensure_width(self.header.len()).map_err(|error| error.within(format_args!("{unit} {line}")));
            let outcome = fits.and_then(|()| {
                self.columns.iter_mut().zip(row.cells()).enumerate().try_for_each(|(index, (column, cell))| {
                    let outcome = column.read(cell, line, &mut numbers, &mut point);
                    outcome.map_err(|error| column.explain(error, index, cell, unit, line))
                })
            });
            match outcome {
                Err(error) if unit == "line" && !self.points.is_empty() && summary::ends_table(row) => {
                    let fix = "delete everything from there on, or move it to a file of its own";
                    return Err(TableError(format!(
                        "{error}\nIf a footer or a second table starts on line {line}, {fix}."
                    )));
                }
                outcome => outcome?,
            }
            if has_labels {
                summaries.consider(self.points.len(), row);
            }
            self.points.push(point);
            self.lines.push(line);
        }
        Ok(summaries)
    }

    fn ensure_coordinates(&self) -> Result<()> {
        if self.coordinates().next().is_some() {
            return Ok(());
        }
        let text = self.wordy().find_map(|column| column.first_word()).map(|(name, line, cell)| {
            format!(
                "; {} {line}, column `{name}`: `{cell:.40}` is not a number, nor is any cell below it",
                self.origin.unit
            )
        });
        let reserved =
            self.columns.iter().find(|column| column.is_numeric && matches!(column.role, Role::Weight | Role::Loss));
        let fix = reserved.map(|Column { name, .. }| format!("; if `{name}` is one, give --columns {name}"));
        let fix = fix.or(text.as_ref().map(|_| "; --code gives numbers to labels".to_owned()));
        Err(TableError(format!("there is no coordinate{}{}", text.unwrap_or_default(), fix.unwrap_or_default())))
    }

    /// Refuses mixed or ambiguous decimal marks. An optional column with such marks just counts as unreadable.
    fn settle_decimal_mark(&mut self) -> Result<()> {
        let mut file = Marks::default();
        let steps: [fn(&mut Marks, &Marks) -> Result<()>; 2] =
            [Marks::join, |file, column| column.ensure_unambiguous(file)];
        for step in steps {
            for column in self.columns.iter().filter(|column| !matches!(column.state, State::Optional { .. })) {
                step(&mut file, &column.marks)?;
            }
            for column in &mut self.columns {
                if let State::Optional { is_complete: is_complete @ true, .. } = &mut column.state {
                    *is_complete = step(&mut file, &column.marks).is_ok();
                }
            }
        }
        Ok(())
    }

    pub fn coordinates(&self) -> impl Iterator<Item = &Column<'a>> {
        self.columns.iter().filter(|column| matches!(column.state, State::Coordinate))
    }

    pub fn wordy(&self) -> impl Iterator<Item = &Column<'a>> {
        self.columns.iter().filter(|column| matches!(column.state, State::Text(_)))
    }

    pub fn kept(&self, role: Role) -> Option<&Column<'a>> {
        self.columns.iter().find(|column| column.role == role && matches!(column.state, State::Kept))
    }

    fn is_repeated(&self, name: &str) -> bool {
        self.header.iter().filter(|other| names::are_same(other, name)).nth(1).is_some()
    }

    pub fn suspect(&self, name: &'a str) -> Suspect<'a> {
        Suspect::new(name, self.header, self.is_numbered)
    }

    fn note(&mut self, remark: String) {
        self.notes.push(format!("{}: {remark}", self.origin.name));
    }

    /// Whether an unused column would be read as a coordinate with no doubt, were it used.
    fn can_carry(&self, column: &Column<'a>) -> bool {
        let is_whole = column.role == Role::Unused && matches!(column.state, State::Optional { is_complete: true, .. });
        let is_clear = || column.is_settled || self.suspect(column.name).as_label(column.values.iter()).is_none();
        is_whole && !names::is_blank(column.name) && !self.is_repeated(column.name) && is_clear()
    }

    pub fn into_table(mut self) -> Table {
        let is_carried = self.columns.iter().map(|column| self.can_carry(column)).collect_vec();
        let quoted =
            |names: Vec<&str>| (!names.is_empty()).then(|| names.iter().map(|name| format!("`{name}`")).join(", "));
        let wordy = self.wordy().map(|column| column.name).collect_vec();
        if let Some(names) = quoted(wordy.clone()) {
            self.note(format!("skipped, with no number in it: {names}; --code gives numbers to labels"));
        }
        let unused = self
            .columns
            .iter()
            .zip(&is_carried)
            .filter(|(column, is_carried)| column.role == Role::Unused && !**is_carried);
        if let Some(names) = quoted(unused.map(|(column, _)| column.name).filter(|name| !name.is_empty()).collect()) {
            self.note(format!("skipped, as the loss does not use it: {names}"));
        }
        if self.columns.iter().any(|column| matches!(column.state, State::Unnamed { is_filled: true, .. })) {
            self.note("the unnamed column of row numbers or text is skipped".to_owned());
        }
        let mut table = Table {
            names: self.coordinates().map(|column| column.name.to_owned()).collect(),
            weight_column: self.kept(Role::Weight).map(|column| column.name.to_owned()),
            hides_weight: self.roles.hides_weight(),
            wordy: wordy.into_iter().map(Into::into).collect(),
            origin: self.origin,
            points: self.points,
            lines: self.lines,
            notes: self.notes,
            weights: Vec::new(),
            losses: None,
            carried: Vec::new(),
        };
        let mut place = 0;
        for (Column { name, role, state, values, .. }, is_carried) in self.columns.into_iter().zip(is_carried) {
            match (role, &state) {
                (Role::Weight, State::Kept) => table.weights = values,
                (Role::Loss, State::Kept) => table.losses = Some(values),
                _ if is_carried => table.carried.push(Carried { place, name: name.to_owned(), values }),
                _ => {}
            }
            place += usize::from(is_carried || matches!(state, State::Coordinate));
        }
        table
    }
}

/// The sum of weights, unless it is zero, or so long a fraction that dividing by it would take hours.
fn sum(weights: &[Ratio]) -> Result<Ratio> {
    let (mut total, mut longest) = (Ratio::ZERO, 0);
    for weight in weights {
        total += weight;
        longest = weight.size().max(longest);
        ensure!(
            total.size() <= 2 * MAX_DENOMINATOR_BITS + 2 * longest,
            "the weights' common denominator is past the limit of {MAX_DENOMINATOR_BITS} bits; write them as decimals"
        );
    }
    ensure!(!total.is_zero(), "all the weights are zero");
    Ok(total)
}
