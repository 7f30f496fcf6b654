//! Corollary 2: a union bound over a cover, for a class of losses.

use super::covers::{self, CAUSE, FIXED_COVERS, SURVIVAL};
use super::finite_space::{bit, law_on_line, length, one_loss};
use crate::checks::prelude::*;
use crate::theorems::gao::causes::{Explained, RANDOM_COVER};
use crate::theorems::gao::classes::catalogue::Hypothesis::{Lipschitz, Smooth, SteepAtInfinity};
use crate::theorems::gao::classes::catalogue::METHOD;
use crate::theorems::gao::classes::guarantee::Penalty;
use crate::theorems::gao::classes::setting::Change;

const COVER: &str = r"Let $N$ be the covering number of the class at radius $1/n$ in the larger of the $L^1(P)$ and
    $L^1(P_n)$ norms, and let $\rho_n = \sqrt{\tau t/n}$. With probability at least $1 - N e^{-t}$, every $f$ has";
const ORDER_1: &str = r"Let $P$ satisfy $T_1(\tau)$, and let the losses be Lipschitz.";
const ORDER_2: &str = r"Let $P$ satisfy $T_2(\tau)$, and let the gradients be $\hbar$-Lipschitz.";
const LIPSCHITZ_PENALTY: &str = r"$E_P f \le E_{P_n} f + \rho_n \|f\|_{\mathrm{Lip}} + 2/n$.";
const ROBUST_LOSS: &str = r"$E_P f \le E_{P_n} f + R_{P_n,1}(\rho_n; f) + 2/n$.";
const GRADIENT_PENALTY: &str = r"$E_P f \le E_{P_n} f + \rho_n (E_P \|\nabla f\|_*^2)^{1/2} + (\hbar\tau t + 2)/n$.";

pub fn claim() -> Claim {
    const STEP: &str = "the regularizer reaches the penalty";
    let lipschitz = |change| covers::fixed(&[Lipschitz], Penalty::Lipschitz, change);
    let robust = |change| covers::fixed(&[Lipschitz, SteepAtInfinity], Penalty::RobustLoss, change);
    let gradient = |change| covers::fixed(&[Smooth], Penalty::Gradient, change);
    Claim::new("gao/corollary-2", "Variation penalties bound the gap over a class, by a cover in the sample's norm")
        .at("Section 4.1, Corollary 2")
        .method(&format!(
            r"In the counterexamples the losses are linear on the whole space, so that Assumption 1(II) holds too, and
              the bound on $N$ holds for every sample, so its randomness is no excuse. {METHOD} {FIXED_COVERS}"
        ))
        .statement(
            "Lipschitz penalty",
            &format!("{ORDER_1} {COVER} {LIPSCHITZ_PENALTY}"),
            covers::on_coordinates(Penalty::Lipschitz),
        )
        .fails_by(RANDOM_COVER, CAUSE, SURVIVAL)
        .example(
            r"Let $P$ be uniform on the 13 unit vectors of $\mathbb{R}^{13}$ with the maximum norm, so that $\tau =
              1/2$, and let the class hold 0 and the losses $f_j(z) = -13 z_j$, with $n = 1$ and $t = 9/8$. If the
              $j$-th vector is drawn, then 0 and $f_j$ cover the class at radius 1, so $N \le 2$. But $f_j$ has the true
              mean $-1$ and the empirical mean $-13$, and this gap of 12 exceeds the bound $13 \cdot 3/4 + 2 = 11.75$.
              So the bound fails on every sample, where the corollary allows a probability of $2 e^{-9/8} \approx
              0.65$.",
        )
        .formerly("Lipschitz penalty", "Lipschitz penalty", covers::from_format_1)
        .repair(
            "Lipschitz penalty, fixed cover",
            r"It holds with $N$ taken in the supremum norm on the support of $P$, and $4/n$ for $2/n$.",
            lipschitz(Change::None),
        )
        .mutant("0.9 τ in the Lipschitz penalty", lipschitz(Change::Tau(9, 10)))
        .statement(
            "robust loss",
            &format!("{ORDER_1} {COVER} {ROBUST_LOSS}"),
            covers::on_coordinates(Penalty::RobustLoss),
        )
        .fails_by(
            RANDOM_COVER,
            "The regularizer is at most the Lipschitz penalty, so the same instance refutes this display.",
            SURVIVAL,
        )
        .formerly("robust loss", "robust loss", covers::from_format_1)
        .repair(
            "robust loss, fixed cover",
            r"Under Assumption 1(II) it holds with $N$ in the supremum norm on the support of $P$, and $4/n$ for
              $2/n$. On tables the robust loss is solved for around each sample.",
            robust(Change::None).instances(60),
        )
        .mutant("0.9 τ in the robust loss", robust(Change::Tau(9, 10)))
        .statement(
            "gradient penalty",
            &format!("{ORDER_2} {COVER} {GRADIENT_PENALTY}"),
            covers::on_a_cube(Penalty::Gradient),
        )
        .fails_by(
            RANDOM_COVER,
            r"The cover again follows the sample. This matters for linear losses and large samples too: in dimension $d$
              the sample mean is long like $\sqrt{d}$, while $\ln N$ grows only like $\ln d$.",
            SURVIVAL,
        )
        .repair(
            "gradient penalty, fixed cover",
            r"It holds with $N$ taken in the supremum norm on the support of $P$, and $\hbar\tau t + 4$ for
              $\hbar\tau t + 2$.",
            gradient(Change::None),
        )
        .mutant("0.9 τ in the gradient penalty", gradient(Change::Tau(9, 10)))
        .step_of(
            &["robust loss"],
            STEP,
            r"For every Lipschitz loss (Assumption 1(I)) and every sample,
              $\rho \|f\|_{\mathrm{Lip}} \le R_{P_n,1}(\rho; f)$.",
            reaches_the_penalty(),
        )
        .finding(
            Weight::Slip,
            "The second display is said to assume 1(I) \"in addition\", which the first already does. Lemma 1 gives \
             this equality under 1(II), which was surely meant.",
            "Nothing else is affected, once 1(II) is read for 1(I).",
        )
        .titled("Assumption 1(I) is cited where 1(II) is meant")
        .example(
            r"Let $Z = \{0, 1\}$ and $f(z) = z$, with one draw at each point. At $\rho = 1$ the worst case moves the
              draw at 0 to 1 and gains $1/2$, while $\rho \|f\|_{\mathrm{Lip}} = 1$.",
        )
        .formerly(STEP, STEP, |old| Some(json!({ "P": old["P"], "f": old["f"], "radius": old["radius"] })))
        .uses("gao/lemma-8", &["union bound"])
        .uses_for(&["Lipschitz penalty", "robust loss"], "gao/corollary-1", &["order 1"])
        .uses_for(&["gradient penalty"], "gao/corollary-1", &["order 2"])
        .uses_for(&["robust loss"], "gao/lemma-1", &["equality"])
}

fn reaches_the_penalty() -> ForAll {
    for_all(|case| {
        let law = law_on_line(case, 4)?;
        let (class, radius) = (law.class(vec![one_loss(case, &law)?], 1), length(case, "radius", &law)?);
        let loss = class.members().next().expect("there is one loss");
        case.show("the sample's law Pₙ", "P, whose points are all of Z");
        Ok(at_most(Real::largest(class.lipschitz_norms()) * &radius, loss.gain(case, &radius)?)
            .named("ρ ‖f‖", "R(ρ; f)"))
    })
    .starting_from(json!({ "P": bit("1", "1"), "f": [0, 1], "radius": 1 }))
}
