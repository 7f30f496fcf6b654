//! Reads the tables of one problem, and refuses them if a column may have been misread.

use itertools::Itertools;

use super::column::State;
use super::doubt::{self, Doubt};
use super::error::{Result, TableError};
use super::names::{self, LOSS, WEIGHT, position};
use super::points::Table;
use super::reading::Reading;
use super::roles::{Flags, Purpose, Role, Roles};
use super::sheet::Sheet;

/// Reads a sample and any table that goes with it, with their coordinates in the sample's order.
pub fn read<const N: usize>(mut sheets: [Sheet; N], flags: &Flags) -> Result<[Table; N]> {
    let roles = Roles::new(flags, &sheets)?;
    let headers = sheets.each_mut().map(|sheet| std::mem::take(&mut sheet.header));
    let readings: Vec<Reading> =
        sheets.into_iter().zip(&headers).map(|(sheet, header)| Reading::of(sheet, header, &roles)).try_collect()?;
    // A support has the sample's coordinates and no masses, so nothing in it is in doubt.
    let samples = &readings[..if matches!(flags.purpose, Purpose::Distance | Purpose::Masses) { N } else { 1 }];
    let weight_is_mass = flags.purpose == Purpose::Masses || samples.iter().any(Reading::has_evident_masses);
    let loss_is_shared =
        flags.purpose == Purpose::Distance && headers.iter().all(|header| position(header, LOSS).is_some());
    for reading in samples {
        reading.ensure_no_doubt(weight_is_mass, loss_is_shared)?;
    }
    let mut tables = readings.into_iter().map(Reading::into_table).collect_vec();
    let (sample, others) = tables.split_first_mut().expect("there is a sample");
    others.iter_mut().try_for_each(|other| other.align_with(sample))?;
    Ok(tables.into_iter().collect_array().expect("each sheet gives a table"))
}

impl Reading<'_> {
    /// Whether the column `weight` can only be meant as masses: they sum to 1, or each is 1.
    fn has_evident_masses(&self) -> bool {
        let weights = self.kept(Role::Weight).filter(|column| names::are_same(column.name, WEIGHT));
        weights.is_some_and(|column| doubt::is_one(&self.total) || column.values.iter().all(|weight| *weight == 1))
    }

    fn ensure_no_doubt(&self, weight_is_mass: bool, loss_is_shared: bool) -> Result<()> {
        let numeric = self.columns.iter().filter(|column| column.may_hold_numbers() && column.role != Role::Unnamed);
        let is_abstract = doubt::are_abstract(numeric.map(|column| column.name).filter(|name| !names::is_blank(name)));
        let weights = self.kept(Role::Weight);
        let masses_are_settled =
            self.roles.has_no_weights || weights.is_some_and(|column| column.is_settled) || doubt::is_one(&self.total);
        // The only column that can be a coordinate is one.
        let is_sole = self.coordinates().chain(self.wordy()).count() == 1;
        let (mut doubts, mut axes) = (Vec::new(), 0..);
        for column in &self.columns {
            let axis = matches!(column.state, State::Coordinate).then(|| axes.next()).flatten();
            if column.is_settled {
                continue;
            }
            let suspect = self.suspect(column.name);
            let doubt = match (&column.state, axis) {
                (_, Some(axis)) if !is_sole => {
                    let values = self.points.iter().map(|point| &point[axis]);
                    let masses = !masses_are_settled && suspect.has_masses(values.clone(), weights.is_some());
                    if masses { Some(Doubt::Masses) } else { suspect.as_label(values) }
                }
                (State::Optional { has_digits: true, .. }, _) => (!masses_are_settled
                    && suspect.has_masses(column.values.iter(), weights.is_some()))
                .then_some(Doubt::Masses),
                (State::Kept, _) if column.role == Role::Weight => {
                    (!is_abstract && !weight_is_mass).then_some(Doubt::Measurement)
                }
                _ if column.role == Role::Loss && column.is_numeric && loss_is_shared && !self.roles.is_listed() => {
                    (!is_abstract && !weight_is_mass).then_some(Doubt::Coordinate)
                }
                _ => None,
            };
            doubts.extend(doubt.map(|doubt| (doubt, column.name)));
        }
        if doubts.is_empty() {
            return Ok(());
        }
        let is_doubted = |name: &str| doubts.iter().any(|(_, doubted)| *doubted == name);
        let coordinates = self.coordinates().map(|column| column.name).collect_vec();
        let explained = doubts.iter().map(|&(doubt, name)| {
            let others = coordinates.iter().copied().filter(|other| *other == name || !is_doubted(other));
            doubt.explain(name, others, &self.roles.weights)
        });
        Err(TableError(explained.map(|text| format!("{}: {text}", self.origin.name)).join("\n")))
    }
}
