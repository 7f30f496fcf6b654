//! Display (3): the dual of the inner maximization.

use super::losses::around_origin;
use crate::checks::prelude::*;
use crate::theorems::families::tables::strong_duality;
use crate::theorems::families::{gain, whole_orders};

pub fn claim() -> Claim {
    let fractional = || vec![Order::ONE, Order::of(2, 1), Order::of(3, 2), Order::of(7, 3)];
    Claim::new("gao/duality", "The worst case equals its dual, whose minimum is attained")
        .method(
            r"The space is a few points with a tabulated loss. The primal is a linear program, solved by good_lp. The
              dual is the printed formula, evaluated at 0 and at each of its kinks, so its minimum is attained. The
              radius is positive, as the cited result presupposes. At radius 0 a minimizer $\lambda$ would give
              $\mathcal{R}(\rho) \le \lambda \rho^p$ at every radius; for $f(z) = z$ and $p = 2$ at $\rho = 1/t$ these
              are $1/t$ and $\lambda/t^2$.",
        )
        .statement(
            "dual",
            r"For $\rho > 0$ the worst case equals $\min_{\lambda \ge 0} \{\lambda \rho^p + E_Q \sup_{\tilde z}
              (f(\tilde z) - \lambda \|\tilde z - z\|^p)\}$; here with rational costs.",
            strong_duality(whole_orders(), true, Ground::budget),
        )
        .mutant("the radius without its power", strong_duality(whole_orders(), true, |_, radius| radius.into()))
        .mutant("a minimizer at radius 0 too", minimizer_at_radius_zero())
        .statement(
            "dual at any order",
            r"For $\rho > 0$ the worst case equals that minimum at fractional orders and with Euclidean costs too.",
            strong_duality(fractional(), false, Ground::budget),
        )
        .mutant(
            "a budget 1% larger",
            strong_duality(fractional(), false, |ground, radius| ground.budget(radius) * ratio(101, 100)),
        )
}

fn minimizer_at_radius_zero() -> ForAll {
    bounded_on_family(PowerLaw::new(ratio(1, 2), -1), PowerLaw::new(1, -2), [1, 10, 100], |case, t| {
        Ok((gain(case, &around_origin("z", Order::of(2, 1), 1 / t)?)?, t.pow(-2).into()))
    })
}
