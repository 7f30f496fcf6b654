//! Which ways of bounding a loss to try, and in what order.

use std::collections::HashMap;

use itertools::Itertools;

use crate::bound::{Group, MAX_PIECES, Penalty, Piecewise, degree, kinks};
use crate::problem::Norm;
use crate::problem::continuous::ContinuousProblem;
use crate::problem::general::Task;
use crate::solve::solver::Accuracy;

/// At this tolerance or below, an exact answer is sought where the loss allows one.
pub const EXACT_TOLERANCE: f64 = 1e-6;
/// The most work, for one multiplier, that an exact answer is worth when an enclosure would do.
const EXACT_WORK: u64 = 20_000;
/// The most work, for one multiplier, at which a sum is first bounded as a whole, which may give an exact answer.
const WHOLE_WORK: f64 = 50_000.0;
/// The count of boxes, at six for each curved term, up to which work is held back for bounding a sum whole.
const WHOLE_BOXES: f64 = 1296.0;
/// The least work that the first of two forms gets, if the budget has that much.
const FIRST_BUDGET: u64 = 4_000_000;
/// The most values of the fixed coordinates for each of which any loss is split.
const FEW_SLICES: usize = 32;

/// The arithmetics to try in turn, true for exact, while the enclosure is wide.
///
/// Floats are quicker, but for a quadratic on an unbounded domain the multiplier may have to meet its growth exactly.
pub fn arithmetics<'a>(
    functions: impl Iterator<Item = &'a Piecewise>,
    penalty: &Penalty,
    accuracy: &Accuracy,
    mut wants_exact: bool,
) -> Vec<bool> {
    let (mut known, mut work, mut is_delicate) = (HashMap::new(), 0u64, false);
    for piecewise in functions {
        work += *known.entry(std::ptr::from_ref(piecewise)).or_insert_with(|| {
            is_delicate |= !piecewise.slice.is_bounded() && !piecewise.is_piecewise_affine();
            piecewise.exact_works(penalty).inspect(|work| wants_exact &= work.is_some()).flatten().sum::<u64>()
        });
    }
    let worth = match (wants_exact, is_delicate) {
        (true, _) => EXACT_WORK,
        (false, true) => EXACT_WORK / 5,
        (false, false) => 0,
    };
    match work {
        0 => vec![false],
        _ if work <= worth => vec![true],
        _ if work <= accuracy.budget.min(Accuracy::CONTINUOUS.budget) / 8 => vec![false, true],
        _ => vec![false],
    }
}

/// Whether a loss is piecewise affine, and too dear to split for each value of the fixed coordinates.
pub fn shares_pieces(problem: Task) -> bool {
    let ContinuousProblem { loss, sample, ground, .. } = problem.base;
    let values = sample.atoms().map(|(point, _)| ground.fixed.iter().map(|&axis| &point[axis]).collect_vec());
    problem.is_plain()
        && !ground.fixed.is_empty()
        && values.unique().nth(FEW_SLICES).is_some()
        && kinks(loss) >= 4
        && degree(loss, &|_| true) <= 1
}

/// A way to take a loss, by its terms or else whole, and the work at which to give it up.
pub type Form<'a> = (Option<&'a [Group]>, u64);

/// The forms of a loss to try in turn while the enclosure is wide.
///
/// The pieces of the whole are the products of those of its terms, so only a small sum is bounded whole.
pub fn forms<'a>(problem: &ContinuousProblem, groups: Option<&'a [Group]>, budget: u64) -> Vec<Form<'a>> {
    let Some(terms) = groups else { return vec![(None, budget)] };
    let (mut pieces, mut boxes, mut dimension) = (1.0, 1.0, 0.0);
    for group in terms.iter().filter(|group| !group.moving.is_empty()) {
        pieces *= 1.0 + kinks(&group.function) as f64;
        boxes *= [1.0, 1.0, 2.0, 6.0][degree(&group.function, &|axis| group.moving.contains(&axis))];
        dimension += group.moving.len() as f64;
    }
    // Terms of several coordinates are not branched on, so they may leave a gap that affine pieces of the whole do not.
    let may_leave_gap = terms.iter().any(|group| group.moving.len() > 1)
        && match (problem.ground.norm, problem.ground.order.finite()) {
            (Norm::Max, order) => order.is_some(),
            (Norm::L1, order) => order.is_none_or(|order| *order > 1),
            (Norm::L2, order) => order.is_none_or(|order| *order > 2),
        };
    let first = (budget / 4).max(FIRST_BUDGET.min(budget));
    if pieces * boxes * dimension * dimension * problem.sample.atoms().count() as f64 <= WHOLE_WORK {
        vec![(None, first), (groups, budget)]
    } else if pieces > MAX_PIECES as f64 {
        vec![(groups, budget)]
    } else if may_leave_gap && boxes == 1.0 {
        vec![(None, budget), (groups, budget)]
    } else {
        vec![(groups, if boxes <= WHOLE_BOXES { first } else { budget }), (None, budget)]
    }
}
