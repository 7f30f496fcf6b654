//! The role of each column, which follows from its name and the flags alone.

use itertools::Itertools;

use super::code::Code;
use super::error::{Result, ensure};
use super::names::{self, LOSS, WEIGHT, WORST_CASE_LOSS, WORST_CASE_WEIGHT, are_same, position};
use super::sheet::Sheet;

/// What the tables are read for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// The distance between two samples.
    Distance,
    /// The masses of two samples, between which a matrix gives the costs. They need no coordinates.
    Masses,
    /// A worst case over a sample and a support.
    Finite,
    /// A worst case on a continuous domain, which the columns that no flag names cannot change.
    Continuous,
}

/// What the user says about the columns.
pub struct Flags<'a> {
    pub purpose: Purpose,
    pub columns: &'a [String],
    pub ignore: &'a [String],
    pub weight: Option<&'a str>,
    pub code: &'a [String],
    /// The columns that other flags name as coordinates, each after its flag.
    pub named: Vec<(&'static str, String)>,
}

/// What a column holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Coordinate,
    Weight,
    Loss,
    /// A column that a continuous loss does not use.
    Unused,
    /// A column that `--columns` does not list.
    Unlisted,
    /// The row labels that pandas and R write under no name, or nothing at all.
    Unnamed,
    Ignored,
}

/// A column's role, and whether the user or a header of ours has put it beyond doubt.
#[derive(Clone, Copy)]
pub struct Assignment {
    pub role: Role,
    pub is_settled: bool,
}

/// The flags, matched with the headers of all the tables.
pub struct Roles {
    pub purpose: Purpose,
    /// Whether `--weight none` was given.
    pub has_no_weights: bool,
    coordinates: Vec<String>,
    is_listed: bool,
    ignored: Vec<String>,
    /// The columns that `--weight` lists, of which each table has at most one.
    pub weights: Vec<String>,
    codes: Vec<Code>,
    /// Those of the names `weight` and `loss` that have no reserved meaning here.
    freed: Vec<String>,
}

impl Roles {
    pub fn new(flags: &Flags, sheets: &[Sheet]) -> Result<Roles> {
        let exists = |name: &str| sheets.iter().any(|sheet| position(&sheet.header, name).is_some());
        let ensure_exists = |flag: &str, name: &str| {
            let known = sheets.iter().flat_map(|sheet| &sheet.header).filter(|name| !name.is_empty()).unique();
            ensure!(exists(name), "{flag}: there is no column `{}` among {}", name.trim(), known.format(", "));
            Ok(())
        };
        // A comma parts two names, unless it is within a column's name.
        let list = |flag: &str, entries: &[String]| -> Result<Vec<String>> {
            let parts = entries.iter().flat_map(|entry| entry.splitn(if exists(entry) { 1 } else { usize::MAX }, ','));
            parts.map(|name| ensure_exists(flag, name).map(|()| name.to_owned())).collect()
        };
        let (listed, ignored) = (list("--columns", flags.columns)?, list("--ignore", flags.ignore)?);
        let weights = flags.weight.filter(|name| !are_same(name, "none")).map(str::to_owned);
        let weights = list("--weight", weights.as_slice())?;
        for sheet in sheets {
            let held = weights.iter().filter_map(|name| position(&sheet.header, name)).unique();
            ensure!(held.count() <= 1, "--weight names two columns of {}; give one for each file", sheet.origin.name);
        }
        let code =
            |text: &String| Code::parse(text, exists).map_err(|error| error.within(format_args!("--code {text}")));
        let codes: Vec<Code> = flags.code.iter().map(code).try_collect()?;
        for (index, Code { column, .. }) in codes.iter().enumerate() {
            ensure_exists("--code", column)?;
            ensure!(
                !codes[..index].iter().any(|code| are_same(&code.column, column)),
                "--code: `{column}` is coded twice"
            );
        }

        let named = flags.named.iter().map(|(flag, name)| (*flag, name));
        let coordinates = listed.iter().map(|name| ("--columns", name)).chain(named).collect_vec();
        for (flag, name) in &coordinates {
            ensure!(
                position(&ignored, name).is_none(),
                "`{name}` is a coordinate in {flag}, but --ignore leaves it out"
            );
            ensure!(
                position(&weights, name).is_none(),
                "`{name}` is a coordinate in {flag}, but --weight takes it for the masses"
            );
        }
        ensure!(!has_any(&ignored, &weights), "--ignore leaves out the column of --weight");

        let has_no_weights = flags.weight.is_some() && weights.is_empty();
        let is_freed = |name: &&str| {
            let mut holders = sheets.iter().filter(|sheet| position(&sheet.header, name).is_some());
            let has_weights = |sheet: &Sheet| has_any(&sheet.header, &weights);
            *name == WEIGHT && has_no_weights
                || holders.any(|sheet| is_ours(&sheet.header) || *name == WEIGHT && has_weights(sheet))
        };
        Ok(Roles {
            purpose: flags.purpose,
            has_no_weights,
            coordinates: coordinates.into_iter().map(|(_, name)| name.clone()).collect(),
            is_listed: !listed.is_empty(),
            freed: [WEIGHT, LOSS].into_iter().filter(is_freed).map(Into::into).collect(),
            weights,
            ignored,
            codes,
        })
    }

    pub fn code(&self, name: &str) -> Option<&Code> {
        self.codes.iter().find(|code| are_same(&code.column, name))
    }

    /// Whether the coordinates were given with `--columns`.
    pub fn is_listed(&self) -> bool {
        self.is_listed
    }

    /// Whether the flags keep a column named `weight` from holding the masses.
    pub fn hides_weight(&self) -> bool {
        self.has_no_weights || [&self.ignored, &self.freed].iter().any(|names| position(names, WEIGHT).is_some())
    }

    pub fn assign(&self, header: &[String]) -> Vec<Assignment> {
        let weights = self.weights.iter().find_map(|name| position(header, name)).or(last(header, WORST_CASE_WEIGHT));
        let is_ours = is_ours(header);
        let losses =
            last(header, WORST_CASE_LOSS).filter(|&index| is_ours && Some(index) > last(header, WORST_CASE_WEIGHT));
        // A loss that names no column is constant, and any coordinates will do.
        let has_unused = self.purpose == Purpose::Continuous && has_any(header, &self.coordinates);
        let assign = |(index, name): (usize, &String)| {
            let means = |reserved: &str| are_same(name, reserved) && position(&self.freed, reserved).is_none();
            let (role, is_settled) = match () {
                _ if position(&self.ignored, name).is_some() => (Role::Ignored, true),
                _ if position(&self.coordinates, name).is_some() => (Role::Coordinate, true),
                _ if weights == Some(index) => (Role::Weight, true),
                _ if losses == Some(index) => (Role::Loss, true),
                _ if means(WEIGHT) && weights.is_none() => (Role::Weight, false),
                _ if means(LOSS) => (Role::Loss, false),
                _ if self.is_listed || self.purpose == Purpose::Masses => (Role::Unlisted, is_ours),
                _ if has_unused => (Role::Unused, is_ours),
                _ if name.is_empty() || names::is_blank(name) && !is_ours => (Role::Unnamed, false),
                _ => (Role::Coordinate, is_ours || self.code(name).is_some()),
            };
            Assignment { role, is_settled }
        };
        header.iter().enumerate().map(assign).collect()
    }
}

/// Whether a header is that of a distribution that we wrote with the longer reserved names.
pub fn is_ours(header: &[String]) -> bool {
    last(header, WORST_CASE_WEIGHT).is_some()
}

/// The last column with this reserved name, to which underscores are added where a coordinate has it too.
fn last(header: &[String], reserved: &str) -> Option<usize> {
    header.iter().rposition(|name| name.trim_end_matches('_') == reserved)
}

fn has_any(header: &[String], names: &[String]) -> bool {
    names.iter().any(|name| position(header, name).is_some())
}
