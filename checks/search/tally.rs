//! The account of a search: how many instances met the hypotheses, and what they showed.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::mem::discriminant;

use itertools::Itertools;
use serde::Serialize;
use serde_json::Value;

use super::needed::Shortlist;
use crate::checks::case::comparison::{Judgement, TIE_WIDTH};
use crate::checks::case::fact::Fact;
use crate::checks::case::instance::{Variable, normalize_weights};
use crate::checks::case::oracle::SOLVER_FLOOR;
use crate::checks::case::property::Trial;
use crate::checks::case::stop::{SMALL_ENOUGH, Stop};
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
        match self.tested {
            0 if self.unmet.contains_key(SMALL_ENOUGH) => Verdict::Undecided,
            0 if self.trivial > 0 || self.undefined == 0 => Verdict::Vacuous,
            _ if self.is_starved() || self.is_too_unresolved() => Verdict::Undecided,
            _ => Verdict::Supported,
        }
    }

    pub(crate) fn is_starved(&self) -> bool {
        self.tested < MIN_INSTANCES && self.skipped() > self.tested
    }

    /// Whether more instances were too large to enumerate than were tested.
    pub(crate) fn is_often_too_large(&self) -> bool {
        self.unmet.get(SMALL_ENOUGH).is_some_and(|count| *count > self.tested)
    }

    /// The instances that failed a hypothesis or had an undefined term.
    pub(crate) fn skipped(&self) -> usize {
        self.undefined + self.unmet.values().sum::<usize>()
    }

    pub(crate) fn is_too_unresolved(&self) -> bool {
        self.unresolved as f64 > MAX_UNRESOLVED * self.tested as f64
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
    /// The shortest instance that stayed unresolved, and the shortest on which a term was undefined.
    pub unresolved: Option<Value>,
    pub undefined: Option<Value>,
    /// The ties that rest on the solvers' floor, and the shortest of them.
    ties_by_floor: (usize, Option<Value>),
    /// The instances whose terms were large enough for that floor to hide nothing.
    above_floor: usize,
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
        self.above_floor += usize::from(trial.comparison.scale() * TIE_WIDTH >= SOLVER_FLOOR);
        self.inexact |= !trial.comparison.is_exact();
        match trial.judgement {
            Judgement::Unresolved => self.note_unresolved(&trial.instance.tree),
            Judgement::Tie => {
                if trial.comparison.is_tie_by_floor() {
                    self.ties_by_floor.0 += 1;
                    keep_shorter(&mut self.ties_by_floor.1, &trial.instance.tree);
                }
                self.tally.ties += 1;
                self.tally.tie_width = self.tally.tie_width.max(trial.comparison.relative_width());
            }
            _ => {}
        }
        if let Some(tightness) = trial.comparison.tightness()
            && self.tightest.as_ref().is_none_or(|(best, _)| tightness > *best)
        {
            let mut tree = trial.instance.tree.clone();
            normalize_weights(&mut tree, &trial.notes.weights);
            self.tightest = Some((tightness, tree));
        }
        true
    }

    pub fn note_unresolved(&mut self, instance: &Value) {
        self.tally.unresolved += 1;
        keep_shorter(&mut self.unresolved, instance);
    }

    /// Counts an instance that failed a hypothesis or had an undefined term, unless it has been seen.
    pub fn skip(&mut self, stop: Stop, instance: Value) -> bool {
        let is_new = self.seen.insert(instance.to_string());
        match stop {
            _ if !is_new => {}
            Stop::Unmet(hypothesis) => *self.tally.unmet.entry(hypothesis).or_default() += 1,
            _ => {
                self.tally.undefined += 1;
                keep_shorter(&mut self.undefined, &instance);
            }
        }
        is_new
    }

    /// Ends the account.
    ///
    /// The solvers' floor is meant for the odd instance on which both sides vanish. If nearly all instances are that
    /// small, the claim is about tiny quantities, and a tie that rests on the floor says nothing of it.
    pub fn close(&mut self, cross_checks: usize) {
        self.tally.cross_checks = cross_checks;
        if let (count, Some(instance)) = &self.ties_by_floor
            && 4 * self.above_floor < self.tally.tested
        {
            self.tally.ties -= count;
            self.tally.unresolved += count;
            keep_shorter(&mut self.unresolved, instance);
        }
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

fn keep_shorter(kept: &mut Option<Value>, instance: &Value) {
    if kept.as_ref().is_none_or(|kept| instance.to_string().len() < kept.to_string().len()) {
        *kept = Some(instance.clone());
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
