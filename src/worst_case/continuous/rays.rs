//! Rays along which a function may grow without bound.

use itertools::Itertools;

use crate::bound::{Aim, Goal, Landscape, Peak, Penalty, Ray};
use crate::number::{Extended, Ratio};
use crate::transport::Norm;

/// Starts and directions, in the variables, suggested by a peak that has no finite bound. The simplest come first.
pub fn suggested(landscape: &Landscape, peak: &Peak) -> Vec<(Vec<Ratio>, Vec<Ratio>)> {
    if let Some(ray) = &peak.ray {
        return vec![(landscape.end_of(&ray.start), ray.direction.clone())];
    }
    let offset = &peak.spot.offset;
    let onward = landscape.terrain.slice.recede(offset.clone());
    let Some(longest) = onward.iter().map(Ratio::abs).max().filter(Ratio::is_positive) else { return Vec::new() };
    let rounded = |steps: i64| onward.iter().map(|by| (by * steps / &longest + Ratio::ONE / 2).floor()).collect_vec();
    let rays = [1, 2, 12, 840, 1 << 30].map(rounded).into_iter().flat_map(|direction| {
        let across = offset
            .iter()
            .zip(&direction)
            .map(|(by, along)| if along.is_zero() { by.simplified(4) } else { Ratio::ZERO });
        let starts = [landscape.origin.clone(), landscape.end_of(&across.collect_vec()), landscape.end_of(offset)];
        starts.map(|start| (start, direction.clone()))
    });
    rays.unique().collect()
}

/// A ray along which a quadratic piece curves upward, however narrow the cone of such rays is.
///
/// It outgrows every order below 2 in every norm, so it is sought in the max norm, where the search is exact.
pub fn curving_up(landscape: &Landscape, work: &mut u64) -> Option<Ray> {
    let (terrain, penalty) = (&landscape.terrain, Penalty::free(Norm::Max));
    if terrain.is_piecewise_affine() {
        return None;
    }
    let exact = Landscape::new(terrain.clone(), landscape.origin.clone(), landscape.level.clone(), &penalty, true);
    let peak = exact.peak(&penalty, Goal::new(Aim::Stated(f64::INFINITY), 0), work);
    peak.ray.filter(|ray| ray.rate == Extended::Infinity)
}
