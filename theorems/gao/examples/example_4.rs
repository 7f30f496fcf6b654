//! Example 4: gradient regularization of two-layer networks.

use super::experiment::{Prediction, experiment, with_mutants};
use super::labels::{self, Labels};
use super::populations::Networks;
use crate::checks::prelude::*;
use crate::stats::rademacher;
use crate::theorems::gao::localization::corollary_6::{self, GRADIENT_PENALTY, LINEAR_REGULARIZER, ROBUST_LOSS};
use crate::theorems::gao::localization::gaussian::{Ball, Ripples};
use crate::theorems::gao::localization::guarantee::{Constants, Guarantee, RADEMACHER};
use crate::theorems::gao::localization::peeling::Count;
use crate::theorems::gao::localization::setting::Change;
use crate::theorems::gao::localization::theorem_3::{GRADIENTS, RADIUS};

/// The class and its constants, which Lemmas 19 and 20 share.
pub const NETWORKS: &str = r"Let the class be $f = \ell(W_2 \phi(W_1 x) - y)$, where $W_1$ has $d_2$ orthonormal rows of
    length $d_1$ and $\|W_2\| \le B$. Let $\phi$ be 1-Lipschitz, $\phi'$ be $\hbar_\phi$-Lipschitz, $\ell'$ be
    $\hbar_\ell$-Lipschitz, $0 < \eta \le \ell' \le L$, $E \|W_2 \phi'(W_1 x)\|^2 \ge \zeta \|W_2\|^2$ and
    $\sigma^2 = E \|x\|^2$.";
const CONSTANTS: &str = r"Take $r_* = 2 L^2 \sigma^2 d_2/(\eta^2 \zeta n)$, and
    $\delta = 2 \mathrm{Rad}(G) + M \sqrt{t/(2n)}$, where $M$ bounds the functions of $G$.";
const LOCALIZED: &str = r"The functions $c f$ with $0 \le c \le 1$ and $c^2 E \|\nabla f\|^2 \le r$ have Rademacher
    average at most $L \sigma \sqrt{2 r d_2/n}/(\eta \sqrt{\zeta})$. The text has $n$ for $\sqrt{n}$ here, but its $r_*$
    matches this weaker form.";

const LEMMA_20: &str = r"For one unit with $\ell(u) = u$ and $\hbar_\phi = 1$, the example bounds $\mathrm{Rad}(G)$ by
    $4 \sigma \sqrt{2/n}/\zeta$. Every value from $\mathrm{Rad}(G)$ to that bound is allowed for.";
const ZERO_MEMBER: &str = r"With the identity as activation, $\zeta = 1$ and $G$ holds only the constant 1. The member
    $W_2 = 0$ has no regularizer and the loss $-y$, so the bound fails at least when the gap of that loss exceeds the
    remainder.";
const LOCALIZED_CLASS: &str = r"The localized class is the numbers $c (\theta + \ell(0))$ with $0 \le c \le 1$,
    $|\theta| \le 1$ and $c |\theta| \le \sqrt{r}$. For $r \le 1$ they run from $\sqrt{r} \min(\ell(0) - 1, 0)$ to
    $\sqrt{r} + \ell(0)$. Their Rademacher average is half of that range, times the mean size of the mean of $n$
    signs.";

pub fn claim() -> Claim {
    let stated = |concentrated: &str, conclusion: &str| {
        let law = format!(r"Let {concentrated} satisfy $T_2(\tau)$.");
        format!("{NETWORKS} {law} {GRADIENTS} {CONSTANTS} {RADIUS} {conclusion} {RADEMACHER}")
    };
    let tail = || json!({ "d": 1, "s": 10, "B": 100, "n": 10_000, "t": 40 });
    let claim = Claim::new("gao/example-4", "The stated gradient penalty covers two-layer networks")
        .method(
            r"The exact tests have one unit and $\ell(u) = u$, so $L = \eta = 1$. With the activation $1 - \cos u$ and a
              standard normal input in dimension $n + 1$, some $W_1$ is orthogonal to the whole sample. With the
              identity the class is linear, and the chance of failure is a chi-square or binomial tail. Counterexamples
              take the larger of $\mathrm{Rad}(G)$ and Lemma 20's bound on it. The repair is sampled on 16 networks with
              two units and a nonlinear loss, whose true losses come from quadrature. With a constant label, the bound
              with the robust loss is tested on $X = \mathbb{R}^d$ only. The example allows any subset, and on an
              orthant the faces can hold the regularizer far below the gradient penalty, as they do for Corollary 6.",
        )
        .statement(
            "gradient penalty",
            &stated("the law", GRADIENT_PENALTY),
            ripples().starting_from(json!({ "n": 64, "B": 128, "t": 4 })),
        )
        .finding(
            Weight::Substantive,
            r"The example inherits the condition $\delta < 1/2$ that Corollary 6 leaves out, and fails when the input
              has more coordinates than there are draws, even with a constant label.",
            r"For a fixed network the condition holds from some $n$ on, and the radius of order $n^{-1/2}$ survives.",
        )
        .repair(
            "small δ",
            r"If $(x, y)$ satisfies $T_2(\tau)$, $\phi(0) = 0$ and the loss is centred to vanish at $W_2 = 0$, the
              repair of Corollary 6 holds with that $r_*$, and the radius needed falls like $n^{-1/2}$.",
            experiment::<Networks>(Prediction::Guarantee),
        );
    with_mutants::<Networks>(claim)
        .step(
            "localized average",
            &format!("{NETWORKS} {LOCALIZED}"),
            localized().starting_from(json!({ "ℓ(0)": 1, "r": "1/100", "n": 1 })),
        )
        .finding(
            Weight::Substantive,
            r"At $W_2 = 0$ the loss is the constant $\ell(0)$ with no gradient, so it lies in every localized class.
              Then $r_*$ is at least of order $n^{-1/2}$, and the radius of order $n^{-1/4}$; the logistic loss is such
              a case.",
            r"Subtracting $\ell(0)$ changes no gap and removes this obstacle.",
        )
        .reading(r"$\tau$, which the example does not introduce, is the constant of $x$ alone, as in Examples 1 and 2")
        .statement(
            "robust loss, random labels",
            &stated("$x$", ROBUST_LOSS),
            random_labels().starting_from(json!({ "w": "1/2", "n": 1_000_000, "t": 10 })),
        )
        .finding(
            Weight::Substantive,
            labels::CAUSE,
            r"Under the other reading the bound is supported on $X = \mathbb{R}^d$, and not tested on a subset.",
        )
        .reading(r"$\tau$ is the constant of $(x, y)$, as in Corollary 6, so that the label is constant")
        .statement(
            "robust loss",
            r"On $X = \mathbb{R}^d$, Corollary 6's bound with the robust loss holds likewise, where the count of shells
              is positive.",
            constant_label(Change::None).starting_from(tail()),
        )
        .mutant("τ/100", constant_label(Change::Tau(1, 100)).starting_from(tail()))
        .uses("gao/corollary-6", &["gradient penalty", "robust loss", "robust loss, half-space"])
        .uses("gao/lemma-11", &["contraction"])
        .uses("gao/lemma-19", &["bound"])
        .uses("gao/lemma-20", &["bound"])
}

/// The guarantee with the sample's gradient norm for one unit, given `σ²` and `1/ζ`, which also bounds `G`.
fn penalty(case: &mut Case, constants: &Constants, second_moment: &Ratio, gradient_ratio: &Real) -> Outcome<Guarantee> {
    let shells = Count::Positive.shells(case, constants)?;
    let fixed_point = 2 * second_moment * gradient_ratio / constants.n();
    case.show("r*", &fixed_point);
    corollary_6::show_shortfall(case, constants, gradient_ratio);
    Ok(corollary_6::penalty(constants, gradient_ratio, &fixed_point.sqrt(), shells))
}

/// Widens `Rad(G)` to hold Lemma 20's bound as well, at `ħ_φ = 1` and with `d₂ = 1`, as the example quotes it.
fn with_lemma_20(case: &mut Case, constants: Constants, second_moment: &Ratio, gradient_ratio: &Real) -> Constants {
    case.closed_form(LEMMA_20);
    let bound = 4 * gradient_ratio * Real::from(2 * second_moment / constants.n()).sqrt();
    Constants { gradient_average: constants.gradient_average.hull(&bound), ..constants }
}

fn ripples() -> ForAll {
    for_all(|case| {
        let setting = Ripples::setting(case)?;
        let dimension = setting.constants.n() + 1;
        case.show(
            "the network",
            "one unit, with φ(u) = 1 − cos u, ℓ(u) = u and y = 0; its members with W₂ = B are shown",
        );
        case.show("ζ", setting.gradient_ratio.recip());
        let constants = with_lemma_20(case, setting.constants.clone(), &dimension, &setting.gradient_ratio);
        let guarantee = penalty(case, &constants, &dimension, &setting.gradient_ratio)?;
        Ok(setting.test(case, &guarantee))
    })
    .instances(100)
}

/// The activation is the identity, `B = ħ = 1`, and the witness is `W₂ = 0`.
fn random_labels() -> ForAll {
    for_all(|case| {
        let labels = Labels::read(case)?;
        let constants = Constants { smoothness: Real::ONE, ..Constants::read(case, labels.size, &labels.tau, 1)? };
        case.show("the network", "one unit, with φ(u) = u, ℓ(u) = u and B = ħ = 1");
        case.closed_form(ZERO_MEMBER);
        let constants = with_lemma_20(case, constants, &labels.second_moment(), &Real::ONE);
        let guarantee =
            corollary_6::robust(&constants, penalty(case, &constants, &labels.second_moment(), &Real::ONE)?);
        let (_, remainder) = guarantee.bound(case, &constants);
        Ok(guarantee.against(case, &constants, labels.failure(&Ratio::ZERO, &remainder).hull(&Real::ONE)))
    })
    .instances(100)
}

/// The activation is the identity, so the class is a linear ball.
fn constant_label(change: Change) -> ForAll {
    for_all(move |case| {
        let ball = Ball::read(case)?;
        let second_moment = ball.deviation.pow(2) * ball.dimension as i64;
        case.show("the network", "one unit, with φ(u) = u, ℓ(u) = u and y = 0");
        case.closed_form(LINEAR_REGULARIZER);
        let setting = ball.into_setting(case)?.changed(change);
        let guarantee =
            corollary_6::robust(&setting.constants, penalty(case, &setting.constants, &second_moment, &Real::ONE)?);
        Ok(setting.test(case, &guarantee))
    })
}

/// One unit on one point, where the localized class is the interval of [`LOCALIZED_CLASS`].
fn localized() -> ForAll {
    for_all(|case| {
        let (offset, level) = (case.number("ℓ(0)", "[0, 10]")?, case.number("r", "(0, 1]")?);
        let (size, reach) = (case.integer("n", 1..=1000)?, Real::from(&level).sqrt());
        case.show("the law", "the point mass at x = 1, y = 0");
        case.show(
            "the network",
            format_args!("one unit, with φ(u) = u, ℓ(u) = u + {offset} and B = L = η = ζ = σ = 1"),
        );
        case.closed_form(LOCALIZED_CLASS);
        let (greatest, least) = (&reach + &offset, reach * (offset - 1).min(Ratio::ZERO));
        let average = (greatest - least) / 2 * rademacher::of_two_signs(size);
        Ok(at_most(average, Real::from(2 * level / size as i64).sqrt())
            .named("the localized average", "Lσ√(2rd₂/n)/(η√ζ)"))
    })
    .instances(100)
}
