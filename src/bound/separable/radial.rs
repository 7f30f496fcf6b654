//! Bounds a sum by a search over one number τ ≥ 0, given which the terms separate.
//!
//! In the max norm τ is the move's length, and each term may move that far. In l2 at an order k below 2, the
//! charge is the least over τ of ‖u‖²/τ + c(τ), where c is a multiple of τ^(k/(2−k)), and each term pays its own
//! part of ‖u‖²/τ. Either way the supremum is that over τ of the terms' suprema, less a convex power of τ.
//!
//! On an interval of τ each term is bounded by a convex function, and the power from below by a tangent. Their
//! difference is convex, so it is largest at an end. The error is of second order in the interval's width.

use std::collections::{BinaryHeap, HashMap};

use super::profile::{Choice, Open, Profile, Reply, shortened, total};
use super::segment::{Price, Segment, above, by_variable};
use crate::bound::curved::branch_and_bound::Shortfall;
use crate::bound::polyhedron::relaxation::add_up;
use crate::bound::region::penalty::Penalty;
use crate::number::Interval;
use crate::problem::Norm;

/// How many units out the unbounded interval is pushed before it is given up on.
const FARTHEST: f64 = 1e40;

/// An interval of τ. Its second end may be ∞.
#[derive(Clone, Copy)]
struct Span(f64, f64);

/// A convex function on a span, by bounds on its values at the ends; at the end ∞, on its slope.
type Ends = [f64; 2];

const NOTHING: Ends = [f64::NEG_INFINITY; 2];

fn higher(a: Ends, b: Ends) -> Ends {
    [a[0].max(b[0]), a[1].max(b[1])]
}

fn plus(a: Ends, b: Ends) -> Ends {
    [add_up(a[0], b[0]), add_up(a[1], b[1])]
}

impl Span {
    fn is_endless(self) -> bool {
        self.1 == f64::INFINITY
    }

    fn middle(self) -> f64 {
        self.0.midpoint(self.1)
    }

    /// The function `constant + slope · τ`.
    #[inline]
    fn line(self, constant: f64, slope: f64) -> Ends {
        if slope == 0.0 {
            return [constant, if self.is_endless() { 0.0 } else { constant }];
        }
        [
            Interval::line_above(constant, slope, self.0),
            if self.is_endless() { slope } else { Interval::line_above(constant, slope, self.1) },
        ]
    }

    /// A bound on a segment's gain at the lengths up to τ.
    ///
    /// For any w ≥ 0, a length ℓ ≤ τ gains at most wτ more than its gain less wℓ.
    fn within_length(self, segment: &Segment) -> Ends {
        let shorter = segment.between(0.0, self.0).map_or(NOTHING, |part| self.line(part.bound(Price::FREE), 0.0));
        let Some(part) = segment.between(self.0, self.1) else { return shorter };
        let slope = if self.is_endless() { final_slope(&part) } else { part.mean_slope().max(0.0) };
        higher(shorter, self.line(part.bound(Price::linear(slope)), slope))
    }

    /// A bound on a segment's gain less ℓ²/τ.
    fn less_square(self, segment: &Segment) -> Ends {
        let [_, slope, curvature] = segment.gain;
        if self.is_endless() {
            return self.tangent(segment, final_slope(segment));
        }
        // On a span from 0, a tangent in the middle would charge a far segment nothing at the other end.
        let inverse = 1.0 / if self.0 == 0.0 { self.1 } else { self.middle() };
        let chord = |part: Segment| {
            let length = (0.5 * part.mean_slope() / inverse).max(part.from).min(part.to);
            self.tangent(&part, (2.0 * length * inverse).max(final_slope(&part)))
        };
        if curvature < 0.0 {
            self.tangent(segment, 2.0 * segment.best_length(Price::square(inverse)) * inverse)
        } else if curvature == 0.0 {
            chord(*segment)
        } else if slope <= 0.0 && segment.to < f64::INFINITY {
            // Less a square, the gain falls throughout or is convex, so one of the ends is best.
            higher(chord(Segment { to: segment.from, ..*segment }), chord(Segment { from: segment.to, ..*segment }))
        } else if slope <= 0.0 {
            [f64::INFINITY; 2]
        } else {
            // The best length is slope·τ / 2(1 − curvature·τ) while that is positive, or the nearest in the segment.
            let best = |tau: f64| {
                let room = Interval::ONE - Interval::point(curvature) * tau;
                if room.lower() > 0.0 {
                    Interval::point(slope) * tau / room * 0.5
                } else {
                    Interval::new(0.0, f64::INFINITY)
                }
            };
            let is_convex = (Interval::point(curvature) * self.0).lower() >= 1.0;
            let from = if is_convex { segment.to } else { best(self.0).lower() }.max(segment.from).min(segment.to);
            let to = above(best(self.1)).max(from).min(segment.to);
            if to < f64::INFINITY { chord(Segment { from, to, ..*segment }) } else { [f64::INFINITY; 2] }
        }
    }

    /// For any w, ℓ²/τ is at least wℓ − w²τ/4.
    #[inline]
    fn tangent(self, segment: &Segment, slope: f64) -> Ends {
        self.line(segment.bound(Price::linear(slope)), quarter_square(slope))
    }
}

#[inline]
fn quarter_square(slope: f64) -> f64 {
    above(Interval::point(slope).square() * 0.25)
}

/// The least slope, at least 0, of a line above an affine segment without an end; 0 for any other.
#[inline]
fn final_slope(segment: &Segment) -> f64 {
    if segment.to == f64::INFINITY && segment.gain[2] == 0.0 { segment.gain[1].max(0.0) } else { 0.0 }
}

/// The function `weight · (τ / unit)^exponent`, with an exponent of at least 1.
struct Power {
    weight: Interval,
    unit: Interval,
    exponent: Interval,
}

impl Power {
    /// The power for a charge of at most the penalty's, W·(length/R)^k.
    ///
    /// In l2 this is the least over τ of length²/τ + (1 − k/2)·W·(τ/unit)^(k/(2−k)), with the unit 2R²/(kW).
    fn new(penalty: &Penalty) -> Power {
        let (order, radius) = (penalty.order.exponent(), Interval::point(penalty.unit()));
        let weight = Interval::point(penalty.charge(penalty.unit()));
        if penalty.norm == Norm::Max {
            return Power { weight, unit: radius, exponent: order.into() };
        }
        Power {
            weight: weight * Interval::from(&((2 - order) / 2)),
            unit: radius / weight * radius * 2.0 / Interval::from(order),
            exponent: Interval::from(&(order / (2 - order))),
        }
    }

    /// The negative of a tangent that touches in a span.
    fn negated_tangent(&self, span: Span) -> Ends {
        let touch = (if span.is_endless() { span.0 } else { span.middle() }) / self.unit.upper();
        let (constant, slope) = match self.exponent == Interval::ONE {
            true => (Interval::ZERO, self.weight / self.unit),
            false if touch == 0.0 => (Interval::ZERO, Interval::ZERO),
            false => {
                // Any touching point gives a tangent, so one whose power would overflow is drawn back.
                let touch = touch.min(libm::pow(1e150, 1.0 / self.exponent.upper()));
                let rate = Interval::point(touch).powf(self.exponent - 1.0) * self.weight;
                (rate * touch * (self.exponent - 1.0), rate * self.exponent / self.unit)
            }
        };
        span.line(above(constant), above(-slope))
    }
}

struct Radial<'a, 'b> {
    profile: &'b mut Profile<'a>,
    segments: Vec<Segment>,
    power: Power,
    /// For each subdivided term, the constant and slope of a line in its length that is above its gain.
    cones: Vec<(f64, f64)>,
    /// Their replies at the ends of the spans, by the bits of τ.
    replies: HashMap<u64, Vec<Reply>>,
    open: BinaryHeap<Open<Span>>,
}

/// Bounds the sum in the max norm at a finite order, or in l2 at an order below 2.
pub fn search(profile: &mut Profile, mut segments: Vec<Segment>) {
    profile.precision = 1.0 / 64.0;
    let (power, is_linear) = (Power::new(profile.penalty), *profile.penalty.order.exponent() == 1);
    if !is_linear {
        segments = shortened(&segments, profile.reach(&segments));
    }
    let cones = profile.cones();
    let mut radial = Radial { profile, segments, power, cones, replies: HashMap::new(), open: BinaryHeap::new() };
    // The slope at ∞ does not depend on where the span starts, so only a curved power can still overtake it.
    let [start, slope] = radial.ends(Span(0.0, f64::INFINITY));
    if start == f64::INFINITY || slope == f64::INFINITY || (is_linear && slope > 0.0) {
        let unit = radial.power.unit.upper();
        [1.0, 1e3, radial.profile.far() / radial.profile.penalty.unit()]
            .into_iter()
            .for_each(|by| radial.probe(unit * by));
        return radial.profile.give_up(f64::INFINITY, Shortfall::Growth);
    }
    radial.keep(if slope > 0.0 { f64::INFINITY } else { start }, Span(0.0, f64::INFINITY));
    radial.run();
}

impl Radial<'_, '_> {
    fn is_max_norm(&self) -> bool {
        self.profile.penalty.norm == Norm::Max
    }

    /// The subdivided terms' bounds and best moves at a positive τ.
    fn replies_at(&mut self, tau: f64) -> Vec<Reply> {
        let is_max_norm = self.is_max_norm();
        let ask = || match is_max_norm {
            true => self.profile.ask_within(tau),
            false => self.profile.ask_at(Price::square(Interval::point(tau).recip().lower())),
        };
        self.replies.entry(tau.to_bits()).or_insert_with(ask).clone()
    }

    /// A convex bound on the sum of the subdivided terms.
    fn subdivided_ends(&mut self, span: Span) -> Ends {
        if span.is_endless() || self.cones.is_empty() {
            let slope = |slope: f64| if self.is_max_norm() { slope } else { quarter_square(slope) };
            return self.cones.iter().map(|&(constant, rate)| span.line(constant, slope(rate))).fold([0.0; 2], plus);
        }
        // A term's supremum only grows with τ.
        let far = self.replies_at(span.1);
        if span.0 == 0.0 || total(&far) == f64::INFINITY {
            return [total(&far); 2];
        }
        let near = self.replies_at(span.0);
        if !self.is_max_norm() {
            // The suprema are convex in 1/τ, and so below their chord; and 1/τ is above its tangent in the middle.
            let [first, middle, last] = [span.0, span.0.sqrt() * span.1.sqrt(), span.1].map(Interval::point);
            let rise = (Interval::point(total(&far)) - total(&near)).lower().max(0.0);
            let share = |end: Interval| ((middle * 2.0 - end) / middle * last / middle - 1.0) * first / (last - first);
            return [first, last].map(|end| above(-share(end) * rise + total(&far)));
        }
        let tighter = |ends: Ends, constant: f64| if ends[0] + ends[1] < 2.0 * constant { ends } else { [constant; 2] };
        let mut sum = [0.0; 2];
        for (index, (near, far)) in near.iter().zip(&far).enumerate() {
            let (term, inner) = &self.profile.subdivided[index];
            if let Some(segments) = term.segments_between(inner, span.0, span.1, &mut self.profile.state.work) {
                let ends = segments.iter().map(|segment| span.within_length(segment)).fold([near.bound; 2], higher);
                sum = plus(sum, tighter(ends, far.bound));
                continue;
            }
            // A term of several variables gains at most μτ² more than its supremum at a price μ of the squared length.
            let price = ((far.gain - near.gain) / (span.1 - span.0) / (span.0 + span.1)).max(0.0);
            let constant = self.profile.ask(index, &self.profile.penalty_of(Price::square(price))).bound;
            let parabola = [span.0, span.1].map(|end| above(Interval::point(end).square() * price + constant));
            sum = plus(sum, tighter(parabola, far.bound));
        }
        sum
    }

    /// A convex bound on the whole objective.
    fn ends(&mut self, span: Span) -> Ends {
        self.profile.state.work += 1 + self.segments.len() as u64 / 12;
        let subdivided = self.subdivided_ends(span);
        let (mut sum, is_max_norm) = (plus(subdivided, self.power.negated_tangent(span)), self.is_max_norm());
        for own in by_variable(&self.segments) {
            let ends = own
                .iter()
                .map(|segment| if is_max_norm { span.within_length(segment) } else { span.less_square(segment) });
            sum = plus(sum, ends.fold(NOTHING, higher));
        }
        sum
    }

    /// Tries the best move at a τ.
    fn probe(&mut self, tau: f64) {
        let replies = self.replies_at(tau);
        let (price, longest) =
            if self.is_max_norm() { (Price::FREE, tau) } else { (Price::square(1.0 / tau), f64::INFINITY) };
        let choice = Choice { picks: self.profile.pick(&self.segments, price, longest), replies };
        self.profile.offer(&self.segments, &choice);
    }

    fn keep(&mut self, bound: f64, span: Span) {
        if bound <= self.profile.state.enough() {
            self.profile.state.close(bound)
        } else {
            self.open.push(Open(bound, span))
        }
    }

    /// Bounds a part of a span that has the bound `inherited`.
    fn add(&mut self, span: Span, inherited: f64) {
        let [start, end] = self.ends(span);
        let bound = match span.is_endless() {
            true if end > 0.0 => inherited,
            true => start.min(inherited),
            false => start.max(end).min(inherited),
        };
        if !span.is_endless() && bound > self.profile.state.known() {
            self.probe(if self.cones.is_empty() { span.middle() } else { span.1 });
        }
        self.keep(bound, span);
    }

    /// Divides the span with the highest bound until the goal is met, or cannot be.
    fn run(&mut self) {
        let unit = self.power.unit.upper();
        while let Some(Open(bound, span)) = self.open.pop() {
            if bound <= self.profile.state.enough() {
                return self.profile.state.close(bound);
            }
            if self.profile.is_spent(bound) {
                return self.profile.give_up(bound, Shortfall::Budget);
            }
            let cut = match span {
                Span(0.0, f64::INFINITY) => unit,
                Span(near, f64::INFINITY) => near * 8.0 * (near / unit).sqrt().sqrt(),
                Span(0.0, far) => far / 8.0,
                Span(near, far) => near.sqrt() * far.sqrt(),
            };
            let is_inside =
                span.0 * (1.0 + 1e-14) < cut && cut < span.1 && (1.0 / FARTHEST..FARTHEST).contains(&(cut / unit));
            if !is_inside {
                return self
                    .profile
                    .give_up(bound, if span.is_endless() { Shortfall::Growth } else { Shortfall::Rounding });
            }
            self.add(Span(span.0, cut), bound);
            self.add(Span(cut, span.1), bound);
        }
    }
}
