//! Theorem 2: the generalization bound for Lipschitz regularization.

use serde_json::Value;

use super::peeling::{Count, Mutant, Peeled};
use super::setting::{Change, Family, Guarantee, ORDER_1, ORDER_1_METHOD, holds};
use super::sharp::{far_tail, many_subsets};
use crate::checks::prelude::*;

pub fn claim() -> Claim {
    let claim = Claim::new("gao/theorem-2", "A Lipschitz penalty of order n^(-1/2) bounds the true loss").method(&format!(
        r"{ORDER_1_METHOD} The sub-root function is $\sqrt{{r r_*}}$, where $\sqrt{{r_*}}$ is the Rademacher average of
          0 and the members divided by their norms, plus any excess."
    ));
    let statement = Peeled {
        name: "bound",
        statement: r"Let the law satisfy $T_1(\tau)$, let every member of $F$ be $\kappa$-Lipschitz, and let $r_*$ be
            the fixed point of a sub-root bound on the Rademacher average localized by $\|f\|_{Lip}^2$. With probability
            at least $1 - \lceil \log_2(\kappa \sqrt{\tau t n}) \rceil e^{-t}$ every $f$ has $E f - E_n f \le
            2 (\sqrt{\tau t/n} + 2 \sqrt{r_*} + 1/(n \sqrt{r_*})) \|f\|_{Lip} + 4 r_* + 2/n$.",
        whole_space: false,
        check: |count, change| bound(ORDER_1, count, change),
        corner: corner(),
        mutants: vec![
            Mutant("τ/16", Change::Tau(1, 16), far_tail()),
            Mutant("√r*/4", Change::Complexity(1, 4), many_subsets()),
        ],
    };
    statement
        .add_to(claim)
        .step(
            "rescaled class",
            r"Each $g = f \sqrt{r} / \max(\sqrt{r}, \|f\|_{Lip})$ has $\|g\|_{Lip} \le r$.",
            rescaled(1).starting_from(json!({ "r": "1/4", "norm of f": 1 })),
        )
        .finding(
            Weight::Slip,
            r"A square is missing: the norm is at most $\sqrt{r}$, which exceeds $r$ below 1.",
            r"The proof needs only that $\|g\|_{Lip}^2 \le r$ and $\|g\|_{Lip} \le \kappa$, so the theorem is unharmed.",
        )
        .repair("rescaled class, squared", r"$\|g\|_{Lip}^2 \le r$.", rescaled(2))
        .mutant("rescaled class, cubed", rescaled(3).starting_from(json!({ "r": 4, "norm of f": 2 })))
        .uses("gao/lemma-4", &["bound"])
        .uses("gao/lemma-13", &["bound"])
}

/// One function on two points, with `κ √(τtn)` just below 1.
pub fn corner() -> Value {
    json!({
        "family": "table", "points": 2, "weights": [1, 15], "class": [{ "f": [-16, 0] }], "n": 1, "spacing": [16],
        "t": "1/100", "excess": 0,
    })
}

/// The theorem on some families.
pub fn bound(families: &'static [Family], count: Count, change: Change) -> ForAll {
    holds(families, change, move |case, setting| {
        let (constants, n) = (&setting.constants, setting.constants.n());
        let events = count.shells(case, &constants.span())?;
        let root = setting.root(case)?;
        let slope = 2 * (constants.radius() + 2 * &root + 1 / (&n * &root));
        Ok(Guarantee { slope, remainder: 4 * root.square() + 2 / n, events })
    })
}

fn rescaled(power: i64) -> ForAll {
    for_all(move |case| {
        let (level, norm) = (case.number("r", "(0, 100]")?, case.number("norm of f", "(0, 100]")?);
        // Squares keep the common case of equality exact.
        let squared = norm.pow(2) * &level / level.clone().max(norm.pow(2));
        Ok(at_most(Real::from(squared.pow(power)).sqrt(), level).named(format!("‖g‖^{power}"), "r"))
    })
    .instances(100)
}
