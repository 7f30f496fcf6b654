//! Theorem 3: the generalization bound for gradient regularization.

use serde_json::Value;

use super::peeling::{Count, Peeled, ball_mutants};
use super::setting::{Change, Constants, Guarantee, ORDER_2, ORDER_2_METHOD, holds};
use crate::checks::prelude::*;

pub fn claim() -> Claim {
    let claim = Claim::new("gao/theorem-3", "A gradient penalty of order n^(-1/2) bounds the true loss").method(&format!(
        r"{ORDER_2_METHOD} The sub-root function is $\sqrt{{r r_*}}$, where $\sqrt{{r_*}}$ bounds the Rademacher average
          of 0 and the members divided by their variations, plus any excess."
    ));
    let statement = Peeled {
        name: "bound",
        statement: r"Let the law satisfy $T_2(\tau)$, let the gradients be $\hbar$-Lipschitz with root mean squares
            $V(f) \le \kappa$, let $G$ hold the functions $\|\nabla f\|^2/V(f)^2$, and let $r_*$ be the fixed point of
            a sub-root bound on the Rademacher average localized by $V(f)^2$. Put
            $c = 2 + \hbar \tau t + 2 \mathrm{Rad}(G)$, $\epsilon_n = 4 r_* + c/n$ and
            $\rho_n = 2 \sqrt{\tau t/n} (1 + 2 \mathrm{Rad}(G)) + 4 \sqrt{r_*} + c/(n \sqrt{r_*})$. With probability at
            least $1 - \lceil \log_2(\kappa \sqrt{\tau t n}) \rceil e^{-t}$ every $f$ has
            $E f - E_n f \le \rho_n V(f) + \epsilon_n$.",
        whole_space: false,
        check: bound,
        corner: corner(),
        mutants: ball_mutants(),
    };
    statement.add_to(claim).uses("gao/lemma-15", &["bound"]).uses("gao/lemma-13", &["bound"])
}

/// The linear functions of a standard normal variable, with `κ √(τtn) = 1`.
pub fn corner() -> Value {
    json!({ "family": "ball", "d": 1, "s": 1, "B": 1, "n": 1, "t": "1/2" })
}

/// The theorem's guarantee, given `√r*` and the count of shells.
pub fn guarantee(constants: &Constants, root: &Real, shells: Real) -> Guarantee {
    let tail = (1 + constants.curvature() + constants.inflation()) / constants.n();
    Guarantee {
        slope: 2 * constants.radius() * constants.inflation() + 4 * root + &tail / root,
        remainder: 4 * root.square() + tail,
        events: shells,
    }
}

fn bound(count: Count, change: Change) -> ForAll {
    holds(ORDER_2, change, move |case, setting| {
        let shells = count.shells(case, &setting.constants.span())?;
        Ok(guarantee(&setting.constants, &setting.root(case)?, shells))
    })
}
