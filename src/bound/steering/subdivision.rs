//! Where branch and bound cuts. No choice depends on the goal, so a verifier retraces the solver's cuts.

use crate::bound::enclosure::model::Model;
use crate::number::Interval;

/// The feature most to blame for the models' errors, or else the widest; none if only rounding errors are left.
pub fn axis_to_split(cell: &[Interval], value: &Model, guards: &[Model], bound: f64, is_solved: bool) -> Option<usize> {
    let mut blame = vec![0.0; cell.len()];
    let mut is_rounding = true;
    for (index, model) in [value].into_iter().chain(guards).enumerate() {
        let total: f64 = model.blame.iter().sum();
        let noise = 0.25 * model.offset.width() + if index == 0 { 1e-15 * bound.abs() } else { 0.0 };
        if !(model.offset.is_bounded() && total <= noise) {
            is_rounding = false;
            blame.iter_mut().zip(&model.blame).for_each(|(sum, part)| *sum += part / total);
        }
    }
    if is_rounding && is_solved {
        return None;
    }
    let is_usable = blame.iter().all(|part| part.is_finite()) && blame.iter().any(|&part| part > 0.0);
    // Either factor of a product can be blamed for it, so width counts too, which keeps boxes from becoming slivers.
    let score = |&j: &usize| cell[j].width() * if is_usable { blame[j] } else { 1.0 };
    let is_divisible = |&j: &usize| cell[j].width() > 1e-15 * cell[j].magnitude() && cell[j].width() > 1e-150;
    (0..cell.len()).max_by(|a, b| score(a).total_cmp(&score(b))).filter(is_divisible)
}

/// The middle of a range; the geometric one if its ends differ much in size.
pub fn cut_point(range: Interval) -> f64 {
    let (near, far) = (range.abs().lower(), range.magnitude());
    if near > 0.0 && far > 16.0 * near { (near.sqrt() * far.sqrt()).copysign(range.upper()) } else { range.midpoint() }
}

/// How far the outside is pushed from `near`, in ever longer steps; none once its growth is given up on.
pub fn next_distance(near: f64, first: f64) -> Option<f64> {
    const MAX_EXPANSION: f64 = 1e16;
    let expansion = near / first;
    (expansion <= MAX_EXPANSION).then(|| near * 8.0 * expansion.sqrt().sqrt())
}

/// Whether some side of a box became so much shorter that cutting it can wait.
pub fn has_shrunk(before: &[Interval], after: &[Interval]) -> bool {
    before.iter().zip(after).any(|(before, after)| after.width() < 0.75 * before.width())
}
