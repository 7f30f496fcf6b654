//! From an expression to its pieces, on the slices that a sample can reach.

use std::collections::HashMap;
use std::rc::Rc;

use super::defined::{Undefined, check_defined};
use super::piecewise::Piecewise;
use crate::bound::algebra::formula::Formula;
use crate::bound::global::steepness::Steepness;
use crate::bound::pieces::split_from_below;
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

impl Piecewise {
    /// A function of the coordinates, once it is shown to be defined on the slice.
    pub(crate) fn new(function: &Expr, slice: Slice, work: &mut u64) -> Result<Rc<Piecewise>, Obstacle> {
        let (restricted, before, mut pieces) = (slice.restrict(function), *work, Vec::new());
        for labeling in slice.labelings() {
            ensure_affordable(*work - before)?;
            check_defined(function, &slice.labelled(&labeling), work)?;
            // A label that can change stays a variable, so that its move is charged, and two guards pin it.
            let (mut variables, mut pins) =
                ((0..slice.dimension()).map(Expr::coordinate).collect::<Vec<_>>(), Vec::new());
            for (variable, label) in &labeling {
                let excess = Formula::variable(*variable).minus(&label.clone().into());
                pins.extend([excess.negated(), excess].map(Rc::new));
                variables[*variable] = label.into();
            }
            let function = if labeling.is_empty() { restricted.clone() } else { restricted.substitute(&variables) };
            for mut piece in split_from_below(&function, &slice, work) {
                piece.cell.guards.extend(pins.iter().cloned());
                pieces.push(piece);
            }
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
