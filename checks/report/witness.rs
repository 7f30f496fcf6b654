//! A counterexample in words for a reader of the paper.

use itertools::Itertools;
use serde_json::Value;

use super::causes::Failure;
use crate::checks::case::comparison::Relation;
use crate::checks::case::instance::Inline;
use crate::checks::replay::refutation::Refutation;
use crate::checks::verdict::Replay;

impl Failure<'_> {
    /// What shows the failure, a line at a time: the witness and its two sides, or else what was measured. The lines
    /// are the claim's prose.
    pub fn witness(&self) -> Vec<String> {
        let example = self.finding().and_then(|finding| finding.example.clone());
        match (&self.part.refutation, example) {
            (Some(refutation), Some(example)) => {
                // A claim file's sides are named in its own letters, which the example need not share.
                let sides = match self.part.heading.formulas.is_empty() {
                    true => refutation.sides(),
                    false => format!("the two sides are {}", refutation.figures().join(" and ")),
                };
                vec![example, refutation.contrast(&format!("Recomputed, {sides}"))]
            }
            (Some(refutation), None) => refutation
                .setting(self.claim.from_file)
                .into_iter()
                .chain([refutation.contrast(&format!("Here {}", refutation.sides()))])
                .collect(),
            (None, example) => example.into_iter().chain([self.part.account()]).collect(),
        }
    }
}

impl Refutation {
    /// The numbers and the vectors of the instance, and then the values that its replay showed.
    fn setting(&self, from_file: bool) -> Vec<String> {
        let is_plain =
            |value: &Value| value.is_string() || value.as_array().is_some_and(|all| all.iter().all(Value::is_string));
        let variables = self.counterexample.instance.as_object().into_iter().flatten();
        let numbers =
            variables.filter(|(_, value)| is_plain(value)).map(|(name, value)| format!("{name} = {}", Inline(value)));
        let numbers =
            Some(numbers.collect_vec()).filter(|all| !all.is_empty()).map(|all| format!("Take {}.", all.join(", ")));
        let values = self.values.iter().map(|(name, value)| match () {
            _ if !from_file || name.starts_with("the ") => format!("{name}: {value}"),
            _ if value.starts_with("mass ") => format!("{name} has {value}"),
            _ => format!("{name} = {value}"),
        });
        numbers.into_iter().chain(values).collect()
    }

    /// The two sides, and how they should have compared.
    fn contrast(&self, sides: &str) -> String {
        let relation = match self.relation {
            Relation::Below => "less than",
            Relation::AtMost => "at most",
            Relation::Equal => "equal to",
            Relation::AtLeast => "at least",
            Relation::Above => "more than",
        };
        format!("{sides}, although the first should be {relation} the second.")
    }
}

impl Replay {
    /// How a counterexample of this kind was checked, in a sentence.
    pub(super) fn meaning(self) -> &'static str {
        match self {
            Replay::Certified => {
                "Certified: each side was recomputed in exact arithmetic, from a certificate that was verified."
            }
            Replay::Enumerated => "Enumerated: both sides were computed from their definitions in exact arithmetic.",
            Replay::ClosedForm => "Closed form: a formula that we derived on paper was evaluated in exact arithmetic.",
        }
    }
}
