//! Branch and bound over a few variables, for a loss that need not be convex.
//!
//! Each certified decision leaves the tail of its worst distribution. A box is bounded against the best of the tails
//! from nearby. The box with the lowest bound is cut in two, unless no tail shows its middle to be as bad as the best
//! decision: then that middle is certified first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use itertools::{Itertools, izip};

use super::judge::{DecisionError, Gap, Judge};
use super::master::{MAX_REACH, inside};
use crate::certificate::continuous::Move;
use crate::certificate::decision::plane::{Plane, floor, least};
use crate::certificate::decision::tail::{Tail, excludes, relaxed, rows};
use crate::certificate::decision::{Cell, Leaf, LowerProof, MAX_WORK, Portion};
use crate::number::{Extended, Interval, Ratio};

/// The most variables.
pub const MAX_VARIABLES: usize = 3;
/// The tails of so many decisions near a box are tried on it.
const NEIGHBORS: usize = 4;
/// A box that has no lower bound is given up at this depth.
const BLIND_DEPTH: usize = 12;
/// The share of a box's gap that a good cut closes.
const GOOD_SHARE: f64 = 0.2;
const MAX_CELLS: usize = 100_000;
/// The most decisions that are certified.
const MAX_VISITS: usize = 1000;

/// A box in the tree.
struct Node {
    ranges: Vec<Interval>,
    depth: usize,
    cell: Cell,
    bound: f64,
    /// The index of its lower half, which the upper follows, if it is split.
    halves: usize,
}

struct Search<'a, 'b> {
    judge: &'b mut Judge<'a>,
    rows: Vec<Plane>,
    whole: Vec<Interval>,
    /// Each certified decision, with its tail.
    tails: Vec<(Vec<f64>, Tail<'a>)>,
    nodes: Vec<Node>,
    /// The work of one bound.
    unit: u64,
}

fn middle(ranges: &[Interval]) -> Vec<f64> {
    ranges.iter().map(|&range| if range.is_bounded() { range.midpoint() } else { inside(range) }).collect()
}

/// The box that holds only a point.
fn only(point: &[f64]) -> Vec<Interval> {
    point.iter().map(|&value| value.into()).collect()
}

impl Search<'_, '_> {
    /// Certifies a decision near the middle of a box, unless it was tried before.
    fn visit(&mut self, ranges: &[Interval]) -> Result<(), DecisionError> {
        let decision = self.judge.near(&middle(ranges), |axis| ranges[axis].width().min(1.0) / 64.0);
        let place = decision.iter().map(Ratio::to_f64).collect_vec();
        if self.tails.iter().any(|(known, _)| *known == place) {
            return Ok(());
        }
        let (loss, mut left) = (self.judge.loss, self.judge.loss.problem.counted());
        let (moves, at) = (self.judge.try_decision(decision)?, only(&place));
        let valued = moves.into_iter().map(|step| (loss.at(&step.to).range(&at).midpoint(), step));
        let mut portions = Vec::new();
        for (_, Move { atom, to, mass }) in valued.sorted_by(|a, b| b.0.total_cmp(&a.0)) {
            let (mass, stays) = (mass.min(left.clone()), to == loss.problem.worst.base.sample.points()[atom]);
            left -= &mass;
            portions.extend(mass.is_positive().then(|| Portion {
                atom,
                to: (!stays).then_some(to),
                mass,
                tangents: Vec::new(),
            }));
        }
        self.tails
            .push((place, Tail::new(loss, portions).map_err(|rejection| DecisionError::Solve(rejection.into()))?));
        Ok(())
    }

    /// Certifies a decision just beyond each side of a box, if the loss has events. Mass that stands just inside an
    /// event of one decision is inside it for the decisions on only one side.
    fn visit_around(&mut self, ranges: &[Interval]) -> Result<(), DecisionError> {
        for (axis, sign) in self.sides() {
            let mut shifted = ranges.to_vec();
            shifted[axis] = ranges[axis] + sign * 0.6 * ranges[axis].width();
            if shifted[axis].is_bounded() {
                self.visit(&shifted)?;
            }
        }
        Ok(())
    }

    /// The sides of a box, each as an axis and a sign; none if the loss has no event.
    fn sides(&self) -> Vec<(usize, f64)> {
        let has_events = !self.judge.loss.problem.worst.extras.events.is_empty();
        (0..self.whole.len()).filter(|_| has_events).cartesian_product([-1.0, 1.0]).collect()
    }

    /// The tail whose values on a box start highest, among those from nearby and one more, with that start.
    fn best_tail(&mut self, ranges: &[Interval], also: usize) -> (usize, f64) {
        let unit = |axis: usize| if self.whole[axis].is_bounded() { self.whole[axis].width().max(1e-300) } else { 1.0 };
        let center = middle(ranges);
        let distance = |(place, _): &(Vec<f64>, Tail)| -> f64 {
            izip!(place, &center).enumerate().map(|(axis, (a, b))| (a - b).abs() / unit(axis)).sum()
        };
        let nearest = self.tails.iter().map(distance).enumerate().k_smallest_by(NEIGHBORS, |a, b| a.1.total_cmp(&b.1));
        let beyond = |(axis, sign): (usize, f64)| {
            let is_beyond = |(_, (place, _)): &(usize, &(Vec<f64>, Tail))| {
                sign * (place[axis] - center[axis]) > 0.51 * ranges[axis].width()
            };
            self.tails.iter().enumerate().filter(is_beyond).min_by(|a, b| distance(a.1).total_cmp(&distance(b.1)))
        };
        let sides = self.sides().into_iter().filter_map(beyond);
        let indices = nearest.map(|(index, _)| index).chain(sides.map(|(index, _)| index)).chain([also]).unique();
        let values = indices.map(|index| (index, floor(self.tails[index].1.range(ranges)))).collect_vec();
        self.judge.work += 2 * self.unit + self.tails.len() as u64 / 16;
        values.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((also, f64::NEG_INFINITY))
    }

    /// What the tails show of the worst case at the middle of a box, or at that of one of its sides if that is less.
    fn least_known(&mut self, ranges: &[Interval], also: usize) -> f64 {
        let mut points = vec![middle(ranges)];
        for (axis, sign) in self.sides().into_iter().filter(|(axis, _)| ranges[*axis].is_bounded()) {
            let mut point = middle(ranges);
            point[axis] = if sign < 0.0 { ranges[axis].lower() } else { ranges[axis].upper() };
            points.push(point);
        }
        points.iter().map(|point| self.best_tail(&only(point), also).1).fold(f64::INFINITY, f64::min)
    }

    /// Multipliers for a plane: one at a time, each is 0 or cancels one slope.
    fn multipliers(&self, plane: &Plane, ranges: &[Interval], center: &[f64]) -> Vec<f64> {
        let mut best = vec![0.0; self.rows.len()];
        let with = |multipliers: &[f64]| relaxed(plane.clone(), &self.rows, multipliers).ok();
        let bound = |multipliers: &[f64]| with(multipliers).map_or(f64::MIN, |plane| least(&[plane], ranges, center));
        for (index, row) in self.rows.iter().enumerate().cycle().take(2 * self.rows.len()) {
            let Some(now) = with(&best) else { break };
            let own = best[index];
            let cancelling =
                izip!(&now.slopes, &row.slopes).map(|(slope, rate)| own - slope.midpoint() / rate.midpoint());
            for value in cancelling.chain([0.0]).filter(|value| (0.0..f64::INFINITY).contains(value)) {
                let mut other = best.clone();
                other[index] = value;
                best = if bound(&other) > bound(&best) { other } else { best };
            }
        }
        best
    }

    fn bounded(&mut self, ranges: Vec<Interval>, depth: usize, also: usize) -> Node {
        if excludes(&self.rows, &ranges) {
            return Node { ranges, depth, cell: Cell::Empty, bound: f64::INFINITY, halves: 0 };
        }
        let (center, is_bounded) = (middle(&ranges), ranges.iter().all(|range| range.is_bounded()));
        let choices = [self.best_tail(&only(&center), also).0, self.best_tail(&ranges, also).0];
        let against = |index: usize| {
            let (tail, mut leaf) = (&self.tails[index].1, Leaf { tail: index, ..Leaf::default() });
            if !self.rows.is_empty() {
                leaf.multipliers = self.multipliers(&tail.plane(&ranges), &ranges, &center);
            }
            leaf.center.extend(center.iter().filter(|_| !is_bounded));
            (tail.bound(&leaf, &self.rows, &ranges).unwrap_or(f64::NEG_INFINITY), leaf)
        };
        let best = choices.into_iter().dedup().map(against).max_by(|a, b| a.0.total_cmp(&b.0));
        let (bound, leaf) = best.expect("there are two choices");
        self.judge.work += 4 * self.unit + 10 * self.rows.len().pow(2) as u64;
        Node { ranges, depth, cell: Cell::Leaf(leaf), bound, halves: 0 }
    }

    /// Where a box can be cut, with the longest side first, as a share of the whole.
    fn cuts(&self, ranges: &[Interval]) -> Vec<(usize, f64)> {
        let share = |axis: usize| match (ranges[axis], self.whole[axis]) {
            (range, whole) if whole.is_bounded() => range.width() / whole.width().max(1e-300),
            (range, _) if range.is_bounded() => range.width() / (4.0 * range.magnitude().max(1.0)),
            (range, _) => 1.0 / (1.0 + libm::log(inside(range).abs().max(1.0))),
        };
        let place = |range: Interval| match range {
            _ if range.is_bounded() => range.midpoint(),
            _ if range.lower().is_finite() => (4.0 * range.lower()).clamp(0.0, MAX_REACH) + 1.0,
            _ if range.upper().is_finite() => (4.0 * range.upper()).clamp(-MAX_REACH, 0.0) - 1.0,
            _ => 0.0,
        };
        let is_inside =
            |&(axis, at): &(usize, f64)| ranges[axis].lower() < at && at < ranges[axis].upper() && share(axis) > 1e-14;
        let cuts = ranges.iter().map(|&range| place(range)).enumerate().filter(is_inside);
        cuts.sorted_by(|a, b| share(b.0).total_cmp(&share(a.0))).collect()
    }

    /// The first cut of a box that closes a good share of the gap below a level, or else that of its longest side.
    fn divided(&mut self, index: usize, own: usize, level: f64) -> Option<(Cell, [Node; 2])> {
        let Node { ranges, depth, bound, .. } = &self.nodes[index];
        let (ranges, depth, bound, mut first) = (ranges.clone(), *depth, *bound, None);
        for (axis, at) in self.cuts(&ranges) {
            let halves = Cell::halves(&ranges, axis, at)?.map(|half| self.bounded(half, depth + 1, own));
            let closed: f64 = halves.iter().map(|half| (half.bound.min(level) - bound) / (level - bound) / 2.0).sum();
            if closed >= GOOD_SHARE {
                return Some((Cell::Split(axis, at), halves));
            }
            first = first.or(Some((Cell::Split(axis, at), halves)));
        }
        first
    }

    /// The lower bound that is high enough.
    fn level(&self) -> f64 {
        self.judge.upper() - 0.9 * self.judge.goal()
    }

    fn run(&mut self) -> Result<Gap, DecisionError> {
        self.visit(&self.whole.clone())?;
        let root = self.bounded(self.whole.clone(), 0, 0);
        let key = |node: &Node, index: usize| Reverse((Extended::from_f64(node.bound), node.depth, index));
        let (mut queue, mut cause) = (BinaryHeap::from([key(&root, 0)]), Gap::Stalled);
        self.nodes.push(root);
        while let Some(Reverse((_, depth, index))) = queue.pop() {
            let Node { ranges, cell: Cell::Leaf(leaf), bound, .. } = &self.nodes[index] else { break };
            let (ranges, own, bound, upper) = (ranges.clone(), leaf.tail, *bound, self.judge.upper());
            let is_large = self.nodes.len() >= MAX_CELLS || self.nodes.len() as u64 * self.unit > MAX_WORK / 4;
            if bound >= self.level() || (upper == f64::INFINITY && self.tails.len() > MAX_VISITS / 10) {
                break;
            } else if self.judge.is_spent(0) || is_large || self.tails.len() >= MAX_VISITS {
                return Ok(Gap::Budget);
            }
            // A middle that is only a little better than the best decision, beside the gap, is not yet worth a visit.
            let value = self.least_known(&ranges, own);
            let margin = (0.4 * self.judge.goal()).max(if bound.is_finite() { (upper - bound) / 4.0 } else { 0.0 });
            if upper == f64::INFINITY || value < upper - margin {
                self.visit(&ranges)?;
                self.visit_around(&ranges)?;
            }
            let (is_blind, level) = (bound == f64::NEG_INFINITY && depth >= BLIND_DEPTH, self.level());
            let Some((cut, halves)) = (!is_blind).then(|| self.divided(index, own, level)).flatten() else {
                cause = if ranges.iter().all(|range| range.is_bounded()) { cause } else { Gap::Range };
                continue;
            };
            (self.nodes[index].cell, self.nodes[index].halves) = (cut, self.nodes.len());
            for half in halves {
                queue.push(key(&half, self.nodes.len()));
                self.nodes.push(half);
            }
        }
        Ok(cause)
    }

    /// The tree in the verifier's order, with only the tails that it uses.
    fn proof(&self) -> LowerProof {
        let (mut open, mut used, mut cells) = (vec![0], Vec::new(), Vec::new());
        while let Some(index) = open.pop() {
            let Node { cell, halves, .. } = &self.nodes[index];
            cells.push(cell.clone());
            match cells.last_mut() {
                Some(Cell::Split(..)) => open.extend([halves + 1, *halves]),
                Some(Cell::Leaf(leaf)) => {
                    used.extend((!used.contains(&leaf.tail)).then_some(leaf.tail));
                    leaf.tail = used.iter().take_while(|&&tail| tail != leaf.tail).count();
                }
                _ => {}
            }
        }
        LowerProof { tails: used.into_iter().map(|index| self.tails[index].1.portions.clone()).collect(), cells }
    }
}

/// Searches until the enclosure is narrow, and otherwise says why it is not.
pub fn search(judge: &mut Judge) -> Result<Gap, DecisionError> {
    let problem = judge.loss.problem;
    let unit = problem.worst.base.sample.points().len() as u64 * judge.loss.form.work() + 2;
    let (rows, whole) = (rows(&problem.constraints), problem.whole_cell());
    let mut search = Search { judge, rows, whole, tails: Vec::new(), nodes: Vec::new(), unit };
    let cause = search.run()?;
    let proof = search.proof();
    judge.try_lower(proof);
    Ok(cause)
}
