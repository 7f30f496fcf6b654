//! Example 3: Lipschitz regularization of a kernel class.

use itertools::Itertools;

use super::experiment::{Prediction, experiment, with_mutants};
use super::labels::{self, Labels};
use super::populations::Kernels;
use crate::checks::prelude::*;
use crate::stats::rademacher;
use crate::theorems::gao::laws::cube_t2;
use crate::theorems::gao::localization::corollary_5;
use crate::theorems::gao::localization::guarantee::Constants;

const BOUND: &str = r"Let the class be the kernel expansions of squared norm at most $B$, all $\kappa$-Lipschitz and
    with $E \|\nabla f\|^2$ at least $\zeta$ times that squared norm, and let $\sigma^2 = E k(x, x)$. For the loss
    $\ell(f(x) - y)$ with an $L$-Lipschitz $\ell$, put $\rho_n = 2 L \sqrt{\tau t/n} + 8 L^2 \sigma/\sqrt{n \zeta} + L
    \sqrt{\zeta/n}/\sigma$. With probability at least $1 - \lceil \log_2(L \kappa \sqrt{\tau t n}) \rceil e^{-t}$ every
    member's loss has a gap of at most $\rho_n \|f\|_{Lip} + 16 L^2 \sigma^2/(n \zeta) + 2L/n$.";

const CUBE: &str = r"With the linear kernel on $[0, 1]^d$, $\zeta = 1$, $\sigma^2 = d/3$ and $\kappa = \sqrt{B}$. For
    $\ell(u) = L u$, a bound $a \|f\|_{Lip} + b$ fails when $X = n \|E_n x - E x\|^2$ is above
    $n (a + b/\sqrt{B})^2/L^2$. Under the uniform law $X$ has mean $d/12$ and variance $d (1/72 - 1/(120 n))$, from
    which Cantelli's inequality bounds that probability on both sides.";
const ZERO_MEMBER: &str = r"With the linear kernel, $\zeta = 1$ and $\sigma^2 = E x^2$. The member $\theta = 0$ has no
    penalty and the loss $-y$, so the bound fails at least when the gap of that loss exceeds the remainder.";
const KERNEL_BALL: &str = r"Over the unit ball of a kernel's space, the largest $\sum_i \sigma_i f(x_i)$ is the root of
    $\sum_{i,j} \sigma_i \sigma_j k(x_i, x_j)$. Here $k(x, x') = e^{-(x - x')^2/2}$.";

pub fn claim() -> Claim {
    let claim = Claim::new("gao/example-3", "The stated Lipschitz penalty covers a kernel class")
        .method(
            r"The counterexamples use the linear kernel, which is nonnegative on their inputs and has $\zeta = 1$, and
              $\ell(u) = L u$. In the first, $x$ is uniform on the unit cube and the label is 0; the largest gap is
              $L \sqrt{B}$ times the distance between the two means, whose square has a known mean and variance. In the
              second, $x$ is uniform on $[1 - w, 1 + w]$, the label is an independent fair $\pm 1$, and the witness is
              $\theta = 0$. The repair is sampled on 16 Gaussian kernel expansions with the absolute loss.",
        )
        .statement(
            "bound",
            &format!(r"Let the law satisfy $T_1(\tau)$. {BOUND}"),
            cube().starting_from(json!({ "d": 1000, "n": 100, "√B": 10, "t": 4, "L": "1/50" })),
        )
        .finding(
            Weight::Substantive,
            r"The example inherits the factor $L^2$ of Corollary 5, and fails for a small $L$ even with a constant
              label, whichever law $\tau$ refers to.",
            r"With the repair of that corollary, the penalty of order $n^{-1/2}$ survives.",
        )
        .repair(
            "linear in L",
            r"If $(x, y)$ satisfies $T_1(\tau)$, the repair of Corollary 5 holds with $r_* = 4 \sigma^2/(n \zeta)$, and
              the radius needed falls like $n^{-1/2}$.",
            experiment::<Kernels>(Prediction::Guarantee),
        );
    with_mutants::<Kernels>(claim)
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
        .finding(Weight::Substantive, labels::CAUSE, "The repair above assumes concentration of the pair.")
        .uses("gao/corollary-5", &["bound"])
}

/// `√r* = 2σ/√(nζ)`, at `ζ = 1`.
fn root(second_moment: Ratio, size: usize) -> Real {
    2 * Real::from(second_moment / size as i64).sqrt()
}

fn cube() -> ForAll {
    for_all(|case| {
        let (dimension, size) = (case.integer("d", 1..=100_000)? as i64, case.integer("n", 1..=10_000)?);
        let (norm, tau) = (case.number("√B", "(0, 1000]")?, cube_t2(case, &Ratio::ONE)?);
        let (constants, lipschitz) = (Constants::read(case, size, tau, &norm)?, case.number("L", "(0, 4]")?);
        let guarantee = corollary_5::printed(case, &constants, &lipschitz, &root(ratio(dimension, 3), size))?;
        case.show("the law", format_args!("x is uniform on [0, 1]^{dimension}, and y = 0"));
        case.show("the class", format_args!("θ·x for every ‖θ‖ ≤ {norm}, with ℓ(u) = L u"));
        case.closed_form(CUBE);
        let (slope, remainder) = guarantee.bound(case, &constants);
        let threshold = ((slope + remainder / norm) / lipschitz).square() * constants.n();
        // A coordinate's fourth cumulant is −1/120.
        let (mean, variance) = (ratio(dimension, 12), dimension * (ratio(1, 72) - 1 / (120 * constants.n())));
        case.cite(Fact::CANTELLI);
        let stray = |distance: Real| &variance / (&variance + distance.max(0).square());
        let failure = (1 - stray(&mean - &threshold)).hull(&stray(threshold - &mean));
        Ok(guarantee.against(case, &constants, failure))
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
        let (_, remainder) = guarantee.bound(case, &constants);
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
    .instances(100)
}
