//! Lemma 3: a uniform bound with the largest Lipschitz norm.

use super::regularizer;
use crate::checks::prelude::*;
use crate::theorems::gao::classes::catalogue::Hypothesis::{Averages, Lipschitz};
use crate::theorems::gao::classes::catalogue::{METHOD, under};
use crate::theorems::gao::classes::finite;
use crate::theorems::gao::classes::guarantee::Guarantee;
use crate::theorems::gao::classes::setting::Change;

pub fn claim() -> Claim {
    Claim::new("gao/lemma-3", "Under T₁, the largest Lipschitz norm and the Rademacher average bound every gap")
        .at("Section 4.2.1, Lemma 3")
        .method(METHOD)
        .statement(
            "bound",
            r"If the law satisfies $T_1(\tau)$ and the class $F$ is uniformly Lipschitz, then with probability at least
              $1 - e^{-t}$ every $f$ has $E f - E_n f \le \sqrt{\tau t/n} \sup_F \|f\|_{Lip} + 2 \mathrm{Rad}(F)$.",
            bound(Change::None),
        )
        .mutant("0.99 τ", bound(Change::Tau(99, 100)))
        .mutant("1.5 Rad(F)", bound(Change::Complexity(3, 4)))
        .step(
            "regularizer",
            r"The regularizer of the class obeys $R_{\otimes,1}(\rho; -F) \le \rho \sup_F \|f\|_{Lip}$.",
            regularizer_bound(),
        )
        .uses("gao/lemma-12", &["order 1"])
}

fn bound(change: Change) -> ForAll {
    under(&[Lipschitz, Averages]).with(change).holds(|case, setting| {
        let penalty = setting.constants.radius() * &setting.constants.kappa;
        Ok(Guarantee::uniform(vec![("√(τt/n) sup ‖f‖", penalty), ("2Rad(F)", 2 * setting.average(case))]))
    })
}

fn regularizer_bound() -> ForAll {
    for_all(|case| {
        let table = finite::varying(case)?;
        let radius = Real::from(case.number("ρ", "(0, 10]")?);
        let regularizer = regularizer::of_class(&table, &radius)?;
        Ok(at_most(regularizer, radius * Real::largest(table.lipschitz_norms())).named("R⊗(ρ; −F)", "ρ sup ‖f‖"))
    })
    .instances(60)
}
