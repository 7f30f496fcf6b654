//! Linear losses on a cube of high dimension, whose cover is small only because it follows the sample.

use super::level::{radius, union_fails_at_most};
use crate::checks::prelude::*;
use crate::theorems::gao::inequalities::positive;
use crate::theorems::gao::laws::cube_t2;

/// How the two sides are bounded, for the method of a claim.
pub const METHOD: &str = r"The counterexample at order 2 is the class $\theta \cdot z$, $\|\theta\| \le 1/n$, under the
    uniform law on $[-1/2, 1/2]^d$. Any two members are within $1/(n\sqrt{3})$ in $L^1(P)$, and a member's value at
    each sample point lies in one of $\lceil\sqrt{d}\rceil$ cells of width $1/n$, so $N \le \lceil\sqrt{d}\rceil^n$
    for every sample. The largest gap is $\|\bar z\|/n$, and $\|\bar z\|^2$ has mean $d/(12n)$ and variance at most
    $2d/(12n)^2$.";

const CLOSED_FORM: &str = r"The class is $\theta \cdot z$, $\|\theta\| \le 1/n$, under the uniform law on
    $[-1/2, 1/2]^d$. Any two members are within $1/(n\sqrt{3})$ in $L^1(P)$, and a member's value at each sample point
    lies in one of $\lceil\sqrt{d}\rceil$ cells of width $1/n$, so $N \le \lceil\sqrt{d}\rceil^n$ for every sample. The
    gradient penalty and the regularizer are at most $\rho \|\theta\|$, where $\rho = \sqrt{\tau t/n}$, and every
    $\hbar > 0$ is valid. The largest gap is $\|\bar z\|/n$, so the bound fails when the sample mean has
    $\|\bar z\| > A = \rho + \hbar \tau t + 2$. Now $\|\bar z\|^2$ has mean $m = d/(12n)$ and variance at most
    $v = 2d/(12n)^2$, so for $A^2 < m$ this has probability at least $1 - v/(v + (m - A^2)^2)$.";

/// The claim that, but with probability `N e^(−t)`, no gap exceeds `ρ‖θ‖ + (ħτt + 2)/n`.
///
/// For a linear loss, `ρ‖θ‖` is both the gradient penalty and the regularizer, and every ħ > 0 is valid.
pub fn uniform_bound() -> ForAll {
    for_all(|case| {
        let (size, dimension) = (case.integer("n", 1..=100)?, case.integer("d", 1..=100_000)?);
        let (t, smoothness) = (case.number("t", "(0, 1000]")?, case.number("hbar", "(0, 1]")?);
        let tau = cube_t2(case, &Ratio::ONE)?;
        let count = Real::integer(dimension).sqrt().ceil().powi(size as i64);

        let allowed = radius(size, &t, &tau) + smoothness * &tau * &t + 2;
        let variance = 1 / Ratio::integer(12 * size);
        let margin = Ratio::integer(dimension) * &variance - allowed.square();
        case.require("the mean of ‖z̄‖² is above what the bound allows", positive(&margin))?;
        case.closed_form(CLOSED_FORM);
        case.cite(Fact::CANTELLI);
        let spread = Ratio::integer(2 * dimension) * variance.pow(2);
        let success = &spread / (margin.square() + &spread);

        case.show("the law P", format_args!("uniform on [−1/2, 1/2]^{dimension}"));
        case.show("the class", format_args!("θ·z for every ‖θ‖ ≤ 1/{size}"));
        case.show("N, the size of a cover whatever the sample", &count);
        case.show("the largest ‖z̄‖ allowed", allowed);
        case.show("the root mean square of ‖z̄‖", Real::from(Ratio::integer(dimension) * variance).sqrt());
        Ok(union_fails_at_most((1 - success).hull(&Real::ONE), "N e^(−t)", count, t))
    })
    .starting_from(json!({ "n": 100, "d": 20_000, "t": 510, "hbar": "1/1000000" }))
}
