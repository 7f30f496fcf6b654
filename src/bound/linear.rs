//! Bounds a function of at most linear growth by the largest of a few affine functions.
//!
//! Unlike the growth along boxes of directions, this keeps the slopes exact, which order 1 needs:
//! there the best multiplier is often the very slope at infinity.

use itertools::Itertools;

use super::tape::{Map, Step, Tape, known};
use crate::expr::Unary;
use crate::number::Interval;

const MAX_PLANES: usize = 256;

/// Affine functions, each a constant and a gradient, of which the largest is an upper bound; none if unknown.
pub type Planes = Option<Vec<Vec<Interval>>>;

fn union(a: &Planes, b: &Planes) -> Planes {
    Some([&a.as_ref()?[..], b.as_ref()?].concat()).filter(|planes| planes.len() <= MAX_PLANES)
}

fn sum(a: &Planes, b: &Planes) -> Planes {
    let (a, b) = a.as_ref().zip(b.as_ref()).filter(|(a, b)| a.len() * b.len() <= MAX_PLANES)?;
    Some(a.iter().cartesian_product(b).map(|(a, b)| a.iter().zip(b).map(|(&a, &b)| a + b).collect()).collect())
}

/// The bound on a multiple of a function, given those on the function and on its negative.
fn scaled([above, negative]: &[Planes; 2], factor: f64) -> Planes {
    let planes = if factor < 0.0 { negative } else { above }.as_ref()?;
    Some(planes.iter().map(|plane| plane.iter().map(|&entry| entry * factor.abs()).collect()).collect())
}

/// The same for any factor in a bounded range: the product is largest at one of its ends.
fn product(bounds: &[Planes; 2], factor: Interval) -> [Planes; 2] {
    [factor, -factor].map(|factor| match factor.lower() == factor.upper() {
        true => scaled(bounds, factor.lower()),
        false => union(&scaled(bounds, factor.lower()), &scaled(bounds, factor.upper())),
    })
}

/// Bounds u ↦ tape(origin + u) for the u in a box.
pub fn planes_above(tape: &Tape, origin: &[Interval], cell: &[Interval]) -> Planes {
    let plane = |constant: Interval, slope: Interval, axis: usize| {
        let gradient = (0..origin.len()).map(|j| if j == axis { slope } else { Interval::ZERO });
        Some(vec![[constant].into_iter().chain(gradient).collect_vec()])
    };
    let constant = |value: f64| plane(value.into(), Interval::ZERO, 0).filter(|_| value.is_finite());
    let (ranges, mut bounds) = (tape.ranges(|j| origin[j] + cell[j]), Vec::<[Planes; 2]>::new());
    for (step, &range) in tape.steps.iter().zip(&ranges) {
        let size = |a: usize| union(&bounds[a][0], &bounds[a][1]);
        let [above, negative] = match *step {
            Step::Variable(j) => [plane(origin[j], Interval::ONE, j), plane(-origin[j], -Interval::ONE, j)],
            Step::Add(a, b) => [0, 1].map(|side| sum(&bounds[a][side], &bounds[b][side])),
            Step::Multiply(a, b) if ranges[a].is_bounded() => product(&bounds[b], ranges[a]),
            Step::Multiply(a, b) if ranges[b].is_bounded() => product(&bounds[a], ranges[b]),
            Step::Max(a, b) => [union(&bounds[a][0], &bounds[b][0]), bounds[a][1].clone().or(bounds[b][1].clone())],
            Step::Map(Map::Unary(Unary::Neg), a) => [bounds[a][1].clone(), bounds[a][0].clone()],
            Step::Map(Map::Unary(Unary::Abs), a) => [size(a), None],
            Step::Map(Map::Unary(Unary::Softplus), a) => {
                [sum(&union(&bounds[a][0], &constant(0.0)), &constant(1.0)), None]
            }
            Step::Map(Map::Huber(threshold), a) => [scaled(&[size(a), None], threshold.upper()), None],
            _ => [None, None],
        };
        let range = known(range);
        let is_level = range.is_bounded() && !matches!(step, Step::Variable(_));
        let pick = |planes: Planes, end: f64| planes.filter(|_| !is_level).or_else(|| constant(end));
        bounds.push([pick(above, range.upper()), pick(negative, -range.lower())]);
    }
    bounds.pop().and_then(|[above, _]| above)
}
