//! The proof of a decision: its own worst case, and a bound on that of every other.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::form::Loss;
use super::tail::{Leaf, Portion, Tail, excludes, rows};
use crate::certificate::continuous::{ContinuousProof, CvarProof};
use crate::certificate::{Checkable, Rejection};
use crate::number::{Extended, Interval, Ratio, Real};
use crate::problem::decision::DecisionProblem;

/// The most work that the lower bound may ask of the verifier.
pub const MAX_WORK: u64 = 1_000_000_000;

/// The evidence for both bounds on the least worst case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DecisionProof {
    /// The value of each variable.
    pub decision: Vec<Ratio>,
    /// The threshold of the decision's tail, as in a [`CvarProof`]; none for the mean.
    pub threshold: Option<Ratio>,
    /// The proof of the decision's worst case, or with a threshold, of that of its excess.
    pub worst: ContinuousProof,
    /// The evidence that no decision does much better; none proves no lower bound.
    pub lower: Option<LowerProof>,
}

/// The evidence for a lower bound on the worst case of every decision.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LowerProof {
    /// Parts of distributions in the ball, each with the problem's share of the mass.
    pub tails: Vec<Vec<Portion>>,
    /// A tree that divides the ranges, with each cell before its lower half, and that before its upper half.
    pub cells: Vec<Cell>,
}

/// What becomes of one box of decisions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Cell {
    /// It is cut in two where the variable of this index has this value.
    Split(usize, f64),
    /// It is bounded against one tail.
    Leaf(Leaf),
    /// One constraint fails on all of it.
    Empty,
}

impl Cell {
    /// The lower and the upper half of a box, unless the cut misses it.
    pub(crate) fn halves(cell: &[Interval], axis: usize, at: f64) -> Option<[Vec<Interval>; 2]> {
        let range = cell.get(axis).filter(|range| at.is_finite() && range.contains(at))?;
        Some([Interval::new(range.lower(), at), Interval::new(at, range.upper())].map(|half| {
            let mut cell = cell.to_vec();
            cell[axis] = half;
            cell
        }))
    }
}

impl DecisionProblem {
    /// A box around the ranges of a valid problem.
    pub(crate) fn whole_cell(&self) -> Vec<Interval> {
        self.ranges.ranges.iter().map(|range| Interval::from(&Real::between(range.lower(), range.upper()))).collect()
    }
}

impl LowerProof {
    /// Roughly the microseconds that its check takes.
    pub(crate) fn work(&self, loss: &Loss) -> u64 {
        let problem = loss.problem;
        let plane = (problem.ranges.dimension() * (problem.constraints.len() + 1)) as u64 / 16 + 1;
        let portions = |cell: &Cell| match cell {
            Cell::Leaf(leaf) => {
                let changes: usize = leaf.variants.iter().map(|variant| variant.changes.len()).sum();
                self.tails.get(leaf.tail).map_or(0, Vec::len) + changes
            }
            Cell::Split(..) | Cell::Empty => 0,
        };
        let (bounded, listed): (usize, usize) =
            (self.cells.iter().map(portions).sum(), self.tails.iter().map(Vec::len).sum());
        let parts = [(bounded, loss.form.work()), (listed, loss.work()), (self.cells.len(), plane)];
        parts.into_iter().map(|(count, each)| each.saturating_mul(count as u64)).fold(0, u64::saturating_add)
    }

    /// The lower bound that it establishes.
    pub(crate) fn check(&self, loss: &Loss) -> Result<Extended, Rejection> {
        Rejection::unless(self.work(loss) <= MAX_WORK, "work", || {
            format!("the lower bound asks for more than {MAX_WORK} units of work")
        })?;
        let tails: Vec<Tail> = self.tails.iter().map(|portions| Tail::new(loss, portions.clone())).try_collect()?;
        let (rows, mut open, mut lowest) = (rows(&loss.problem.constraints), vec![loss.problem.whole_cell()], f64::MAX);
        let uncovered = || Rejection::new("cells", "the cells do not divide the ranges, or one has no tail");
        for cell in &self.cells {
            let ranges = open.pop().ok_or_else(uncovered)?;
            match cell {
                Cell::Split(axis, at) => {
                    open.extend(Cell::halves(&ranges, *axis, *at).ok_or_else(uncovered)?.into_iter().rev());
                }
                Cell::Leaf(leaf) => {
                    let tail = tails.get(leaf.tail).ok_or_else(uncovered)?;
                    lowest = lowest.min(tail.bound(leaf, &rows, &ranges)?);
                }
                Cell::Empty => Rejection::unless(excludes(&rows, &ranges), "empty", || {
                    "no constraint fails on all of a cell that is said to be empty".into()
                })?,
            }
        }
        Extended::from_f64(lowest).filter(|_| open.is_empty()).ok_or_else(uncovered)
    }
}

impl Checkable for DecisionProblem {
    const KIND: &'static str = "decision";
    type Proof = DecisionProof;

    fn check(&self, proof: &DecisionProof) -> Result<Real, Rejection> {
        let DecisionProof { decision, threshold, worst, lower } = proof;
        let loss = self.validate().and_then(|()| Loss::new(self)).map_err(|cause| Rejection::new("problem", cause))?;
        Rejection::unless(self.admits(decision), "decision", || {
            "the decision leaves its ranges or breaks a constraint".into()
        })?;
        let lower = lower.as_ref().map_or(Ok(Extended::NegativeInfinity), |lower| lower.check(&loss))?;
        let own = match (self.tail_at(decision), threshold.clone()) {
            (Some(tail), Some(threshold)) => tail.check(&CvarProof { threshold, excess: worst.clone() })?,
            (None, None) => self.at(decision).check(worst)?,
            _ => return Err(Rejection::new("threshold", "a tail needs a threshold, and a mean has none")),
        };
        Rejection::unless(own.is_defined(), "defined", || "the decision's worst case is not defined".into())?;
        Ok(Real::between(lower, own.upper().clone()))
    }
}
