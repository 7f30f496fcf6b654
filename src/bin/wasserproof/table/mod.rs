//! CSV files of points: named coordinates, and the reserved columns `weight` and `loss`.

mod layout;
mod numbers;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use wasserproof::expr::syntax::{Form, Syntax};
use wasserproof::expr::{Expr, ParseError};
use wasserproof::number::Ratio;
use wasserproof::transport::{Distribution, Point};

use crate::{input, output};
use layout::{Row, Sheet};
use numbers::Numbers;

const MAX_MEGABYTES: u64 = 128;
const MAX_ROWS: usize = 1_000_000;
const MAX_COLUMNS: usize = 1000;
const MAX_CELLS: usize = 10_000_000;
const MAX_DENOMINATOR_BITS: usize = 8192;

/// The contents of one file. It has at least one row and one coordinate.
pub struct Table {
    pub path: PathBuf,
    /// The coordinates' names, as the header spells them.
    pub names: Vec<String>,
    pub points: Vec<Point>,
    /// The column `weight`: none is negative and one is positive.
    pub weights: Option<Vec<Ratio>>,
    /// The column `loss`.
    pub losses: Option<Vec<Ratio>>,
    /// The line of the file on which each point stands, counted from 1.
    pub lines: Vec<u64>,
}

/// What a column holds.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Coordinate,
    Weight,
    Loss,
    /// The row labels that pandas and R write under no name, or nothing at all.
    Unnamed,
}

impl Role {
    fn of(name: &str) -> Role {
        let numbered = |prefix| name.strip_prefix(prefix).is_some_and(|rest: &str| rest.parse::<f32>().is_ok());
        match name.to_lowercase().as_str() {
            "weight" => Role::Weight,
            "loss" => Role::Loss,
            _ if name.is_empty() || numbered("Unnamed: ") || numbered("...") => Role::Unnamed,
            _ => Role::Coordinate,
        }
    }
}

impl Table {
    /// Reads a file. An error names the file, the line and the cause.
    pub fn read(path: &Path) -> Result<Table> {
        let text = input::read_text(path, MAX_MEGABYTES).with_context(|| format!("cannot read {}", path.display()))?;
        Table::parse(path, text).with_context(|| path.display().to_string())
    }

    /// Puts the coordinates in the order of `reference`, whose names they must match.
    pub fn align_with(&mut self, reference: &Table) -> Result<()> {
        reference.ensure_covered_by(self)?;
        self.ensure_covered_by(reference)?;
        let axes: Vec<usize> = reference.names.iter().filter_map(|name| position(&self.names, name)).collect();
        if !axes.is_sorted() {
            for point in &mut self.points {
                *point = axes.iter().map(|&axis| std::mem::take(&mut point[axis])).collect();
            }
        }
        self.names.clone_from(&reference.names);
        Ok(())
    }

    /// Reads a function of the coordinates, whose names it may write in another letter case.
    pub fn function(&self, text: &str) -> Result<Expr, ParseError> {
        let mut names = self.names.clone();
        if let Ok(syntax) = Syntax::parse(text) {
            respell(&mut names, &syntax);
        }
        Expr::parse(text, &names)
    }

    /// The points with their weights divided by their sum, or with equal weights.
    pub fn into_distribution(self) -> Result<Distribution> {
        let distribution = match self.weights {
            Some(weights) => Distribution::new(self.points, weights),
            None => Distribution::uniform(self.points),
        };
        distribution.with_context(|| self.path.display().to_string())
    }

    fn ensure_covered_by(&self, other: &Table) -> Result<()> {
        let Some(name) = self.names.iter().find(|name| position(&other.names, name).is_none()) else {
            return Ok(());
        };
        let (this, that, theirs) = (self.path.display(), other.path.display(), other.names.join(", "));
        bail!("the column `{name}` of {this} is missing from {that}, whose coordinates are {theirs}")
    }

    fn parse(path: &Path, text: String) -> Result<Table> {
        let mut sheet = Sheet::new(text)?;
        let header = std::mem::take(&mut sheet.header);
        let roles = roles(&header).with_context(|| format!("line {}", sheet.header_line))?;
        let column = |role| roles.contains(&role).then(Vec::new);
        let names = header.iter().zip(&roles).filter(|(_, role)| **role == Role::Coordinate);
        let mut table = Table {
            path: path.to_owned(),
            names: names.map(|(name, _)| name.clone()).collect(),
            points: Vec::new(),
            weights: column(Role::Weight),
            losses: column(Role::Loss),
            lines: Vec::new(),
        };
        let mut numbers = Numbers::new(sheet.delimiter);
        let mut labelled = false;
        while let Some(row) = sheet.next_row()? {
            labelled |= table.push(row, &header, &roles, &mut numbers)?;
        }
        ensure!(!table.points.is_empty(), "there are no rows below the header");
        numbers.ensure_unambiguous()?;
        table.weights.as_deref().map_or(Ok(()), ensure_summable)?;
        if sheet.has_title {
            table.note(&format!("the header is line {}; the text above it is skipped", sheet.header_line));
        }
        let gap = (sheet.header_line + 1..).zip(&table.lines).find(|(expected, line)| expected != *line);
        if let Some((line, _)) = gap.filter(|_| header.len() == 1) {
            table.note(&format!("line {line} is skipped as an empty row; in one column it may be a missing value"));
        }
        if labelled {
            table.note("the unnamed column of row numbers is skipped");
        }
        table.question_names()?;
        Ok(table)
    }

    /// Adds a row, and says whether it had a row label.
    fn push(&mut self, row: &Row, header: &[String], roles: &[Role], numbers: &mut Numbers) -> Result<bool> {
        let line = row.line;
        row.ensure_width(header.len())?;
        let mut point = Vec::with_capacity(self.names.len());
        let mut labelled = false;
        for (index, ((cell, name), role)) in row.cells().zip(header).zip(roles).enumerate() {
            let column = match role {
                Role::Coordinate => &mut point,
                Role::Weight => self.weights.get_or_insert_default(),
                Role::Loss => self.losses.get_or_insert_default(),
                Role::Unnamed => {
                    let is_label = point.is_empty() && cell.bytes().all(|byte| byte.is_ascii_digit());
                    ensure!(
                        cell.is_empty() || is_label,
                        "line {line}: column {} has no name, and `{cell:.40}` is no row number; name or delete it",
                        index + 1
                    );
                    labelled |= !cell.is_empty();
                    continue;
                }
            };
            let value = numbers.parse(cell, line).with_context(|| format!("line {line}, column `{name}`"))?;
            ensure!(*role != Role::Weight || !value.is_negative(), "line {line}: the weight {cell} is negative");
            column.push(value);
        }
        self.points.push(point);
        self.lines.push(line);
        Ok(labelled)
    }

    /// Refuses or remarks on coordinates that were probably meant as something else.
    fn question_names(&self) -> Result<()> {
        const COUNTERS: [&str; 12] =
            ["index", "idx", "level_0", "id", "row", "rowid", "row_id", "rownames", "row.names", "#", "no", "no."];
        for (axis, name) in self.names.iter().enumerate() {
            let counts_from = |start: i64| self.points.iter().zip(start..).all(|(point, number)| point[axis] == number);
            let counts_rows = self.names.len() > 1 && (counts_from(0) || counts_from(1));
            let lowercase = name.to_lowercase();
            if COUNTERS.contains(&lowercase.as_str()) {
                ensure!(
                    !counts_rows,
                    "the column `{name}` only numbers the rows; delete it, or rename it if it is a coordinate"
                );
                self.note(&format!("the column `{name}` is read as a coordinate; delete it if it labels the rows"));
            } else if self.could_be_row_numbers(axis) {
                self.note(&format!("the column `{name}` is read as a coordinate; delete it if it holds row numbers"));
            } else if ["weights", "losses"].contains(&lowercase.as_str()) {
                self.note(&format!(
                    "the column `{name}` is read as a coordinate; only `weight` and `loss` are reserved"
                ));
            }
        }
        Ok(())
    }

    /// Whether a column has distinct whole numbers, under a name that R or a spreadsheet gives to an unnamed one.
    fn could_be_row_numbers(&self, axis: usize) -> bool {
        let name = self.names[axis].as_str();
        let is_made_up = match name {
            "X" => !self.names.iter().any(|other| other == "Y"),
            "V1" | "Column1" | "_c0" | "X.1" => true,
            _ => false,
        };
        let whole = || self.points.iter().map(|point| point[axis].to_i64().filter(|number| *number >= 0));
        is_made_up && self.names.len() > 1 && whole().all(|number| number.is_some()) && whole().all_unique()
    }

    fn note(&self, remark: &str) {
        output::warn(&format!("note: {}: {remark}", self.path.display()));
    }
}

/// Where a name stands among the coordinates. Letter case does not count.
pub fn position(names: &[String], name: &str) -> Option<usize> {
    let letters = |name| str::trim(name).chars().flat_map(char::to_lowercase);
    names.iter().position(|other| letters(other).eq(letters(name)))
}

/// Spells the names as a term does. `pi` and `inf` keep their meaning beside columns such as `PI`.
fn respell(names: &mut [String], term: &Syntax) {
    if let Form::Name(name) = &term.form
        && !(Syntax::names_pi(name) || Syntax::names_infinity(name))
        && let Some(axis) = position(names, name)
    {
        names[axis].clone_from(name);
    }
    term.children().iter().for_each(|child| respell(names, child));
}

/// Writes a CSV file of numbers. A name that a spreadsheet would run as a formula is marked as text.
pub fn write<N: AsRef<str>>(path: &Path, header: &[N], rows: impl IntoIterator<Item = Vec<String>>) -> Result<()> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(header.iter().map(|name| as_text(name.as_ref())))?;
    for row in rows {
        writer.write_record(row)?;
    }
    output::write_file(path, writer.into_inner()?)
}

/// A cell of text, marked as such if a spreadsheet would run it as a formula.
pub fn as_text(text: &str) -> String {
    if text.starts_with(layout::FORMULA_STARTS) { format!("'{text}") } else { text.into() }
}

fn roles(header: &[String]) -> Result<Vec<Role>> {
    let roles: Vec<Role> = header.iter().map(|name| Role::of(name)).collect();
    let named = header.iter().filter(|name| !name.is_empty());
    if let Some(name) = named.duplicates_by(|name| name.to_lowercase()).next() {
        bail!("the column `{name}` appears twice (letter case does not count)");
    }
    ensure!(roles.contains(&Role::Coordinate), "the header names no coordinate");
    Ok(roles)
}

/// Refuses weights whose sum is zero, or so long a fraction that dividing by it would take hours.
fn ensure_summable(weights: &[Ratio]) -> Result<()> {
    let mut total = Ratio::ZERO;
    for weight in weights {
        total += weight;
        ensure!(
            total.size() <= 2 * MAX_DENOMINATOR_BITS,
            "the weights' common denominator is past the limit of {MAX_DENOMINATOR_BITS} bits; write them as decimals"
        );
    }
    ensure!(!total.is_zero(), "all the weights are zero");
    Ok(())
}
