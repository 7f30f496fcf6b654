//! A loss on one cell, where its indicators are constant.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::rc::Rc;

use itertools::Itertools;

use super::cell::{Cell, Divider, Side, ensure_few};
use crate::bound::algebra::formula::Formula;
use crate::bound::inner::piecewise::Piecewise;
use crate::bound::inner::prepare::{Obstacle, ensure_affordable, labelled_pieces};
use crate::bound::pieces::Piece;
use crate::bound::region::slice::Slice;
use crate::expr::Expr;
use crate::number::Ratio;
use crate::problem::general::{Event, Extras, Task};

pub struct Part {
    /// The loss on the cell, as a function of the coordinates.
    pub function: Expr,
    pub cell: Cell,
    /// That function on the cell's closure.
    pub piecewise: Rc<Piecewise>,
}

impl Part {
    /// A function on all of a slice that has no labels.
    pub fn whole(function: Expr, slice: Slice, work: &mut u64) -> Result<Part, Obstacle> {
        Ok(Part { cell: Cell::whole(&slice, &[]), piecewise: Piecewise::new(&function, slice, work)?, function })
    }

    /// Parts that cover what the cuts leave of a slice.
    pub fn all(task: Task, slice: &Slice, work: &mut u64) -> Result<Vec<Rc<Part>>, Obstacle> {
        let (mut parts, mut spent) = (Vec::new(), 0);
        for labeling in slice.labelings() {
            let mut splits: HashMap<Expr, Vec<Piece>> = HashMap::new();
            for (cell, truths) in cells(task.extras, Divider { slice, labeling: &labeling, work: &mut spent })? {
                ensure_affordable(spent)?;
                let function = Extras::assuming(&task.loss, task.domain.dimension(), &truths);
                if labeling.is_empty() && cell.own_sides().is_empty() {
                    parts.push(Rc::new(Part::whole(function, slice.clone(), &mut spent)?));
                    continue;
                }
                let pieces = match splits.entry(function.clone()) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(place) => place.insert(labelled_pieces(&function, slice, &labeling, &mut spent)?),
                };
                let pieces = pieces.iter().filter_map(|piece| confined(piece, &cell, &mut spent)).collect();
                parts.push(Rc::new(Part { function, cell, piecewise: Piecewise::of_pieces(slice.clone(), pieces) }));
            }
            ensure_few(parts.len())?;
        }
        *work += spent;
        Ok(parts)
    }
}

/// The cells that the cuts keep, each with the truth of every event.
fn cells(extras: &Extras, mut divider: Divider) -> Result<Vec<(Cell, Vec<bool>)>, Obstacle> {
    let mut cells = vec![(Cell::whole(divider.slice, divider.labeling), Vec::new())];
    for cut in &extras.cuts {
        let divided = divider.divide(cells, &Event::Nonpositive(cut.clone()))?;
        cells = divided.into_iter().filter_map(|(cell, truths, holds)| holds.then_some((cell, truths))).collect();
    }
    for event in &extras.events {
        let divided = divider.divide(cells, event)?;
        cells = divided.into_iter().map(|(cell, truths, holds)| (cell, [truths, vec![holds]].concat())).collect();
    }
    Ok(cells)
}

/// A piece on a cell's closure, unless its affine guards leave nothing of the cell.
fn confined(piece: &Piece, cell: &Cell, work: &mut u64) -> Option<Piece> {
    let zero = vec![Ratio::ZERO; cell.anchor.len()];
    let mut rows = piece.cell.guards.iter().filter_map(|guard| guard.row_from(&zero));
    rows.try_fold(cell.clone(), |cell, row| cell.narrowed(Side { row, is_strict: false }, work))?;
    let guards = cell.own_sides().iter().map(|side| Rc::new(Formula::guard(&side.row))).collect_vec();
    let mut piece = piece.clone();
    piece.cell.guards.extend(guards);
    Some(piece)
}
