//! Affine enclosures of an expression on a box, whose error is of second order.

use super::tape::{Map, Step, Tape, both, known};
use crate::expr::Unary;
use crate::number::Interval;

/// On a box, a function lies in `offset + slope · (x − center)` and in `range`.
#[derive(Clone, Debug)]
pub struct Model {
    pub offset: Interval,
    pub slope: Vec<Interval>,
    pub range: Interval,
    /// How much of the offset's width each variable's width accounts for; the rest is rounding.
    pub blame: Vec<f64>,
}

/// A step's enclosure, as `weights · its operands + constant`, and how far that is from exact.
struct Expansion {
    terms: [(Interval, usize); 2],
    constant: Interval,
    remainder: Interval,
    range: Interval,
}

impl Tape {
    /// The model on the box `center + spread`, by first-order Taylor arithmetic.
    pub fn model(&self, center: &[Interval], spread: &[Interval]) -> Model {
        let (n, count) = (center.len(), self.steps.len());
        let (mut offsets, mut ranges) = (vec![Interval::ZERO; count], vec![Interval::ZERO; count]);
        let (mut slopes, mut blames) = (vec![Interval::ZERO; count * n], vec![0.0; count * n]);
        for (at, step) in self.steps.iter().enumerate() {
            let expansion = match *step {
                Step::Constant(value) => {
                    (offsets[at], ranges[at]) = (value, value);
                    continue;
                }
                Step::Variable(j) => {
                    (offsets[at], ranges[at], slopes[at * n + j]) = (center[j], center[j] + spread[j], Interval::ONE);
                    continue;
                }
                Step::Map(map, a) => Expansion::of_map(map, a, ranges[a]),
                Step::Add(a, b) => Expansion::linear([(Interval::ONE, a), (Interval::ONE, b)], ranges[a] + ranges[b]),
                Step::Multiply(a, b) => Expansion::of_product(a, b, &ranges),
                Step::Max(a, b) => Expansion::of_max(a, b, &ranges),
                Step::LogAddExp(a, b) => {
                    let drift: Interval = (0..n).map(|j| (slopes[a * n + j] - slopes[b * n + j]) * spread[j]).sum();
                    Expansion::of_log_add_exp(
                        a,
                        b,
                        both(ranges[a] - ranges[b], offsets[a] - offsets[b] + drift),
                        &ranges,
                    )
                }
            };
            offsets[at] = expansion.constant + expansion.remainder;
            for (weight, operand) in expansion.terms.into_iter().filter(|(weight, _)| weight.magnitude() > 0.0) {
                let scaled = |value: Interval| if weight == Interval::ONE { value } else { weight * value };
                offsets[at] = offsets[at] + scaled(offsets[operand]);
                for j in 0..n {
                    slopes[at * n + j] = slopes[at * n + j] + scaled(slopes[operand * n + j]);
                    blames[at * n + j] += weight.magnitude() * blames[operand * n + j];
                }
            }
            let error = expansion.remainder.width().min(f64::MAX / 1e6);
            for (_, operand) in expansion.terms.into_iter().filter(|_| error > 0.0) {
                let swing =
                    |j: usize| slopes[operand * n + j].magnitude() * spread[j].width() + blames[operand * n + j];
                let total: f64 = (0..n).map(swing).sum();
                let shares: Vec<f64> = (0..n).map(|j| if total > 0.0 { swing(j) / total } else { 0.0 }).collect();
                (0..n).for_each(|j| blames[at * n + j] += 0.5 * error * shares[j]);
            }
            let linear: Interval = (0..n).map(|j| slopes[at * n + j] * spread[j]).sum();
            ranges[at] = both(expansion.range, offsets[at] + linear);
        }
        let (slope, blame) = (slopes.split_off((count - 1) * n), blames.split_off((count - 1) * n));
        Model { offset: known(offsets[count - 1]), slope, range: ranges[count - 1], blame }
    }
}

impl Expansion {
    fn linear(terms: [(Interval, usize); 2], range: Interval) -> Expansion {
        Expansion { terms, constant: Interval::ZERO, remainder: Interval::ZERO, range }
    }

    /// The enclosure that uses nothing but the range.
    fn flat(a: usize, b: usize, range: Interval) -> Expansion {
        Expansion { remainder: range, ..Expansion::linear([(Interval::ZERO, a), (Interval::ZERO, b)], range) }
    }

    fn of_map(map: Map, a: usize, range: Interval) -> Expansion {
        if matches!(map, Map::Unary(Unary::Neg)) {
            return Expansion::linear([(-Interval::ONE, a), (Interval::ZERO, a)], -range);
        }
        let (image, point) = (map.value(range), Interval::point(range.midpoint()));
        let value = map.value(point);
        let tangent = map.curvature(range, image).map(|second| {
            let first = map.slope(point, value);
            Expansion {
                terms: [(first, a), (Interval::ZERO, a)],
                constant: value - first * point,
                remainder: second * (range - point).square() * 0.5,
                range: image,
            }
        });
        let is_wide = matches!(map, Map::Unary(Unary::Softplus)) && range.width() > 1.0 && range.is_bounded();
        let chord = is_wide.then(|| Expansion::of_softplus_chord(a, range, image));
        let useful = |line: &Expansion| line.constant.is_bounded() && line.remainder.width() < image.width();
        let lines = tangent.into_iter().chain(chord).filter(useful);
        let closest = lines.min_by(|a, b| a.remainder.width().total_cmp(&b.remainder.width()));
        closest.unwrap_or_else(|| Expansion::flat(a, a, image))
    }

    /// The softplus less any multiple of its argument is convex: highest at an end, and above each tangent.
    fn of_softplus_chord(a: usize, range: Interval, image: Interval) -> Expansion {
        let slope = (image.width() / range.width()).clamp(0.0, 1.0);
        let rest = |x: f64| Interval::point(x).softplus() - Interval::point(x) * slope;
        let touch = libm::log(slope / (1.0 - slope)).max(range.lower()).min(range.upper());
        let lowest = rest(touch) + (Interval::point(touch).sigmoid() - slope) * (range - touch);
        let remainder = known(lowest.hull(rest(range.lower())).hull(rest(range.upper())));
        Expansion { remainder, ..Expansion::linear([(slope.into(), a), (Interval::ZERO, a)], image) }
    }

    /// ln(eᵃ + eᵇ) is b + softplus(a − b), given the range of that lead.
    fn of_log_add_exp(a: usize, b: usize, lead: Interval, ranges: &[Interval]) -> Expansion {
        let range = ranges[a].ln_add_exp(ranges[b]);
        // With the likely winner outside, the softplus is small, and so are its errors.
        let (a, b, lead) = if lead.midpoint() > 0.0 { (b, a, -lead) } else { (a, b, lead) };
        let softplus = Expansion::of_map(Map::Unary(Unary::Softplus), a, lead);
        let share = softplus.terms[0].0;
        Expansion { terms: [(share, a), (Interval::ONE - share, b)], range, ..softplus }
    }

    fn of_product(a: usize, b: usize, ranges: &[Interval]) -> Expansion {
        let (left, right) = (ranges[a], ranges[b]);
        if !left.is_bounded() || !right.is_bounded() {
            return Expansion::flat(a, b, known(left * right));
        }
        // A factor that is constant but for rounding is a weight, and leaves no remainder.
        for (factor, other) in [(left, b), (right, a)] {
            if factor.width() <= 1e-15 * factor.magnitude() {
                return Expansion::linear([(factor, other), (Interval::ZERO, other)], left * right);
            }
        }
        let (p, q) = (Interval::point(left.midpoint()), Interval::point(right.midpoint()));
        Expansion {
            terms: [(q, a), (p, b)],
            constant: -(p * q),
            remainder: (left - p) * (right - q),
            range: left * right,
        }
    }

    /// The maximum is the mean plus half the distance.
    fn of_max(a: usize, b: usize, ranges: &[Interval]) -> Expansion {
        let (lead, range) = (ranges[a] - ranges[b], ranges[a].max(ranges[b]));
        if lead.lower() >= 0.0 || lead.upper() <= 0.0 {
            let winner = if lead.lower() >= 0.0 { a } else { b };
            return Expansion::linear([(Interval::ONE, winner), (Interval::ZERO, winner)], range);
        }
        let half = Interval::point(0.5);
        if range.width() < lead.magnitude() / 2.0 {
            return Expansion::flat(a, b, range);
        }
        Expansion { remainder: lead.abs() * half, ..Expansion::linear([(half, a), (half, b)], range) }
    }
}
