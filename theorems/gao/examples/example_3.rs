//! Example 3: Lipschitz regularization of a kernel class.

use itertools::Itertools;

use super::experiment::with_rate;
use super::populations::Kernels;
use crate::checks::prelude::*;
use crate::stats::rademacher;
use crate::theorems::gao::causes::{Explained, LABELS, SQUARED_CONSTANT};
use crate::theorems::gao::classes::catalogue::Hypothesis::{Lipschitz, Regression};
use crate::theorems::gao::classes::catalogue::{METHOD, under};
use crate::theorems::gao::classes::guarantee::Constants;
use crate::theorems::gao::classes::labels::{self, Labels};
use crate::theorems::gao::classes::linear::Cube;
use crate::theorems::gao::classes::predictors::Predictors;
use crate::theorems::gao::classes::setting::{Change, Degree};
use crate::theorems::gao::localization::corollary_5;

const BOUND: &str = r"Let the class be the kernel expansions of squared norm at most $B$, all $\kappa$-Lipschitz and
    with $E \|\nabla f\|^2$ at least $\zeta$ times that squared norm, and let $\sigma^2 = E k(x, x)$. For the loss
    $\ell(f(x) - y)$ with an $L$-Lipschitz $\ell$, put $\rho_n = 2 L \sqrt{\tau t/n} + 8 L^2 \sigma/\sqrt{n \zeta} + L
    \sqrt{\zeta/n}/\sigma$. With probability at least $1 - \lceil \log_2(L \kappa \sqrt{\tau t n}) \rceil e^{-t}$ every
    member's loss has a gap of at most $\rho_n \|f\|_{Lip} + 16 L^2 \sigma^2/(n \zeta) + 2L/n$.";

const LINEAR_KERNEL: &str = r"With the linear kernel on $[0, 1]^d$, $\zeta = 1$, $\sigma^2 = d/3$, and $\kappa$ is the
    largest norm of $\theta$. The label is 0, and $\ell(u) = L u$.";
const ZERO_MEMBER: &str = r"With the linear kernel, $\zeta = 1$ and $\sigma^2 = E x^2$. The member $\theta = 0$ has no
    penalty and the loss $-y$, so the bound fails at least when the gap of that loss exceeds the remainder.";
const KERNEL_BALL: &str = r"Over the unit ball of a kernel's space, the largest $\sum_i \sigma_i f(x_i)$ is the root of
    $\sum_{i,j} \sigma_i \sigma_j k(x_i, x_j)$. Here $k(x, x') = e^{-(x - x')^2/2}$.";

pub fn claim() -> Claim {
    let claim = Claim::new("gao/example-3", "The stated Lipschitz penalty covers a kernel class")
        .at("Section 5.2, Example 3")
        .method(&format!(
            r"The exact tests use the linear kernel, which has $\zeta = 1$ and is nonnegative on the inputs of the
              counterexamples. The rate is sampled on 16 Gaussian kernel expansions with the absolute loss. {METHOD}"
        ))
        .statement(
            "bound",
            &format!(r"Let the law satisfy $T_1(\tau)$. {BOUND}"),
            cube().starting_from(json!({ "d": 1000, "n": 100, "√B": 10, "t": 4, "L": "1/50" })),
        )
        .fails_by(
            SQUARED_CONSTANT,
            r"The example inherits the factor $L^2$ of Corollary 5, and fails for a small $L$ even with a constant
              label, whichever law $\tau$ refers to.",
            corollary_5::SURVIVAL,
        )
        .repair(
            "linear in L",
            r"Let $(x, y)$ satisfy $T_1(\tau)$ in the Euclidean norm on pairs, and put $r_* = \sigma^2/(n \zeta)$. In
              regression, with probability at least $1 - \lceil \log_2 \sqrt{1 + \kappa^2} \rceil e^{-t}$ every member's
              loss has a gap of at most $2 L (\sqrt{\tau t/n} + 2 \sqrt{r_*}) \sqrt{1 + \|f\|_{Lip}^2}$. This is Lemma 3
              and contraction on each set where that root is at most $2^k$.",
            repaired(Change::None),
        )
        .mutant("τ/16", repaired(Change::Tau(1, 16)));
    with_rate::<Kernels>(claim)
        .step(
            "kernel ball",
            r"The unit ball of a kernel's space has Rademacher average at most $2 \sigma/\sqrt{n}$. This is enumerated
              for the Gaussian kernel on up to three points.",
            kernel_ball(),
        )
        .reading(r"$\tau$, which the example does not introduce, is the constant of $x$ alone, as in Examples 1 and 2")
        .statement(
            "bound, random labels",
            &format!(r"Let $x$ satisfy $T_1(\tau)$, and take $L = 1$. {BOUND}"),
            random_labels().starting_from(json!({ "w": "1/2", "n": 10_000, "t": 10 })),
        )
        .fails_by(LABELS, labels::CAUSE, labels::SURVIVAL)
        .uses("gao/corollary-5", &["bound"])
}

/// `√r* = 2σ/√(nζ)`, at `ζ = 1`.
fn root(second_moment: Ratio, size: usize) -> Real {
    2 * Real::from(second_moment / size as i64).sqrt()
}

fn cube() -> ForAll {
    for_all(|case| {
        let (dimension, size) = (case.integer("d", 1..=100_000)?, case.integer("n", 1..=10_000)?);
        let cube = Cube { dimension, size, norm: case.number("√B", "(0, 1000]")?, is_centered: false };
        let (setting, lipschitz) = (cube.profile(case)?.at(case, Degree::One)?, case.number("L", "(0, 4]")?);
        case.closed_form(LINEAR_KERNEL);
        let root = root(ratio(dimension as i64, 3), size);
        let guarantee = corollary_5::printed(case, &setting.constants, &lipschitz, &root)?;
        setting.test_scaled(case, &guarantee, &lipschitz)
    })
}

fn repaired(change: Change) -> ForAll {
    under(&[Lipschitz, Regression]).with(change).compares(|case, setting| {
        let weights = setting.profile.weights.as_ref().ok_or_else(|| Stop::broken("a predictor has no weights"))?;
        let constants = Constants { kappa: Predictors::in_pair(&weights.norm), ..setting.constants.clone() };
        let (root, lipschitz) = (root(weights.second_moment.clone(), constants.size) / 2, case.number("L", "(0, 4]")?);
        setting.test_scaled(case, &corollary_5::for_residuals(&constants, &lipschitz, &root), &lipschitz)
    })
}

/// The class is `θx` with `|θ| ≤ 1`.
fn random_labels() -> ForAll {
    for_all(|case| {
        let labels = Labels::read(case)?;
        let constants = Constants::read(case, labels.size, &labels.tau, 1)?;
        let guarantee =
            corollary_5::printed(case, &constants, &Ratio::ONE, &root(labels.second_moment(), labels.size))?;
        case.show("the class", "θx for every |θ| ≤ 1, with ℓ(u) = u");
        case.closed_form(ZERO_MEMBER);
        let remainder = guarantee.bound(case, &constants).remainder;
        Ok(guarantee.against(case, &constants, labels.failure(&Ratio::ZERO, &remainder).hull(&Real::ONE)))
    })
    .instances(100)
}

fn kernel_ball() -> ForAll {
    for_all(|case| {
        let law = case.distribution("law", 1..=3, |case| Ok(vec![case.number("x", "[-3, 3]")?]))?;
        let size = case.integer("n", 1..=3)?;
        let pairs = || (0..law.points().len()).array_combinations();
        let kernel = |[i, j]: [usize; 2]| Real::from(-(&law.points()[i][0] - &law.points()[j][0]).pow(2) / 2).exp();
        let gram = pairs().map(kernel).collect_vec();
        let average = rademacher::expected(law.weights(), size, |net| {
            let cross: Real = pairs().zip(&gram).map(|([i, j], value)| value * (2 * net[i] * net[j])).sum();
            (cross + net.iter().map(|count| count * count).sum::<i64>()).max(0).sqrt()
        });
        case.closed_form(KERNEL_BALL);
        Ok(at_most(average, root(Ratio::ONE, size)).named("the Rademacher average", "2σ/√n"))
    })
    .instances(40)
}
