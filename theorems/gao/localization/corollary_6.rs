//! Corollary 6: the finite-sample guarantee for the robust loss of order 2.

use serde_json::Value;

use super::families::{Family, holds};
use super::gaussian::HalfSpace;
use super::guarantee::{Constants, Events, Guarantee, Penalty, RADEMACHER};
use super::peeling::{Count, PeelingBound, ball_mutants};
use super::setting::{Change, Class, Setting};
use super::sharp::{far_tail, high_dimension};
use super::table::ClassTable;
use super::theorem_3::{self, GRADIENTS, RADIUS, SETTING};
use crate::checks::prelude::*;
use crate::theorems::gao::inequalities::{FAILURE, below};

const HALF_SPACE: &str = "robust loss, half-space";

const SHORTFALL: &str =
    r"Let $\|\nabla f(z)\| \le L V(f)$ everywhere, and put $\delta = 2 \mathrm{Rad}(G) + L^2 \sqrt{t/(2n)}$.";
/// The first conclusion.
pub const GRADIENT_PENALTY: &str = r"With probability at least $1 - (\lceil \log_2(\kappa \sqrt{\tau t n}) \rceil + 1)
    e^{-t}$ every $f$ has $E f - E_n f \le (1 + \delta) \rho_n V_n(f) + \epsilon_n$, where $V_n$ is the root mean square
    of the gradient on the sample.";
/// The second conclusion.
pub const ROBUST_LOSS: &str = r"With probability at least $1 - (\lceil \log_2(\kappa \sqrt{\tau t n}) \rceil + 1)
    e^{-t}$ every $f$ has $E f \le E_n f + R_{P_n,2}(\rho; f) + \epsilon_n + \hbar \rho^2$ at
    $\rho = (1 + \delta) \rho_n$.";
const ON_A_HALF_SPACE: &str = r"Here $Z$ is a half-space, the count of shells is positive, and $\delta < 1/2$.";

/// The regularizer of a linear function.
pub const LINEAR_REGULARIZER: &str =
    r"On the whole space, a linear function whose gradient has norm $V$ has $R_{P_n,2}(\rho; f) = \rho V$.";
const BOUNDARY_REGULARIZER: &str =
    r"Within the half-space no move in $y$ raises the loss, so $R_{P_n,2}(\rho; f) = \rho B$.";

pub fn claim() -> Claim {
    let stated = |conclusion: &str| format!("{GRADIENTS} {SETTING} {RADIUS} {SHORTFALL} {conclusion} {RADEMACHER}");
    let claim = Claim::new(
        "gao/corollary-6",
        "The sample's gradient penalty bounds the true loss at every sample size",
    )
    .method(
        r"The law is Gaussian. A ball is all linear functions of norm at most $B$: the regularizer is $\rho \|\theta\|$,
          the gradient is the same on every sample, and the chance of failure is a chi-square tail. Ripples are
          $B (1 - \cos(w \cdot z))$ for unit vectors $w$ in dimension $n + 1$, where some $w$ is orthogonal to the whole
          sample; their $r_*$ and $\mathrm{Rad}(G)$ are bounded by the ranges of the functions. Gradients that vary with
          the sample are tested in Example 4. On the whole space the bound with the robust loss is tested on the ball
          alone: its proof also needs the condition on $\delta$, but its larger remainder absorbs the ripples. On the
          half-space $y \le 0$, $x$ is Gaussian, $y = 0$, and the class is $\theta \cdot x + M y$ with $\|\theta\| = B$.
          Its variation is $\sqrt{B^2 + M^2}$, but no move in $y$ raises the loss, so its regularizer is $\rho B$.",
    )
    .statement(
        "gradient penalty",
        &stated(GRADIENT_PENALTY),
        printed_penalty().starting_from(json!({ "family": "ripples", "n": 64, "B": 64, "t": 4, "excess": 0 })),
    )
    .finding(
        Weight::Substantive,
        r"The proof needs $\delta < 1/2$ and says so, but the statement leaves it out. Without it a rich class has a
          member that is flat on the whole sample.",
        r"For a fixed class with $\mathrm{Rad}(G) \to 0$ the condition holds from some $n$ on, so the radius of order
          $n^{-1/2}$ survives.",
    )
    .repair(
        "gradient penalty, small δ",
        r"The same if $\delta < 1/2$, with $1 + \kappa \sqrt{\tau t n}$ under the logarithm.",
        repaired_penalty(Change::None).starting_from(far_tail()),
    )
    .mutant("τ/16", repaired_penalty(Change::Tau(1, 16)).starting_from(far_tail()))
    .mutant("√r*/8", repaired_penalty(Change::Complexity(1, 8)).starting_from(high_dimension()));

    let robust = PeelingBound {
        name: "robust loss",
        statement: &stated(ROBUST_LOSS),
        whole_space: true,
        check: robust_loss,
        zero_count: json!({ "family": "ball", "d": 1, "s": 1, "B": "1/2", "n": 1, "t": "1/2" }),
        mutants: ball_mutants(),
    };
    robust
        .add_to(claim)
        .statement(
            HALF_SPACE,
            &stated(&format!("{ROBUST_LOSS} {ON_A_HALF_SPACE}")),
            half_space(Moves::WithinZ, Count::Positive, Change::None).starting_from(steep_outward()),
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
            r"With the mended count and $\delta < 1/2$, it holds if the gradients are $\hbar$-Lipschitz on the whole
              space and the worst case may move mass anywhere in it.",
            half_space(Moves::Anywhere, Count::Repaired, Change::None)
                .starting_from(steep_outward())
                .starting_from(flat_outward()),
        )
        .mutant(
            "τ/16, moves beyond Z",
            half_space(Moves::Anywhere, Count::Repaired, Change::Tau(1, 16)).starting_from(flat_outward()),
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

/// The summands `2 Rad(G)` and `L² √(t/(2n))` of the number `δ` by which the sample's gradients may fall short.
fn shortfalls(constants: &Constants, gradient_ratio: &Real) -> [Real; 2] {
    [2 * &constants.gradient_average, gradient_ratio * Real::from(&constants.level / (2 * constants.n())).sqrt()]
}

/// The number `δ`, given `L²`.
pub fn shortfall(constants: &Constants, gradient_ratio: &Real) -> Real {
    shortfalls(constants, gradient_ratio).into_iter().sum()
}

/// The guarantee with the sample's gradient norm, given `L²`, `√r*` and the count of shells.
pub fn penalty(constants: &Constants, gradient_ratio: &Real, root: &Real, shells: Events) -> Guarantee {
    let events = Events { formula: format!("({} + 1)", shells.formula), count: shells.count + 1 };
    let mut guarantee = theorem_3::guarantee(constants, root, events);
    let (radius, [complexity, deviation]) = (guarantee.radius(), shortfalls(constants, gradient_ratio));
    guarantee.slope.extend([("2Rad(G) ρₙ", complexity * &radius), ("L²√(t/(2n)) ρₙ", deviation * radius)]);
    Guarantee { penalty: Penalty::Variation("Vₙ(f)"), ..guarantee }
}

/// The guarantee with the robust loss, given the one with the gradient norm.
pub fn robust(constants: &Constants, mut guarantee: Guarantee) -> Guarantee {
    guarantee.remainder.push(("ħρ²", &constants.smoothness * guarantee.radius().square()));
    Guarantee { penalty: Penalty::Regularizer, ..guarantee }
}

/// Shows `δ` in a counterexample, with what it is made of.
pub fn show_shortfall(case: &mut Case, constants: &Constants, gradient_ratio: &Real) {
    case.show("Rad(G)", &constants.gradient_average);
    case.show("the largest ‖∇f(z)‖²/V(f)²", gradient_ratio);
    case.show("δ", shortfall(constants, gradient_ratio));
}

fn penalty_in(case: &mut Case, setting: &Setting, count: Count) -> Outcome<Guarantee> {
    let shells = count.shells(case, &setting.constants)?;
    show_shortfall(case, &setting.constants, &setting.gradient_ratio);
    Ok(penalty(&setting.constants, &setting.gradient_ratio, &setting.root(case)?, shells))
}

fn assume_small_shortfall(case: &mut Case, setting: &Setting) -> Outcome<()> {
    case.require("δ < 1/2", below(shortfall(&setting.constants, &setting.gradient_ratio), ratio(1, 2)))
}

fn printed_penalty() -> ForAll {
    holds(&[Family::Ball, Family::Ripples], Change::None, |case, setting| penalty_in(case, setting, Count::Positive))
}

fn repaired_penalty(change: Change) -> ForAll {
    holds(&[Family::Ball, Family::Ripples], change, |case, setting| {
        assume_small_shortfall(case, setting)?;
        penalty_in(case, setting, Count::Repaired)
    })
}

fn robust_loss(count: Count, change: Change) -> ForAll {
    holds(&[Family::Ball], change, move |case, setting| {
        case.closed_form(LINEAR_REGULARIZER);
        Ok(robust(&setting.constants, penalty_in(case, setting, count)?))
    })
}

/// Where the worst case may move mass.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Moves {
    WithinZ,
    Anywhere,
}

fn steep_outward() -> Value {
    json!({ "d": 400, "s": 1, "B": 100, "n": 10_000, "M": 2000, "t": 4, "excess": 0 })
}

fn flat_outward() -> Value {
    json!({ "d": 1, "s": 10, "B": 100, "n": 10_000, "M": 0, "t": 40, "excess": 0 })
}

fn half_space(moves: Moves, count: Count, change: Change) -> ForAll {
    for_all(move |case| {
        let class = HalfSpace::read(case)?;
        let setting = class.setting(case)?.changed(change);
        assume_small_shortfall(case, &setting)?;
        let guarantee = robust(&setting.constants, penalty_in(case, &setting, count)?);
        let (radius, remainder) = guarantee.bound(case, &setting.constants);
        let (formula, share) = match moves {
            Moves::WithinZ => (BOUNDARY_REGULARIZER, class.share()),
            Moves::Anywhere => (LINEAR_REGULARIZER, Real::ONE),
        };
        case.closed_form(formula);
        Ok(guarantee.against(case, &setting.constants, class.failure(&(radius * share), &remainder)))
    })
    .instances(100)
}

fn gradients_concentrate() -> ForAll {
    for_all(|case| {
        let (_, normalized) = ClassTable::of_gradients(case)?;
        let level = case.number("t", "(0, 4]")?;
        let constants =
            Constants { gradient_average: normalized.average(), ..Constants::new(normalized.size, 0, level, 0) };
        let [complexity, deviation] = shortfalls(&constants, &Real::largest(normalized.rows.iter().flatten()));
        let shortfall = case.event_term("2Rad(G)", complexity) + case.event_term("L²√(t/(2n))", deviation);
        let failure = normalized.failure(&Real::ZERO, &shortfall);
        Ok(probability_at_most(failure, Real::from(-constants.level).exp()).named(FAILURE, "e^(−t)"))
    })
    .instances(100)
}
