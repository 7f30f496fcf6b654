//! A class that is nearly flat under the law, but has a steep member wherever a draw falls. Here `Rad(G)` is needed.

use super::setting::{Failure, Profile};
use crate::checks::prelude::*;
use crate::stats::tails::{chi_mean, normal_above};
use crate::theorems::gao::laws::gaussian_t2;

const GATED: &str = r"Let $u \sim N(0, 1)$, let $x$ be uniform on $[0, 1]^d$, and let $n = 1$. The members are
    $H K \tanh(u/K) (b + s_a(x))$ with $K = 10^6$ and $d = 10^{24}$, where $s_a(x)$ is the mean over $j$ of
    $\cos(2 \pi (x_j - a_j))$. Under the law $s_a$ has mean 0 and variance $1/(2d)$, its gradient is at most
    $2 \pi/\sqrt{d}$, and on the draw it takes any value from $-1$ to 1. So $\hbar \le 2H/K$, and to within a factor
    $1 \pm 10^{-4}$ the variation is $H b$, $\mathrm{Rad}(F) = H\, E|u|$, $\mathrm{Rad}(G) = (1 + b)^2/(2 b^2)$, and for
    $|u| \le 100$ the largest gap is $H (|u| - b u)$.";

/// Reads the class.
pub fn profile(case: &mut Case) -> Outcome<Profile> {
    let (height, base) = (case.number("H", "(0, 10000]")?, case.number("b", "[1/100, 1/2]")?);
    case.closed_form(GATED);
    case.cite(Fact::TALAGRAND_ON_A_CUBE);
    let nearly = Real::between(ratio(9999, 10_000), ratio(10_001, 10_000));
    let (average, ratio_bound) = (chi_mean(1) * &height * &nearly, ((1 + &base) / &base).pow(2) * &nearly);
    let (slopes, error) = ([&height * (1 + &base), &height * (1 - &base)], nearly.clone());
    let beyond = move |u: Real| match u.is_at_most(99) {
        true => normal_above(&(u * &error)),
        false => Real::ZERO.hull(&normal_above(&u.min(99))),
    };
    let tail = move |bound: &Real| slopes.iter().map(|slope| beyond(bound / slope)).sum();
    Ok(Profile {
        lipschitz: &height * (1 + &base) * &nearly,
        gradient: &height * base * nearly,
        smoothness: (height / 500_000).into(),
        gradient_average: &ratio_bound / 2,
        gradient_ratio: ratio_bound,
        reach: average.clone(),
        average,
        ..Profile::new(1, gaussian_t2(case, &Ratio::ONE)?, Failure::LargestGap(Box::new(tail)))
    })
}
