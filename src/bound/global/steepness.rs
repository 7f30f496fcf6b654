//! The inner problem at order 1, for a multiplier that is not between a function's rate of growth and its steepness.
//!
//! If the multiplier is at least the Lipschitz constant, no move pays. If it is below the rate along a ray, the
//! supremum is infinite. For a convex function on the whole space the two meet, and nothing is left to subdivide.

use std::cell::OnceCell;

use itertools::Itertools;

use super::slopes::Slopes;
use crate::bound::region::moves::Ray;
use crate::bound::region::penalty::Penalty;
use crate::bound::region::slice::Slice;
use crate::expr::Expr;
use crate::number::{Extended, Ratio, Real};
use crate::problem::Norm;

/// A function of a slice's variables, in one piece.
pub struct Steepness {
    function: Expr,
    /// For each norm, an upper bound on the Lipschitz constant, and the steepest ray that is known.
    known: [OnceCell<(Extended, Option<Ray>)>; 3],
}

impl Steepness {
    pub fn new(function: Expr) -> Steepness {
        Steepness { function, known: Default::default() }
    }

    fn measure(&self, slice: &Slice, norm: Norm, rate: impl Fn(&[Ratio]) -> Extended) -> (Extended, Option<Ray>) {
        let moving = (0..slice.dimension()).collect_vec();
        let Some(slopes) = Slopes::of(&self.function, slice, &moving) else { return (Extended::Infinity, None) };
        let ray = slopes.steepest(norm, slice, &moving).and_then(|direction| {
            let rate = (Real::from(rate(&direction)) / norm.of(&direction)).lower().finite()?.round_down(64).into();
            Some(Ray { start: vec![Ratio::ZERO; moving.len()], direction, rate })
        });
        (Extended::from_f64(slopes.largest(norm)).unwrap_or(Extended::Infinity), ray)
    }

    /// An upper bound on the supremum of the function less the penalty for the move from an origin, with a ray if
    /// that is infinite; none if the steepness does not settle it. `rate` bounds the growth along a direction below.
    pub fn settle(
        &self,
        slice: &Slice,
        origin: &[Ratio],
        penalty: &Penalty,
        rate: impl Fn(&[Ratio]) -> Extended,
    ) -> Option<(Real, Option<Ray>)> {
        penalty.order.finite().filter(|order| **order == 1 && slice.dimension() > 0)?;
        let (lipschitz, ray) =
            self.known[penalty.norm as usize].get_or_init(|| self.measure(slice, penalty.norm, rate));
        let multiplier = Extended::from(&penalty.multiplier);
        if multiplier >= *lipschitz {
            return Some((self.function.at(origin), None)).filter(|(value, _)| value.is_finite());
        }
        ray.as_ref().filter(|ray| multiplier < ray.rate).map(|ray| (Real::INFINITY, Some(ray.clone())))
    }
}
