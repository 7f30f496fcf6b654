//! Bounds a sum whose terms compete for the size of the move: its length in l1, and its square in l2.
//!
//! The size is a sum over the terms, and the charge is a convex function of it. At any price μ of the size, the
//! supremum is at most the terms' suprema at that price, plus the largest excess of μ · size over the charge.
//! A gain that is not concave in its size leaves a gap, as in a knapsack problem, which branching on the
//! segments closes. A subdivided term is never branched on, so its gap stays.

use std::collections::BinaryHeap;

use itertools::Itertools;

use super::profile::{Choice, Open, Pick, Profile, Reply, shortened, total};
use super::segment::{Price, Segment, above, by_variable};
use crate::bound::curved::branch_and_bound::Shortfall;
use crate::bound::polyhedron::relaxation::add_up;
use crate::bound::region::penalty::Penalty;
use crate::bound::steering::pricing::{Balance, Demand, balance};
use crate::number::{Interval, Ratio};
use crate::problem::{Norm, Order};

/// The most segments that the open parts hold together, which bounds the memory.
const MAX_SEGMENTS: usize = 1_000_000;

/// The moves of at most some size in which each variable stays in one of its segments.
struct Part {
    segments: Vec<Segment>,
    largest: f64,
    /// The price to try first.
    price: f64,
    /// Whether the best price is to be sought even if the part must be divided anyway.
    is_thorough: bool,
}

struct Knapsack<'a, 'b> {
    profile: &'b mut Profile<'a>,
    /// Whether the size is the square of the length.
    is_squared: bool,
    /// The penalty, as a function of the size.
    charge: Penalty,
    /// The number of variables with segments. A part that has none left for one of them is empty.
    variables: usize,
    open: BinaryHeap<Open<Part>>,
}

/// Bounds the sum in l1 at an order above 1, or in l2 at an order above 2.
pub fn search(profile: &mut Profile, segments: Vec<Segment>) {
    profile.precision = 1.0 / 64.0;
    let (penalty, is_squared) = (profile.penalty, profile.penalty.norm == Norm::L2);
    let power = if is_squared { 2 } else { 1 };
    let order = penalty.order.finite().and_then(|order| Order::new(order / power).ok()).unwrap_or(Order::INFINITE);
    let charge = penalty.with(order, &penalty.radius.pow(power)).times(&penalty.multiplier);

    let longest = if penalty.is_cap() { penalty.unit() } else { profile.reach(&segments) };
    let segments = shortened(&segments, longest);
    let (mut bound, mut price) = (f64::INFINITY, charge.price_at(charge.unit()));
    if penalty.is_cap() {
        // No term gains more than it would with the whole radius to itself.
        bound = add_up(profile.bound(&segments, Price::FREE), total(&profile.ask_within(longest)));
        price = Some(bound / charge.unit() / 4.0).filter(|price| price.is_finite()).unwrap_or(1.0);
    } else if longest == f64::INFINITY {
        let picks = profile.pick(&segments, Price::FREE, profile.far());
        profile.offer_steepest(&segments, Choice { picks, replies: Vec::new() });
    }
    let largest = if is_squared { above(Interval::point(longest).square()) } else { longest };
    let variables = by_variable(&segments).count();
    let open = BinaryHeap::from([Open(bound, Part { segments, largest, price, is_thorough: false })]);
    Knapsack { profile, is_squared, charge, variables, open }.run();
}

impl Knapsack<'_, '_> {
    fn size_of(&self, length: f64) -> f64 {
        if self.is_squared { length * length } else { length }
    }

    /// An upper bound on the length of a move of some size.
    fn length_of(&self, size: f64) -> f64 {
        if self.is_squared { above(Interval::point(size).sqrt()) } else { size }
    }

    fn price_of(&self, price: f64) -> Price {
        if self.is_squared { Price::square(price) } else { Price::linear(price) }
    }

    fn run(&mut self) {
        while let Some(Open(bound, part)) = self.open.pop() {
            if bound <= self.profile.state.enough() {
                return self.profile.state.close(bound);
            }
            let is_first = self.open.is_empty() && self.profile.state.best.is_none() && !part.is_thorough;
            let is_full = self.open.len() * part.segments.len() > MAX_SEGMENTS;
            if is_full || (self.profile.is_spent(if is_first { f64::INFINITY } else { bound })) {
                return self.profile.give_up(bound, Shortfall::Budget);
            }
            let segments = shortened(&part.segments, self.length_of(part.largest));
            if by_variable(&segments).count() == self.variables {
                self.divide(Part { segments, ..part }, bound);
            }
        }
    }

    fn demand(&mut self, segments: &[Segment], price: f64) -> Demand<Choice> {
        let rate = self.price_of(price);
        let choice =
            Choice { picks: self.profile.pick(segments, rate, f64::INFINITY), replies: self.profile.ask_at(rate) };
        let is_unbounded = |pick: &Pick| segments[pick.segment].best_length(rate) == f64::INFINITY;
        let surplus = |pick: &Pick| {
            if pick.length >= 1e12 && is_unbounded(pick) { f64::INFINITY } else { pick.gain - rate.at(pick.length) }
        };
        let surplus = choice.picks.iter().map(surplus).sum::<f64>() + total(&choice.replies);
        let size = choice.parts().map(|(length, _)| self.size_of(length)).sum();
        Demand { price, size, gain: choice.gain(), surplus, choice }
    }

    /// Bounds a part that has the bound `inherited`, and closes it or puts smaller ones in its place.
    fn divide(&mut self, part: Part, inherited: f64) {
        let (enough, charge) = (self.profile.state.enough(), self.charge.clone());
        let width = (enough - self.profile.state.known()) / 4.0;
        let share = if part.is_thorough { 0.0 } else { 1.0 / 32.0 };
        let is_near =
            |bound: f64, relaxed: f64| bound - relaxed <= width.max(share * (relaxed - enough)).max(1e-15 * bound);
        let found =
            balance(part.price, (&charge, part.largest), enough, is_near, |price| self.demand(&part.segments, price));

        let price = found.best.price;
        let terms = add_up(self.profile.bound(&part.segments, self.price_of(price)), total(&found.best.choice.replies));
        let own = add_up(terms, charge.conjugate(price, part.largest));
        let bound = own.min(inherited);
        let cut = if bound > self.profile.state.known() { self.improve(&part.segments, &found) } else { None };
        if bound <= self.profile.state.enough() {
            return self.profile.state.close(bound);
        }
        if own == f64::INFINITY {
            return self.profile.give_up(bound, Shortfall::Growth);
        }
        let (is_open, largest) =
            (self.still_open(&part.segments, price, own), self.shrunk(terms, price, &part, found.size));
        let mut keep = |change: &dyn Fn(usize, &Segment) -> Option<Segment>, is_thorough| {
            let open = part.segments.iter().enumerate().filter(|(index, _)| is_open[*index]);
            let segments = open.filter_map(|(index, segment)| change(index, segment)).collect();
            self.open.push(Open(bound, Part { segments, largest, price, is_thorough }));
        };
        match cut {
            _ if largest < 0.7 * part.largest && self.variables > 0 => {
                keep(&|_, segment| Some(*segment), part.is_thorough)
            }
            Some((at, length)) if found.relaxed > self.profile.state.enough() - width => {
                let chosen = part.segments[at];
                let longer = |index, segment: &Segment| match segment.variable == chosen.variable {
                    true => segment.between(length, f64::INFINITY).filter(|_| index == at),
                    false => Some(*segment),
                };
                let others = |index, segment: &Segment| match index == at {
                    true => segment.between(0.0, length).filter(|_| length > segment.from),
                    false => Some(*segment),
                };
                keep(&longer, false);
                keep(&others, false);
            }
            _ if !part.is_thorough => keep(&|_, segment| Some(*segment), true),
            _ if self.profile.subdivided.is_empty() => self.profile.give_up(bound, Shortfall::Rounding),
            _ => self.profile.give_up(bound, Shortfall::Gap),
        }
    }

    /// Closes each segment that would take the part's `bound` below the goal, and says which ones are left.
    fn still_open(&mut self, segments: &[Segment], price: f64, bound: f64) -> Vec<bool> {
        self.profile.state.work += 1 + segments.len() as u64 / 20;
        let (mut is_open, price, enough) = (Vec::new(), self.price_of(price), self.profile.state.enough());
        for own in by_variable(segments) {
            if own.len() == 1 {
                is_open.push(true);
                continue;
            }
            let highest = own.iter().map(|segment| segment.bound(price)).fold(f64::NEG_INFINITY, f64::max);
            for segment in own {
                let lowered = above(Interval::point(bound) - highest + segment.bound(price));
                is_open.push(lowered > enough);
                if lowered <= enough {
                    self.profile.state.close(lowered);
                }
            }
        }
        is_open
    }

    /// Closes the moves from some size on, if they are below the goal, and gives that size.
    ///
    /// The moves of size s gain at most `terms` + μs, and for any steeper price ν the charge is at least νs less
    /// its conjugate at ν. The difference falls with s.
    fn shrunk(&mut self, terms: f64, price: f64, part: &Part, size: f64) -> f64 {
        let sizes = (0..24).map(|doubling| size.max(part.largest / 1e6) * (1.0 + libm::scalbn(1.0, doubling - 6)));
        for size in sizes.take_while(|&size| size < part.largest && !self.charge.is_cap()) {
            let steeper = self.charge.price_at(size).max(price);
            let constant = add_up(terms, self.charge.conjugate(steeper, part.largest));
            let bound = Interval::line_above(constant, above(Interval::point(price) - steeper), size);
            if bound <= self.profile.state.enough() {
                self.profile.state.close(bound);
                return size;
            }
        }
        part.largest
    }

    /// The best pick of a variable at a size, if a segment holds it.
    fn pick_at(&self, segments: &[Segment], near: &Pick, size: f64) -> Option<Pick> {
        let (length, variable) = (if self.is_squared { size.sqrt() } else { size }, segments[near.segment].variable);
        let first = segments.partition_point(|segment| segment.variable < variable);
        let own = segments.iter().enumerate().skip(first).take_while(|(_, segment)| segment.variable == variable);
        let holding = own.filter(|(_, segment)| (segment.from..=segment.to).contains(&length));
        let picks = holding.map(|(index, segment)| Pick { segment: index, length, gain: segment.gain_at(length) });
        picks.max_by(|a, b| a.gain.total_cmp(&b.gain))
    }

    /// The move of a subdivided term that lies a share of the way between two others.
    fn reply_between(&self, index: usize, [cheap, dear]: [&Reply; 2], share: f64) -> Reply {
        let (term, inner) = &self.profile.subdivided[index];
        let offset = cheap.offset.iter().zip(&dear.offset).map(|(from, to)| from + share * (to - from)).collect_vec();
        let point = inner.origin.iter().map(Ratio::to_f64).zip(&offset).map(|(from, by)| from + by).collect_vec();
        let gain = term.function.eval(&point) - inner.level.to_f64();
        let reply = Reply { bound: cheap.bound, length: self.profile.length_of(offset.iter().copied()), offset, gain };
        if inner.piecewise.slice.has_labels() || gain.is_nan() { cheap.clone() } else { reply }
    }

    /// Tries the moves on either side of the balance, and one of its size that takes each term from one side.
    ///
    /// Gives the segment, and the length in it, that best separate the two sides.
    fn improve(&mut self, segments: &[Segment], found: &Balance<Choice>) -> Option<(usize, f64)> {
        found.sides.iter().flatten().for_each(|side| self.profile.offer(segments, &side.choice));
        let [Some(cheap), Some(dear)] = &found.sides else { return None };
        self.profile.state.work += 1 + segments.len() as u64 / 30;
        // How far each term's gain sags below its chord, in the middle between the two sides.
        let mut steps = Vec::new();
        for (index, (from, to)) in cheap.choice.parts().zip(dear.choice.parts()).enumerate() {
            let (low, high) = (self.size_of(from.0), self.size_of(to.0));
            if high > low {
                let middle = |near| self.pick_at(segments, near, low.midpoint(high)).map_or(from.1, |pick| pick.gain);
                let sag = dear.choice.picks.get(index).map_or(0.0, |near| from.1.midpoint(to.1) - middle(near));
                steps.push((index, low, high, if sag > 1e-14 * to.1.abs() { sag } else { 0.0 }));
            }
        }
        steps.sort_by(|a, b| b.3.total_cmp(&a.3));
        let (mut mixed, mut room, count) = (cheap.choice.clone(), found.size - cheap.size, cheap.choice.picks.len());
        let mut left_out = Vec::new();
        for &(index, low, high, _) in &steps {
            if high - low > room {
                left_out.push((index, low, high));
                continue;
            }
            room -= high - low;
            match index.checked_sub(count) {
                None => mixed.picks[index] = dear.choice.picks[index],
                Some(term) => mixed.replies[term] = dear.choice.replies[term].clone(),
            }
        }
        self.profile.offer(segments, &mixed);
        for &(index, low, high) in left_out.iter().take(1).chain(left_out.iter().skip(1).last()) {
            let mut filled = mixed.clone();
            match index.checked_sub(count) {
                None => {
                    filled.picks[index] =
                        self.pick_at(segments, &mixed.picks[index], low + room).unwrap_or(mixed.picks[index])
                }
                Some(term) => {
                    let sides = [&cheap.choice.replies[term], &dear.choice.replies[term]];
                    let share =
                        (self.length_of(low + room) - sides[0].length) / (self.length_of(high) - sides[0].length);
                    filled.replies[term] = self.reply_between(term, sides, share);
                }
            }
            self.profile.offer(segments, &filled);
        }
        let &(index, ..) = steps.first().filter(|step| step.3 > 0.0)?;
        let (from, to) = (cheap.choice.picks[index], dear.choice.picks[index]);
        let length =
            if from.segment == to.segment { from.length.midpoint(to.length) } else { segments[to.segment].from };
        Some((to.segment, length))
    }
}
