//! The search for a counterexample: known instances, hard shapes, small cases, random ones, then a climb.

use serde_json::Value;

use super::climb::neighbor;
use super::prober::Prober;
use super::shrink::shrink;
use super::tally::{Record, Tally};
use crate::checks::case::comparison::Judgement;
use crate::checks::case::draw::Style;
use crate::checks::case::property::{ForAll, Trial};
use crate::checks::case::stop::{Outcome, Stop};
use crate::checks::settings::Settings;
use crate::checks::stream::Streams;

/// How many draws may be spent for each instance wanted, when hypotheses reject most.
const DRAWS_PER_INSTANCE: usize = 20;
/// After this many repeats in a row, a finite family is taken to be exhausted.
const MAX_REPEATS: usize = 100;
/// How many of the tightest instances are climbed from.
const CLIMBERS: usize = 4;

/// What a search found.
pub(crate) struct Searched {
    pub record: Record,
    /// An instance on which the solvers' enclosures violate the relation. It is not yet a refutation.
    pub violation: Option<Value>,
}

/// Knowledge of a property's structure, with which a search does better than by blind draws.
pub(crate) trait Guide: Send + Sync {
    /// Offers instances until the search has a violation, this many instances, or this much work behind it.
    fn explore(&self, search: &mut Search, instances: usize, work: u64) -> Outcome<()>;

    /// What else can be said of a search that found no counterexample.
    fn review(&self, tally: &Tally, settings: &Settings) -> Outcome<String>;
}

pub(crate) struct Search<'a> {
    pub prober: Prober<'a>,
    pub record: Record,
    /// The tightest instances so far, the tightest first.
    leaders: Vec<Trial>,
    pub violation: Option<Trial>,
    repeats: usize,
}

/// Searches for a violation. Parts with one `label` draw the same instances.
pub(crate) fn search(for_all: &ForAll, label: &str, settings: &Settings) -> Outcome<Searched> {
    let prober = Prober::new(&*for_all.property, Streams::new(settings.seed, label));
    let mut search = Search { prober, record: Record::default(), leaders: Vec::new(), violation: None, repeats: 0 };
    let scale = settings.effort.pick(1, 10);
    let (instances, work) = (for_all.instances * scale, for_all.work * scale as u64);

    search.try_starts(&for_all.starts)?;
    if search.violation.is_none() {
        search.prober.work = 0;
        if let Some(guide) = &for_all.guide {
            guide.explore(&mut search, instances, work)?;
        } else {
            search.draw(instances, work / 3 * 2)?;
            search.climb(instances / 2, work)?;
        }
        search.violation = search.violation.take().map(|trial| shrink(&mut search.prober, trial)).transpose()?;
    }
    search.record.tally.cross_checks = search.prober.cross_checks;
    Ok(Searched { record: search.record, violation: search.violation.map(|trial| trial.instance.tree) })
}

impl Search<'_> {
    fn try_starts(&mut self, starts: &[Value]) -> Outcome<()> {
        for start in starts {
            match self.prober.given(start) {
                Err(Stop::Malformed(cause)) => return Err(Stop::broken(format!("in a starting instance, {cause}"))),
                outcome => self.note(outcome)?,
            }
            if self.violation.is_some() {
                break;
            }
        }
        Ok(())
    }

    fn draw(&mut self, instances: usize, work: u64) -> Outcome<()> {
        for index in 0..(instances * DRAWS_PER_INSTANCE) as u64 {
            if self.is_over(work) || self.record.tally.tested >= instances || self.repeats > MAX_REPEATS {
                break;
            }
            // The styles take turns, so that a search cut short by its work budget has still met them all.
            let turns =
                [Style::Hard, Style::Numbered(index / 6), Style::Small, Style::Mixed, Style::Small, Style::Generic];
            let outcome = self.prober.drawn(turns[index as usize % turns.len()], index);
            self.note(outcome)?;
        }
        Ok(())
    }

    /// Moves each leader in turn to a neighbor, whenever that is no farther from a violation.
    fn climb(&mut self, steps: usize, work: u64) -> Outcome<()> {
        let mut climbers = std::mem::take(&mut self.leaders);
        for (step, index) in (0..steps).zip((0..climbers.len()).cycle()) {
            if self.is_over(work) {
                break;
            }
            let mut rng = self.prober.streams.get(u64::MAX - step as u64);
            let Some(tree) = neighbor(&climbers[index].instance, &mut rng) else { continue };
            let outcome = self.prober.given(&tree);
            if let Ok(trial) = &outcome
                && can_lead(trial)
                && trial.score >= climbers[index].score
            {
                climbers[index] = trial.clone();
            }
            self.note(outcome)?;
        }
        Ok(())
    }

    pub fn is_over(&self, work: u64) -> bool {
        self.prober.work > work || self.violation.as_ref().is_some_and(|trial| !trial.notes.degenerate)
    }

    pub fn note(&mut self, outcome: Outcome<Trial>) -> Outcome<()> {
        match outcome {
            Ok(trial) if self.record.add(&trial) => {
                self.repeats = 0;
                self.rank(trial);
            }
            Ok(_) => self.repeats += 1,
            Err(Stop::Unmet(hypothesis)) => *self.record.tally.unmet.entry(hypothesis).or_default() += 1,
            Err(Stop::Undefined(_)) => self.record.tally.undefined += 1,
            // A neighbor that left a variable's range is no instance at all.
            Err(Stop::Malformed(_)) => {}
            Err(broken) => return Err(broken),
        }
        Ok(())
    }

    fn rank(&mut self, trial: Trial) {
        if trial.judgement == Judgement::Violated {
            if self.violation.is_none() || !trial.notes.degenerate {
                self.violation = Some(trial);
            }
        } else if can_lead(&trial) {
            let place = self.leaders.partition_point(|leader| leader.score >= trial.score);
            self.leaders.insert(place, trial);
            self.leaders.truncate(CLIMBERS);
        }
    }
}

fn can_lead(trial: &Trial) -> bool {
    matches!(trial.judgement, Judgement::Holds | Judgement::Tie) && !trial.notes.degenerate
}
