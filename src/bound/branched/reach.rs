//! Whether a closed ball meets a cell, in exact arithmetic.

use itertools::Itertools;

use super::cell::{Cell, Side, point_of};
use crate::bound::algebra::polynomial::{Row, along, axis, dot};
use crate::bound::algebra::simplex::Simplex;
use crate::bound::steering::projection::nearest_weights;
use crate::number::Ratio;
use crate::problem::Norm;

/// What a ball holds of a cell.
pub enum Reach {
    Nothing,
    /// This point and no other.
    Only(Vec<Ratio>),
    /// This point and maybe others. Every point of the ball in the cell's closure is then a limit of such points.
    Some(Vec<Ratio>),
}

/// A rational that grows with a move's length: that length, or its square in the Euclidean norm.
fn size(norm: Norm, offset: &[Ratio]) -> Ratio {
    match norm {
        Norm::L1 => offset.iter().map(Ratio::abs).sum(),
        Norm::L2 => dot(offset, offset),
        Norm::Max => offset.iter().map(Ratio::abs).max().unwrap_or_default(),
    }
}

/// The shortest move at which some rows are nonnegative, if it is found.
pub fn shortest(rows: &[Row], norm: Norm, dimension: usize) -> Option<Vec<Ratio>> {
    let zero = vec![Ratio::ZERO; dimension];
    if rows.iter().all(|row| !row[0].is_negative()) {
        return Some(zero);
    } else if norm != Norm::L2 {
        return Some(Simplex::start(&rows.concat(), &zero, norm).ok()?.point());
    }
    // The weights are only proposed. They prove the move shortest if they meet the conditions of Karush, Kuhn and Tucker.
    let weights = nearest_weights(rows)?;
    let offset = rows.iter().zip(&weights).fold(zero, |sum, (row, weight)| along(&sum, weight, &row[1..]));
    let is_optimal = |(row, weight): (&Row, &Ratio)| {
        let slack = &row[0] + dot(&row[1..], &offset);
        !slack.is_negative() && !weight.is_negative() && (slack.is_zero() || weight.is_zero())
    };
    (weights.len() == rows.len() && rows.iter().zip(&weights).all(is_optimal)).then_some(offset)
}

/// What the ball of a nonnegative radius around an origin holds of a cell.
pub fn reach(cell: &Cell, origin: &[Ratio], norm: Norm, radius: &Ratio) -> Result<Reach, String> {
    let nearest = shortest(&cell.rows_from(origin), norm, origin.len());
    let nearest = nearest.ok_or_else(|| "the distance to an event could not be found".to_owned())?;
    let (length, limit) = (size(norm, &nearest), size(norm, std::slice::from_ref(radius)));
    let end = |offset: &[Ratio]| along(origin, &Ratio::ONE, offset);
    Ok(if length > limit {
        Reach::Nothing
    } else if length == limit && (norm == Norm::L2 || radius.is_zero()) {
        // A round ball touches a convex set in one point.
        if cell.holds(&end(&nearest)) { Reach::Only(end(&nearest)) } else { Reach::Nothing }
    } else if cell.holds(&end(&nearest)) {
        Reach::Some(end(&nearest))
    } else if length == limit {
        on_the_sphere(cell, origin, norm, radius).map_or(Reach::Nothing, |offset| Reach::Some(end(&offset)))
    } else {
        // All of the way from a point of the closure to the anchor is in the cell, but for its start.
        let inward = along(&cell.anchor, &-Ratio::ONE, &end(&nearest));
        let mut offsets = (0..).map(|doublings| along(&nearest, &Ratio::dyadic(1, -(1 << doublings)), &inward));
        Reach::Some(end(&offsets.find(|offset| size(norm, offset) < limit).expect("the steps shrink without end")))
    })
}

/// A move into a cell within a ball of the l1 or max norm. Further variables bound the sizes of its entries.
fn on_the_sphere(cell: &Cell, origin: &[Ratio], norm: Norm, radius: &Ratio) -> Option<Vec<Ratio>> {
    let (count, weak) = (origin.len(), |row| Side { row, is_strict: false });
    let widened = |side: &Side| Side { row: [side.row_from(origin), vec![Ratio::ZERO; count]].concat(), ..*side };
    let (mut sides, unit) = (cell.sides.iter().map(widened).collect_vec(), |place| axis(place, 2 * count + 1));
    let mut room = along(&vec![Ratio::ZERO; 2 * count + 1], radius, &unit(0));
    for variable in 1..=count {
        let bound = unit(count + variable);
        sides.extend([-1, 1].map(|sign: i64| weak(along(&bound, &sign.into(), &unit(variable)))));
        let less = along(&room, &-Ratio::ONE, &bound);
        if norm == Norm::L1 { room = less } else { sides.push(weak(less)) }
    }
    sides.push(weak(room));
    Some(point_of(&sides, 2 * count)?[..count].to_vec())
}
