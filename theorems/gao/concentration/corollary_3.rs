//! Corollary 3: the empirical gradient penalty and the robust loss of order 2, over a class.

use super::bumps;
use super::gaussian_loss::{GaussianLoss, Shape, confidence, far_tail};
use super::lemma_8::SURVIVAL;
use super::level::{PRINTED, fails_at_most, tighter, union_fails_at_most};
use super::sample_bound::{Constants, SampleBound, relative_error};
use crate::checks::prelude::*;
use crate::theorems::gao::inequalities::class_term;

const SETTING: &str = r"Let $P$ satisfy $T_2(\tau)$, let the gradients be $\hbar$-Lipschitz, let $\sigma$ be the largest
    $(E_P \|\nabla f\|_*^4)^{1/2} / E_P \|\nabla f\|_*^2$, and let $n \ge 8\sigma^2 t$. Let $N$ be the covering number
    at radius $1/n$ in the largest of the $L^1(P)$ and $L^1(P_n)$ norms and the $L^2(P_n)$ norm of the gradient, and let
    $\rho_n = \sqrt{\tau t/n}\,(1 + \sigma\sqrt{2t/n})$. With probability at least $1 - 2N e^{-t}$, every $f$ has";
const GRADIENT_PENALTY: &str =
    r"$E_P f \le E_{P_n} f + \rho_n (E_{P_n} \|\nabla f\|_*^2)^{1/2} + (\hbar\tau t + 2 + \rho_n)/n$.";
const ROBUST_LOSS: &str = r"$E_P f \le E_{P_n} f + R_{P_n,2}(\rho_n; f) + (2\hbar\tau t + 2 + \rho_n)/n$.";

const QUADRATIC_PAIR: &str = r"With $u^2 = E_{P_n} \|z\|^2$, the losses $\pm c \|z\|^2/2$ have the empirical gradient
    norm $cu$ and the regularizers $R_{P_n,2}(\rho) = c \rho u \pm c \rho^2/2$. So a bound fails only when $u + \rho$ is
    small or $u - \rho$ is large.";

const LARGEST_COVER: &str = "A test needs a class whose cover depends on the sample, and whose largest covering number \
                             is small enough for the bound to say something; none is known here. The proof does not \
                             establish this reading either, since the centers of the cover are still random.";

pub fn claim() -> Claim {
    use SampleBound::{GradientPenalty, RobustLoss};
    let by_sample = ["gradient penalty", "robust loss"];
    let largest = ["gradient penalty, largest cover", "robust loss, largest cover"];
    Claim::new("gao/corollary-3", "The robust loss of order 2 bounds the true loss over a class, by a cover")
        .method(&format!(
            r"{} The repairs are tried only on the classes $\{{f, -f\}}$ of a linear or quadratic loss under a Gaussian
              law, where $N = 2$ and the tails are normal or chi-square.",
            bumps::METHOD
        ))
        .reading(
            r"$N$ is the covering number for the sample drawn: a display fails while $N \le N_0$ with probability at
              most $2 N_0 e^{-t}$",
        )
        .statement(by_sample[0], &format!("{SETTING} {GRADIENT_PENALTY}"), bumps::uniform_bound(GradientPenalty))
        .finding(
            Weight::Substantive,
            "The norm depends on the sample, so the centers of the cover are random, and the union bound over \
             them does not apply.",
            SURVIVAL,
        )
        .repair(
            "gradient penalty, fixed cover",
            r"It holds with $N$ taken in the supremum norms of $f$ and of $\nabla f$.",
            pair(GradientPenalty, PRINTED),
        )
        .mutant("0.9 τ in the gradient penalty", pair(GradientPenalty, tighter()))
        .statement(by_sample[1], &format!("{SETTING} {ROBUST_LOSS}"), bumps::uniform_bound(RobustLoss))
        .finding(Weight::Substantive, "The same union bound fails.", SURVIVAL)
        .repair(
            "robust loss, fixed cover",
            r"On the whole space it holds with $N$ taken in the supremum norms of $f$ and of $\nabla f$.",
            pair(RobustLoss, PRINTED),
        )
        .mutant("0.9 τ in the robust loss", pair(RobustLoss, tighter()))
        .reading(r"$N$ is the largest covering number over all samples")
        .statement(largest[0], "The first display, with that number.", out_of_reach(LARGEST_COVER))
        .statement(largest[1], "The second display, with that number.", out_of_reach(LARGEST_COVER))
        .every_reading()
        .step(
            "empirical gradient norm",
            r"For one loss and $n \ge 8\sigma^2 t$, with probability at least $1 - e^{-t}$, $(E_P \|\nabla
              f\|_*^2)^{1/2} \le (1 + \sigma\sqrt{2t/n})\,(E_{P_n} \|\nabla f\|_*^2)^{1/2}$.",
            gradient_norm(),
        )
        .step_of(
            &[by_sample[1], largest[1]],
            "second-order terms",
            r"Let $n \ge 8\sigma^2 t$ and $\rho_n = \sqrt{\tau t/n}\,(1 + \sigma\sqrt{2t/n})$. The errors of Corollary 1
              and Lemma 2 add to $\hbar\tau t/n + \hbar\rho_n^2 \le 2\hbar\tau t/n$.",
            second_order(Ratio::ONE, 2.into()),
        )
        .finding(
            Weight::Constant,
            r"$\rho_n^2$ exceeds $\tau t/n$, by a factor of up to $9/4$, so the printed lemmas give $13/4$ for 2.",
            "The constant 2 survives on the whole space, where both errors are half as large as printed.",
        )
        .repair(
            "second-order terms, halved",
            r"With the sharp constant $\hbar/2$ of Lemma 2 on the whole space, they add to at most $2\hbar\tau t/n$.",
            second_order(ratio(1, 2), 2.into()),
        )
        .mutant("1.6, below the sharp 13/8", second_order(ratio(1, 2), ratio(8, 5)))
        .uses("gao/corollary-1", &["order 2"])
        .uses("gao/lemma-8", &["union bound"])
        .uses("gao/lemma-9", &["inequality"])
        .uses_for(&[by_sample[1], largest[1]], "gao/lemma-2", &["expansion"])
}

/// A level `t` at which `n ≥ 8σ²t`, and `σ`.
fn admissible(case: &mut Case, loss: &GaussianLoss) -> Outcome<(Ratio, Real)> {
    let t = confidence(case)?;
    case.require("n ≥ 8σ²t", at_most(8 * loss.kurtosis() * &t, Ratio::integer(loss.size)))?;
    Ok((t, Real::from(loss.kurtosis()).sqrt()))
}

fn pair(bound: SampleBound, factor: Ratio) -> ForAll {
    for_all(move |case| {
        let (loss, tau) = GaussianLoss::draw(case, &[Shape::Linear, Shape::Convex])?;
        let ((t, sigma), tau) = (admissible(case, &loss)?, &factor * tau);
        let constants = Constants { size: loss.size, t, tau, sigma, smoothness: loss.smoothness() };
        let (radius, remainder) = bound.terms(case, &constants, &loss.gradient_norm());
        let sides = |probability| union_fails_at_most(probability, "2N e^(−t)", 2 * 2, &constants.t);
        case.show("the class", "f and −f");
        if loss.shape == Shape::Linear {
            return Ok(sides(loss.either_gap_above(|loss| loss.regularizer(&radius) + &remainder)));
        }
        case.closed_form(QUADRATIC_PAIR);
        let unpaid = if bound == SampleBound::RobustLoss { Real::ZERO } else { radius.square() };
        let (center, spread) = (loss.second_moment() + unpaid, 2 * remainder / &loss.scale);
        let (low, high) = ((&center - &spread).max(0).sqrt() - &radius, (center + spread).sqrt() + &radius);
        Ok(sides(loss.mean_square_below(&low.max(0).square()) + loss.mean_square_above(&high.square())))
    })
    .starting_from(far_tail())
    .instances(100)
}

fn gradient_norm() -> ForAll {
    for_all(|case| {
        let (loss, _) = GaussianLoss::draw(case, &[Shape::Convex])?;
        let (t, sigma) = admissible(case, &loss)?;
        let norm = loss.gradient_norm();
        let error = relative_error(loss.size, &t, &sigma);
        let factor = class_term(case, "‖∇f‖ₙ", &norm) + class_term(case, "σ√(2t/n) ‖∇f‖ₙ", &(&error * &norm)) * error;
        Ok(fails_at_most(loss.mean_square_below(&(loss.second_moment() / factor.square())), "e^(−t)", t))
    })
    .instances(100)
}

/// Both sides in units of `ħτt/n`, where each error has the constant `each`.
fn second_order(each: Ratio, total: Ratio) -> ForAll {
    for_all(move |case| {
        let excess = case.number("σ√(2t/n)", "(0, 1/2]")?;
        let squared_radius = (1 + excess).pow(2);
        case.show("ħτt/n, which is the unit of both sides", 1);
        case.show("ħρₙ²", &squared_radius);
        Ok(at_most(&each * (1 + squared_radius), &total).named("the sum of the errors", "2ħτt/n"))
    })
    .starting_from(json!({ "σ√(2t/n)": "1/2" }))
    .instances(30)
}
