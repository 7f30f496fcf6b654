//! Lemma 15: peeling puts each member's own gradient norm in the bound.

use super::families::{ORDER_2, ORDER_2_METHOD, holds};
use super::guarantee::{Guarantee, Penalty, RADEMACHER};
use super::peeling::{Count, Mutant, PeelingBound, with_shells};
use super::setting::Change;
use super::sharp::{far_tail, high_dimension, paraboloid};
use super::theorem_3;
use crate::checks::prelude::*;

const BOUND: &str = r"If the law satisfies $T_2(\tau)$, then with probability at least
    $1 - \lceil \log_2(\kappa \sqrt{\tau t n}) \rceil e^{-t}$ every $f$ has $E f - E_n f \le 2 \sqrt{\tau t/n} (1 + 2
    \mathrm{Rad}(G)) V(f) + 2 \mathrm{Rad}(F) + (\hbar \tau t + 1 + 2 \mathrm{Rad}(G))/n$.";

pub fn claim() -> Claim {
    let claim = Claim::new("gao/lemma-15", "Peeling bounds each gap by the member's own gradient norm");
    let statement = PeelingBound {
        name: "bound",
        statement: &format!("{} {BOUND} {RADEMACHER}", theorem_3::GRADIENTS),
        whole_space: false,
        check: bound,
        zero_count: theorem_3::zero_count(),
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
        let (n, radius, average) = (constants.n(), constants.radius(), &constants.gradient_average);
        case.show("Rad(G)", average);
        Ok(Guarantee {
            events: count.shells(case, constants)?,
            slope: vec![("2√(τt/n)", 2 * &radius), ("4√(τt/n) Rad(G)", 4 * radius * average)],
            penalty: Penalty::Variation("V(f)"),
            remainder: vec![
                ("2Rad(F)", 2 * setting.average(case)),
                ("ħτt/n", constants.curvature() / &n),
                ("1/n", (1 / &n).into()),
                ("2Rad(G)/n", 2 * average / n),
            ],
        })
    })
}
