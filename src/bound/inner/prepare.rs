//! From an expression to its pieces, on the slices that a sample can reach.

use std::collections::HashMap;
use std::rc::Rc;

use super::defined::{Undefined, check_defined};
use super::piecewise::Piecewise;
use crate::bound::algebra::formula::Formula;
use crate::bound::global::steepness::Steepness;
use crate::bound::pieces::{Piece, split_from_below};
use crate::bound::region::slice::Slice;
use crate::expr::Expr;
use crate::number::Ratio;
use crate::problem::continuous::Domain;

/// The most work spent on cutting one function into pieces, over all its labels.
const MAX_PREPARATION: u64 = 2_000_000;

/// Why a function cannot be bounded.
pub enum Obstacle {
    Undefined(Undefined),
    Invalid(String),
}

impl From<Undefined> for Obstacle {
    fn from(fault: Undefined) -> Obstacle {
        Obstacle::Undefined(fault)
    }
}

impl From<String> for Obstacle {
    fn from(cause: String) -> Obstacle {
        Obstacle::Invalid(cause)
    }
}

/// Refuses to go on preparing a function on which so much work was spent.
pub fn ensure_affordable(spent: u64) -> Result<(), Obstacle> {
    let cause = || Obstacle::Invalid("the function has too many kinks and labels to be bounded".to_owned());
    (spent <= MAX_PREPARATION).then_some(()).ok_or_else(cause)
}

/// A function of the coordinates as one of a slice's variables, with some of those replaced by labels.
pub fn restricted_to(function: &Expr, slice: &Slice, labeling: &[(usize, Ratio)]) -> Expr {
    let mut variables: Vec<_> = (0..slice.dimension()).map(Expr::coordinate).collect();
    labeling.iter().for_each(|(variable, label)| variables[*variable] = label.into());
    let restricted = slice.restrict(function);
    if labeling.is_empty() { restricted } else { restricted.substitute(&variables) }
}

/// The pieces of a function of the coordinates where a slice's labels have some values, once it is shown to be defined.
pub fn labelled_pieces(
    function: &Expr,
    slice: &Slice,
    labeling: &[(usize, Ratio)],
    work: &mut u64,
) -> Result<Vec<Piece>, Obstacle> {
    check_defined(function, &slice.labelled(labeling), work)?;
    // A label that can change stays a variable, so that its move is charged, and two guards pin it.
    let excesses = labeling.iter().map(|(variable, label)| Formula::variable(*variable).minus(&label.clone().into()));
    let pins: Vec<_> = excesses.flat_map(|excess| [excess.negated(), excess].map(Rc::new)).collect();
    let mut pieces = split_from_below(&restricted_to(function, slice, labeling), slice, work);
    pieces.iter_mut().for_each(|piece| piece.cell.guards.extend(pins.iter().cloned()));
    Ok(pieces)
}

impl Piecewise {
    /// A function of the coordinates, once it is shown to be defined on the slice.
    pub(crate) fn new(function: &Expr, slice: Slice, work: &mut u64) -> Result<Rc<Piecewise>, Obstacle> {
        let (restricted, before, mut pieces) = (slice.restrict(function), *work, Vec::new());
        for labeling in slice.labelings() {
            ensure_affordable(*work - before)?;
            pieces.extend(labelled_pieces(function, &slice, &labeling, work)?);
        }
        let has_labels = slice.labelings().any(|labeling| !labeling.is_empty());
        let piecewise = Piecewise::of_pieces(slice, pieces);
        if !has_labels {
            piecewise.whole.get_or_init(|| Steepness::new(restricted));
        }
        Ok(piecewise)
    }
}

/// The pieces of one function on the slices that a sample's atoms can reach.
pub struct PiecewiseCache<'a> {
    function: &'a Expr,
    domain: &'a Domain,
    fixed: &'a [usize],
    functions: HashMap<Slice, Rc<Piecewise>>,
}

impl<'a> PiecewiseCache<'a> {
    pub fn new(function: &'a Expr, domain: &'a Domain, fixed: &'a [usize]) -> PiecewiseCache<'a> {
        PiecewiseCache { function, domain, fixed, functions: HashMap::new() }
    }

    /// The function on the slice that a point of the domain can reach, and the point's variables there.
    pub fn around(&mut self, point: &[Ratio], work: &mut u64) -> Result<(Rc<Piecewise>, Vec<Ratio>), Obstacle> {
        let slice = Slice::through(self.domain, point, self.fixed);
        let origin = slice.axes().map(|axis| point[axis].clone()).collect();
        if let Some(piecewise) = self.functions.get(&slice) {
            return Ok((piecewise.clone(), origin));
        }
        let piecewise = Piecewise::new(self.function, slice.clone(), work)?;
        self.functions.insert(slice, piecewise.clone());
        Ok((piecewise, origin))
    }
}
