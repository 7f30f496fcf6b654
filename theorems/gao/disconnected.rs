//! A sample space in two pieces, across which a loss with a small and constant gradient may jump.
//!
//! Any reader supplies that a set along which gradients are integrated is convex, so these failures are remarks.

use super::causes::{DISCONNECTED, Explained};
use super::inequalities::fails_at_most;
use super::laws::gaussian_t2;
use crate::checks::prelude::*;
use crate::stats::tails::normal_above;

const JUMP: &str = r"On the line without 0, $f(z) = J\, 1_{z > 0} + g z$ has the gradient $g$, so every $\hbar > 0$ is
    valid, and one loss has $\mathrm{Rad}(F) = \mathrm{Rad}(G) = 0$. Under $N(0, 1)$ with $n = 1$ its gap is
    $J/2 - g z$ for $z < 0$, and negative for $z > 0$.";

/// Gives the last remark its finding.
pub fn explained(claim: Claim) -> Claim {
    claim.fails_by(
        DISCONNECTED,
        r"The paper lets $\mathcal{Z}$ be any subset of a Banach space. Between two pieces of it a loss may jump,
          however small its gradient is on each.",
        r"Nothing is affected on a convex $\mathcal{Z}$, which is surely meant.",
    )
}

/// Adds the remark on the bound of order 2 for one loss, on a set that is not convex.
pub fn remark(claim: Claim) -> Claim {
    let statement = r"Let $P$ satisfy $T_2(\tau)$, and let $f$ have an $\hbar$-Lipschitz gradient on a set $\mathcal{Z}$
        that need not be convex. With probability at least $1 - e^{-t}$,
        $E f - E_n f \le \sqrt{\tau t/n}\, (E \|\nabla f\|^2)^{1/2} + \hbar \tau t/n$.";
    explained(claim.remark("on any set", statement, one_loss()))
}

fn one_loss() -> ForAll {
    for_all(|case| {
        let (jump, slope) = (case.number("J", "(0, inf)")?, case.number("g", "(0, inf)")?);
        let (smoothness, t) = (case.number("ħ", "(0, inf)")?, case.number("t", "(0, 40]")?);
        case.show("the law P", "N(0, 1), on the line without 0");
        case.show("f", format_args!("{slope} z, plus {jump} where z > 0"));
        case.closed_form(JUMP);
        let squared_radius = gaussian_t2(case, &Ratio::ONE)? * &t;
        let allowed = Real::from(&squared_radius).sqrt() * &slope + smoothness * squared_radius;
        case.show("the largest gap allowed", &allowed);
        Ok(fails_at_most(normal_above(&((allowed - jump / 2) / slope).max(0)), "e^(−t)", t))
    })
    .starting_from(json!({ "J": 16, "g": "1/10", "ħ": 1, "t": 3 }))
}
