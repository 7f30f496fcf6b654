//! Bounds a function of at most linear growth by the largest of a few affine functions.
//!
//! Unlike the growth along boxes of directions, this keeps the slopes exact, which order 1 needs:
//! there the best multiplier is often the very slope at infinity.

use itertools::Itertools;

use super::tape::{Map, Step, Tape, known};
use crate::bound::region::penalty::norm_of;
use crate::expr::Unary;
use crate::number::Interval;
use crate::problem::Norm;

const MAX_PLANES: usize = 256;

/// Functions c + g·u + s‖u‖, each listed as c, g, s, of which the largest is an upper bound; none if unknown.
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

/// What a step is exactly, as far as a square root of it can be bounded. Rows are a constant and a gradient.
#[derive(Clone)]
enum Outline {
    Affine(Vec<Interval>),
    Squares(Vec<Vec<Interval>>),
    Other,
}

impl Outline {
    fn constant(&self) -> Option<Interval> {
        match self {
            Outline::Affine(row) if row[1..].iter().all(|&rate| rate == Interval::ZERO) => Some(row[0]),
            _ => None,
        }
    }

    fn squares(&self) -> Option<Vec<Vec<Interval>>> {
        match (self, self.constant()) {
            (Outline::Squares(rows), _) => Some(rows.clone()),
            (Outline::Affine(row), Some(value)) if value.lower() >= 0.0 => {
                Some(vec![[&[value.sqrt()], &row[1..]].concat()])
            }
            _ => None,
        }
    }

    fn times(&self, factor: Interval) -> Outline {
        let scaled = |row: &[Interval], factor| row.iter().map(|&entry| entry * factor).collect();
        match self {
            Outline::Affine(row) => Outline::Affine(scaled(row, factor)),
            Outline::Squares(rows) if factor.lower() >= 0.0 => {
                Outline::Squares(rows.iter().map(|row| scaled(row, factor.sqrt())).collect())
            }
            _ => Outline::Other,
        }
    }

    fn of(step: Step, outlines: &[Outline], origin: &[Interval]) -> Option<Outline> {
        let row = |constant, axis| {
            [constant].into_iter().chain((0..origin.len()).map(|j| f64::from(Some(j) == axis).into())).collect()
        };
        Some(match step {
            Step::Constant(value) => Outline::Affine(row(value, None)),
            Step::Variable(j) => Outline::Affine(row(origin[j], Some(j))),
            Step::Add(a, b) => match (&outlines[a], &outlines[b]) {
                (Outline::Affine(a), Outline::Affine(b)) => {
                    Outline::Affine(a.iter().zip(b).map(|(&a, &b)| a + b).collect())
                }
                (a, b) => Outline::Squares(union(&a.squares(), &b.squares())?),
            },
            Step::Multiply(a, b) => {
                [(a, b), (b, a)].into_iter().find_map(|(a, b)| Some(outlines[a].times(outlines[b].constant()?)))?
            }
            Step::Map(Map::Unary(Unary::Neg), a) => outlines[a].times(-Interval::ONE),
            Step::Map(Map::Integer(2), a) if let Outline::Affine(row) = &outlines[a] => {
                Outline::Squares(vec![row.clone()])
            }
            Step::Map(map, a) => Outline::Affine(row(map.value(outlines[a].constant()?), None)),
            Step::Max(..) | Step::LogAddExp(..) => return None,
        })
    }
}

fn outlines(tape: &Tape, origin: &[Interval]) -> Vec<Outline> {
    let mut outlines = Vec::new();
    for step in &tape.steps {
        outlines.push(Outline::of(*step, &outlines, origin).unwrap_or(Outline::Other));
    }
    outlines
}

/// For each step that is affine, its constant and gradient.
pub fn affine_steps(tape: &Tape, dimension: usize) -> Vec<Option<Vec<Interval>>> {
    let row = |outline| if let Outline::Affine(row) = outline { Some(row) } else { None };
    outlines(tape, &vec![Interval::ZERO; dimension]).into_iter().map(row).collect()
}

/// Bounds the Euclidean length of b + Lu by ‖b‖ + s‖u‖. The entries of LᵀL give s, exactly if it is diagonal.
fn root_of_squares(rows: &[Vec<Interval>], dimension: usize, norm: Norm) -> Vec<Interval> {
    let entry = |i: usize, j: usize| rows.iter().map(|row| row[i] * row[j]).sum::<Interval>();
    let line = |i| (1..=dimension).map(move |j| entry(i, j));
    let square = match norm {
        Norm::L1 => norm_of(Norm::Max, (1..=dimension).flat_map(line)),
        Norm::L2 => norm_of(Norm::Max, (1..=dimension).map(|i| norm_of(Norm::L1, line(i)))),
        Norm::Max => norm_of(Norm::L1, (1..=dimension).flat_map(line)),
    };
    let constant = norm_of(Norm::L2, rows.iter().map(|row| row[0]));
    [vec![constant], vec![Interval::ZERO; dimension], vec![square.sqrt()]].concat()
}

/// Bounds u ↦ tape(origin + u) for the u in a box.
pub fn planes_above(tape: &Tape, origin: &[Interval], cell: &[Interval], norm: Norm) -> Planes {
    let plane = |constant: Interval, slope: Interval, axis: usize| {
        let gradient = (0..=origin.len()).map(|j| if j == axis { slope } else { Interval::ZERO });
        Some(vec![[constant].into_iter().chain(gradient).collect_vec()])
    };
    let constant = |value: f64| plane(value.into(), Interval::ZERO, 0).filter(|_| value.is_finite());
    let (ranges, mut bounds) = (tape.ranges(|j| origin[j] + cell[j]), Vec::<[Planes; 2]>::new());
    let outlines = outlines(tape, origin);
    for (step, &range) in tape.steps.iter().zip(&ranges) {
        let size = |a: usize| union(&bounds[a][0], &bounds[a][1]);
        let [above, negative] = match *step {
            Step::Variable(j) => [plane(origin[j], Interval::ONE, j), plane(-origin[j], -Interval::ONE, j)],
            Step::Add(a, b) => [0, 1].map(|side| sum(&bounds[a][side], &bounds[b][side])),
            Step::Multiply(a, b) if ranges[a].is_bounded() => product(&bounds[b], ranges[a]),
            Step::Multiply(a, b) if ranges[b].is_bounded() => product(&bounds[a], ranges[b]),
            Step::Max(a, b) => [union(&bounds[a][0], &bounds[b][0]), bounds[a][1].clone().or(bounds[b][1].clone())],
            Step::LogAddExp(a, b) => [sum(&union(&bounds[a][0], &bounds[b][0]), &constant(1.0)), None],
            Step::Map(Map::Unary(Unary::Neg), a) => [bounds[a][1].clone(), bounds[a][0].clone()],
            Step::Map(Map::Unary(Unary::Abs), a) => [size(a), None],
            Step::Map(Map::Unary(Unary::Softplus), a) => {
                [sum(&union(&bounds[a][0], &constant(0.0)), &constant(1.0)), None]
            }
            Step::Map(Map::Huber(threshold), a) => [scaled(&[size(a), None], threshold.upper()), None],
            Step::Map(Map::Fraction(exponent), a) if exponent == Interval::point(0.5) => {
                [outlines[a].squares().map(|rows| vec![root_of_squares(&rows, origin.len(), norm)]), None]
            }
            _ => [None, None],
        };
        let range = known(range);
        let is_level = range.is_bounded() && !matches!(step, Step::Variable(_));
        let pick = |planes: Planes, end: f64| planes.filter(|_| !is_level).or_else(|| constant(end));
        bounds.push([pick(above, range.upper()), pick(negative, -range.lower())]);
    }
    bounds.pop().and_then(|[above, _]| above)
}
