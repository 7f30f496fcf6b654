//! Lemma 3: a uniform bound with the largest Lipschitz norm.

use super::families::{ORDER_1, ORDER_1_METHOD, holds};
use super::guarantee::Guarantee;
use super::regularizer;
use super::setting::Change;
use super::sharp::{many_subsets, rare_point};
use super::table::ClassTable;
use crate::checks::prelude::*;

pub fn claim() -> Claim {
    Claim::new("gao/lemma-3", "Under T₁, the largest Lipschitz norm and the Rademacher average bound every gap")
        .method(ORDER_1_METHOD)
        .statement(
            "bound",
            r"If the law satisfies $T_1(\tau)$ and the class $F$ is uniformly Lipschitz, then with probability at least
              $1 - e^{-t}$ every $f$ has $E f - E_n f \le \sqrt{\tau t/n} \sup_F \|f\|_{Lip} + 2 \mathrm{Rad}(F)$.",
            bound(Change::None).starting_from(rare_point("4.59")).starting_from(many_subsets()),
        )
        .mutant("0.99 τ", bound(Change::Tau(99, 100)).starting_from(rare_point("4.62")))
        .mutant("1.5 Rad(F)", bound(Change::Complexity(3, 4)).starting_from(many_subsets()))
        .step(
            "regularizer",
            r"The regularizer of the class obeys $R_{\otimes,1}(\rho; -F) \le \rho \sup_F \|f\|_{Lip}$.",
            regularizer_bound(),
        )
        .uses("gao/lemma-12", &["order 1"])
}

fn bound(change: Change) -> ForAll {
    holds(ORDER_1, change, |case, setting| {
        let penalty = setting.constants.radius() * &setting.constants.kappa;
        Ok(Guarantee::uniform(vec![("√(τt/n) sup ‖f‖", penalty), ("2Rad(F)", 2 * setting.average(case))]))
    })
}

fn regularizer_bound() -> ForAll {
    for_all(|case| {
        let (table, points) = ClassTable::on_line(case)?;
        let radius = Real::from(case.number("ρ", "(0, 10]")?);
        let regularizer = regularizer::of_class(&table, &points, &radius)?;
        Ok(at_most(regularizer, radius * Real::largest(&table.variations)).named("R⊗(ρ; −F)", "ρ sup ‖f‖"))
    })
    .instances(100)
}
