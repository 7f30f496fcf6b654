//! The rules that the proofs of a worst case and of a supremum share.

use super::limits::BASE_WORK;
use crate::bound::{Aim, Atom, Goal, InnerProblem, Obstacle, Penalty, Piecewise, PreparedLoss, Slice};
use crate::certificate::Rejection;
use crate::number::{Extended, Ratio, Real};

impl From<Obstacle> for Rejection {
    fn from(obstacle: Obstacle) -> Rejection {
        match obstacle {
            Obstacle::Undefined(fault) => Rejection::new("defined", fault),
            Obstacle::Invalid(cause) => malformed(cause),
        }
    }
}

pub fn malformed(cause: String) -> Rejection {
    Rejection::new("problem", cause)
}

/// Whether the function less the penalty is shown to stay below a ceiling, before the work reaches a limit.
fn is_ceiling(inner: &InnerProblem, penalty: &Penalty, ceiling: &Ratio, limit: u64, work: &mut u64) -> bool {
    let room = ceiling - &inner.level;
    let goal = Goal::new(Aim::Stated(room.to_f64_bounds().0), limit.saturating_sub(*work));
    !room.is_negative() && *work < limit && inner.supremum(penalty, goal, work).bound <= room.into()
}

/// The same for all the inner problems of an atom whose loss is no sum. A branch's toll is charged as a constant.
pub fn is_ceiling_of(
    atom: &Atom,
    inners: &[InnerProblem],
    penalty: &Penalty,
    ceiling: &Ratio,
    limit: u64,
    work: &mut u64,
) -> bool {
    let PreparedLoss::Branched(branches) = &atom.loss else {
        return is_ceiling(&inners[0], penalty, ceiling, limit, work);
    };
    branches.all.iter().zip(inners).all(|(branch, inner)| {
        let ceiling = ceiling + &penalty.multiplier * branch.entry_cost(penalty);
        is_ceiling(inner, &branch.penalty(penalty), &ceiling, limit, work)
    })
}

/// The lower bound that an enclosure gives; none if it may be undefined.
pub fn lower_end(value: Real) -> Extended {
    if value.is_defined() { value.lower().clone() } else { Extended::NegativeInfinity }
}

/// Rejects a ceiling unless it `holds`.
pub fn demand_ceiling(holds: bool, ceiling: &Ratio) -> Result<(), Rejection> {
    Rejection::unless(holds, "ceiling", || format!("the ceiling {:.17} could not be established", Real::from(ceiling)))
}

/// Demands that the function less the penalty nowhere exceed a ceiling.
pub fn check_ceiling(
    inner: &InnerProblem,
    penalty: &Penalty,
    ceiling: &Ratio,
    work: &mut u64,
) -> Result<(), Rejection> {
    demand_ceiling(is_ceiling(inner, penalty, ceiling, BASE_WORK, work), ceiling)
}

/// A lower bound on the gain for each unit of cost, far along a ray.
pub fn rate_along(piecewise: &Piecewise, start: &[Ratio], direction: &[Ratio], penalty: &Penalty) -> Option<Real> {
    rate_in(&piecewise.slice, [start, direction], penalty, |start, direction, order| {
        piecewise.rate(start, direction, order)
    })
}

/// The same, from a function's rate of growth along a ray in a slice's variables.
pub fn rate_in(
    slice: &Slice,
    [start, direction]: [&[Ratio]; 2],
    penalty: &Penalty,
    rate: impl Fn(&[Ratio], &[Ratio], &Ratio) -> Extended,
) -> Option<Real> {
    let (start, direction) = slice.locate(start).zip(slice.locate_direction(direction))?;
    let order = penalty.order.finite().filter(|_| !direction.iter().all(Ratio::is_zero))?;
    Some(match rate(&start, &direction, order) {
        Extended::Infinity => Real::INFINITY,
        rate => Real::from(rate) / penalty.norm.power(&direction, order),
    })
}

pub fn off_the_domain() -> Rejection {
    Rejection::new("ray", "the ray leaves the domain, changes a fixed coordinate, or has no direction or finite cost")
}

pub fn out_of_reach() -> Rejection {
    Rejection::new("point", "the point is not in the domain, or out of reach")
}
