//! One loss that falls off a cliff far out in the tail, where it is no steeper again than in the bulk.

use super::setting::{Failure, Profile};
use crate::checks::prelude::*;
use crate::stats::tails::normal_above;
use crate::theorems::gao::laws::gaussian_t2;

const CLIFF: &str = r"Under $N(0, 1)$ take $f(z) = -z - H s(z)$, where $s$ rises from 0 at $a$ to 1 at $a + W$ along
    two parabolas. So $\hbar = 4H/W^2$, and the slope has size 1 off the cliff and at most $1 + 2H/W$ on it. With
    $q = P(z > a)$, the gap exceeds $H/n - Hq$ if one draw is beyond the cliff and the others, all before it, have a
    positive sum. With at most $k$ draws beyond $a$ it is at most $\bar z + Hk/n$.";

/// Reads the loss.
pub fn profile(case: &mut Case) -> Outcome<Profile> {
    let (height, size) = (case.number("H", "(0, 1000]")?, case.integer("n", 1..=2000)?);
    let (edge, width) = (case.number("a", "[1, 10]")?, case.number("W", "[1, 10]")?);
    case.closed_form(CLIFF);
    let (near, far) = (normal_above(&(&edge).into()), normal_above(&(&edge + &width).into()));
    let (n, root_n, steepest) = (size as i64, Real::integer(size).sqrt(), 1 + 2 * &height / &width);
    let moment = |power| Real::ONE.hull(&(1 + &near * steepest.pow(power)));
    let (gradient, kurtosis) = (moment(2).sqrt(), moment(4).sqrt());
    let (reach, smoothness) = ((1 + near.sqrt() * &height) / (2 * &root_n), 4 * &height / width.pow(2));
    let tail = move |bound: &Real| {
        let (crowded, step) = (&near * n, &height / n);
        let one_beyond = &far * n * (ratio(1, 2) - &crowded).max(0);
        let least = if bound.is_below(&step - &near * &height) { one_beyond } else { Real::ZERO };
        let most = |k: i64| crowded.powi(k + 1) + normal_above(&((bound - &step * k) * &root_n));
        least.hull(&Real::smallest([0, 1, 4, 12].map(most)).min(1))
    };
    Ok(Profile {
        highest_level: 120,
        lipschitz: (&steepest).into(),
        gradient,
        sample_gradient: Real::ONE,
        smoothness: smoothness.into(),
        gradient_average: Real::ZERO,
        gradient_ratio: steepest.pow(2).into(),
        kurtosis,
        average: Real::ZERO,
        reach,
        cover: Real::ONE,
        ..Profile::new(size, gaussian_t2(case, &Ratio::ONE)?, Failure::LargestGap(Box::new(tail)))
    })
}
