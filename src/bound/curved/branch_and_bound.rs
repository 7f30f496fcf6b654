//! Divides the curved pieces, highest bound first, until every part is below a goal.
//!
//! Where a part is divided never depends on the goal. So a verifier that subdivides toward a bound which
//! a solver reached visits only parts that the solver visited.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::fmt;

use super::piece::{CurvedPiece, Probe, centered};
use crate::bound::region::penalty::{Penalty, norm_of};
use crate::bound::steering::subdivision::{cut_point, has_shrunk, next_distance};
use crate::number::Interval;

/// The most parts that are kept at once, which bounds the memory.
const MAX_REGIONS: usize = 2_000_000;
/// The most times that a box is contracted before it is bounded again.
const MAX_CONTRACTIONS: usize = 6;
/// The divisions spent on better moves once the bound cannot be lowered.
const PATIENCE: usize = 150;

/// Why an enclosure is wider than was asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shortfall {
    /// Rounding errors are larger than the tolerance.
    Rounding,
    /// The terms of a sum compete for the length of a move, and their separate bounds do not meet.
    Gap,
    /// The budget of work ran out.
    Budget,
    /// The function could not be bounded closely enough near some point.
    Singular,
    /// The function could not be bounded closely enough far away.
    Growth,
}

impl fmt::Display for Shortfall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Shortfall::Rounding => "the tolerance is below the rounding error of the function's values",
            Shortfall::Gap => {
                "the terms of the sum compete for the length of a move; they separate exactly only in l1 at order 1, \
                 in l2 at order 2 and in max at order inf"
            }
            Shortfall::Budget => "the budget of work ran out; `--effort full` raises it to ten times the default",
            Shortfall::Singular => "the function is too steep or too large to bound near some point",
            Shortfall::Growth => "the function could not be bounded far from the sample; a bounded domain would help",
        })
    }
}

/// How low the bound should go.
#[derive(Clone, Copy, Debug)]
pub enum Aim {
    /// To a stated bound.
    Stated(f64),
    /// To the best surplus s found, plus the larger of `absolute` and `relative · |s + base|`.
    Within { absolute: f64, relative: f64, base: f64 },
}

/// An aim, and the most work to spend on it.
#[derive(Clone, Copy, Debug)]
pub struct Goal {
    pub aim: Aim,
    pub budget: u64,
    /// The work after which any finite bound will do.
    pub effort: u64,
}

impl Goal {
    /// The goal that is pursued to the end of a budget.
    pub fn new(aim: Aim, budget: u64) -> Goal {
        Goal { aim, budget, effort: budget }
    }
}

enum Part {
    /// A box, and the feature to split.
    Box(Vec<Interval>, Option<usize>),
    /// All beyond a distance.
    Outside(f64),
}

struct Region {
    bound: f64,
    /// Breaks ties: among finite bounds the nearest goes first, and among infinite ones the deepest.
    rank: f64,
    depth: usize,
    /// The position of its piece in the list.
    index: usize,
    part: Part,
}

impl Ord for Region {
    fn cmp(&self, other: &Region) -> Ordering {
        self.bound.total_cmp(&other.bound).then(self.rank.total_cmp(&other.rank))
    }
}

impl PartialOrd for Region {
    fn partial_cmp(&self, other: &Region) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Region {
    fn eq(&self, other: &Region) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Region {}

/// The parts that are still open, and the best move and bound so far.
pub struct BranchAndBound<'a> {
    penalty: &'a Penalty,
    goal: Goal,
    open: BinaryHeap<Region>,
    /// The highest bound of a part that is no longer open.
    pub bound: f64,
    /// Roughly the best gain less penalty known.
    surplus: f64,
    /// The move that has it, with its length and its piece, unless it was known at the start.
    pub best: Option<(Probe, f64, usize)>,
    pub shortfall: Option<Shortfall>,
    pub work: u64,
}

impl<'a> BranchAndBound<'a> {
    /// Starts from the surplus of a known move, which is at least 0.
    pub fn new(penalty: &'a Penalty, goal: Goal, surplus: f64) -> BranchAndBound<'a> {
        BranchAndBound {
            penalty,
            goal,
            open: BinaryHeap::new(),
            bound: 0.0,
            surplus,
            best: None,
            shortfall: None,
            work: 0,
        }
    }

    /// The bound below which a part is left alone.
    pub fn enough(&self) -> f64 {
        match self.goal.aim {
            Aim::Stated(bound) => bound,
            Aim::Within { absolute, relative, base } => {
                self.surplus + absolute.max(relative * (self.surplus + base).abs())
            }
        }
    }

    /// A bound that there is no point in getting below.
    pub fn known(&self) -> f64 {
        self.surplus.min(self.enough())
    }

    /// Takes note of a move.
    pub fn offer(&mut self, probe: Probe, piece: usize) {
        let length = norm_of(self.penalty.norm, probe.offset.iter().map(|&by| by.into())).midpoint();
        let surplus = probe.gain - if self.penalty.is_cap() { 0.0 } else { self.penalty.charge(length) };
        let is_allowed = !self.penalty.is_cap() || length <= self.penalty.unit() * (1.0 + 1e-9);
        let is_finite = surplus.is_finite() && probe.offset.iter().all(|by| by.is_finite());
        if surplus > self.surplus && is_allowed && is_finite && self.penalty.share(length).is_finite() {
            (self.surplus, self.best) = (surplus, Some((probe, length, piece)));
        }
    }

    /// Takes note of a bound that is final.
    pub fn close(&mut self, bound: f64) {
        self.bound = self.bound.max(if bound.is_nan() { f64::INFINITY } else { bound });
    }

    fn keep(&mut self, bound: f64, distance: f64, depth: usize, index: usize, part: Part) {
        if bound <= self.enough() {
            return self.close(bound);
        }
        let rank = if bound.is_finite() { -distance } else { depth as f64 };
        self.open.push(Region { bound, rank, depth, index, part });
    }

    fn add_box(&mut self, pieces: &[(usize, CurvedPiece)], index: usize, cell: Vec<Interval>, depth: usize) {
        let ((piece, curved), enough) = (&pieces[index], self.enough());
        let assessment = curved.assess(&cell, self.penalty, enough, &mut self.work);
        assessment.probe.into_iter().for_each(|probe| self.offer(probe, *piece));
        let distance = cell.iter().map(|range| range.abs().lower()).sum();
        self.keep(assessment.bound, distance, depth, index, Part::Box(cell, assessment.axis));
    }

    fn add_outside(&mut self, pieces: &[(usize, CurvedPiece)], index: usize, distance: f64) {
        let bound = pieces[index].1.bound_outside(distance, self.penalty, self.enough(), &mut self.work);
        self.keep(bound, distance, usize::MAX, index, Part::Outside(distance));
    }

    /// Adds a box around the atom, cut down to the moves whose gain could pay their charge.
    fn add_core(&mut self, pieces: &[(usize, CurvedPiece)], index: usize, mut cell: Vec<Interval>) {
        let curved = &pieces[index].1;
        loop {
            let (center, spread) = centered(&cell);
            let most = curved.value.model(&center, &spread).range.upper().min(curved.ceiling);
            self.work += curved.value.work();
            let Some(smaller) = curved.within(&cell, self.penalty.reach(most.max(0.0)), self.penalty) else { return };
            let size = |cell: &[Interval]| cell.iter().map(|range| range.magnitude()).fold(0.0, f64::max);
            let shrinks = size(&smaller) < size(&cell) / 2.0 && size(&smaller) > self.penalty.unit() / 4.0;
            cell = smaller;
            if !shrinks {
                return self.add_box(pieces, index, cell, 0);
            }
        }
    }

    /// Bounds a round piece in one variable. That settles it, unless a wall stops its best move.
    fn settle_by_length(&mut self, piece: usize, curved: &CurvedPiece) -> bool {
        let Some((profile, direction)) = curved.profile(self.penalty).filter(|_| !self.penalty.is_none()) else {
            return false;
        };
        let mut line = BranchAndBound::new(self.penalty, self.goal, self.surplus);
        line.run(&[(piece, profile)]);
        self.work += line.work + 20;
        let along = |probe: Probe| Probe { offset: direction.iter().map(|by| by * probe.offset[0]).collect(), ..probe };
        let best = line.best.map(|(probe, ..)| along(probe));
        let is_settled = match self.goal.aim {
            Aim::Stated(bound) => line.bound <= bound,
            Aim::Within { .. } => {
                best.iter().all(|probe| curved.root.iter().zip(&probe.offset).all(|(range, &by)| range.contains(by)))
            }
        };
        if is_settled {
            best.into_iter().for_each(|probe| self.offer(probe, piece));
            self.shortfall = self.shortfall.max(line.shortfall);
            self.close(line.bound);
        }
        is_settled
    }

    fn start(&mut self, pieces: &[(usize, CurvedPiece)]) {
        for (index, (piece, curved)) in pieces.iter().enumerate() {
            if self.settle_by_length(*piece, curved) {
                continue;
            }
            let Some(cell) = curved.within(&curved.root, self.penalty.reach(curved.ceiling.max(0.0)), self.penalty)
            else {
                continue;
            };
            if cell.iter().all(|range| range.is_bounded()) {
                self.add_core(pieces, index, cell);
            } else if let linear = curved.bound_by_cones(0.0, self.penalty)
                && linear <= self.enough()
            {
                self.close(linear);
            } else {
                let distance = curved.first_distance(self.penalty);
                self.add_core(pieces, index, curved.inside(distance));
                self.add_outside(pieces, index, distance);
            }
        }
    }

    /// The part of a box that can hold a best move, if any. Staying put is accounted for apart.
    fn contracted(&mut self, curved: &CurvedPiece, whole: &[Interval]) -> Option<Vec<Interval>> {
        let holds_rest = |cell: &[Interval]| cell.iter().all(|range| range.contains(0.0));
        let mut cell = Some(whole.to_vec());
        for _ in 0..MAX_CONTRACTIONS {
            let Some(before) = cell else { break };
            cell = curved.stationary_part(&before, self.penalty, &mut self.work);
            if cell.as_ref().is_some_and(|after| !has_shrunk(&before, after)) {
                break;
            }
        }
        if holds_rest(whole) && !cell.as_deref().is_some_and(holds_rest) {
            let gain = curved.gain_at_rest(self.enough(), &mut self.work);
            self.close(gain);
        }
        cell
    }

    /// Replaces a region by smaller ones, or says why it cannot be.
    fn divide(&mut self, pieces: &[(usize, CurvedPiece)], region: Region) -> Result<(), Shortfall> {
        let (index, curved) = (region.index, &pieces[region.index].1);
        match region.part {
            Part::Box(whole, Some(axis)) if region.depth < 100 * (whole.len() + 2) => {
                let Some(mut cell) = self.contracted(curved, &whole) else { return Ok(()) };
                if has_shrunk(&whole[axis..=axis], &cell[axis..=axis]) {
                    self.add_box(pieces, index, cell, region.depth + 1);
                    return Ok(());
                }
                let (range, mut other) = (cell[axis], cell.clone());
                let middle = cut_point(range).max(range.lower()).min(range.upper());
                (cell[axis], other[axis]) =
                    (Interval::new(range.lower(), middle), Interval::new(middle, range.upper()));
                [cell, other].into_iter().for_each(|half| self.add_box(pieces, index, half, region.depth + 1));
            }
            Part::Box(..) if region.bound.is_finite() => return Err(Shortfall::Rounding),
            Part::Box(..) => return Err(Shortfall::Singular),
            Part::Outside(near) => {
                let far = next_distance(near, curved.first_distance(self.penalty));
                let far = far.filter(|&far| far > near && far.is_finite()).ok_or(Shortfall::Growth)?;
                curved.shell(near, far).into_iter().for_each(|cell| self.add_box(pieces, index, cell, 0));
                self.add_outside(pieces, index, far);
            }
        }
        Ok(())
    }

    /// Subdivides until the goal is met, or cannot be. Each piece comes with its index in the function.
    pub fn run(&mut self, pieces: &[(usize, CurvedPiece)]) {
        self.start(pieces);
        let mut patience = PATIENCE;
        while let Some(region) = self.open.pop() {
            let (bound, is_stuck) = (region.bound, self.shortfall.is_some());
            let is_tired = self.work >= self.goal.effort && bound.is_finite();
            let is_spent = is_tired || self.work >= self.goal.budget || self.open.len() >= MAX_REGIONS;
            if is_spent && bound > self.enough() {
                self.shortfall = self.shortfall.max(Some(Shortfall::Budget));
            }
            let is_hopeless = is_stuck && (patience == 0 || matches!(self.goal.aim, Aim::Stated(_)));
            if bound <= self.enough() || is_spent || is_hopeless {
                return self.close(bound);
            }
            patience -= usize::from(is_stuck);
            if let Err(shortfall) = self.divide(pieces, region) {
                self.shortfall = self.shortfall.max(Some(shortfall));
                self.close(bound);
            }
        }
    }
}
