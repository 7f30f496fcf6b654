//! Rays along which a function may grow without bound.

use itertools::Itertools;

use crate::bound::{Aim, Goal, InnerProblem, Penalty, Ray, Supremum};
use crate::number::{Extended, Ratio};
use crate::problem::Norm;

/// Starts and directions, in the variables, suggested by a supremum that has no finite bound. The simplest come first.
pub fn suggested(inner: &InnerProblem, supremum: &Supremum) -> Vec<(Vec<Ratio>, Vec<Ratio>)> {
    if let Some(ray) = &supremum.ray {
        return vec![(inner.end_of(&ray.start), ray.direction.clone())];
    }
    let offset = &supremum.maximizer.offset;
    let onward = inner.piecewise.slice.recede(offset.clone());
    let Some(longest) = onward.iter().map(Ratio::abs).max().filter(Ratio::is_positive) else { return Vec::new() };
    let rounded = |steps: i64| onward.iter().map(|by| (by * steps / &longest + Ratio::ONE / 2).floor()).collect_vec();
    let rays = [1, 2, 12, 840, 1 << 30].map(rounded).into_iter().flat_map(|direction| {
        let across = offset
            .iter()
            .zip(&direction)
            .map(|(by, along)| if along.is_zero() { by.simplified(4) } else { Ratio::ZERO });
        let starts = [inner.origin.clone(), inner.end_of(&across.collect_vec()), inner.end_of(offset)];
        starts.map(|start| (start, direction.clone()))
    });
    rays.unique().collect()
}

/// A ray along which a quadratic piece curves upward, however narrow the cone of such rays is.
///
/// It outgrows every order below 2 in every norm, so it is sought in the max norm, where the search is exact.
pub fn curving_up(inner: &InnerProblem, work: &mut u64) -> Option<Ray> {
    let (piecewise, penalty) = (&inner.piecewise, Penalty::free(Norm::Max));
    if piecewise.is_piecewise_affine() {
        return None;
    }
    let exact = InnerProblem::new(piecewise.clone(), inner.origin.clone(), inner.level.clone(), &penalty, true);
    let supremum = exact.supremum(&penalty, Goal::new(Aim::Stated(f64::INFINITY), 0), work);
    supremum.ray.filter(|ray| ray.rate == Extended::Infinity)
}
