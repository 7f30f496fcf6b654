//! The unit balls that are polyhedra.

use crate::problem::Norm;

/// The most coordinates for which every corner of the cube is listed.
const MAX_CORNERS_DIMENSION: usize = 10;

/// The corners of the unit ball of the l1 or the max norm, up to sign, unless they are too many.
pub fn corners(norm: Norm, dimension: usize) -> Option<Vec<Vec<f64>>> {
    match norm {
        Norm::L1 => Some((0..dimension).map(|j| (0..dimension).map(|i| f64::from(i == j)).collect()).collect()),
        Norm::Max if (1..=MAX_CORNERS_DIMENSION).contains(&dimension) => {
            let corner = |signs: usize| (0..dimension).map(|j| if signs >> j & 1 == 1 { -1.0 } else { 1.0 }).collect();
            Some((0..1 << (dimension - 1)).map(corner).collect())
        }
        _ => None,
    }
}
