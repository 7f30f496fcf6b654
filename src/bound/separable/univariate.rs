//! A piecewise quadratic function of one variable, as a table.

use itertools::Itertools;

use super::segment::{Price, Segment, above};
use crate::bound::pieces::{Piece, Sense, split};
use crate::bound::region::slice::{Slice, Walls};
use crate::expr::Expr;
use crate::number::{Interval, Ratio};

/// A rational, with its enclosure.
struct Number(Ratio, Interval);

impl From<Ratio> for Number {
    fn from(value: Ratio) -> Number {
        let enclosure = Interval::from(&value);
        Number(value, enclosure)
    }
}

/// A continuous function that is a quadratic between each two knots.
pub struct Univariate {
    /// In ascending order.
    knots: Vec<Number>,
    /// The lower and the upper end of the range, where they are finite.
    walls: [Option<Number>; 2],
    /// The coefficients of 1, x and x², before each knot and after the last.
    pieces: Vec<[Number; 3]>,
}

/// An enclosure, computed again from the exact value if cancellation took many of its digits.
#[inline]
fn refined(rough: Interval, exact: impl FnOnce() -> Ratio) -> Interval {
    if rough.upper() - rough.lower() <= 1e-12 * rough.magnitude() { rough } else { Interval::from(&exact()) }
}

/// The interval that a piece's guards leave of the slice, if they are all affine.
fn cell_of(piece: &Piece, slice: &Slice) -> Option<Walls> {
    let mut cell = slice.walls[0].clone();
    for guard in &piece.cell.guards {
        let row = guard.of_degree(1).filter(|affine| affine.degree() == 1)?.row(1);
        let root = -&row[0] / &row[1];
        if row[1].is_positive() {
            cell.0 = cell.0.into_iter().chain([root]).max();
        } else {
            cell.1 = cell.1.into_iter().chain([root]).min();
        }
    }
    Some(cell)
}

impl Univariate {
    /// The table of a function that is defined on a slice, if it has one.
    pub fn new(function: &Expr, slice: &Slice, work: &mut u64) -> Option<Univariate> {
        (slice.dimension() == 1 && !slice.has_labels()).then_some(())?;
        let entry = |piece: &Piece| {
            let polynomial = piece.value.of_degree(2)?;
            let (row, curvature) = (polynomial.row(1), polynomial.matrix(1)[0][0].clone());
            Some((cell_of(piece, slice)?, [row[0].clone(), row[1].clone(), curvature]))
        };
        let mut table: Vec<_> = split(function, slice, Sense::Equal, work)?.iter().map(entry).collect::<Option<_>>()?;
        table.sort_by(|a, b| a.0.0.cmp(&b.0.0));
        let Walls(lower, upper) = slice.walls[0].clone();
        let is_tiled = table.iter().tuple_windows().all(|(left, right)| left.0.1.is_some() && left.0.1 == right.0.0);
        (is_tiled && table.first()?.0.0 == lower && table.last()?.0.1 == upper).then_some(())?;
        table.dedup_by(|later, earlier| later.1 == earlier.1);
        Some(Univariate {
            knots: table[1..].iter().filter_map(|(cell, _)| cell.0.clone().map(Number::from)).collect(),
            walls: [lower, upper].map(|wall| wall.map(Number::from)),
            pieces: table.into_iter().map(|(_, coefficients)| coefficients.map(Number::from)).collect(),
        })
    }

    /// The value at a point of the range.
    pub fn at(&self, point: &Ratio) -> Ratio {
        let [constant, slope, curvature] = &self.pieces[self.knots.partition_point(|knot| knot.0 <= *point)];
        let rate = if curvature.0.is_zero() { slope.0.clone() } else { &curvature.0 * point + &slope.0 };
        if rate.is_zero() { constant.0.clone() } else { rate * point + &constant.0 }
    }

    /// Appends segments that bound the gain of every move from an origin; none if no move gains.
    pub fn push_segments(&self, variable: usize, origin: &Ratio, segments: &mut Vec<Segment>) {
        let (first, nearest) = (segments.len(), origin.to_f64());
        let rough =
            if origin.size() <= 53 { origin.into() } else { Interval::new(nearest.next_down(), nearest.next_up()) };
        let (right, left) =
            (self.knots.partition_point(|knot| knot.0 <= *origin), self.knots.partition_point(|knot| knot.0 < *origin));
        let rising =
            self.pieces[right..].iter().zip(self.knots[right..].iter().map(Some).chain([self.walls[1].as_ref()]));
        let falling = self.pieces[..=left]
            .iter()
            .rev()
            .zip(self.knots[..left].iter().rev().map(Some).chain([self.walls[0].as_ref()]));
        walk(rising, Segment::rest(variable), (origin, rough), segments);
        walk(falling, Segment { sign: -1.0, ..Segment::rest(variable) }, (origin, rough), segments);
        let own = &segments[first..];
        if !own.is_empty() && !own.iter().any(|segment| segment.from == 0.0 && segment.gain[0] >= 0.0) {
            segments.push(Segment::rest(variable));
        }
    }
}

/// Appends a segment for each piece, given with its far end, in which some move may gain.
///
/// The gain is 0 at the origin and continuous, which gives each piece's constant from the last one's.
fn walk<'a>(
    pieces: impl Iterator<Item = (&'a [Number; 3], Option<&'a Number>)>,
    pattern: Segment,
    (origin, rough): (&Ratio, Interval),
    segments: &mut Vec<Segment>,
) {
    let (mut from, mut gain) = (Interval::ZERO, [Interval::ZERO; 3]);
    for ([_, slope, curvature], end) in pieces {
        let slope = match curvature.0.is_zero() {
            true => slope.1,
            false => refined(curvature.1 * rough * 2.0 + slope.1, || 2 * &curvature.0 * origin + &slope.0),
        };
        let slope = if pattern.sign > 0.0 { slope } else { -slope };
        if from != Interval::ZERO {
            gain[0] = gain[0] + (gain[1] - slope + (gain[2] - curvature.1) * from) * from;
        }
        (gain[1], gain[2]) = (slope, curvature.1);
        let to = end.map_or(f64::INFINITY.into(), |end| refined(end.1 - rough, || &end.0 - origin).abs());
        let segment = Segment { from: from.lower(), to: to.upper(), gain: gain.map(above), ..pattern };
        if segment.bound(Price::FREE) > 0.0 {
            segments.push(segment);
        }
        from = to;
    }
}
