//! Says a claim back as it was understood, so that a slip in copying shows.

use itertools::Itertools;

use super::assertion::Assertion;

impl Assertion {
    /// Everything but the claimed relations, as headings with their items.
    pub(super) fn setting(&self) -> Vec<(&'static str, Vec<String>)> {
        let coordinate = |(axis, name): (usize, &String)| {
            let fixed = if self.fixed.contains(&axis) { ", fixed" } else { "" };
            format!("{name} in {}{fixed}", self.domain.ranges[axis])
        };
        let constant = |constant: &super::assertion::Constant| match constant.depends_on.is_empty() {
            true => format!("{} >= 0, the same for all", constant.name),
            false => format!("{} >= 0, depending only on {}", constant.name, constant.depends_on.iter().format(", ")),
        };
        let norm = (!self.coordinates.is_empty()).then(|| self.norm.to_string());
        let mut setting = vec![
            ("Domain", self.coordinates.iter().enumerate().map(coordinate).collect()),
            ("Norm", norm.into_iter().collect()),
            ("There is", self.constants.iter().map(constant).collect()),
            ("For all", self.variables.iter().map(|variable| variable.describe(self.coordinates.len())).collect()),
            ("Let", self.definitions.iter().map(|entry| format!("{} = {}", entry.name, entry.term)).collect()),
            ("Assume", self.hypotheses.iter().map(ToString::to_string).collect::<Vec<_>>()),
        ];
        setting.retain(|(_, items)| !items.is_empty());
        setting
    }
}
