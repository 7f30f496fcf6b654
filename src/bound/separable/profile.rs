//! The terms of a sum around one atom: their best moves at a price, and bounds on their sum.

use std::cmp::Ordering;

use itertools::Itertools;

use super::segment::{Price, Segment, above, by_variable};
use super::sum::Separable;
use super::term::Term;
use crate::bound::curved::branch_and_bound::{Aim, BranchAndBound, Goal, Shortfall};
use crate::bound::curved::piece::Probe;
use crate::bound::inner::problem::InnerProblem;
use crate::bound::polyhedron::relaxation::add_up;
use crate::bound::region::penalty::{Penalty, norm_of};
use crate::bound::steering::proposal::Proposal;
use crate::number::{Interval, Ratio};
use crate::problem::{Norm, Order};

/// The least work that a subdivided term gets for one question.
const LEAST_WORK: u64 = 300;

/// A variable's move. Its gain is rough.
#[derive(Clone, Copy)]
pub struct Pick {
    /// The index of its segment, in the list from which it was picked.
    pub segment: usize,
    pub length: f64,
    pub gain: f64,
}

/// A subdivided term's answer to a penalty: a bound on its gain less the penalty, and roughly its best move.
#[derive(Clone)]
pub struct Reply {
    pub bound: f64,
    pub offset: Vec<f64>,
    pub length: f64,
    pub gain: f64,
}

/// A move of all the terms.
#[derive(Clone)]
pub struct Choice {
    /// One for each variable that has segments.
    pub picks: Vec<Pick>,
    /// One for each subdivided term.
    pub replies: Vec<Reply>,
}

impl Choice {
    /// Each term's length and gain.
    pub fn parts(&self) -> impl Iterator<Item = (f64, f64)> + Clone {
        let picks = self.picks.iter().map(|pick| (pick.length, pick.gain));
        picks.chain(self.replies.iter().map(|reply| (reply.length, reply.gain)))
    }

    pub fn gain(&self) -> f64 {
        self.parts().map(|(_, gain)| gain).sum()
    }
}

/// An upper bound on the sum of some replies' bounds.
pub fn total(replies: &[Reply]) -> f64 {
    replies.iter().map(|reply| reply.bound).fold(0.0, add_up)
}

/// A part of the moves with a bound on it, ordered by that bound.
pub struct Open<T>(pub f64, pub T);

impl<T> Ord for Open<T> {
    fn cmp(&self, other: &Open<T>) -> Ordering {
        self.0.total_cmp(&other.0)
    }
}

impl<T> PartialOrd for Open<T> {
    fn partial_cmp(&self, other: &Open<T>) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> PartialEq for Open<T> {
    fn eq(&self, other: &Open<T>) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<T> Eq for Open<T> {}

/// What a search over the terms works with, apart from their segments.
pub struct Profile<'a> {
    pub penalty: &'a Penalty,
    goal: Goal,
    dimension: usize,
    /// The terms that are not tables.
    pub subdivided: Vec<(&'a Term, InnerProblem)>,
    /// The best move, the highest closed bound and the work so far.
    pub state: BranchAndBound<'a>,
    /// The share of the goal's relative width that a subdivided term may leave.
    pub precision: f64,
    /// What kept a subdivided term from its aim.
    pub shortfall: Option<Shortfall>,
}

impl<'a> Profile<'a> {
    /// The profile and the segments around an origin, unless a term's value there is out of range.
    pub fn new(
        sum: &'a Separable,
        origin: &[Ratio],
        penalty: &'a Penalty,
        goal: Goal,
    ) -> Option<(Profile<'a>, Vec<Segment>)> {
        let (mut segments, mut subdivided) = (Vec::with_capacity(3 * origin.len()), Vec::new());
        let mut state = BranchAndBound::new(penalty, goal, 0.0);
        for term in sum.terms.iter().filter(|term| !term.variables.is_empty()) {
            match &term.table {
                Some(table) => table.push_segments(term.variables[0], &origin[term.variables[0]], &mut segments),
                None => {
                    state.work += 3 * term.piecewise.pieces.len() as u64;
                    subdivided.push((&**term, term.around(term.own(origin), penalty)?));
                }
            }
        }
        state.work += 2 + (origin.len() + segments.len()) as u64 / 8;
        let dimension = origin.len();
        Some((Profile { penalty, goal, dimension, subdivided, state, precision: 0.5, shortfall: None }, segments))
    }

    /// Whether the work is used up, for a part with this bound.
    pub fn is_spent(&self, bound: f64) -> bool {
        self.state.work >= if bound.is_finite() { self.goal.effort.min(self.goal.budget) } else { self.goal.budget }
    }

    /// Closes a part whose bound is above the goal.
    pub fn give_up(&mut self, bound: f64, shortfall: Shortfall) {
        self.state.shortfall = self.state.shortfall.max(self.shortfall).max(Some(shortfall));
        self.state.close(bound);
    }

    /// A length beside which the start of a ray no longer matters.
    pub fn far(&self) -> f64 {
        Proposal::far(0.0, self.penalty)
    }

    /// Bounds one subdivided term less a penalty.
    pub fn ask(&mut self, index: usize, penalty: &Penalty) -> Reply {
        let count = self.subdivided.len() as u64;
        let relative = if let Aim::Within { relative, .. } = self.goal.aim { relative * self.precision } else { 0.0 };
        let absolute = (self.state.enough() - self.state.known()) / (4 * count) as f64;
        let goal = Goal {
            aim: Aim::Within { absolute, relative, base: 0.0 },
            budget: (self.goal.budget.saturating_sub(self.state.work) / count).max(LEAST_WORK),
            effort: (self.goal.effort / count).max(LEAST_WORK),
        };
        let supremum = self.subdivided[index].1.supremum(penalty, goal, &mut self.state.work);
        self.shortfall = self.shortfall.max(supremum.shortfall);
        if let Some(ray) = supremum.ray {
            // A move far along the ray stands for it.
            let direction = ray.direction.iter().map(Ratio::to_f64).collect_vec();
            let (length, pace) = (self.far(), self.length_of(direction.iter().copied()));
            let offset = direction.iter().map(|by| by / pace * length).collect();
            return Reply { bound: f64::INFINITY, offset, length, gain: ray.rate.to_f64() * length };
        }
        let offset = supremum.maximizer.offset.iter().map(Ratio::to_f64).collect_vec();
        let (bound, gain) = (supremum.bound.to_f64_bounds().1, supremum.maximizer.gain.to_f64());
        Reply { bound, length: self.length_of(offset.iter().copied()), offset, gain }
    }

    /// The penalty for a subdivided term that is at most a price, of which one part is 0.
    pub fn penalty_of(&self, price: Price) -> Penalty {
        let (order, rate) = if price.square > 0.0 { (2, price.square) } else { (1, price.linear) };
        self.penalty.with(Order::of(order, 1), &self.penalty.radius).times(&Ratio::from_f64(rate).unwrap_or_default())
    }

    /// Bounds each subdivided term less a price.
    pub fn ask_at(&mut self, price: Price) -> Vec<Reply> {
        if self.subdivided.is_empty() {
            return Vec::new();
        }
        let penalty = self.penalty_of(price);
        (0..self.subdivided.len()).map(|index| self.ask(index, &penalty)).collect()
    }

    /// Bounds each subdivided term on the moves of at most a positive length.
    pub fn ask_within(&mut self, length: f64) -> Vec<Reply> {
        if self.subdivided.is_empty() {
            return Vec::new();
        }
        let Some(radius) = Ratio::from_f64(length) else { return self.ask_at(Price::FREE) };
        let penalty = self.penalty.with(Order::INFINITE, &radius);
        (0..self.subdivided.len()).map(|index| self.ask(index, &penalty)).collect()
    }

    /// For each subdivided term, numbers c and s such that its gain is at most c + s · length. The order is finite.
    pub fn cones(&mut self) -> Vec<(f64, f64)> {
        let count = self.subdivided.len();
        let cone = |index: usize| match self.subdivided[index].0.growth(self.penalty) {
            f64::INFINITY => (f64::INFINITY, 0.0),
            growth => {
                // Rounding errors in a piece's slope add up without end, unless a little more is charged.
                let slope = growth + 1e-10 * self.penalty.price_at(self.penalty.unit()) / count as f64;
                (self.ask(index, &self.penalty_of(Price::linear(slope))).bound, slope)
            }
        };
        (0..count).map(cone).collect()
    }

    /// Each variable's best move at a price, among those no longer than a length.
    pub fn pick(&mut self, segments: &[Segment], price: Price, longest: f64) -> Vec<Pick> {
        self.state.work += 1 + segments.len() as u64 / 80;
        let (mut picks, mut most) = (Vec::<Pick>::with_capacity(segments.len()), f64::NEG_INFINITY);
        let (mut variable, far) = (usize::MAX, self.far());
        for (index, segment) in segments.iter().enumerate() {
            let Some(part) = segment.between(0.0, longest) else { continue };
            let best = part.best_length(price);
            let length = if best.is_finite() { best } else { far.max(1e12 * part.from) };
            let pick = Pick { segment: index, length, gain: part.gain_at(length) };
            let surplus = pick.gain - price.at(length);
            if segment.variable != variable {
                (variable, most) = (segment.variable, surplus);
                picks.push(pick);
            } else if let Some(last) = picks.last_mut().filter(|_| surplus > most) {
                (*last, most) = (pick, surplus);
            }
        }
        picks
    }

    /// Roughly the norm of a vector.
    pub fn length_of(&self, entries: impl Iterator<Item = f64>) -> f64 {
        match self.penalty.norm {
            Norm::L1 => entries.map(f64::abs).sum(),
            Norm::L2 => entries.map(|entry| entry * entry).sum::<f64>().sqrt(),
            Norm::Max => entries.map(f64::abs).fold(0.0, f64::max),
        }
    }

    /// Takes note of a move.
    pub fn offer(&mut self, segments: &[Segment], choice: &Choice) {
        let (gain, length) = (choice.gain(), self.length_of(choice.parts().map(|(length, _)| length)));
        if gain - self.penalty.charge(length * (1.0 - 1e-12)) > self.state.known() {
            let mut offset = vec![0.0; self.dimension];
            for pick in &choice.picks {
                offset[segments[pick.segment].variable] = segments[pick.segment].sign * pick.length;
            }
            for ((term, _), reply) in self.subdivided.iter().zip(&choice.replies) {
                term.variables.iter().zip(&reply.offset).for_each(|(&variable, &by)| offset[variable] = by);
            }
            self.state.work += 1 + self.dimension as u64 / 40;
            self.state.offer(Probe { offset, gain }, 0);
        }
    }

    /// Takes note of the move of one term alone that gains most for its cost.
    ///
    /// Where several terms gain without bound, this one shows the rate that the multiplier must meet.
    pub fn offer_steepest(&mut self, segments: &[Segment], choice: Choice) {
        let rate = |(length, gain): (f64, f64)| {
            if length > 1e-9 * self.far() { gain / self.penalty.share(length) } else { 0.0 }
        };
        let Some(steepest) = choice.parts().map(rate).position_max_by(f64::total_cmp) else { return };
        let (Choice { picks, mut replies }, mut kept) = (choice, Vec::new());
        kept.extend(picks.get(steepest));
        for (_, reply) in replies.iter_mut().enumerate().filter(|(index, _)| index + picks.len() != steepest) {
            *reply = Reply { bound: reply.bound, offset: Vec::new(), length: 0.0, gain: 0.0 };
        }
        self.offer(segments, &Choice { picks: kept, replies });
    }

    /// An upper bound on the sum, over the variables, of the gain less a price.
    pub fn bound(&mut self, segments: &[Segment], price: Price) -> f64 {
        self.state.work += 1 + segments.len() as u64 / 25;
        let highest =
            |own: &[Segment]| own.iter().map(|segment| segment.bound(price)).fold(f64::NEG_INFINITY, f64::max);
        by_variable(segments).map(highest).fold(0.0, add_up)
    }

    /// A length beyond which no move gains its charge, at a finite order; ∞ if none is found.
    ///
    /// A move of length r gains at most C + B·r + Q·r². A charge of at least that degree stays ahead once it is ahead.
    pub fn reach(&mut self, segments: &[Segment]) -> f64 {
        let mut parabolas = self.cones().into_iter().map(|(constant, slope)| [constant, slope, 0.0]).collect_vec();
        parabolas.extend(by_variable(segments).map(|own| {
            let parabola = |segment: &Segment| match segment.bound(Price::FREE) {
                f64::INFINITY => segment.gain,
                most => [most, 0.0, 0.0],
            };
            own.iter()
                .map(parabola)
                .fold([0.0f64; 3], |highest, next| [0, 1, 2].map(|power| highest[power].max(next[power])))
        }));
        let (norm, column) =
            (self.penalty.norm, |power: usize| parabolas.iter().map(move |row| Interval::point(row[power])));
        let (constant, slope) = (above(column(0).sum()), above(norm_of(norm.dual(), column(1))));
        let curvature = above(norm_of(if norm == Norm::Max { Norm::L1 } else { Norm::Max }, column(2)));
        self.state.work += 3 + segments.len() as u64 / 20;
        let is_ahead = |&length: &f64| {
            Interval::line_above(constant, Interval::line_above(slope, curvature, length), length)
                <= self.penalty.charge(length)
        };
        let mut lengths = (0..200).map(|doubling| libm::scalbn(self.penalty.unit(), doubling));
        let can_overtake = constant.is_finite() && (curvature == 0.0 || self.penalty.degree() >= 2.0);
        can_overtake.then(|| lengths.find(is_ahead)).flatten().unwrap_or(f64::INFINITY)
    }
}

/// The parts of some segments that are no longer than a length.
pub fn shortened(segments: &[Segment], longest: f64) -> Vec<Segment> {
    segments.iter().filter_map(|segment| segment.between(0.0, longest)).collect()
}
