//! Whether some distribution attains the worst case.

use std::fmt;

use itertools::Itertools;

use super::convexity::is_convex;
use crate::bound::Atom;
use crate::certificate::continuous::Move;
use crate::number::{Ratio, Real};
use crate::problem::Point;
use crate::problem::continuous::{ContinuousProblem, Range};
use crate::problem::general::Task;

/// A move of at most this share of its atom's mass may stand for ever less mass sent ever farther.
const LITTLE_MASS: i64 = 1000;
/// The share of a move's gain that a stand-in for it may lose.
const SLACK: f64 = 1e-9;

/// Whether a distribution in the ball has the worst-case risk, which is a supremum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attainment {
    /// The solution's distribution is optimal, to the tolerance.
    Attained,
    /// It is proved that no distribution is optimal.
    NotAttained,
    /// The solver came near the value only by sending mass far away. An optimal distribution may still exist.
    Approached,
    /// The enclosure is too wide to tell.
    Unknown,
}

impl fmt::Display for Attainment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Attainment::Attained => "The distribution found attains the worst case, to the tolerance.",
            Attainment::NotAttained => {
                "No distribution attains the worst case; it is the limit of sending ever less mass ever farther."
            }
            Attainment::Approached => {
                "The solver approached the worst case only by sending ever less mass ever farther, and found no \
                 distribution that attains it."
            }
            Attainment::Unknown => "The enclosure is too wide to tell whether a distribution attains the worst case.",
        })
    }
}

/// Whether it is proved that no distribution attains a finite gain.
///
/// At order 1, on the whole space, a convex loss gains the radius times its Lipschitz constant L, so an optimal
/// distribution must gain L for each unit of length in every move. A convex function does that along a segment only
/// if its slope is L at the segment's start. So none is optimal if every atom's slope is below gain / radius.
pub fn is_never_attained(problem: Task, atoms: &[Atom], gain: &Real) -> bool {
    let ContinuousProblem { loss, sample, domain, ground, radius } = problem.base;
    let moving = atoms[0].loss.slice().axes().collect_vec();
    let is_open = |&axis: &usize| domain.ranges[axis] == Range::LINE || !loss.uses(axis);
    let is_shallow = |point: &Point| {
        let slope = |gradient: Vec<Real>| ground.norm.dual().of(moving.iter().map(|&axis| &gradient[axis]));
        loss.gradient(point).is_some_and(|gradient| (slope(gradient) * radius).is_below(gain))
    };
    problem.is_plain()
        && ground.order.finite().is_some_and(|order| *order == 1)
        && gain.is_finite()
        && moving.iter().all(is_open)
        && atoms.iter().map(|atom| atom.loss.slice()).unique().all(|slice| is_convex(&slice.restrict(loss)))
        && sample.atoms().all(|(point, _)| is_shallow(point))
}

/// A little of an atom's mass that goes far, where the rest of it stays near.
pub struct Outlier<'a> {
    problem: Task<'a>,
    atoms: &'a [Atom],
    /// The place of its move in the list, which follows that of the rest of its atom.
    place: usize,
    /// What it costs and gains beyond the move of the rest.
    cost: Real,
    gain: Real,
    /// The part of its way that could go on without end.
    direction: Point,
}

impl<'a> Outlier<'a> {
    /// The move, if there is one, that would gain no less if less mass went farther at the same cost.
    pub fn find(problem: Task<'a>, atoms: &'a [Atom], moves: &[Move]) -> Option<Outlier<'a>> {
        let place = moves.windows(2).position(|pair| pair[0].atom == pair[1].atom)? + 1;
        let (near, far, atom) = (&moves[place - 1], &moves[place], &atoms[place - 1]);
        (&far.mass * LITTLE_MASS <= atom.weight).then_some(())?;
        let slice = atom.loss.slice();
        let direction =
            slice.embed_direction(slice.recede(slice.axes().map(|axis| &far.to[axis] - &near.to[axis]).collect()));
        let extra = |to: &Point| {
            let cost = |to| problem.cost(&problem.sample.points()[atom.index], to);
            (cost(to) - cost(&near.to), atom.value_at(problem, to) - atom.value_at(problem, &near.to))
        };
        let farther = far.to.iter().zip(&direction).map(|(at, by)| at + by * LITTLE_MASS).collect_vec();
        let ((cost, gain), (more_cost, more_gain)) = (extra(&far.to), extra(&farther));
        let is_endless = farther != far.to && (more_gain / more_cost * &cost / &gain).to_f64() >= 1.0 - 1e-6;
        is_endless.then(|| Outlier { problem, atoms, place, cost: cost * &far.mass, gain: gain * &far.mass, direction })
    }

    /// Moves that gain as much without the outlier, by sending all of one atom a short way in its direction.
    pub fn replaced(&self, moves: &[Move]) -> Option<Vec<Move>> {
        let ContinuousProblem { sample, ground, .. } = self.problem.base;
        let mut moves = moves.to_vec();
        let outlier = moves.remove(self.place);
        moves[self.place - 1].mass += &outlier.mass;
        let (root, length) = (1 / ground.order.finite()?, ground.norm.of(&self.direction));
        let sent = |place: usize, sign: i64| {
            let (atom, from) = (&self.atoms[place], &moves[place].to);
            let spent = self.problem.cost(&sample.points()[atom.index], from);
            // By the triangle inequality this step keeps the cost within what the outlier frees.
            let step = ((&spent + &self.cost / &atom.weight).pow(&root) - spent.pow(&root)) / &length;
            let step = step.exact().cloned().or_else(|| Some(step.lower().finite()?.round_down(60)))? * sign;
            let to = from.iter().zip(&self.direction).map(|(at, by)| at + by * &step).collect_vec();
            let gain = self
                .problem
                .contains(&to)
                .then(|| atom.value_at(self.problem, &to) - atom.value_at(self.problem, from))?;
            ((gain * &atom.weight / &self.gain).to_f64() >= 1.0 - SLACK).then_some((place, to))
        };
        // Floats pick the atoms at which the loss is steepest in that direction or the opposite one.
        let (length, direction) = (length.to_f64(), self.direction.iter().map(Ratio::to_f64).collect_vec());
        let slope = |place: usize, sign: i64| {
            let from = moves[place].to.iter().map(Ratio::to_f64).collect_vec();
            let step = libm::pow(self.cost.to_f64() / self.atoms[place].weight.to_f64(), root.to_f64());
            let to = from.iter().zip(&direction).map(|(at, by)| at + by * step * sign as f64 / length).collect_vec();
            let loss = self.problem.loss_near(&moves[place].to);
            (loss.eval(&to) - loss.eval(&from)) * self.atoms[place].weight.to_f64()
        };
        let candidates =
            (0..moves.len()).cartesian_product([1, -1]).map(|(place, sign)| (slope(place, sign), place, sign));
        let mut steepest = candidates.filter(|found| found.0.is_finite()).k_largest_by(4, |a, b| a.0.total_cmp(&b.0));
        let (place, to) = steepest.find_map(|(_, place, sign)| sent(place, sign))?;
        moves[place].to = to;
        Some(moves)
    }
}
