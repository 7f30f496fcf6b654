//! Lemma 15: peeling puts each member's own gradient norm in the bound.

use super::peeling::{Count, Mutant, Peeled, with_shells};
use super::setting::{Change, Guarantee, ORDER_2, ORDER_2_METHOD, holds};
use super::sharp::{far_tail, high_dimension, paraboloid};
use super::theorem_3;
use crate::checks::prelude::*;

pub fn claim() -> Claim {
    let claim = Claim::new("gao/lemma-15", "Peeling bounds each gap by the member's own gradient norm");
    let statement = Peeled {
        name: "bound",
        statement: r"In the setting of Lemma 14, let $V(f) \le \kappa$. With probability at least
            $1 - \lceil \log_2(\kappa \sqrt{\tau t n}) \rceil e^{-t}$ every $f$ has $E f - E_n f \le
            2 \sqrt{\tau t/n} (1 + 2 \mathrm{Rad}(G)) V(f) + 2 \mathrm{Rad}(F) + (\hbar \tau t + 1 + 2 \mathrm{Rad}(G))/n$.",
        whole_space: false,
        check: bound,
        corner: theorem_3::corner(),
        mutants: vec![
            Mutant("τ/8", Change::Tau(1, 8), far_tail()),
            Mutant("no ħ", Change::Flat, paraboloid()),
            Mutant("0.6 Rad(F)", Change::Complexity(3, 10), high_dimension()),
        ],
    };
    with_shells(statement.add_to(claim.method(ORDER_2_METHOD))).uses("gao/lemma-14", &["bound"])
}

fn bound(count: Count, change: Change) -> ForAll {
    holds(ORDER_2, change, move |case, setting| {
        let constants = &setting.constants;
        Ok(Guarantee {
            events: count.shells(case, &constants.span())?,
            slope: 2 * constants.radius() * constants.inflation(),
            remainder: 2 * setting.average(case) + (constants.curvature() + constants.inflation()) / constants.n(),
        })
    })
}
