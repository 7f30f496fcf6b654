//! Shrinking a violation to few items and small fractions.

use itertools::Itertools;
use rand::seq::IndexedRandom;
use serde_json::Value;

use super::draft::Draft;
use super::perturbation::Perturbation;
use super::proposer::Proposer;
use super::tester::Tester;
use crate::checks::case::comparison::Judgement;
use crate::checks::case::draw::{Style, simplest};
use crate::checks::case::instance::{Instance, Slot, Variable};
use crate::checks::case::property::Trial;
use crate::checks::case::stop::{Outcome, Stop};
use crate::number::Ratio;

/// The most instances that one shrinking tries.
const MAX_TRIES: usize = 1500;
/// The most solver work that it spends.
const MAX_WORK: u64 = 600_000;
/// The most changes of several numbers at once that it tries, and the work that it spends on them.
const JOINT_TRIES: usize = 300;
const JOINT_WORK: u64 = 150_000;

/// The simplest violation found near one. A search for more `instances` tries longer.
pub(super) fn shrink(proposer: &mut Proposer, found: Trial, instances: usize) -> Outcome<Trial> {
    let mut best = one_at_a_time(&mut proposer.tester, found)?;
    let (last_work, mut has_changed) = (proposer.tester.work + JOINT_WORK, false);
    for attempt in 0..JOINT_TRIES.min(instances / 16) {
        if proposer.tester.work > last_work {
            break;
        }
        let draft = Draft(best.instance.slots.clone());
        let (tree, number) = match attempt % 3 {
            0 => (Some(Value::Null), attempt as u64 / 3),
            1 => (proposer.reshaped(&draft).map(|draft| draft.tree()), 0),
            _ => (normalized(proposer, draft).map(|draft| draft.tree()), 0),
        };
        let drawer = proposer.drawer(Style::Numbered(number));
        let trial = tree.and_then(|tree| proposer.test_satisfied(&tree, drawer).outcome.ok());
        if let Some(trial) = trial.filter(|trial| improves(trial, &best)) {
            (best, has_changed) = (trial, true);
        }
    }
    if has_changed { one_at_a_time(&mut proposer.tester, best) } else { Ok(best) }
}

/// Takes one number to 0, or to distance 1 from a center, and others along with it.
fn normalized(proposer: &mut Proposer, draft: Draft) -> Option<Draft> {
    let perturbation = proposer.any_perturbation(&draft)?;
    let amount = match &perturbation {
        Perturbation::Shift(members) => -draft.0[*members.choose(&mut proposer.rng)?].number()?,
        Perturbation::Scale(members) => {
            let (index, center) = members.choose(&mut proposer.rng)?;
            1 / Some((draft.0[*index].number()? - center).abs()).filter(Ratio::is_positive)?
        }
    };
    perturbation.apply(draft, &amount)
}

/// The simplest violation found by simplifying one variable at a time.
fn one_at_a_time(tester: &mut Tester, mut best: Trial) -> Outcome<Trial> {
    let last_work = tester.work + MAX_WORK;
    let (mut tries, mut position, mut since_change) = (0, 0, 0);
    while since_change < best.instance.slots.len() {
        position %= best.instance.slots.len();
        since_change += 1;
        for tree in simpler(&best.instance, &best.instance.slots[position]) {
            tries += 1;
            if tries > MAX_TRIES || tester.work > last_work {
                return Ok(best);
            }
            match tester.given(&tree) {
                Ok(trial) if improves(&trial, &best) => {
                    (best, since_change) = (trial, 0);
                    break;
                }
                Err(broken @ Stop::Broken(_)) => return Err(broken),
                _ => {}
            }
        }
        position += 1;
    }
    Ok(best)
}

fn improves(trial: &Trial, best: &Trial) -> bool {
    let rank = |trial: &Trial| (trial.notes.degenerate, complexity(&trial.instance));
    trial.judgement == Judgement::Violated && rank(trial) < rank(best)
}

/// Fewer variables come first, then shorter numbers and earlier choices.
fn complexity(instance: &Instance) -> (usize, usize) {
    let sizes = instance.slots.iter().map(|slot| match &slot.variable {
        Variable::Number { value, .. } => length(value),
        Variable::Integer { value, .. } | Variable::Choice { value, .. } => 4 * value,
        Variable::List { .. } => 0,
    });
    (instance.slots.len(), sizes.sum())
}

/// Orders numbers as 0, 1, −1, then by their binary digits.
fn length(value: &Ratio) -> usize {
    2 * value.size() + usize::from(value.is_negative())
}

/// The instances that simplify one variable, the boldest first.
fn simpler(instance: &Instance, slot: &Slot) -> Vec<Value> {
    match &slot.variable {
        Variable::Number { value, range, hints } => {
            let nearby = [-1, 0, 1, 2, 4, 7, 11].into_iter().flat_map(|closeness| {
                let slack = value.abs() * Ratio::dyadic(1, -closeness);
                [value - &slack, value + slack].map(|end| Ratio::simplest_between(&end, value))
            });
            let candidates =
                simplest(range, hints).into_iter().chain([value.abs(), value.floor(), value.ceil()]).chain(nearby);
            let shorter = candidates.filter(|other| length(other) < length(value) && range.contains(other));
            shorter.unique().sorted_by_key(length).map(|other| instance.with(slot, other)).collect()
        }
        Variable::Integer { value, least, .. } => {
            let smaller = [*least, least.midpoint(*value), value - value / 8, value.saturating_sub(1)];
            smaller
                .into_iter()
                .filter(|other| (least..value).contains(&other))
                .dedup()
                .map(|other| instance.with(slot, other))
                .collect()
        }
        Variable::Choice { value, labels } => labels[..*value].iter().map(|label| instance.with(slot, label)).collect(),
        Variable::List { length, least, .. } if length > least => {
            let without =
                |index| instance.edited(slot, |list| drop(list.as_array_mut().map(|items| items.remove(index))));
            (0..*length).rev().map(without).collect()
        }
        Variable::List { .. } => Vec::new(),
    }
}
