//! Lemma 12: the regularizer of a whole class bounds every gap.

use super::families::{Family, ORDER_2};
use super::gaussian::{Ball, Paraboloids};
use super::guarantee::Guarantee;
use super::regularizer;
use super::setting::{Change, Setting};
use super::sharp::{high_dimension, paraboloid, rare_point};
use super::table::ClassTable;
use crate::checks::prelude::*;

const REGULARIZER: &str = r"With $\kappa$ the largest variation, $R_{\otimes,2}(\rho; -F)$ is $\rho \kappa$ for the
    linear functions of norm at most $\kappa$, and $\rho \kappa + \hbar \rho^2/2$ for the one function
    $-\hbar \|z\|^2/2$.";

pub fn claim() -> Claim {
    Claim::new("gao/lemma-12", "The regularizer of the class and its Rademacher average bound every gap")
        .method(
            r"At order 1, up to three functions on up to three points of the line: every sample and sign is enumerated,
              and the regularizer, a piecewise linear minimum over $\lambda$, is found exactly. At order 2 the law is
              $N(0, s^2 I_d)$ and the chance is a chi-square tail. The regularizer is $\rho B$ for the linear functions
              of norm at most $B$, and $\hbar (\rho s \sqrt{d} + \rho^2/2)$ for the paraboloid $-\hbar \|z\|^2/2$.",
        )
        .statement(
            "order 1",
            r"If the law satisfies $T_1(\tau)$ and $F$ is uniformly Lipschitz, then with probability at least
              $1 - e^{-t}$ every $f$ has $E f - E_n f \le R_{\otimes,1}(\sqrt{\tau t/n}; -F) + 2 \mathrm{Rad}(F)$, where
              $R_{\otimes,p}$ is the dual regularizer with the supremum over the class inside the mean over samples.",
            order_1(Change::None).starting_from(rare_point("4.59")),
        )
        .mutant("0.99 τ, order 1", order_1(Change::Tau(99, 100)).starting_from(rare_point("4.62")))
        .statement(
            "order 2",
            r"The same holds with $R_{\otimes,2}$ if the law satisfies $T_2(\tau)$ and the gradients are uniformly
              Lipschitz.",
            order_2(Change::None).starting_from(paraboloid()),
        )
        .mutant("0.7 τ, order 2", order_2(Change::Tau(7, 10)).starting_from(paraboloid()))
        .mutant("0.8 Rad(F)", order_2(Change::Complexity(2, 5)).starting_from(high_dimension()))
        .uses_for(&["order 1"], "gao/lemma-7", &["deviation bound"])
        .uses_for(&["order 2"], "gao/lemma-7", &["deviation bound, order 2"])
        .uses("gao/lemma-10", &["symmetrization"])
}

fn order_1(change: Change) -> ForAll {
    for_all(move |case| {
        let (table, points) = ClassTable::on_line(case)?;
        let setting = table.clone().into_setting(case, &points)?.changed(change);
        let regularizer = regularizer::of_class(&table, &points, &setting.constants.radius())?;
        Ok(test(case, &setting, regularizer))
    })
}

fn order_2(change: Change) -> ForAll {
    for_all(move |case| {
        let (setting, curvature) = if case.choice("family", ORDER_2)? == Family::Ball {
            (Ball::setting(case)?, Ratio::ZERO)
        } else {
            let paraboloid = Paraboloids::read(case, 1)?;
            (paraboloid.clone().into_setting(case)?, paraboloid.curvature)
        };
        let setting = setting.changed(change);
        case.closed_form(REGULARIZER);
        let radius = setting.constants.radius();
        Ok(test(case, &setting, &radius * &setting.constants.kappa + curvature * radius.square() / 2))
    })
}

fn test(case: &mut Case, setting: &Setting, regularizer: Real) -> Comparison {
    let guarantee = Guarantee::uniform(vec![("R⊗(√(τt/n); −F)", regularizer), ("2Rad(F)", 2 * setting.average(case))]);
    setting.test(case, &guarantee)
}
