//! Affine functions below a loss, and their least value on a box.
//!
//! Each operation is written as an affine function of its arguments plus a remainder, and the arguments are treated
//! in turn. Where the operation is convex and enters with a positive weight, or concave with a negative one, the
//! remainder is at least 0. Any other remainder is enclosed on the box. So convexity is never assumed, and any choice
//! of tangents gives a true bound.

use std::slice::Iter;

use itertools::{Itertools, izip};

use super::curve::Curve;
use super::form::{Form, Operation, Term};
use crate::number::Interval;

/// Enclosures of the coefficients of one function `level + slopes · decision`.
#[derive(Clone, Debug)]
pub struct Plane {
    pub level: Interval,
    pub slopes: Vec<Interval>,
}

/// The lower end; −∞ if it may be undefined.
pub fn floor(value: Interval) -> f64 {
    if value.is_defined() { value.lower() } else { f64::NEG_INFINITY }
}

impl Plane {
    pub fn zero(variables: usize) -> Plane {
        Plane { level: Interval::ZERO, slopes: vec![Interval::ZERO; variables] }
    }

    pub fn add(&mut self, other: &Plane, factor: f64) {
        self.level = self.level + other.level * factor;
        self.slopes.iter_mut().zip(&other.slopes).for_each(|(slope, &more)| *slope = *slope + more * factor);
    }

    /// Adds a plane that lies below a multiple of a form, wherever that is defined in a box.
    ///
    /// The operations take their tangents in the order in which they are written, each before its arguments. When
    /// those run out, they are chosen for the middle of the box.
    pub fn add_below(&mut self, form: &Form<Interval>, weight: Interval, tangents: &mut Iter<f64>, cell: &[Interval]) {
        self.level = self.level + weight * form.constant;
        for &(variable, factor) in &form.linear {
            self.slopes[variable] = self.slopes[variable] + weight * factor;
        }
        for term in &form.terms {
            let weight = weight * term.factor;
            let (level, slopes) = linearized(term, weight, tangents, cell);
            self.level = self.level + level;
            for (argument, slope) in term.arguments.iter().zip(slopes) {
                self.add_below(argument, weight * slope, tangents, cell);
            }
        }
    }
}

/// A level and slopes such that weight · operation ≥ level + weight · slopes · arguments.
fn linearized(
    term: &Term<Interval>,
    weight: Interval,
    tangents: &mut Iter<f64>,
    cell: &[Interval],
) -> (Interval, Vec<Interval>) {
    let range = |index: usize| term.arguments[index].range(cell);
    let mut tangent = |default: &dyn Fn() -> f64| {
        Some(tangents.next().copied().unwrap_or_else(default)).filter(|value| value.is_finite()).unwrap_or(0.0)
    };
    // The remainder of a kink is never negative.
    let kink = |remainder: &dyn Fn() -> Interval| match weight.lower() >= 0.0 {
        true => Interval::ZERO,
        false => Interval::point(floor(weight * remainder())),
    };
    match &term.operation {
        Operation::Curve(curve) => {
            let (level, slope) = touching(curve, weight, tangent(&|| range(0).midpoint()), &|| range(0));
            (level, vec![slope])
        }
        Operation::LogAddExp => {
            let lead = || range(0) - range(1);
            let (level, share) = touching(&Curve::Softplus, weight, tangent(&|| lead().midpoint()), &lead);
            (level, vec![share, (Interval::ONE - share).max(Interval::ZERO)])
        }
        Operation::Max => {
            let lead = || range(0) - range(1);
            let share = Interval::point(tangent(&|| (1.0 + chord(&[lead()])[0]) / 2.0).clamp(0.0, 1.0));
            let rest = Interval::ONE - share;
            (kink(&|| (rest * lead()).max(-share * lead())), vec![share, rest])
        }
        Operation::Norm => {
            let (count, defaults) = (term.arguments.len(), std::cell::OnceCell::new());
            let defaults = || defaults.get_or_init(|| chord(&(0..count).map(range).collect_vec()));
            let direction = (0..count).map(|index| Interval::point(tangent(&|| defaults()[index]))).collect_vec();
            let length = direction.iter().map(|entry| entry.square()).sum::<Interval>().sqrt().upper().max(1.0);
            let slopes = direction.into_iter().map(|entry| entry / length).collect_vec();
            let remainder = || match slopes[..] {
                [slope] => ((Interval::ONE - slope) * range(0)).max(-(slope + 1.0) * range(0)),
                _ => term.range(cell) - (0..count).map(|index| slopes[index] * range(index)).sum::<Interval>(),
            };
            (kink(&remainder), slopes.clone())
        }
        Operation::Product => {
            let [a, b] = [0, 1].map(|index| Interval::point(tangent(&|| range(index).midpoint())));
            let remainder = floor(weight * ((range(0) - a) * (range(1) - b)));
            (Interval::point(remainder) - weight * a * b, vec![b, a])
        }
    }
}

/// A direction for the norm on a box: for one entry, the slope of the chord of its absolute value.
fn chord(ranges: &[Interval]) -> Vec<f64> {
    let ends = ranges.iter().map(|range| [range.lower(), range.upper()].map(|end| end.clamp(-1e100, 1e100)));
    let length = ends.clone().map(|[a, b]| (a.abs() + b.abs()) * (a.abs() + b.abs())).sum::<f64>().sqrt();
    ends.map(|[a, b]| if length > 0.0 { (a + b) / length } else { 0.0 }).collect()
}

/// A level and a slope such that weight · curve(u) ≥ level + weight · slope · u on a range.
fn touching(curve: &Curve, weight: Interval, at: f64, range: &dyn Fn() -> Interval) -> (Interval, Interval) {
    let at = Interval::point(at);
    let (value, slope) = (curve.value(at), curve.slope(at));
    if !value.is_bounded() || !slope.is_bounded() {
        return (Interval::point(floor(weight * curve.value(range()))), Interval::ZERO);
    }
    let is_above_tangent = |on: Interval| {
        let [is_convex, is_concave] = curve.shape(on);
        is_convex && weight.lower() >= 0.0 || is_concave && weight.upper() <= 0.0
    };
    let level = weight * (value - slope * at);
    if is_above_tangent(Interval::ENTIRE) {
        return (level, slope);
    }
    let (range, reach) = (range(), range().hull(at));
    if range.is_defined() && is_above_tangent(reach) {
        return (level, slope);
    }
    let by_taylor = weight * curve.bend(reach) * (range - at).square() / 2.0;
    let by_values = weight * (curve.value(range) - value - slope * (range - at));
    (level + Interval::point(floor(by_taylor).max(floor(by_values))), slope)
}

/// A lower bound on the largest of some planes, on a box that may be unbounded.
///
/// Let ρ be the farthest that a point lies from the center along an unbounded direction of an axis. For each such
/// direction, some plane must rise along it by at least what all the others can take away within ρ. If ρ is 0,
/// any plane will do.
pub fn least(planes: &[Plane], cell: &[Interval], center: &[f64]) -> f64 {
    let center = center.iter().chain(std::iter::repeat(&0.0)).map(|&at| if at.is_finite() { at } else { 0.0 });
    let center = cell.iter().zip(center).map(|(range, at)| at.max(range.lower()).min(range.upper())).collect_vec();
    let open = |range: &Interval| {
        [(-1.0, range.lower()), (1.0, range.upper())].into_iter().filter(|(_, end)| end.is_infinite()).map(|end| end.0)
    };
    let directions = cell.iter().enumerate().flat_map(|(axis, range)| open(range).map(move |sign| (axis, sign)));
    let directions = directions.collect_vec();
    let mut bounds = vec![f64::NEG_INFINITY; directions.len() + 1];
    for plane in planes {
        let (mut level, mut drops, mut falls) = (plane.level, Vec::new(), Vec::new());
        for (range, &at, &slope) in izip!(cell, &center, &plane.slopes) {
            let [lower, upper] = [range.lower(), range.upper()].map(|end| if end.is_finite() { end } else { at });
            level = level + slope * at;
            drops.push(Interval::point(floor(slope * (Interval::new(lower, upper) - at))));
            falls.push(Interval::point(open(range).map(|sign| floor(slope * sign)).fold(0.0, f64::min)));
        }
        let (dropped, fall) =
            (level + drops.iter().copied().sum::<Interval>(), falls.iter().copied().sum::<Interval>());
        bounds[0] = bounds[0].max(floor(dropped));
        for (bound, &(axis, sign)) in bounds[1..].iter_mut().zip(&directions) {
            if floor(plane.slopes[axis] * sign + (fall - falls[axis])) >= 0.0 {
                *bound = bound.max(floor(dropped - drops[axis]));
            }
        }
    }
    bounds.into_iter().fold(f64::INFINITY, f64::min)
}
