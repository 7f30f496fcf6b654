//! Lemma 4: peeling puts each member's own Lipschitz norm in the bound.

use super::families::{ORDER_1, ORDER_1_METHOD, holds};
use super::guarantee::{Guarantee, Penalty, RADEMACHER};
use super::peeling::{Count, Mutant, PeelingBound, with_shells};
use super::setting::Change;
use super::sharp::{far_tail, many_subsets};
use crate::checks::prelude::*;

const BOUND: &str = r"If the law satisfies $T_1(\tau)$ and every member of $F$ is $\kappa$-Lipschitz, then with
    probability at least $1 - \lceil \log_2(\kappa \sqrt{\tau t n}) \rceil e^{-t}$ every $f$ has $E f - E_n f \le 2
    \sqrt{\tau t/n} \|f\|_{Lip} + 2 \mathrm{Rad}(F) + 1/n$.";

pub fn claim() -> Claim {
    let claim = Claim::new("gao/lemma-4", "Peeling bounds each gap by the member's own Lipschitz norm");
    let statement = PeelingBound {
        name: "bound",
        statement: &format!("{BOUND} {RADEMACHER}"),
        whole_space: false,
        check: bound,
        zero_count: json!({
            "family": "table", "points": 2, "weights": [1, 1], "class": [{ "f": [0, 8] }], "n": 1, "spacing": [1],
            "t": "1/32",
        }),
        mutants: vec![
            Mutant("τ/10", Change::Tau(1, 10), far_tail()),
            Mutant("1.25 Rad(F)", Change::Complexity(5, 8), many_subsets()),
        ],
    };
    with_shells(statement.add_to(claim.method(ORDER_1_METHOD))).uses("gao/lemma-3", &["bound"])
}

fn bound(count: Count, change: Change) -> ForAll {
    holds(ORDER_1, change, move |case, setting| {
        let constants = &setting.constants;
        Ok(Guarantee {
            events: count.shells(case, constants)?,
            slope: vec![("2√(τt/n)", 2 * constants.radius())],
            penalty: Penalty::LIPSCHITZ,
            remainder: vec![("2Rad(F)", 2 * setting.average(case)), ("1/n", (1 / constants.n()).into())],
        })
    })
}
