//! Corollary 6: the finite-sample guarantee for the robust loss of order 2.

use serde_json::Value;

use super::gaussian::HalfSpace;
use super::peeling::{Count, Peeled, ball_mutants};
use super::setting::{Change, Class, Constants, Family, Guarantee, Setting, holds};
use super::sharp::{far_tail, high_dimension};
use super::table::Table;
use super::theorem_3;
use crate::checks::prelude::*;

const HALF_SPACE: &str = "robust loss, half-space";

pub fn claim() -> Claim {
    let claim = Claim::new(
        "gao/corollary-6",
        "The sample's gradient penalty bounds the true loss at every sample size",
    )
    .method(
        r"The law is Gaussian. A ball is all linear functions of norm at most $B$: the
              regularizer is $\rho \|\theta\|$, the gradient is the same on every sample, and the chance of failure is a
              chi-square tail. Ripples are $B (1 - \cos(w \cdot z))$ for unit vectors $w$ in dimension $n + 1$, where
              some $w$ is orthogonal to the whole sample; their $r_*$ and $\mathrm{Rad}(G)$ are bounded by the ranges
              of the functions. Gradients that vary with the sample are tested in Example 4. On the whole space the bound with
              the robust loss is tested on the ball alone: its proof also needs the condition on $\delta$, but its larger
              remainder absorbs the ripples. On the half-space $y \le 0$, $x$ is Gaussian, $y = 0$, and the class is
              $\theta \cdot x + M y$ with $\|\theta\| = B$. Its variation is $\sqrt{B^2 + M^2}$, but no move in $y$ raises
              the loss, so its regularizer is $\rho B$.",
    )
    .statement(
        "gradient penalty",
        r"In the setting of Theorem 3, let $\|\nabla f(z)\| \le L V(f)$ everywhere, and put
              $\delta = 2 \mathrm{Rad}(G) + L^2 \sqrt{t/(2n)}$. With probability at least
              $1 - (\lceil \log_2(\kappa \sqrt{\tau t n}) \rceil + 1) e^{-t}$ every $f$ has
              $E f - E_n f \le (1 + \delta) \rho_n V_n(f) + \epsilon_n$, where $V_n$ is the root mean square of the
              gradient on the sample.",
        printed_penalty().starting_from(json!({ "family": "ripples", "n": 64, "B": 64, "t": 4, "excess": 0 })),
    )
    .finding(
        Weight::Substantive,
        r"The proof needs $\delta < 1/2$ and says so, but the statement leaves it out. Without it a rich class has
              a member that is flat on the whole sample.",
        r"For a fixed class with $\mathrm{Rad}(G) \to 0$ the condition holds from some $n$ on, so the radius of
              order $n^{-1/2}$ survives.",
    )
    .repair(
        "gradient penalty, small δ",
        r"The same if $\delta < 1/2$, with $1 + \kappa \sqrt{\tau t n}$ under the logarithm.",
        mended_penalty(Change::None).starting_from(far_tail()),
    )
    .mutant("τ/16", mended_penalty(Change::Tau(1, 16)).starting_from(far_tail()))
    .mutant("√r*/8", mended_penalty(Change::Complexity(1, 8)).starting_from(high_dimension()));

    let robust = Peeled {
        name: "robust loss",
        statement: r"With the same probability, every $f$ has
            $E f \le E_n f + R_{P_n,2}(\rho; f) + \epsilon_n + \hbar \rho^2$ at $\rho = (1 + \delta) \rho_n$.",
        whole_space: true,
        check: robust_loss,
        corner: json!({ "family": "ball", "d": 1, "s": 1, "B": "1/2", "n": 1, "t": "1/2" }),
        mutants: ball_mutants(),
    };
    robust
        .add_to(claim)
        .statement(
            HALF_SPACE,
            r"The bound with the robust loss holds on any $Z$, a half-space included, even if the count is positive and
              $\delta < 1/2$.",
            half_space(Moves::WithinZ, Count::Positive, Change::None).starting_from(steep_wall()),
        )
        .finding(
            Weight::Substantive,
            r"The proof takes the regularizer to be at least $\rho V_n(f) - \hbar \rho^2$, by Lemma 2, which fails where
              the gradient points out of $Z$. A steep slope in that direction makes $r_*$ small, and adds nothing to the
              regularizer.",
            r"The bound with the gradient penalty is not affected, and on the whole space the radius of order $n^{-1/2}$
              survives.",
        )
        .repair(
            "robust loss, moves beyond Z",
            r"With the mended count and $\delta < 1/2$, it holds if the gradients are $\hbar$-Lipschitz on the whole space
              and the worst case may move mass anywhere in it.",
            half_space(Moves::Anywhere, Count::Mended, Change::None).starting_from(steep_wall()).starting_from(no_wall()),
        )
        .mutant(
            "τ/16, moves beyond Z",
            half_space(Moves::Anywhere, Count::Mended, Change::Tau(1, 16)).starting_from(no_wall()),
        )
        .step(
            "gradients concentrate",
            r"With probability at least $1 - e^{-t}$ every $f$ has $V_n(f)^2 \ge (1 - \delta) V(f)^2$. This needs no
              $T_2$, and is tested on finite laws.",
            gradients_concentrate(),
        )
        .uses("gao/theorem-3", &["bound"])
        .uses_for(&["robust loss", "robust loss, positive count", HALF_SPACE], "gao/lemma-2", &["expansion"])
}

/// The number `δ` by which the sample's gradients may fall short, given `L²`.
pub fn shortfall(constants: &Constants, peak: &Real) -> Real {
    2 * &constants.gradient_average + peak * Real::from(&constants.level / (2 * constants.n())).sqrt()
}

/// The guarantee with the sample's gradient norm, given `L²`, `√r*` and the count of shells.
pub fn penalty(constants: &Constants, peak: &Real, root: &Real, shells: Real) -> Guarantee {
    let guarantee = theorem_3::guarantee(constants, root, shells + 1);
    Guarantee { slope: (1 + shortfall(constants, peak)) * &guarantee.slope, ..guarantee }
}

/// The guarantee with the robust loss, given the one with the gradient norm.
pub fn robust(constants: &Constants, penalty: Guarantee) -> Guarantee {
    Guarantee { remainder: &constants.smoothness * penalty.slope.square() + &penalty.remainder, ..penalty }
}

fn penalty_in(case: &mut Case, setting: &Setting, count: Count) -> Outcome<Guarantee> {
    let shells = count.shells(case, &setting.constants.span())?;
    Ok(penalty(&setting.constants, &setting.peak, &setting.root(case)?, shells))
}

fn assume_small_shortfall(case: &mut Case, setting: &Setting) -> Outcome<()> {
    case.assume("δ < 1/2", shortfall(&setting.constants, &setting.peak).is_below(ratio(1, 2)))
}

fn printed_penalty() -> ForAll {
    holds(&[Family::Ball, Family::Ripples], Change::None, |case, setting| penalty_in(case, setting, Count::Positive))
}

fn mended_penalty(change: Change) -> ForAll {
    holds(&[Family::Ball, Family::Ripples], change, |case, setting| {
        assume_small_shortfall(case, setting)?;
        penalty_in(case, setting, Count::Mended)
    })
}

fn robust_loss(count: Count, change: Change) -> ForAll {
    holds(&[Family::Ball], change, move |case, setting| {
        Ok(robust(&setting.constants, penalty_in(case, setting, count)?))
    })
}

/// Where the worst case may move mass.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Moves {
    WithinZ,
    Anywhere,
}

fn steep_wall() -> Value {
    json!({ "d": 400, "s": 1, "B": 100, "n": 10_000, "M": 2000, "t": 4, "excess": 0 })
}

fn no_wall() -> Value {
    json!({ "d": 1, "s": 10, "B": 100, "n": 10_000, "M": 0, "t": 40, "excess": 0 })
}

fn half_space(moves: Moves, count: Count, change: Change) -> ForAll {
    for_all(move |case| {
        let class = HalfSpace::read(case)?;
        let setting = class.setting(case)?.changed(change);
        assume_small_shortfall(case, &setting)?;
        let mut guarantee = robust(&setting.constants, penalty_in(case, &setting, count)?);
        case.show("ρ", &guarantee.slope);
        if moves == Moves::WithinZ {
            guarantee.slope *= class.share();
        }
        Ok(setting.test(case, &guarantee))
    })
    .instances(100)
}

fn gradients_concentrate() -> ForAll {
    for_all(|case| {
        let (_, normalized) = Table::of_gradients(case)?;
        let level = case.number("t", "(0, 4]")?;
        let constants =
            Constants { gradient_average: normalized.average(), ..Constants::new(normalized.size, 0, level, 0) };
        let shortfall = shortfall(&constants, &Real::largest(normalized.rows.iter().flatten()));
        Ok(probability_at_most(normalized.failure(&Real::ZERO, &shortfall), Real::from(-constants.level).exp()))
    })
    .instances(100)
}
