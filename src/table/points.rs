//! A table as it has been read.

use itertools::Itertools;

use super::error::{Result, TableError};
use super::names::{as_argument, position};
use super::sheet::Origin;
use crate::number::Ratio;
use crate::problem::{Distribution, Point};

/// The contents of one table. It has at least one row and, unless only its masses were read, one coordinate.
pub struct Table {
    pub origin: Origin,
    /// The coordinates' names, as the header spells them.
    pub names: Vec<String>,
    pub points: Vec<Point>,
    /// The name of the column of masses, if there is one.
    pub weight_column: Option<String>,
    /// That column: none is negative and one is positive.
    pub(super) weights: Vec<Ratio>,
    /// The tabulated losses.
    pub losses: Option<Vec<Ratio>>,
    /// The line on which each point stands, counted from 1.
    pub lines: Vec<u64>,
    /// The columns that a continuous loss does not use, but that could be coordinates.
    pub carried: Vec<Carried>,
    /// What was skipped, though it could be data.
    pub notes: Vec<String>,
    /// Whether the flags keep a column named `weight` from holding the masses.
    pub hides_weight: bool,
    /// The columns with no number in them.
    pub(super) wordy: Vec<String>,
}

/// A coordinate that no mass moves along.
#[derive(Debug)]
pub struct Carried {
    /// Its place among all the coordinates, the carried ones included.
    pub place: usize,
    pub name: String,
    pub values: Vec<Ratio>,
}

impl Table {
    /// Takes the points, with their weights divided by their sum or with equal weights.
    pub fn take_distribution(&mut self) -> Distribution {
        let (points, weights) = (std::mem::take(&mut self.points), std::mem::take(&mut self.weights));
        let law = if weights.is_empty() { Distribution::uniform(points) } else { Distribution::new(points, weights) };
        law.expect("the points and the weights were checked as they were read")
    }

    /// Puts the coordinates in the order of `reference`, whose names they must match.
    pub(super) fn align_with(&mut self, reference: &Table) -> Result<()> {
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

    fn ensure_covered_by(&self, other: &Table) -> Result<()> {
        let missing = self.names.iter().filter(|name| position(&other.names, name).is_none()).collect_vec();
        let Some(name) = missing.first() else { return Ok(()) };
        let (this, that) = (&self.origin.name, &other.origin.name);
        let fault = match position(&other.wordy, name) {
            Some(_) => format!("has no number in {that}"),
            None => format!("is missing from {that}, whose coordinates are {}", other.names.join(", ")),
        };
        let missing = as_argument(missing.iter().map(|name| name.as_str()));
        Err(TableError(format!("the column `{name}` of {this} {fault}; to leave it out, give --ignore {missing}")))
    }
}
