//! Constructs instances that meet the hypotheses, by turning a dial until an unmet one holds.
//!
//! This only proposes. Each hypothesis is proved again when the instance is evaluated.

use rand::RngExt;
use rand::seq::SliceRandom;

use super::dial::Dial;
use super::evaluate::Evaluator;
use super::shapes::Shaper;
use super::variable::Assignment;
use crate::checks::case::oracle::FINE;
use crate::checks::case::oracle::{Oracle, Source};
use crate::checks::{Comparison, Relation};
use crate::expr::syntax::Comparison as Written;
use crate::number::{Ratio, ratio};

/// How many dials are tried on one hypothesis.
const DIALS: usize = 5;
/// How many secant steps are taken along one dial.
const STEPS: usize = 10;

/// A simple fraction within `slack` of a value.
pub fn simple_near(value: &Ratio, slack: &Ratio) -> Ratio {
    if slack.is_zero() { value.clone() } else { Ratio::simplest_between(&(value - slack), &(value + slack)) }
}

/// The secant method in rationals, from two starting points. It is exact in one step on an affine function.
///
/// `residual` gives `None` where it is undefined, and zero to end the search.
pub fn secant(starts: [Ratio; 2], mut residual: impl FnMut(&Ratio) -> Option<Ratio>) -> Option<Ratio> {
    const SHORT: usize = 72;
    let [mut last, mut next] = starts;
    let mut last_residual = residual(&last)?;
    for _ in 0..STEPS {
        if last_residual.is_zero() {
            break;
        }
        let Some(value) = residual(&next).filter(|value| *value != last_residual) else {
            next = (&last * 3 + next) / 4;
            continue;
        };
        let step = &value * (&last - &next) / (&value - &last_residual);
        let root = &next + &step;
        (last, last_residual) = (next, value);
        next = if root.size() <= SHORT { root } else { simple_near(&root, &(step / 1000)) };
    }
    Some(last)
}

/// By how much a relation holds; for an equality, the right side less the left.
fn slack(comparison: &Comparison) -> Option<Ratio> {
    let excess = (&comparison.right - &comparison.left).midpoint()?;
    Some(if matches!(comparison.relation, Relation::AtLeast | Relation::Above) { -excess } else { excess })
}

impl<'a> Shaper<'a> {
    fn compare(&mut self, assignment: &Assignment, hypothesis: &Written) -> Option<Comparison> {
        const OVERHEAD: u64 = 10;
        let assertion = &self.line.assertion;
        let mut oracle = Oracle::new(Source::Solver { accuracy: FINE, cross_check: false });
        let comparison = Evaluator::new(assertion, assignment, Some(&mut oracle)).compare(hypothesis);
        self.work += oracle.work + OVERHEAD;
        comparison.ok()
    }

    /// The first hypothesis that is not proved, with its sides if they are defined.
    pub fn first_unmet(&mut self, assignment: &Assignment) -> Option<(&'a Written, Option<Comparison>)> {
        let mut all = self.line.assumed().map(|hypothesis| (hypothesis, self.compare(assignment, hypothesis)));
        all.find(|(_, comparison)| !comparison.as_ref().is_some_and(Comparison::is_proved))
    }

    /// An instance near this one that meets the hypotheses, or else the last that was tried.
    pub fn mend(&mut self, mut assignment: Assignment) -> Assignment {
        for _ in 0..2 * self.line.hypotheses.len() {
            let Some((hypothesis, Some(comparison))) = self.first_unmet(&assignment) else { break };
            let Some(mended) = self.meet(&assignment, hypothesis, &comparison) else { break };
            assignment = mended;
        }
        assignment
    }

    /// An instance on which a relation only just holds.
    pub fn tighten(&mut self, assignment: &Assignment, hypothesis: &Written) -> Option<Assignment> {
        let comparison = self.compare(assignment, hypothesis)?;
        self.meet(assignment, hypothesis, &comparison)
    }

    fn meet(&mut self, assignment: &Assignment, hypothesis: &Written, start: &Comparison) -> Option<Assignment> {
        let assertion = &self.line.assertion;
        let (variables, _) = assertion.inputs_of(hypothesis);
        let earlier = self.line.assumed().take_while(|other| *other != hypothesis);
        let settled: Vec<usize> = earlier.flat_map(|other| assertion.inputs_of(other).0).collect();
        // Mostly, a dial that changes a whole variable comes first, and one that spares earlier hypotheses.
        let mut dials = Vec::new();
        for variable in variables.into_iter().filter(|variable| self.free.contains(variable)) {
            for (rank, mut group) in assertion.dials(assignment, variable).into_iter().enumerate() {
                group.shuffle(&mut self.rng);
                group.truncate(DIALS);
                let rank = 2 * rank + usize::from(settled.contains(&variable));
                dials.extend(group.into_iter().map(|dial| (rank + self.rng.random_range(0..4), dial)));
            }
        }
        dials.shuffle(&mut self.rng);
        dials.sort_by_key(|(rank, _)| *rank);
        dials.iter().take(DIALS).find_map(|(_, dial)| self.solve(assignment, hypothesis, start, dial))
    }

    fn solve(
        &mut self,
        assignment: &Assignment,
        hypothesis: &Written,
        start: &Comparison,
        dial: &Dial,
    ) -> Option<Assignment> {
        let assertion = &self.line.assertion;
        let size = (start.left.abs() + start.right.abs()).midpoint().unwrap_or(Ratio::ONE).round_up(4);
        let is_equality = start.relation == Relation::Equal;
        let may_touch = matches!(start.relation, Relation::AtMost | Relation::AtLeast);
        let inset = match self.rng.random_range(0..4) {
            _ if is_equality => Ratio::ZERO,
            1.. if may_touch && start.is_exact() => Ratio::ZERO,
            roll => (if size.is_zero() { Ratio::ONE } else { size.clone() }) / [8, 100, 1000, 10_000][roll],
        };
        let (mut found, mut unmoved) = (None, 0);
        let second = if dial.is_factor() { ratio(1, 2) } else { ratio(if self.rng.random() { 1 } else { -1 }, 4) };
        secant([dial.rest(), second], |t| {
            if unmoved > 2 || dial.is_factor() && t.is_negative() {
                return None;
            }
            let changed = dial.turn(assertion, assignment, t)?;
            let comparison = if changed == *assignment { start.clone() } else { self.compare(&changed, hypothesis)? };
            let residual = slack(&comparison).map(|slack| slack - &inset);
            unmoved += usize::from(comparison.left == start.left && comparison.right == start.right);
            if comparison.is_proved() && changed != *assignment {
                found = Some(changed);
                if residual.as_ref().is_none_or(|residual| residual.abs() <= &inset / 2 + &size / 100_000) {
                    return Some(Ratio::ZERO);
                }
            }
            residual
        });
        found
    }
}
