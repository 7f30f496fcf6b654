//! Lemma 12: the regularizer of a whole class bounds every gap.

use super::regularizer;
use crate::checks::prelude::*;
use crate::theorems::gao::classes::guarantee::Guarantee;
use crate::theorems::gao::classes::setting::{Change, Degree, Setting};
use crate::theorems::gao::classes::sharp::{high_dimension, paraboloid, rare_point};
use crate::theorems::gao::classes::{finite, linear, quadratic};

const REGULARIZER: &str = r"With $\kappa$ the largest variation, $R_{\otimes,2}(\rho; -F)$ is $\rho \kappa$ for the
    linear functions of norm at most $\kappa$, and $\rho \kappa + \hbar \rho^2/2$ for the one function
    $-\hbar \|z\|^2/2$.";

pub fn claim() -> Claim {
    Claim::new("gao/lemma-12", "The regularizer of the class and its Rademacher average bound every gap")
        .at("Appendix B.2.1, Lemma 12")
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
            order_1(Change::None).starting_from(rare_point("4.59")).starting_from(both_signs()),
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

/// One of the two members has a gap on every sample, however low the level.
fn both_signs() -> serde_json::Value {
    json!({
        "points": 2, "weights": [1, 1], "class": [{ "f": [-1, 1] }, { "f": [1, -1] }], "n": 1, "spacing": [1],
        "t": "1/1000",
    })
}

fn order_1(change: Change) -> ForAll {
    for_all(move |case| {
        let table = finite::varying(case)?;
        let setting = finite::profile(case, table.clone(), None)?.at(case, Degree::One)?.changed(change);
        test(case, &setting, regularizer::of_class(&table, &setting.constants.radius())?)
    })
    .instances(60)
}

fn order_2(change: Change) -> ForAll {
    for_all(move |case| {
        let is_linear = case.choice("family", &["ball", "paraboloids"])? == "ball";
        let profile = if is_linear { linear::ball(case) } else { quadratic::paraboloids(case, 1) }?;
        let setting = profile.at(case, Degree::Two)?.changed(change);
        case.closed_form(REGULARIZER);
        let curvature = if is_linear { Real::ZERO } else { setting.constants.curvature() / 2 };
        test(case, &setting, setting.constants.radius() * &setting.constants.kappa + curvature)
    })
    .instances(100)
}

fn test(case: &mut Case, setting: &Setting, regularizer: Real) -> Outcome<Comparison> {
    let guarantee = Guarantee::uniform(vec![("R⊗(√(τt/n); −F)", regularizer), ("2Rad(F)", 2 * setting.average(case))]);
    setting.test(case, &guarantee)
}
