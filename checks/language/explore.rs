//! The course of a search for a counterexample to a line: rounds of drafts, each followed by a climb.

use std::collections::HashSet;

use rand::RngExt;

use super::hypotheses;
use super::line::Line;
use super::shapes::Shaper;
use super::step::{REACH, Step, repeated};
use super::variable::{Assignment, Value};
use crate::checks::case::draw::Style;
use crate::checks::case::property::Trial;
use crate::checks::search::course::{Guide, Search};
use crate::checks::search::shrink::{improves, shrink};
use crate::checks::{Judgement, Outcome, Settings, Tally};
use crate::number::ratio;

/// The drafts in a round.
const DRAFTS: usize = 40;
/// The steps of a round's climb, not counting those that gain.
const PATIENCE: usize = 40;
/// What it costs to propose an instance.
const OVERHEAD: u64 = 40;
/// After this many repeats in a row, the instances are taken to be exhausted.
const MAX_REPEATS: usize = 300;
/// The work spent on replacing a degenerate counterexample, and on simplifying one.
const AFTERTHOUGHT: u64 = 150_000;
/// The bits in a step beyond which it is no longer doubled.
const LONGEST_STEP: usize = 100;
/// Scores this near zero are ties, from which no climb gains.
const TIE: f64 = 1e-5;

#[derive(Clone)]
struct Climber {
    assignment: Assignment,
    score: f64,
}

struct Explorer<'a, 's> {
    search: &'a mut Search<'s>,
    shaper: Shaper<'a>,
    instances: usize,
    work: u64,
    seen: HashSet<String>,
    repeats: usize,
    drafts: u64,
}

impl Guide for Line {
    fn explore(&self, search: &mut Search, instances: usize, work: u64) -> Outcome<()> {
        let shaper = Shaper::new(self, search.prober.streams.get(1));
        let mut explorer = Explorer { search, shaper, instances, work, seen: HashSet::new(), repeats: 0, drafts: 0 };
        let mut best: Option<Climber> = None;
        for round in 0.. {
            if explorer.is_over() {
                break;
            }
            let start = match (explorer.best_draft(round % 3 == 1)?, &best) {
                (_, Some(best)) if round % 3 == 2 => best.clone(),
                (Some(draft), _) => draft,
                (None, _) => continue,
            };
            let summit = explorer.climb(start)?;
            if summit.score.abs() > TIE && best.as_ref().is_none_or(|best| summit.score > best.score) {
                best = Some(summit);
            }
        }
        explorer.simplify()
    }

    fn review(&self, tally: &Tally, settings: &Settings) -> Outcome<String> {
        hypotheses::review(self, tally, settings)
    }
}

impl Explorer<'_, '_> {
    fn is_over(&self) -> bool {
        self.search.is_over(self.work)
            || self.search.record.tally.tested >= self.instances
            || self.repeats > MAX_REPEATS
    }

    fn mended(&mut self, assignment: Assignment) -> Assignment {
        let assignment = self.shaper.mend(assignment);
        self.search.prober.work += std::mem::take(&mut self.shaper.work) + OVERHEAD;
        assignment
    }

    /// Mends and evaluates an instance, and gives it back if a climb can start from it.
    fn offer(&mut self, assignment: Option<Assignment>) -> Outcome<Option<Climber>> {
        self.repeats += 1;
        // Far out, an exponential overflows and a wave blurs, so fewer instances are spent there.
        let stays_near = self.shaper.line.assertion.is_transcendental && self.shaper.rng.random_ratio(7, 8);
        let largest = if stays_near { 6 } else { REACH };
        let Some(assignment) = assignment.and_then(|assignment| self.shaper.line.tidy(assignment, largest)) else {
            return Ok(None);
        };
        let assignment = self.mended(assignment);
        let tree = self.shaper.line.assertion.tree(&assignment);
        if !self.seen.insert(tree.to_string()) {
            return Ok(None);
        }
        self.repeats = 0;
        let outcome = self.search.prober.given(&tree);
        let is_decided = |trial: &&Trial| matches!(trial.judgement, Judgement::Holds | Judgement::Tie);
        let score = outcome.as_ref().ok().filter(is_decided).map(|trial| trial.score);
        self.search.note(outcome)?;
        if self.search.violation.is_some() {
            self.work = self.work.min(self.search.prober.work + AFTERTHOUGHT);
        }
        Ok(score.map(|score| Climber { assignment, score }))
    }

    /// The tightest of a round's drafts. A tie may hide a slope nearby, but more often is a plateau.
    fn best_draft(&mut self, with_ties: bool) -> Outcome<Option<Climber>> {
        let rank = |climber: &Climber| (with_ties || climber.score.abs() > TIE, climber.score);
        let mut best: Option<Climber> = None;
        for _ in 0..DRAFTS {
            if self.is_over() {
                break;
            }
            let draft = self.shaper.draft(self.drafts);
            self.drafts += 1;
            if let Some(climber) = self.offer(draft)?
                && best.as_ref().is_none_or(|best| rank(&climber) > rank(best))
            {
                best = Some(climber);
            }
        }
        Ok(best)
    }

    /// Takes every step that does not lose. One that gains is doubled, and one that loses is reversed.
    fn climb(&mut self, mut climber: Climber) -> Outcome<Climber> {
        let (mut patience, mut planned): (usize, Option<(Step, bool)>) = (PATIENCE, None);
        while patience > 0 && !self.is_over() {
            let fresh = planned.is_none();
            let (step, may_reverse) = match planned.take() {
                None if self.shaper.rng.random_ratio(1, 4) => (None, false),
                None => (self.shaper.step(&climber.assignment), true),
                Some((step, may_reverse)) => (Some(step), may_reverse),
            };
            let next = match &step {
                Some(step) => self.shaper.line.take(&climber.assignment, step),
                None => self.shaper.bend(&climber.assignment),
            };
            let next = self.offer(next)?;
            let gain = next.as_ref().map_or(-1.0, |next| next.score - climber.score);
            let gains = gain > climber.score.abs().min(1.0 + climber.score) / 50.0 + TIE;
            planned = match step {
                Some(step) if gains && step.iter().all(|(_, amount)| amount.size() < LONGEST_STEP) => {
                    Some((repeated(step, 2), false))
                }
                Some(step) if gain < 0.0 && may_reverse => Some((repeated(step, -1), false)),
                _ => None,
            };
            patience -= usize::from(fresh && !gains);
            climber = next.filter(|_| gain >= 0.0).unwrap_or(climber);
        }
        Ok(climber)
    }

    /// Shrinks the violation, with changes of several numbers at once that keep the hypotheses met.
    fn simplify(&mut self) -> Outcome<()> {
        const TRIES: u64 = 300;
        let Some(found) = self.search.violation.take() else { return Ok(()) };
        let mut best = shrink(&mut self.search.prober, found)?;
        let last_work = self.search.prober.work + AFTERTHOUGHT;
        for attempt in 0..TRIES {
            let Some(current) = self.shaper.complete(&best.instance.tree, Style::Small) else { break };
            if self.search.prober.work > last_work {
                break;
            }
            let Some(other) = self.simpler(&current, attempt) else { continue };
            let other = self.mended(other);
            let trial = self.search.prober.given(&self.shaper.line.assertion.tree(&other));
            best = trial.ok().filter(|trial| improves(trial, &best)).unwrap_or(best);
        }
        self.search.violation = Some(best);
        Ok(())
    }

    fn simpler(&mut self, current: &Assignment, attempt: u64) -> Option<Assignment> {
        match attempt % 3 {
            0 => self.shaper.complete(&serde_json::Value::Null, Style::Numbered(attempt / 3)),
            1 => self.shaper.bend(current),
            _ => {
                // Takes one of a variable's numbers to 0 or 1, and the others along with it.
                let dial = self.shaper.dial(current)?;
                let numbers = match current[dial.variable].clone() {
                    Value::Function(mut shape) => shape.coefficients().map(|value| value.clone()).collect(),
                    Value::Law(atoms) => atoms.into_iter().flat_map(|atom| atom.point).collect(),
                    _ => vec![ratio(2, 1), ratio(1, 2)],
                };
                let number =
                    numbers.get(self.shaper.rng.random_range(0..numbers.len())).filter(|value| !value.is_zero())?;
                dial.turn(
                    &self.shaper.line.assertion,
                    current,
                    &if dial.is_factor() { 1 / number.abs() } else { -number },
                )
            }
        }
    }
}
