//! The names of the files in a report's folder.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use crate::checks::audit::results::ClaimReport;
use crate::checks::replay::counterexample::Counterexample;
use crate::checks::verdict::Kind;

/// The name of a file for something of a claim, such as `liu-lemma-2.3-gain`.
pub fn file_stem(claim: &str, name: &str) -> String {
    let words = name.split(|letter: char| !letter.is_alphanumeric() && letter != '.').filter(|word| !word.is_empty());
    format!("{}-{}", claim.replace(['/', '\\'], "-"), words.format("-")).trim_end_matches('.').to_owned()
}

/// The counterexamples of a run, mutants aside, by claim and part, each with its path in the report's folder.
pub type Counterexamples<'a> = BTreeMap<(&'a str, &'a str), (String, &'a Counterexample)>;

/// Gives each counterexample a path. Two names that a file system could confuse are told apart by a number.
pub fn counterexamples(reports: &[ClaimReport]) -> Counterexamples<'_> {
    let parts = reports.iter().flat_map(|report| &report.parts).filter(|part| part.heading.kind != Kind::Mutant);
    let mut taken = BTreeSet::new();
    let placed = parts.filter_map(|part| {
        let stored = &part.refutation.as_ref()?.counterexample;
        let stem = file_stem(&stored.claim, &stored.part);
        let mut names = [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}-{number}")));
        let name = names.find(|name| taken.insert(name.to_lowercase()))?;
        Some(((stored.claim.as_str(), stored.part.as_str()), (format!("counterexamples/{name}.json"), stored)))
    });
    placed.collect()
}
