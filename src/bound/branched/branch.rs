//! The parts of a loss that one atom can reach, each behind the toll for its labels.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::rc::Rc;

use itertools::Itertools;

use super::cell::ensure_few;
use super::part::Part;
use super::reach::{Reach, reach, shortest};
use crate::bound::algebra::polynomial::along;
use crate::bound::inner::piecewise::Piecewise;
use crate::bound::inner::prepare::Obstacle;
use crate::bound::inner::problem::{InnerProblem, level_of};
use crate::bound::region::penalty::Penalty;
use crate::bound::region::slice::Slice;
use crate::number::{Extended, Ratio, Real};
use crate::problem::continuous::Range;
use crate::problem::general::Task;
use crate::problem::{Norm, Point};

/// A part, as an atom sees it. Its slice holds the priced labels, so they are not in the norm.
pub struct Branch {
    part: Rc<Part>,
    /// The distance that a move into it has beside its length.
    toll: Ratio,
    /// The atom's variables in the part's slice.
    origin: Vec<Ratio>,
    /// A point of the cell, which at order ∞ is within reach.
    anchor: Vec<Ratio>,
    /// Just below the part's function at the origin, if that is in the cell's closure.
    level: Option<Ratio>,
}

impl Branch {
    fn new(part: Rc<Part>, toll: Ratio, origin: Vec<Ratio>, anchor: Vec<Ratio>) -> Branch {
        let value = part.cell.touches(&origin).then(|| part.function.at(&part.piecewise.slice.embed(origin.clone())));
        Branch { level: value.and_then(|value| level_of(&value).ok()), part, toll, origin, anchor }
    }

    pub fn piecewise(&self) -> &Piecewise {
        &self.part.piecewise
    }

    /// What a move is charged for its length, beyond [`Branch::entry_cost`].
    pub fn penalty(&self, penalty: &Penalty) -> Penalty {
        penalty.after(&self.toll)
    }

    /// At most the cost of the toll alone.
    pub fn entry_cost(&self, penalty: &Penalty) -> Ratio {
        Real::from(&self.toll).pow(penalty.order.exponent()).lower().finite().cloned().unwrap_or_default()
    }

    /// Its inner problem, for an atom whose gains are measured from a level.
    pub fn inner(&self, level: &Ratio, penalty: &Penalty, exact: bool) -> InnerProblem {
        let level = self.level.iter().fold(level, Ord::max).clone();
        InnerProblem::new(self.part.piecewise.clone(), self.origin.clone(), level, &self.penalty(penalty), exact)
    }

    /// Points of the cell, ever farther from the end of a move that may have missed it by a little. The last is within
    /// reach, and the first steps are small beside a radius.
    pub fn landings(&self, offset: &[Ratio], radius: &Ratio) -> impl Iterator<Item = Point> + use<'_> {
        let (cell, slice) = (&self.part.cell, &self.part.piecewise.slice);
        let end = slice.clamp(along(&self.origin, &Ratio::ONE, offset));
        let correction = shortest(&cell.rows_from(&end), Norm::L1, end.len());
        let end = correction.map_or_else(|| self.anchor.clone(), |by| along(&end, &Ratio::ONE, &by));
        let inward = along(&self.anchor, &-Ratio::ONE, &end);
        let longest = inward.iter().map(Ratio::abs).fold(radius.clone(), Ratio::max);
        let finest = (radius / longest).magnitude().min(0);
        let steps = [-60, -48, -38, -28].map(|bits| Ratio::dyadic(1, bits + finest));
        let ends =
            [Ratio::ZERO].into_iter().chain(steps).chain([Ratio::ONE]).map(move |step| along(&end, &step, &inward));
        ends.filter(|end| cell.holds(end)).map(|end| slice.embed(end))
    }

    /// The move to a point of the cell's closure, and the part's function there.
    pub fn move_to(&self, point: &[Ratio]) -> Option<(Vec<Ratio>, Real)> {
        let end = self.part.piecewise.slice.locate(point).filter(|end| self.part.cell.touches(end))?;
        Some((along(&end, &-Ratio::ONE, &self.origin), self.part.function.at(point)))
    }
}

/// Branches that cover all that an atom can reach.
pub struct Branches {
    /// The slice around the atom, in which the priced labels are variables.
    pub slice: Slice,
    pub all: Vec<Branch>,
}

impl Branches {
    /// The highest rate of a branch along a ray in the variables of the whole slice.
    ///
    /// A ray that stays in a cell's closure has points of the cell as near to it as one likes.
    pub fn rate(&self, start: &[Ratio], direction: &[Ratio], order: &Ratio) -> Extended {
        let (start, direction) = (self.slice.embed(start.to_vec()), self.slice.embed_direction(direction.to_vec()));
        let rate = |piecewise: &Piecewise| {
            Some(piecewise.rate(
                &piecewise.slice.locate(&start)?,
                &piecewise.slice.locate_direction(&direction)?,
                order,
            ))
        };
        self.all.iter().map(Branch::piecewise).filter_map(rate).max().unwrap_or(Extended::ZERO)
    }
}

/// The parts of one valid problem's loss, on the slices that its atoms can reach.
pub struct BranchCache<'a> {
    task: Task<'a>,
    parts: HashMap<Slice, Vec<Rc<Part>>>,
}

impl<'a> BranchCache<'a> {
    pub fn new(task: Task<'a>) -> BranchCache<'a> {
        BranchCache { task, parts: HashMap::new() }
    }

    pub fn around(&mut self, point: &[Ratio], work: &mut u64) -> Result<Branches, Obstacle> {
        let (task, mut all) = (self.task, Vec::new());
        let (domain, ground, metric) = (&task.domain, &task.ground, &task.extras.metric);
        let held = ground.fixed.iter().copied().chain(metric.prices.iter().map(|price| price.0)).collect_vec();
        let choices = domain.ranges.iter().zip(point).enumerate().map(|(axis, (range, own))| match range {
            Range::Labels(labels) if metric.is_priced(axis) => labels.clone(),
            _ => vec![own.clone()],
        });
        for relabelled in choices.multi_cartesian_product() {
            let (slice, toll) = (Slice::through(domain, &relabelled, &held), metric.toll(point, &relabelled));
            let origin = slice.axes().map(|axis| point[axis].clone()).collect_vec();
            let parts = match self.parts.entry(slice.clone()) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(place) => place.insert(Part::all(task, &slice, work)?),
            };
            for part in parts.iter() {
                *work += 1 + part.cell.sides.len() as u64;
                let reach = match ground.order.finite() {
                    Some(_) => Reach::Some(part.cell.anchor.clone()),
                    None if toll > task.radius => Reach::Nothing,
                    None => reach(&part.cell, &origin, ground.norm, &(&task.radius - &toll))?,
                };
                all.extend(match reach {
                    Reach::Nothing => None,
                    Reach::Some(anchor) => Some(Branch::new(part.clone(), toll.clone(), origin.clone(), anchor)),
                    Reach::Only(end) => {
                        let single =
                            Part::whole(part.function.clone(), Slice::along(domain, &slice.embed(end), &[]), work)?;
                        Some(Branch::new(single.into(), Ratio::ZERO, Vec::new(), Vec::new()))
                    }
                });
            }
            ensure_few(all.len())?;
        }
        Ok(Branches { slice: Slice::through(domain, point, &ground.fixed), all })
    }
}
