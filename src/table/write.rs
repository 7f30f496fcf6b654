//! Writes CSV text, with commas and decimal points.

use itertools::Itertools;

use super::doubt::Suspect;
use super::header::{FORMULA_STARTS, needs_apostrophe};
use super::names::{self, LOSS, WEIGHT, WORST_CASE_LOSS, WORST_CASE_WEIGHT};
use crate::number::{MAX_DIGITS, Ratio};
use crate::problem::Distribution;

/// A header and rows as CSV text. A name that could be taken for a formula or a number is marked as text; the cells
/// are written as they are, so those that hold text go through `as_text` first.
pub fn to_csv<N: AsRef<str>>(header: &[N], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    const IN_MEMORY: &str = "writing to memory cannot fail";
    let marked = |name: &str| if needs_apostrophe(name) { format!("'{name}") } else { name.to_owned() };
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
    for row in std::iter::once(header.iter().map(|name| marked(name.as_ref())).collect()).chain(rows) {
        writer.write_record(row).expect(IN_MEMORY);
    }
    String::from_utf8(writer.into_inner().expect(IN_MEMORY)).expect("the cells are text")
}

/// A cell of text, marked as such with an apostrophe if a spreadsheet would run it as a formula.
pub fn as_text(text: &str) -> String {
    if text.starts_with(FORMULA_STARTS) { format!("'{text}") } else { text.into() }
}

/// A decimal if a fairly short one is exact, and otherwise a fraction.
pub fn exact_text(value: &Ratio) -> String {
    let decimal = value.to_decimal(34);
    if decimal.parse().as_ref() == Ok(value) { decimal } else { value.to_string() }
}

/// A distribution, to be written so that it reads back as itself.
pub struct DistributionFile<'a> {
    pub names: &'a [String],
    pub law: &'a Distribution,
    /// The loss at each point, if it was tabulated.
    pub losses: Option<Vec<&'a Ratio>>,
    /// Whether the flags in use keep a column named `weight` from holding the masses.
    pub hides_weight: bool,
}

impl DistributionFile<'_> {
    /// The exact points, weights and losses.
    pub fn to_csv(&self) -> String {
        let atoms = self.law.points().iter().zip(self.law.weights()).enumerate();
        let rows = atoms.map(|(row, (point, weight))| {
            point
                .iter()
                .chain([weight])
                .chain(self.losses.as_ref().map(|losses| losses[row]))
                .map(exact_text)
                .collect_vec()
        });
        let rows = rows.collect_vec();
        let is_plain = self.has_plain_names() && rows.iter().flatten().all(|cell| cell.len() <= MAX_DIGITS);
        let is_taken = |name: &str| names::position(self.names, name).is_some();
        let free = |name: &str| (0..).map(|count| name.to_owned() + &"_".repeat(count)).find(|name| !is_taken(name));
        let reserved = if is_plain { [WEIGHT, LOSS] } else { [WORST_CASE_WEIGHT, WORST_CASE_LOSS] };
        let reserved = reserved.into_iter().take(1 + usize::from(self.losses.is_some())).filter_map(free);
        to_csv(&self.names.iter().cloned().chain(reserved).collect_vec(), rows)
    }

    /// Whether every coordinate would be read as one beside the columns `weight` and `loss`.
    fn has_plain_names(&self) -> bool {
        let is_plain = |(axis, name): (usize, &String)| {
            let values = self.law.points().iter().map(|point| &point[axis]);
            let is_label = self.names.len() > 1 && Suspect::new(name, self.names, false).as_label(values).is_some();
            !is_label && !names::is_reserved(name) && !names::is_blank(name)
        };
        !self.hides_weight && self.names.iter().enumerate().all(is_plain)
    }
}
