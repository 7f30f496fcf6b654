//! A problem's loss around each atom of its sample, as the solver and the verifier both need it.

use std::rc::Rc;

use itertools::Itertools;

use super::branched::branch::{Branch, BranchCache, Branches};
use super::enclosure::tape::value_at;
use super::inner::piecewise::Piecewise;
use super::inner::prepare::{Obstacle, PiecewiseCache};
use super::inner::problem::{InnerProblem, level_of};
use super::region::penalty::Penalty;
use super::region::slice::Slice;
use super::separable::groups::{Group, separate};
use super::separable::sum::{Separable, SeparableCache};
use crate::number::{Extended, Ratio, Real};
use crate::problem::continuous::ContinuousProblem;
use crate::problem::general::Task;

/// The loss on the slice that an atom can reach.
pub enum PreparedLoss {
    Whole(Rc<Piecewise>),
    Separable(Rc<Separable>),
    Branched(Box<Branches>),
}

impl PreparedLoss {
    pub fn slice(&self) -> &Slice {
        match self {
            PreparedLoss::Whole(piecewise) => &piecewise.slice,
            PreparedLoss::Separable(sum) => &sum.slice,
            PreparedLoss::Branched(branches) => &branches.slice,
        }
    }

    /// The functions of its inner problems; none for a sum.
    pub fn functions(&self) -> Vec<&Piecewise> {
        match self {
            PreparedLoss::Whole(piecewise) => vec![piecewise],
            PreparedLoss::Separable(_) => Vec::new(),
            PreparedLoss::Branched(branches) => branches.all.iter().map(Branch::piecewise).collect(),
        }
    }

    /// A lower bound, at least 0, on the limit of the loss divided by t^order at `start + t · direction`.
    pub fn rate(&self, start: &[Ratio], direction: &[Ratio], order: &Ratio) -> Extended {
        match self {
            PreparedLoss::Whole(piecewise) => piecewise.rate(start, direction, order),
            PreparedLoss::Separable(sum) => sum.rate(start, direction, order),
            PreparedLoss::Branched(branches) => branches.rate(start, direction, order),
        }
    }
}

/// An atom of positive weight.
pub struct Atom {
    /// Its index among the sample's points.
    pub index: usize,
    pub weight: Ratio,
    pub loss: PreparedLoss,
    /// Its variables in the slice.
    pub origin: Vec<Ratio>,
    /// The loss there.
    pub value: Real,
}

impl Atom {
    /// What the gains of its moves are measured from, so that a bound on them plus this bounds the loss.
    ///
    /// A piecewise function is measured from any level at most its value, and a sum from its true value.
    pub fn level(&self) -> Result<Ratio, String> {
        match self.loss {
            PreparedLoss::Whole(_) | PreparedLoss::Branched(_) => level_of(&self.value),
            PreparedLoss::Separable(_) => level_of(&-&self.value).map(|level| -level),
        }
    }

    /// One inner problem for each of the loss's [functions](PreparedLoss::functions).
    pub fn inner_problems(&self, level: &Ratio, penalty: &Penalty, exact: bool) -> Vec<InnerProblem> {
        match &self.loss {
            PreparedLoss::Whole(piecewise) => {
                vec![InnerProblem::new(piecewise.clone(), self.origin.clone(), level.clone(), penalty, exact)]
            }
            PreparedLoss::Separable(_) => Vec::new(),
            PreparedLoss::Branched(branches) => {
                branches.all.iter().map(|branch| branch.inner(level, penalty, exact)).collect()
            }
        }
    }

    /// The loss at a point that the atom can reach.
    pub fn value_at(&self, task: Task, point: &[Ratio]) -> Real {
        let variables = self.loss.slice().axes().map(|axis| point[axis].clone()).collect_vec();
        match &self.loss {
            _ if variables == self.origin && self.value.is_finite() => self.value.clone(),
            PreparedLoss::Whole(_) | PreparedLoss::Branched(_) => value_at(&task.loss_near(point), point),
            PreparedLoss::Separable(sum) => sum.at(&variables),
        }
    }
}

/// The terms of a valid problem's loss, if it is plain and a sum of several in separate moving coordinates.
pub fn groups_of(problem: Task) -> Option<Vec<Group>> {
    problem.is_plain().then_some(())?;
    let mut moves = problem.domain.ranges.iter().map(|range| range.lower() < range.upper()).collect_vec();
    problem.ground.fixed.iter().for_each(|&axis| moves[axis] = false);
    separate(&problem.loss, &moves)
}

/// The atoms of a valid problem, once its loss is shown to be defined; term by term if its `groups` are given.
///
/// Otherwise, if the pieces may be `shared` and are all affine, the loss is split once with no coordinate fixed.
pub fn prepare_atoms(
    problem: Task,
    groups: Option<&[Group]>,
    shared: bool,
    work: &mut u64,
) -> Result<Vec<Atom>, Obstacle> {
    let ContinuousProblem { loss: function, sample, domain, ground, .. } = problem.base;
    let mut branched = (!problem.is_plain()).then(|| BranchCache::new(problem));
    let mut wholes = PiecewiseCache::new(function, domain, &ground.fixed);
    let mut sums = groups.map(|groups| SeparableCache::new(groups, domain, &ground.fixed));
    let unfixed =
        (shared && groups.is_none() && problem.is_plain()).then(|| PiecewiseCache::new(function, domain, &[]));
    let unfixed = unfixed.and_then(|mut cache| cache.around(&sample.points()[0], work).ok());
    let atom = |index: usize| {
        let point = &sample.points()[index];
        let (loss, origin, value) = match &mut sums {
            _ if let Some(branched) = &mut branched => {
                let branches = branched.around(point, work)?;
                let origin = branches.slice.axes().map(|axis| point[axis].clone()).collect();
                (PreparedLoss::Branched(branches.into()), origin, problem.loss_near(point).at(point))
            }
            Some(sums) => {
                let sum = sums.around(point, work)?;
                let origin = sum.slice.axes().map(|axis| point[axis].clone()).collect_vec();
                let value = sum.at(&origin);
                (PreparedLoss::Separable(sum), origin, value)
            }
            None => {
                let piecewise = match unfixed.as_ref().and_then(|(whole, _)| whole.pinned(point, &ground.fixed)) {
                    Some(pinned) => pinned,
                    None => wholes.around(point, work)?.0,
                };
                let origin = piecewise.slice.axes().map(|axis| point[axis].clone()).collect();
                (PreparedLoss::Whole(piecewise), origin, function.at(point))
            }
        };
        Ok(Atom { index, weight: sample.weights()[index].clone(), loss, origin, value })
    };
    sample.weights().iter().positions(Ratio::is_positive).map(atom).collect()
}
