//! The unbounded part of a curved piece: the moves that change some feature by at least a given amount.
//!
//! There the features without an end are t·v, for t beyond that amount and v on a face of the unit
//! cube. The faces are divided until, on each part, growth or a guard settles the matter.

use std::collections::VecDeque;

use itertools::Itertools;

use super::piece::CurvedPiece;
use crate::bound::enclosure::growth::{Beyond, Growth, Term};
use crate::bound::polyhedron::relaxation::add_up;
use crate::bound::region::penalty::{Penalty, norm_of};
use crate::number::Interval;

/// The most parts of the faces that are tried at one distance.
const MAX_PARTS: usize = 600;

/// A box of directions: for each feature without an end, its share of t.
type Directions = Vec<Option<Interval>>;

impl CurvedPiece {
    /// The range of each unbounded feature's change divided by t, where t is at least `distance`.
    fn directions(&self, distance: f64) -> Directions {
        let share = |end: f64| (Interval::point(end.abs().min(f64::MAX)) / distance).upper().min(1.0);
        let shares = |range: &Interval| Interval::new(-share(range.lower().min(0.0)), share(range.upper().max(0.0)));
        self.root.iter().map(|range| (!range.is_bounded()).then(|| shares(range))).collect()
    }

    /// A lower bound on the length of the moves with t = `distance`; at a larger t it grows at least in proportion.
    fn length_at(&self, directions: &Directions, distance: f64, penalty: &Penalty) -> f64 {
        let (Some(form), Some(Some(sign))) = (&self.form, directions.first()) else {
            return (norm_of(penalty.norm, directions.iter().flatten().copied()) * distance).lower();
        };
        let (constant, slope) = *self.supports[usize::from(sign.lower() > 0.0)].get_or_init(|| {
            self.polyhedron.support(&form.iter().map(|&rate| rate * *sign).collect_vec(), &Penalty::free(penalty.norm))
        });
        let plain = (Interval::point(distance) / self.stretch(penalty)).lower();
        plain.max(((Interval::point(distance) - constant.max(0.0)) / slope.max(1e-300)).lower())
    }

    fn bound_along(&self, directions: &Directions, distance: f64, penalty: &Penalty, work: &mut u64) -> f64 {
        let beyond = Beyond(distance);
        let feature = |((direction, &origin), &range): ((&Option<Interval>, _), _)| match *direction {
            Some(share) => beyond.sum(Growth::linear(share), Growth::constant(origin)).within(origin + range),
            None => Growth::constant(origin + range),
        };
        let features = directions.iter().zip(&self.origin).zip(&self.root).map(feature).collect_vec();
        let mut guards = self.shape.flat_guards.iter().chain(self.guards.iter().map(|guard| &guard.smooth));
        if guards.any(|guard| guard.growth(beyond, &features, work).any(|term| term.coefficient < 0.0)) {
            return f64::NEG_INFINITY;
        }
        let charge = penalty.charge_without_toll(self.length_at(directions, distance, penalty));
        let surplus = |term: Term| {
            let level = beyond.at_degree(term, 0.0);
            if level.is_finite() || term.coefficient.is_infinite() {
                return level;
            }
            // A charge of at least the term's degree that has caught up with it stays ahead.
            let first = (beyond.power(term.degree.into()) * term.coefficient).upper();
            if term.degree <= penalty.degree() && first <= charge { first } else { f64::INFINITY }
        };
        let most = self.value.smooth.growth(beyond, &features, work).map(surplus).fold(f64::INFINITY, f64::min);
        add_up(add_up(most, -self.value.level.lower()).min(self.ceiling), -charge)
    }

    /// The bound on the moves of at least some length, if the function grows at most linearly.
    pub fn bound_by_cones(&self, length: f64, penalty: &Penalty) -> f64 {
        let cones = self.cones.get_or_init(|| {
            let planes = self.form.is_none().then(|| self.value.planes(&self.root, penalty.norm)).flatten()?;
            let (mut polyhedron, free) = (self.polyhedron.clone(), Penalty::free(penalty.norm));
            polyhedron.confine_to_box(&self.root);
            let cone = |plane: &Vec<Interval>| {
                let (constant, slope) = polyhedron.support(&plane[1..=self.root.len()], &free);
                (
                    add_up((plane[0] - self.value.level).upper(), constant),
                    add_up(slope, plane[self.root.len() + 1].upper()),
                )
            };
            Some(planes.iter().map(cone).collect())
        });
        // A charge that has caught up with a slope stays ahead; at order 1 the first length need not be positive.
        let first = if penalty.degree() == 1.0 && !penalty.is_cap() { length.max(1.0) } else { length };
        let charge = penalty.charge(length);
        let surplus = |&(constant, slope): &(f64, f64)| {
            let rise = (Interval::point(slope) * length).upper();
            let is_ahead = first > 0.0 && (Interval::point(slope) * first).upper() <= penalty.charge(first);
            if is_ahead { add_up(add_up(constant, rise), -charge) } else { f64::INFINITY }
        };
        cones.as_ref().map_or(f64::INFINITY, |cones| cones.iter().map(surplus).fold(f64::NEG_INFINITY, f64::max))
    }

    /// Bounds the gain less the penalty where an unbounded feature changes by `distance` or more.
    /// It is at least 1, and more than any finite end of such a feature that lies beyond the atom.
    pub fn bound_outside(&self, distance: f64, penalty: &Penalty, enough: f64, work: &mut u64) -> f64 {
        let linear = self.bound_by_cones(distance, penalty);
        if linear <= enough {
            return linear;
        }
        let all = self.directions(distance);
        let faces =
            (0..all.len()).cartesian_product([-1.0, 1.0]).filter(|&(j, sign)| all[j].is_some_and(|v| v.contains(sign)));
        let face = |(axis, sign): (usize, f64)| {
            let mut face = all.clone();
            face[axis] = Some(sign.into());
            face
        };
        let mut assess = |part: &Directions| self.bound_along(part, distance, penalty, work);
        let mut pending: VecDeque<_> = faces.map(face).map(|face| (assess(&face), face)).collect();
        let crude = pending.iter().map(|part| part.0).fold(f64::NEG_INFINITY, f64::max);
        // Where the cones will settle it farther out, dividing the faces is not worth its cost.
        if crude > enough && linear.is_finite() {
            return crude.min(linear);
        }
        let (mut highest, mut parts) = (f64::NEG_INFINITY, 0);
        while let Some((bound, part)) = pending.pop_front() {
            if bound <= enough {
                highest = highest.max(bound);
                continue;
            }
            let width = |range: &Option<Interval>| range.map_or(0.0, Interval::width);
            let axis = part.iter().position_max_by(|a, b| width(a).total_cmp(&width(b))).unwrap_or(0);
            let middle = part.iter().map(|range| range.map(|range| range.midpoint().into())).collect();
            parts += 2;
            let Some(range) =
                part[axis].filter(|range| range.width() > 0.0 && parts <= MAX_PARTS && assess(&middle) <= enough)
            else {
                return crude.min(linear);
            };
            for half in [Interval::new(range.lower(), range.midpoint()), Interval::new(range.midpoint(), range.upper())]
            {
                let mut part = part.clone();
                part[axis] = Some(half);
                pending.push_back((assess(&part), part));
            }
        }
        highest
    }

    /// The first distance at which the outside is set apart.
    pub fn first_distance(&self, penalty: &Penalty) -> f64 {
        let unbounded = self.root.iter().filter(|range| !range.is_bounded());
        let nearest = unbounded.map(|range| range.abs().lower()).fold(0.0, f64::max);
        (4.0 * (penalty.unit() * self.stretch(penalty).upper()).max(nearest)).max(1.0)
    }

    /// The box in which no unbounded feature changes by more than a distance.
    pub fn inside(&self, distance: f64) -> Vec<Interval> {
        let cut = |range: &Interval| Interval::new(range.lower().max(-distance), range.upper().min(distance));
        self.root.iter().map(|range| if range.is_bounded() { *range } else { cut(range) }).collect()
    }

    /// Boxes that cover what lies between two distances.
    pub fn shell(&self, near: f64, far: f64) -> Vec<Vec<Interval>> {
        let (mut rest, inner, mut boxes) = (self.inside(far), self.inside(near), Vec::new());
        for (axis, core) in inner.into_iter().enumerate() {
            for (from, to) in [(rest[axis].lower(), core.lower()), (core.upper(), rest[axis].upper())] {
                if from < to {
                    let mut slab = rest.clone();
                    slab[axis] = Interval::new(from, to);
                    boxes.push(slab);
                }
            }
            rest[axis] = core;
        }
        boxes
    }
}
