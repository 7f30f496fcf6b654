//! Example 4: gradient regularization of two-layer networks.

use super::experiment::{Prediction, experiment, with_mutants};
use super::labels::{self, Labels};
use super::populations::Networks;
use crate::checks::prelude::*;
use crate::stats::rademacher;
use crate::theorems::gao::localization::corollary_6;
use crate::theorems::gao::localization::gaussian::{Ball, Ripples};
use crate::theorems::gao::localization::peeling::Count;
use crate::theorems::gao::localization::setting::{Change, Constants, Guarantee};

pub fn claim() -> Claim {
    let tail = || json!({ "d": 1, "s": 10, "B": 100, "n": 10_000, "t": 40 });
    let claim = Claim::new("gao/example-4", "The stated gradient penalty covers two-layer networks")
        .method(
            r"The exact tests have one unit and $\ell(u) = u$, so $L = \eta = 1$. With the activation $1 - \cos u$ and a
              standard normal input in dimension $n + 1$, some $W_1$ is orthogonal to the whole sample. With the identity
              the class is linear, and the chance of failure is a chi-square or binomial tail. Counterexamples take the
              larger of $\mathrm{Rad}(G)$ and Lemma 20's bound on it. The repair is sampled on 16 networks with two units
              and a nonlinear loss, whose true losses come from quadrature. With a constant label, the bound with the
              robust loss is tested on $X = \mathbb{R}^d$ only. The example allows any subset, and on an orthant
              the faces can hold the regularizer far below the gradient penalty, as they do for Corollary 6.",
        )
        .statement(
            "gradient penalty",
            r"Let the class be $\ell(W_2 \phi(W_1 x) - y)$, where $W_1$ has $d_2$ orthonormal rows, $\|W_2\| \le B$,
              $\ell$ and $\phi$ are smooth, $\eta \le \ell' \le L$,
              $E \|W_2 \phi'(W_1 x)\|^2 \ge \zeta \|W_2\|^2$ and $\sigma^2 = E \|x\|^2$. Then Corollary 6's bound with
              the sample's gradient norm holds with $r_* = 2 L^2 \sigma^2 d_2/(\eta^2 \zeta n)$.",
            ripples().starting_from(json!({ "n": 64, "B": 128, "t": 4 })),
        )
        .finding(
            Weight::Substantive,
            r"The example inherits the condition $\delta < 1/2$ that Corollary 6 leaves out, and fails when the input has
              more coordinates than there are draws, even with a constant label.",
            r"For a fixed network the condition holds from some $n$ on, and the radius of order $n^{-1/2}$ survives.",
        )
        .repair(
            "small δ",
            r"If $(x, y)$ satisfies $T_2(\tau)$, $\phi(0) = 0$ and the loss is centred to vanish at $W_2 = 0$, the repair
              of Corollary 6 holds with that $r_*$, and the radius needed falls like $n^{-1/2}$.",
            experiment::<Networks>(Prediction::Guarantee),
        );
    with_mutants::<Networks>(claim)
        .step(
            "localized average",
            r"The Rademacher average localized at level $r$ is at most $L \sigma \sqrt{2 r d_2/n}/(\eta \sqrt{\zeta})$.
              The text has $n$ for $\sqrt{n}$ here, but its $r_*$ matches this weaker form.",
            localized().starting_from(json!({ "ℓ(0)": 1, "r": "1/100", "n": 1 })),
        )
        .finding(
            Weight::Substantive,
            r"At $W_2 = 0$ the loss is the constant $\ell(0)$ with no gradient, so it lies in every localized class. Then
              $r_*$ is at least of order $n^{-1/2}$, and the radius of order $n^{-1/4}$; the logistic loss is such a case.",
            r"Subtracting $\ell(0)$ changes no gap and removes this obstacle.",
        )
        .reading(r"$\tau$, which the example does not introduce, is the constant of $x$ alone, as in Examples 1 and 2")
        .statement(
            "robust loss, random labels",
            "Corollary 6's bound with the robust loss holds likewise.",
            random_labels().starting_from(json!({ "w": "1/2", "n": 1_000_000, "t": 10 })),
        )
        .finding(Weight::Substantive, labels::CAUSE, r"Under the other reading the bound is supported on $X = \mathbb{R}^d$, and not tested on a subset.")
        .reading(r"$\tau$ is the constant of $(x, y)$, as in Corollary 6, so that the label is constant")
        .statement(
            "robust loss",
            r"On $X = \mathbb{R}^d$, Corollary 6's bound with the robust loss holds likewise, where the count of shells is
              positive.",
            constant_label(Change::None).starting_from(tail()),
        )
        .mutant("τ/100", constant_label(Change::Tau(1, 100)).starting_from(tail()))
        .uses("gao/corollary-6", &["gradient penalty", "robust loss", "robust loss, half-space"])
        .uses("gao/lemma-11", &["contraction"])
        .uses("gao/lemma-19", &["bound"])
        .uses("gao/lemma-20", &["bound"])
}

/// The guarantee with the sample's gradient norm for one unit, given `σ²` and `1/ζ`, which is also the peak.
fn penalty(case: &mut Case, constants: &Constants, second_moment: &Ratio, peak: &Real) -> Outcome<Guarantee> {
    let shells = Count::Positive.shells(case, &constants.span())?;
    let fixed_point = 2 * second_moment * peak / constants.n();
    case.show("r*", &fixed_point);
    Ok(corollary_6::penalty(constants, peak, &fixed_point.sqrt(), shells))
}

/// Widens `Rad(G)` to hold Lemma 20's bound as well, at `ħ_φ = 1` and with `d₂ = 1`, as the example quotes it.
fn with_lemma_20(constants: Constants, second_moment: &Ratio, peak: &Real) -> Constants {
    let bound = 4 * peak * Real::from(2 * second_moment / constants.n()).sqrt();
    Constants { gradient_average: constants.gradient_average.hull(&bound), ..constants }
}

fn ripples() -> ForAll {
    for_all(|case| {
        let setting = Ripples::setting(case)?;
        let dimension = setting.constants.n() + 1;
        let constants = with_lemma_20(setting.constants.clone(), &dimension, &setting.peak);
        let guarantee = penalty(case, &constants, &dimension, &setting.peak)?;
        Ok(setting.test(case, &guarantee))
    })
    .instances(100)
}

/// The activation is the identity, `B = ħ = 1`, and the witness is `W₂ = 0`.
fn random_labels() -> ForAll {
    for_all(|case| {
        let labels = Labels::read(case)?;
        let constants = Constants { smoothness: Real::ONE, ..Constants::read(case, labels.size, &labels.tau, 1)? };
        let constants = with_lemma_20(constants, &labels.second_moment(), &Real::ONE);
        let guarantee =
            corollary_6::robust(&constants, penalty(case, &constants, &labels.second_moment(), &Real::ONE)?);
        let at_zero = labels.failure(&2.into(), &Ratio::ZERO, &guarantee.remainder);
        Ok(guarantee.against(case, &constants.level, at_zero.hull(&Real::ONE)))
    })
    .instances(100)
}

/// The activation is the identity, so the class is a linear ball.
fn constant_label(change: Change) -> ForAll {
    for_all(move |case| {
        let ball = Ball::read(case)?;
        let second_moment = ball.deviation.pow(2) * ball.dimension as i64;
        let setting = ball.into_setting(case)?.changed(change);
        let guarantee =
            corollary_6::robust(&setting.constants, penalty(case, &setting.constants, &second_moment, &Real::ONE)?);
        Ok(setting.test(case, &guarantee))
    })
}

/// At `x = 1`, `y = 0` and `B = 1`, with the identity and `ℓ(u) = u + ℓ(0)`, the localized class is the numbers
/// `c (θ + ℓ(0))` with `c ≤ 1`, `|θ| ≤ 1` and `c |θ| ≤ √r`.
fn localized() -> ForAll {
    for_all(|case| {
        let (offset, level) = (case.number("ℓ(0)", "[0, 10]")?, case.number("r", "(0, 1]")?);
        let (size, reach) = (case.integer("n", 1..=1000)?, Real::from(&level).sqrt());
        let (greatest, least) = (&reach + &offset, reach * (offset - 1).min(Ratio::ZERO));
        let average = (greatest - least) / 2 * rademacher::of_two_signs(size);
        Ok(at_most(average, Real::from(2 * level / size as i64).sqrt()).named("the localized average", "its bound"))
    })
    .instances(100)
}
