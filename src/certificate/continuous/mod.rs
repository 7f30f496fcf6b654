//! Checks proofs about continuous domains.
//!
//! A lower bound is a distribution, a point or a ray, at which the function is evaluated. An upper
//! bound is a stated ceiling, toward which the domain is refined with the rules of [`crate::bound`].

mod supremum;
mod worst_case;

pub(crate) use supremum::HasObjectives;
pub use supremum::SupremumProof;
pub use worst_case::{ContinuousProof, Escape, Move};

use super::Rejection;
use crate::bound::{Aim, Goal, InnerProblem, Obstacle, Penalty, Piecewise};
use crate::number::{Extended, Ratio, Real};

/// The most work spent on the ceilings of one proof.
const BUDGET: u64 = 40_000_000;

impl From<Obstacle> for Rejection {
    fn from(obstacle: Obstacle) -> Rejection {
        match obstacle {
            Obstacle::Undefined(fault) => Rejection::new("defined", fault),
            Obstacle::Invalid(cause) => malformed(cause),
        }
    }
}

fn malformed(cause: String) -> Rejection {
    Rejection::new("problem", cause)
}

/// A rational at most a value, and very near it, from which gains are measured. It is below the last digits of an
/// enclosure, so that the room under a stated ceiling does not shrink with the way in which the value was computed.
pub(crate) fn level_of(value: &Real) -> Result<Ratio, String> {
    let level = value.lower().finite().filter(|_| value.is_finite());
    let level = value.exact().cloned().or(level.map(|level| level.round_down(116)));
    level.ok_or_else(|| "the function's value at a given point is too large to work with".to_owned())
}

/// Demands that the function less the penalty nowhere exceed a ceiling.
fn check_ceiling(inner: &InnerProblem, penalty: &Penalty, ceiling: &Ratio, work: &mut u64) -> Result<(), Rejection> {
    let room = ceiling - &inner.level;
    let goal = Goal::new(Aim::Stated(room.to_f64_bounds().0), BUDGET.saturating_sub(*work));
    let holds = !room.is_negative() && *work < BUDGET && inner.supremum(penalty, goal, work).bound <= room.into();
    Rejection::unless(holds, "ceiling", || format!("the ceiling {:.17} could not be established", Real::from(ceiling)))
}

/// A lower bound on the gain for each unit of cost, far along a ray.
pub(crate) fn rate_along(
    piecewise: &Piecewise,
    start: &[Ratio],
    direction: &[Ratio],
    penalty: &Penalty,
) -> Option<Real> {
    let (start, direction) = piecewise.slice.locate(start).zip(piecewise.slice.locate_direction(direction))?;
    let order = penalty.order.finite().filter(|_| !direction.iter().all(Ratio::is_zero))?;
    Some(match piecewise.rate(&start, &direction, order) {
        Extended::Infinity => Real::INFINITY,
        rate => Real::from(rate) / penalty.norm.power(&direction, order),
    })
}

fn off_the_domain() -> Rejection {
    Rejection::new("ray", "the ray leaves the domain, changes a fixed coordinate, or has no direction or finite cost")
}
