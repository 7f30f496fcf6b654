//! The account of a search: how many instances met the hypotheses, and what they showed.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::mem::discriminant;

use itertools::Itertools;
use serde::Serialize;
use serde_json::Value;

use super::needed::Shortlist;
use crate::checks::case::comparison::Judgement;
use crate::checks::case::fact::Fact;
use crate::checks::case::instance::Variable;
use crate::checks::case::property::Trial;
use crate::checks::verdict::Verdict;

/// Above this share of unresolved instances a search decides nothing.
const MAX_UNRESOLVED: f64 = 0.05;
/// With fewer informative instances than this, most others skipped, a search decides nothing.
const MIN_INSTANCES: usize = 10;

/// What became of the distinct instances of a search.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Tally {
    /// Those that met the hypotheses and could have failed.
    pub tested: usize,
    /// Of these, the ones whose sides were equal, exactly or to within `tie_width`.
    pub ties: usize,
    /// The largest width of the two sides of a tie, relative to the terms compared; 0 if all were exact.
    pub tie_width: f64,
    /// Of the tested, the ones whose enclosures stayed too wide.
    pub unresolved: usize,
    /// Those on which the bound said nothing, such as a probability of at most 2.
    pub trivial: usize,
    /// Those on which a term was undefined.
    pub undefined: usize,
    /// Those that failed a hypothesis, by the first that they failed.
    pub unmet: BTreeMap<String, usize>,
    /// The worst cases that the primal LP and the direct dual both solved, in agreement.
    pub cross_checks: usize,
}

impl Tally {
    /// The verdict of a search that found no counterexample.
    pub(crate) fn verdict(&self) -> Verdict {
        let skipped = self.undefined + self.unmet.values().sum::<usize>();
        let starved = self.tested < MIN_INSTANCES && skipped > self.tested;
        match self.tested {
            0 if self.trivial > 0 || self.undefined == 0 => Verdict::Vacuous,
            _ if starved || self.unresolved as f64 > MAX_UNRESOLVED * self.tested as f64 => Verdict::Undecided,
            _ => Verdict::Supported,
        }
    }
}

/// Everything that a search has learned from the instances that reached a comparison.
#[derive(Default)]
pub(crate) struct Record {
    pub tally: Tally,
    pub inexact: bool,
    pub tightest: Option<(f64, Value)>,
    pub facts: BTreeSet<Fact>,
    pub shortlist: Shortlist,
    seen: HashSet<String>,
    variables: Vec<(String, Variable)>,
}

impl Record {
    /// Counts a trial, unless its instance has been seen; says whether it was new.
    pub fn add(&mut self, trial: &Trial) -> bool {
        if !self.seen.insert(trial.instance.tree.to_string()) {
            return false;
        }
        self.widen_scope(trial);
        self.shortlist.add(trial);
        self.facts.extend(&trial.notes.facts);
        if trial.judgement == Judgement::Trivial {
            self.tally.trivial += 1;
            return true;
        }
        self.tally.tested += 1;
        self.inexact |= !trial.comparison.is_exact();
        match trial.judgement {
            Judgement::Unresolved => self.tally.unresolved += 1,
            Judgement::Tie => {
                self.tally.ties += 1;
                self.tally.tie_width = self.tally.tie_width.max(trial.comparison.relative_width());
            }
            _ => {}
        }
        if let Some(tightness) = trial.comparison.tightness()
            && self.tightest.as_ref().is_none_or(|(best, _)| tightness > *best)
        {
            self.tightest = Some((tightness, trial.instance.tree.clone()));
        }
        true
    }

    /// The ranges of the variables, in words.
    pub fn scope(&self) -> Vec<String> {
        let described = self.variables.iter().filter_map(|(name, variable)| match variable {
            Variable::Number { range, .. } => Some(format!("{name} in {range}")),
            Variable::Integer { least, most, .. } => Some(format!("{name} from {least} to {most}")),
            Variable::Choice { labels, .. } if labels.len() == 1 => Some(format!("{name} = {}", labels[0])),
            Variable::Choice { labels, .. } => Some(format!("{name} in {{{}}}", labels.join(", "))),
            // A vector's length follows from the other variables.
            Variable::List { .. } if self.variables.iter().filter(|(other, _)| other == name).count() > 1 => None,
            Variable::List { least, most, .. } => (least < most).then(|| format!("{name} of {least} to {most} items")),
        });
        described.collect()
    }

    fn widen_scope(&mut self, trial: &Trial) {
        for slot in &trial.instance.slots {
            let name = slot.path.family();
            let same_kind = |known: &Variable| discriminant(known) == discriminant(&slot.variable);
            match self.variables.iter_mut().find(|(known, variable)| *known == name && same_kind(variable)) {
                Some((_, known)) => widen(known, &slot.variable),
                None => self.variables.push((name, slot.variable.clone())),
            }
        }
    }
}

fn widen(known: &mut Variable, new: &Variable) {
    use Variable::{Choice, Integer, List, Number};
    match (known, new) {
        (Number { range, .. }, Number { range: other, .. }) if range != other => *range = range.hull(other),
        (Choice { labels, .. }, Choice { labels: other, .. }) if labels != other => {
            *labels = labels.iter().chain(other).unique().cloned().collect();
        }
        (
            Integer { least, most, .. } | List { least, most, .. },
            Integer { least: low, most: high, .. } | List { least: low, most: high, .. },
        ) => {
            (*least, *most) = (*low.min(least), *high.max(most));
        }
        _ => {}
    }
}
