//! Theorem 2: the generalization bound for Lipschitz regularization.

use serde_json::Value;

use super::families::{Family, ORDER_1, ORDER_1_METHOD, holds};
use super::guarantee::{Guarantee, Penalty};
use super::peeling::{Count, Mutant, PeelingBound};
use super::setting::Change;
use super::sharp::{far_tail, many_subsets};
use crate::checks::prelude::*;

/// The hypotheses, which Corollaries 4 and 5 share.
pub const SETTING: &str = r"Let the law satisfy $T_1(\tau)$, let every member of $F$ be $\kappa$-Lipschitz, and let
    $r_*$ be the fixed point of a sub-root bound on the Rademacher average localized by $\|f\|_{Lip}^2$.";
const BOUND: &str = r"With probability at least $1 - \lceil \log_2(\kappa \sqrt{\tau t n}) \rceil e^{-t}$ every $f$ has
    $E f - E_n f \le 2 (\sqrt{\tau t/n} + 2 \sqrt{r_*} + 1/(n \sqrt{r_*})) \|f\|_{Lip} + 4 r_* + 2/n$.";
const SUB_ROOT: &str = r"The sub-root function is $\sqrt{r r_*}$, where $\sqrt{r_*}$ is the Rademacher average of 0 and
    the members divided by their norms, plus any excess.";

const REGULARIZER: &str = r"A linear function attains its Lipschitz norm at infinity, and so does a function on points
    $z_j$ when it is extended to the line as $\min_j (f(z_j) + \|f\|_{Lip} |z - z_j|)$. So
    $R_{P_n,1}(\rho; f) = \rho \|f\|_{Lip}$, by Lemma 1.";

pub fn claim() -> Claim {
    let claim = Claim::new("gao/theorem-2", "A Lipschitz penalty of order n^(-1/2) bounds the true loss")
        .method(&format!("{ORDER_1_METHOD} {SUB_ROOT}"));
    let statement = PeelingBound {
        name: "bound",
        statement: &format!("{SETTING} {BOUND}"),
        whole_space: false,
        check: |count, change| bound(ORDER_1, Penalty::LIPSCHITZ, count, change),
        zero_count: zero_count(),
        mutants: vec![
            Mutant("τ/16", Change::Tau(1, 16), far_tail()),
            Mutant("√r*/4", Change::Complexity(1, 4), many_subsets()),
        ],
    };
    statement
        .add_to(claim)
        .step(
            "rescaled class",
            r"For a level $r > 0$ and a Lipschitz $f$, the function $g = f \sqrt{r} / \max(\sqrt{r}, \|f\|_{Lip})$ has
              $\|g\|_{Lip} \le r$.",
            rescaled(1).starting_from(json!({ "r": "1/4", "norm of f": 1 })),
        )
        .finding(
            Weight::Slip,
            r"A square is missing: the norm is at most $\sqrt{r}$, which exceeds $r$ below 1.",
            r"The proof needs only that $\|g\|_{Lip}^2 \le r$ and $\|g\|_{Lip} \le \kappa$, so the theorem is
              unharmed.",
        )
        .repair("rescaled class, squared", r"$\|g\|_{Lip}^2 \le r$.", rescaled(2))
        .mutant("rescaled class, cubed", rescaled(3).starting_from(json!({ "r": 4, "norm of f": 2 })))
        .uses("gao/lemma-4", &["bound"])
        .uses("gao/lemma-13", &["bound"])
}

/// One function on two points, with `κ √(τtn)` just below 1.
pub fn zero_count() -> Value {
    json!({
        "family": "table", "points": 2, "weights": [1, 15], "class": [{ "f": [-16, 0] }], "n": 1, "spacing": [16],
        "t": "1/100", "excess": 0,
    })
}

/// The theorem on some families.
pub fn bound(families: &'static [Family], penalty: Penalty, count: Count, change: Change) -> ForAll {
    holds(families, change, move |case, setting| {
        let (constants, n) = (&setting.constants, setting.constants.n());
        let (events, root) = (count.shells(case, constants)?, setting.root(case)?);
        if penalty == Penalty::Regularizer {
            case.closed_form(REGULARIZER);
        }
        Ok(Guarantee {
            slope: vec![("2√(τt/n)", 2 * constants.radius()), ("4√r*", 4 * &root), ("2/(n√r*)", 2 / (&n * &root))],
            penalty,
            remainder: vec![("4r*", 4 * root.square()), ("2/n", (2 / n).into())],
            events,
        })
    })
}

fn rescaled(power: i64) -> ForAll {
    for_all(move |case| {
        let (level, norm) = (case.number("r", "(0, 100]")?, case.number("norm of f", "(0, 100]")?);
        // Squares keep the common case of equality exact.
        let squared = norm.pow(2) * &level / level.clone().max(norm.pow(2));
        let name = if power == 1 { "‖g‖".to_owned() } else { format!("‖g‖^{power}") };
        Ok(at_most(Real::from(squared.pow(power)).sqrt(), level).named(name, "r"))
    })
    .instances(100)
}
