//! Convex sets given by weak and strict affine inequalities, and how events divide them.

use itertools::Itertools;

use crate::bound::algebra::polynomial::{Row, axis, dot};
use crate::bound::algebra::simplex::point_within;
use crate::bound::inner::defined::check_defined;
use crate::bound::inner::prepare::{Obstacle, ensure_affordable, restricted_to};
use crate::bound::pieces::{Piece, Sense, split};
use crate::bound::region::slice::Slice;
use crate::expr::Expr;
use crate::number::Ratio;
use crate::problem::general::Event;

/// The most cells into which a slice is divided.
const MAX_CELLS: usize = 1024;

/// An affine function that is nonnegative on a cell, or positive if it is strict.
#[derive(Clone, PartialEq)]
pub struct Side {
    pub row: Row,
    pub is_strict: bool,
}

impl Side {
    fn at(&self, point: &[Ratio]) -> Ratio {
        &self.row[0] + dot(&self.row[1..], point)
    }

    fn holds(&self, point: &[Ratio]) -> bool {
        if self.is_strict { self.at(point).is_positive() } else { !self.at(point).is_negative() }
    }

    /// Its row as a function of the offset from an origin.
    pub fn row_from(&self, origin: &[Ratio]) -> Row {
        [self.at(origin)].into_iter().chain(self.row[1..].iter().cloned()).collect()
    }
}

/// A point at which all the sides hold, if there is one.
pub fn point_of(sides: &[Side], dimension: usize) -> Option<Vec<Ratio>> {
    let rows = |is_strict| sides.iter().filter(move |side| side.is_strict == is_strict).map(|side| side.row.clone());
    point_within(&rows(true).collect_vec(), rows(false), dimension)
}

/// The points of a slice at which some sides hold. It is never empty.
#[derive(Clone)]
pub struct Cell {
    /// The slice's walls and the equations of its labels come first.
    pub sides: Vec<Side>,
    inherited: usize,
    /// One of its points.
    pub anchor: Vec<Ratio>,
}

impl Cell {
    /// The points of a slice at which its labels have some values.
    pub fn whole(slice: &Slice, labeling: &[(usize, Ratio)]) -> Cell {
        let mut anchor = slice.inner_point();
        let mut rows = slice.rows_from(&vec![Ratio::ZERO; anchor.len()]);
        for (variable, label) in labeling {
            anchor[*variable] = label.clone();
            let excess = [-label].into_iter().chain(axis(*variable, anchor.len())).collect_vec();
            rows.extend([negated(&excess), excess]);
        }
        let sides = rows.into_iter().map(|row| Side { row, is_strict: false }).collect_vec();
        Cell { inherited: sides.len(), sides, anchor }
    }

    /// The sides that cuts and events gave it.
    pub fn own_sides(&self) -> &[Side] {
        &self.sides[self.inherited..]
    }

    pub fn holds(&self, point: &[Ratio]) -> bool {
        self.sides.iter().all(|side| side.holds(point))
    }

    /// Whether a point is in the closure, which is where every side holds weakly, since the cell is not empty.
    pub fn touches(&self, point: &[Ratio]) -> bool {
        self.sides.iter().all(|side| !side.at(point).is_negative())
    }

    /// The closure, as functions of the offset from an origin.
    pub fn rows_from(&self, origin: &[Ratio]) -> Vec<Row> {
        self.sides.iter().map(|side| side.row_from(origin)).collect()
    }

    /// The points at which one more side holds, if there are any.
    pub fn narrowed(mut self, side: Side, work: &mut u64) -> Option<Cell> {
        let holds = side.holds(&self.anchor);
        *work += 2;
        if side.row[1..].iter().all(Ratio::is_zero) || self.sides.contains(&side) {
            return holds.then_some(self);
        }
        self.sides.push(side);
        if !holds {
            *work += (2 * self.sides.len() * (self.anchor.len() + 1)) as u64;
            self.anchor = point_of(&self.sides, self.anchor.len())?;
        }
        Some(self)
    }
}

fn negated(row: &[Ratio]) -> Row {
    row.iter().map(|entry| -entry).collect()
}

/// Divides the cells of a slice on which the labels have given values.
pub struct Divider<'a> {
    pub slice: &'a Slice,
    pub labeling: &'a [(usize, Ratio)],
    /// The work spent on the slice.
    pub work: &'a mut u64,
}

impl Divider<'_> {
    /// Cells that cover the given ones, each with the tag of its parent and the truth of the event throughout it.
    pub fn divide<T: Clone>(&mut self, cells: Vec<(Cell, T)>, event: &Event) -> Result<Vec<(Cell, T, bool)>, Obstacle> {
        let (parts, decisive) = match event {
            Event::Nonpositive(term) => return self.compare(cells, term),
            Event::Not(inner) => {
                return Ok(self
                    .divide(cells, inner)?
                    .into_iter()
                    .map(|(cell, tag, holds)| (cell, tag, !holds))
                    .collect());
            }
            Event::All(parts) => (parts, false),
            Event::Any(parts) => (parts, true),
        };
        let (mut open, mut decided) = (cells, Vec::new());
        for part in parts {
            for (cell, tag, holds) in self.divide(std::mem::take(&mut open), part)? {
                if holds == decisive { decided.push((cell, tag, holds)) } else { open.push((cell, tag)) }
            }
            ensure_few(open.len() + decided.len())?;
        }
        decided.extend(open.into_iter().map(|(cell, tag)| (cell, tag, !decisive)));
        Ok(decided)
    }

    /// The term is each of its pieces on a closed cell, and those cover the slice.
    fn compare<T: Clone>(&mut self, cells: Vec<(Cell, T)>, term: &Expr) -> Result<Vec<(Cell, T, bool)>, Obstacle> {
        check_defined(term, &self.slice.labelled(self.labeling), self.work)?;
        let pieces = split(&restricted_to(term, self.slice, self.labeling), self.slice, Sense::Equal, self.work);
        let pieces = pieces.filter(|pieces| pieces.iter().all(Piece::is_affine)).ok_or_else(|| {
            "an event or a cut must compare terms that are piecewise affine in the coordinates that move, with \
             rational coefficients and few pieces"
                .to_owned()
        })?;
        let (zero, mut divided) = (vec![Ratio::ZERO; self.slice.dimension()], Vec::new());
        for ((cell, tag), piece) in cells.iter().cartesian_product(&pieces) {
            let mut guards = piece.cell.guards.iter().filter_map(|guard| guard.row_from(&zero));
            let within =
                guards.try_fold(cell.clone(), |cell, row| cell.narrowed(Side { row, is_strict: false }, self.work));
            let Some((within, row)) = within.zip(piece.value.row_from(&zero)) else { continue };
            for side in [Side { row: negated(&row), is_strict: false }, Side { row, is_strict: true }] {
                let holds = !side.is_strict;
                divided.extend(within.clone().narrowed(side, self.work).map(|cell| (cell, tag.clone(), holds)));
            }
            ensure_few(divided.len())?;
            ensure_affordable(*self.work)?;
        }
        Ok(divided)
    }
}

pub fn ensure_few(cells: usize) -> Result<(), String> {
    let cause = || format!("the events, cuts and labels divide the domain into more than {MAX_CELLS} cells");
    (cells <= MAX_CELLS).then_some(()).ok_or_else(cause)
}
