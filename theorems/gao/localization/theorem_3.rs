//! Theorem 3: the generalization bound for gradient regularization.

use serde_json::Value;

use super::families::{ORDER_2, ORDER_2_METHOD, holds};
use super::guarantee::{Constants, Events, Guarantee, Penalty, RADEMACHER};
use super::peeling::{Count, PeelingBound, ball_mutants};
use super::setting::Change;
use crate::checks::prelude::*;

/// The hypotheses on the gradients, and the class `G`.
pub const GRADIENTS: &str = r"Let the gradients be $\hbar$-Lipschitz with root mean squares $V(f) \le \kappa$ under the
    law, and let $G$ hold the functions $\|\nabla f\|^2/V(f)^2$.";
/// The hypotheses on the law and on the complexity.
pub const SETTING: &str = r"Let the law satisfy $T_2(\tau)$, and let $r_*$ be the fixed point of a sub-root bound on the
    Rademacher average localized by $V(f)^2$.";
/// The radius and the remainder.
pub const RADIUS: &str = r"Put $c = 2 + \hbar \tau t + 2 \mathrm{Rad}(G)$, $\epsilon_n = 4 r_* + c/n$ and $\rho_n = 2
    \sqrt{\tau t/n} (1 + 2 \mathrm{Rad}(G)) + 4 \sqrt{r_*} + c/(n \sqrt{r_*})$.";
const BOUND: &str = r"With probability at least $1 - \lceil \log_2(\kappa \sqrt{\tau t n}) \rceil e^{-t}$ every $f$ has
    $E f - E_n f \le \rho_n V(f) + \epsilon_n$.";
const SUB_ROOT: &str = r"The sub-root function is $\sqrt{r r_*}$, where $\sqrt{r_*}$ bounds the Rademacher average of 0
    and the members divided by their variations, plus any excess.";

pub fn claim() -> Claim {
    let claim = Claim::new("gao/theorem-3", "A gradient penalty of order n^(-1/2) bounds the true loss")
        .method(&format!("{ORDER_2_METHOD} {SUB_ROOT}"));
    let statement = PeelingBound {
        name: "bound",
        statement: &format!("{GRADIENTS} {SETTING} {RADIUS} {BOUND} {RADEMACHER}"),
        whole_space: false,
        check: bound,
        zero_count: zero_count(),
        mutants: ball_mutants(),
    };
    statement.add_to(claim).uses("gao/lemma-15", &["bound"]).uses("gao/lemma-13", &["bound"])
}

/// The linear functions of a standard normal variable, with `κ √(τtn) = 1`.
pub fn zero_count() -> Value {
    json!({ "family": "ball", "d": 1, "s": 1, "B": 1, "n": 1, "t": "1/2" })
}

/// The theorem's guarantee, given `√r*` and the count of shells.
pub fn guarantee(constants: &Constants, root: &Real, events: Events) -> Guarantee {
    let (n, radius, average) = (constants.n(), constants.radius(), &constants.gradient_average);
    let (constant, curvature, complexity) = (Real::from(2 / &n), constants.curvature() / &n, 2 * average / n);
    let slope = vec![
        ("2√(τt/n)", 2 * &radius),
        ("4√(τt/n) Rad(G)", 4 * radius * average),
        ("4√r*", 4 * root),
        ("2/(n√r*)", &constant / root),
        ("ħτt/(n√r*)", &curvature / root),
        ("2Rad(G)/(n√r*)", &complexity / root),
    ];
    let remainder =
        vec![("4r*", 4 * root.square()), ("2/n", constant), ("ħτt/n", curvature), ("2Rad(G)/n", complexity)];
    Guarantee { slope, penalty: Penalty::Variation("V(f)"), remainder, events }
}

fn bound(count: Count, change: Change) -> ForAll {
    holds(ORDER_2, change, move |case, setting| {
        let shells = count.shells(case, &setting.constants)?;
        case.show("Rad(G)", &setting.constants.gradient_average);
        Ok(guarantee(&setting.constants, &setting.root(case)?, shells))
    })
}
