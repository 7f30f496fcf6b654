//! Says a claim back as it was understood, so that a slip in copying shows.

use itertools::Itertools;

use super::assertion::Assertion;
use super::terms::Binder;
use crate::expr::syntax::Syntax;

impl Assertion {
    /// Everything but the claimed relations, as headings with their items.
    pub(super) fn setting(&self) -> Vec<(&'static str, Vec<String>)> {
        let coordinate = |(axis, name): (usize, &String)| {
            let fixed = if self.fixed.contains(&axis) { ", fixed" } else { "" };
            if let Some(length) = self.lengths[axis].as_ref().filter(|_| self.simplices.contains(&axis)) {
                return format!("{name} in simplex({length}){fixed}");
            }
            let power = self.lengths[axis].as_ref().map(|length| match length.children() {
                [] => format!("^{length}"),
                _ => format!("^({length})"),
            });
            format!("{name} in {}{}{fixed}", self.domain.ranges[axis], power.unwrap_or_default())
        };
        let constant = |constant: &super::assertion::Constant| match constant.depends_on.is_empty() {
            true => format!("{} >= 0, the same for all", constant.name),
            false => format!("{} >= 0, depending only on {}", constant.name, constant.depends_on.iter().format(", ")),
        };
        let is_norm = |term: &&Syntax| matches!(self.binder(term), Some(Binder::Norm | Binder::DualNorm));
        let has_norm = !self.coordinates.is_empty() || self.subterms(self.written()).iter().any(is_norm);
        let each = if self.norms.len() > 1 { "each of " } else { "" };
        let norm = has_norm.then(|| format!("{each}{}", self.norms.iter().format(", ")));
        let dimension = self.lengths.iter().map(|length| if length.is_some() { 3 } else { 1 }).sum();
        let mut setting = vec![
            ("Domain", self.coordinates.iter().enumerate().map(coordinate).collect()),
            ("Support", self.support.iter().map(ToString::to_string).collect()),
            ("Norm", norm.into_iter().collect()),
            (
                "Scale",
                self.scales
                    .iter()
                    .map(|(entry, term)| format!("a move in {} counts {term} times", self.coordinates[*entry]))
                    .collect(),
            ),
            (
                "Price",
                self.prices
                    .iter()
                    .map(|(entry, term)| format!("a change of {} adds {term}", self.coordinates[*entry]))
                    .collect(),
            ),
            ("There is", self.constants.iter().map(constant).collect()),
            ("For all", self.variables.iter().map(|variable| variable.describe(dimension)).collect()),
            ("Let", self.definitions.iter().map(|entry| format!("{} = {}", entry.name, entry.term)).collect()),
            ("Assume", self.hypotheses.iter().map(ToString::to_string).collect::<Vec<_>>()),
        ];
        setting.retain(|(_, items)| !items.is_empty());
        setting
    }
}
