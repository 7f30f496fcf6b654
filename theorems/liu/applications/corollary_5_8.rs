//! Corollary 5.8: classification from labels that were flipped at random.

use super::proposition_5_7::{LABELS, METHOD, worst_flips};
use crate::checks::prelude::*;
use crate::theorems::liu::convergence::exponents::{EXPONENTS, Tuning};
use crate::theorems::liu::convergence::study::{Quantity, Study, WithRate};

const STATEMENT: &str = r"Let labels be flipped with probability $\xi \in (0, 1)$, let $\delta \ge 2 \xi^{1/k}$, and
    let the conditions of Proposition 5.7 hold. Then the mean excess classification risk under the true law is
    $\lesssim n^{-\beta/(d + 2\beta)} \log^2 n$.";

const NOISE: &str = r"The noise $\xi$ falls like $n^{-a}$ and the radius like $n^{-b}$, so $\delta \ge 2 \xi^{1/k}$
    needs $b \le a/k$. Theorem 5.2 needs $b \ge c/(2(d + 2\beta))$, with $c = \max(4\beta, 2\beta/k + d + 2m + 1)$.";
const MINIMIZER: &str = r"The ball of order 2 flips labels of mass up to $\delta^2/4$. Let $s$ be the mean label of
    the law in it whose labels are nearest to fair. No score has a risk below $1 - s^2$ under that law, so if the
    worst case of the score $s$ is at most $1 - s^2$, it is the only minimizer.";

pub fn claim() -> Claim {
    Claim::new("liu/corollary-5.8", "A radius that covers the label noise keeps the classification rate")
        .method(&format!(
            r"The hypotheses are tested on powers of $n$, in rationals: the radius and the noise fall like $n^{{-b}}$
              and $n^{{-a}}$, with $a = 0$ for a fixed noise. For a noise that falls: {METHOD}"
        ))
        .reading("the noise level is fixed")
        .statement("fixed noise", STATEMENT, noise_below_the_rate("[0, 0]"))
        .finding(
            Weight::Substantive,
            r"The conditions of Proposition 5.7 send $\delta$ to 0, and $\delta \ge 2 \xi^{1/k}$ keeps it from 0.",
            "The corollary is not false, but it does not give the consistency under label noise that the paper reads
             in it.",
        )
        .reading("the noise level may fall with n")
        .rate("falling noise", STATEMENT, Study::new(Quantity::Misclassified, 2, &[LABELS]))
        .mutant(
            "consistency whenever the radius covers the noise",
            consistency().starting_from(json!({ "chance of 1": "2/5", "noise": "1/4", "radius": 1 })),
        )
        .step_of(
            &["falling noise"],
            "how fast it must fall",
            r"The hypotheses force $\xi^{1/k}$ to fall at least like $n^{-2\beta/(d + 2\beta)}$.",
            noise_below_the_rate("[0, 8]"),
        )
        .every_reading()
        .uses("liu/proposition-5.7", &["rate"])
        .uses("liu/label-noise-distance", &["bound"])
}

/// The exponent `a/k` of `ξ^(1/k)` is in `decays`.
fn noise_below_the_rate(decays: &'static str) -> ForAll {
    for_all(move |case| {
        let (order, tuning) = (case.number("k", "[2, 100]")?, Tuning::read(case, false)?);
        let unit = 2 * (&tuning.dimension + 2 * &tuning.beta);
        // The radius is at least 2 ξ^(1/k), so it falls no faster.
        let noise = case.number("a/k", decays)?;
        let radius = case.number("b", Range::closed(-1, noise.clone()))?;
        let required = tuning.without(&order, Some(1)) / &unit;
        case.closed_form(EXPONENTS);
        case.closed_form(NOISE);
        case.require("a radius that covers the noise falls as Theorem 5.2 requires", at_least(radius, required))?;
        Ok(at_least(noise, tuning.rate() / unit).named("the exponent a/k of ξ^(1/k)", "2β/(d + 2β)"))
    })
}

/// With unlimited data and a constant chance of each label, the minimizer of the worst case has no excess risk.
fn consistency() -> ForAll {
    for_all(|case| {
        let (chance, noise) = (case.number("chance of 1", "(0, 1)")?, case.number("noise", "(0, 1/2)")?);
        let radius = case.number("radius", "(0, 2]")?;
        let flips = radius.pow(2) / 4;
        case.require("the radius covers the noise", at_least(&flips, &noise))?;
        case.closed_form(MINIMIZER);
        let observed = &chance + noise * (1 - 2 * &chance);
        let score = 2 * ratio(1, 2).clamp(&observed - &flips, &observed + &flips) - 1;
        let worst = worst_flips(case, &score, &observed, &radius)?;
        case.require("the score minimizes the worst case", at_most(worst, 1 - score.pow(2)))?;
        Ok(at_most(excess(&score, &chance), 0).named("the excess risk with unlimited data", "that of the Bayes rule"))
    })
}

/// The excess classification risk of a score where the label 1 has this chance.
fn excess(score: &Ratio, chance: &Ratio) -> Ratio {
    let risk = if score.is_negative() { chance.clone() } else { 1 - chance };
    risk - chance.clone().min(1 - chance)
}
