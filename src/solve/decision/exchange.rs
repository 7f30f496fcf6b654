//! Solves the master problem ever more sharply, and gives it the destinations that beat its own.

use itertools::{Itertools, izip};

use super::judge::{DecisionError, Gap, Judge, allowed};
use super::master::{MAX_REACH, Master};
use super::recession::falls_along;
use super::scout::Scout;
use crate::number::Ratio;
use crate::problem::Point;

const MAX_ROUNDS: usize = 2000;
/// The certified decisions in a row that may fail to narrow the enclosure.
const PATIENCE: usize = 6;

impl Master<'_> {
    /// Adds the destinations that are new and within reach, and says whether there was one.
    fn admit(&mut self, points: impl IntoIterator<Item = (usize, Point)>) -> bool {
        let (task, mut is_new) = (self.loss.problem.worst.task(), false);
        let budget = task.ground.budget(&task.radius);
        for (index, to) in points {
            let (atom, known) = (self.atoms[index].atom, &self.atoms[index].alternatives);
            let from = &task.sample.points()[atom];
            if to == *from || known.iter().any(|choice| choice.to.as_ref() == Some(&to)) || !task.contains(&to) {
                continue;
            }
            let cost = match (task.cost(from, &to), task.ground.order.finite()) {
                (cost, Some(_)) => (cost / &budget).upper().to_f64(),
                (cost, None) if cost.is_at_most(budget.lower().clone()) => 0.0,
                _ => continue,
            };
            let mut choice = self.alternative(atom, Some(to), cost);
            if choice.function.evaluate(&self.point, self.blur).is_finite() {
                self.atoms[index].alternatives.push(choice);
                is_new = true;
            }
        }
        is_new
    }

    /// Drops the destinations that get next to no mass and no budget, from the atoms that have many.
    fn prune(&mut self) {
        let (stay, many) = (self.stay(), 3 + 8 * self.cell.len() / self.atoms.len());
        for atom in self.atoms.iter_mut().filter(|atom| atom.alternatives.len() > stay + many) {
            let weight = atom.weight;
            atom.alternatives
                .retain(|each| each.to.is_none() || each.is_kept || each.dual * (weight * each.cost).max(1.0) > 1e-4);
        }
    }

    /// The sample's objective at the decision, without smoothing.
    fn nominal(&mut self) -> f64 {
        let (stay, threshold, mut left) = (self.stay(), self.point[self.cell.len() + 1], self.share);
        let atoms = self.atoms.iter_mut();
        let excesses = atoms.map(|atom| (atom.alternatives[stay].function.evaluate(&self.point, 0.0), atom.weight));
        let counted = excesses.sorted_by(|a, b| b.0.total_cmp(&a.0)).map(|(excess, weight)| {
            let mass = weight.min(left);
            left -= mass;
            mass * excess
        });
        threshold + counted.sum::<f64>()
    }

    /// The decision with the fewest digits that is worse by at most a margin.
    fn rounded(&mut self, judge: &Judge, margin: f64) -> Vec<Ratio> {
        let (point, count) = (self.point.clone(), self.cell.len());
        let (value, largest) = (self.sharp(&point).1, point[..count].iter().fold(0.0, |most, x| x.abs().max(most)));
        let mut best = (f64::INFINITY, Vec::new());
        for digits in 5..=17 {
            let unit = |axis: usize| largest.max(self.cell[axis].width().min(1.0));
            let decision = judge.near(&point[..count], |axis| unit(axis) * libm::exp10(-f64::from(digits)));
            let rounded = decision.iter().map(Ratio::to_f64).chain(point[count..].iter().copied()).collect_vec();
            let loss = self.sharp(&rounded).1 - value;
            if loss <= margin {
                return decision;
            } else if loss < best.0 - margin || best.1.is_empty() {
                best = (if loss.is_nan() { f64::INFINITY } else { loss }, decision);
            }
        }
        best.1
    }

    /// Hands the judge a lower bound, with ever gentler tilts while it falls short of a level.
    fn testify(&mut self, judge: &mut Judge, level: f64) {
        self.evaluate(&self.point.clone());
        let (step, _) = self.newton();
        let is_bounded = self.cell.iter().all(|range| range.is_bounded());
        let reach = self.point[..self.cell.len()].iter().fold(1.0, |most, x| x.abs().max(most));
        for tilt in [1e-9, 1e-11, 1e-7, 1e-13, 1e-5] {
            if judge.try_lower(self.evidence(&step, tilt * self.size / reach)) >= level || is_bounded {
                return;
            }
        }
    }
}

/// Searches until the enclosure is narrow, and otherwise says why it is not.
pub fn search(master: &mut Master, judge: &mut Judge) -> Result<Gap, DecisionError> {
    let (mut scout, start) = (Scout::new(judge.loss.problem), master.point.clone());
    let (mut sharpness, mut idle, mut narrowest, mut is_astray) = (1.0 / 30.0, 0, f64::INFINITY, false);
    let mut best = (f64::INFINITY, start.clone());
    let is_bounded = master.cell.iter().all(|range| range.is_bounded());
    if let Some(scout) = scout.as_ref().filter(|_| !is_bounded && master.atoms.len() < 4 * master.cell.len()) {
        master.admit(scout.probes(master));
        master.atoms.iter_mut().flat_map(|atom| &mut atom.alternatives).for_each(|choice| choice.is_kept = true);
        master.reprice();
    }
    for round in 1.. {
        master.center(false);
        let is_last = round == MAX_ROUNDS || judge.is_spent(master.work);
        if !is_last && !is_astray && master.stiffen() {
            continue;
        } else if let Some(reach) = (!is_last && !is_astray).then(|| master.widen()).flatten() {
            is_astray = reach >= MAX_REACH;
            if !is_astray {
                master.blur *= 10.0;
            }
        }
        master.prune();
        master.evaluate(&master.point.clone());
        let found = scout.as_mut().filter(|_| !is_last && round <= MAX_ROUNDS / 2).map(|scout| scout.propose(master));
        let (value, nominal) = (master.sharp(&master.point.clone()).1, master.nominal());
        let goal = allowed(judge.accuracy.tolerance, value - nominal, nominal.abs(), judge.size);
        let finest = (sharpness * goal).max(1e-15 * value.abs());
        let rise = if master.admit(found.into_iter().flatten()) { master.reprice() - value } else { 0.0 };
        if value + rise < best.0 && rise > 0.0 {
            best = (value + rise, master.point.clone());
        }
        if !is_last && value.is_finite() && (rise > goal / 8.0 || master.blur > 1.5 * finest && !is_astray) {
            master.blur = (master.blur / 10.0).max(rise / 100.0).min(master.blur).max(finest);
            continue;
        }

        master.center(true);
        let (decision, value) = (master.rounded(judge, goal / 8.0), master.sharp(&master.point.clone()).1);
        let moves = judge.try_decision(decision)?;
        master.testify(judge, value - goal / 4.0);
        let width = judge.upper() - judge.lower().to_f64();
        if judge.is_narrow() {
            break;
        } else if is_astray || (judge.upper().is_finite() && is_far(master, &start)) {
            let direction =
                izip!(&master.point, &start).take(master.cell.len()).map(|(to, from)| to - from).collect_vec();
            if let Some(direction) = falls_along(judge, &direction) {
                return Err(DecisionError::Unbounded(direction));
            }
        }
        let index = |atom: usize| master.atoms.binary_search_by_key(&atom, |each| each.atom).ok();
        let moves = moves.into_iter().filter_map(|step| Some((index(step.atom)?, step.to))).collect_vec();
        let rise = if master.admit(moves) { master.reprice() - value } else { 0.0 };
        if rise > goal / 4.0 {
            is_astray = false;
            master.blur = master.blur.max(rise / 100.0);
            idle += usize::from(!judge.upper().is_finite());
        } else {
            idle = if width < 0.9 * narrowest { 0 } else { idle + 2 };
            sharpness /= 4.0;
        }
        narrowest = narrowest.min(width);
        if is_last {
            // The master's own point may be far from the best while it lacks destinations.
            master.point = best.1;
            let decision = master.rounded(judge, goal / 8.0);
            judge.try_decision(decision)?;
            judge.work += master.work;
            return Ok(Gap::Budget);
        } else if idle >= PATIENCE || is_astray {
            break;
        }
    }
    judge.work += master.work;
    Ok(if is_bounded { Gap::Stalled } else { Gap::Range })
}

/// Whether the decision has run far along an unbounded range.
fn is_far(master: &Master, start: &[f64]) -> bool {
    izip!(&master.cell, &master.point, start).any(|(range, to, from)| !range.is_bounded() && (to - from).abs() > 1e6)
}
