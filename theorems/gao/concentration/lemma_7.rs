//! Lemma 7: concentration for any centered function of a sample.

use super::finite_space::{Product, bit, length, one_loss};
use super::level::{Form, PRINTED, radius, shown_level, tighter};
use crate::checks::prelude::*;
use crate::stats::tails::{ChiSquare, chi_mean};
use crate::theorems::gao::classes::gaussian_loss::confidence;
use crate::theorems::gao::inequalities::fails_at_most;
use crate::theorems::gao::laws::gaussian_t2;

const LENGTH_OF_THE_MEAN: &str = r"Let $F = \|\bar z\| - E \|\bar z\|$, where $\bar z$ is the mean of $n$ draws from
    $N(0, I_d)$. Then $R(\rho; F) = \rho$, $J(\varepsilon; F) = \varepsilon$, and $F > \rho$ has probability
    $P(\chi_d > E \chi_d + \rho \sqrt{n})$.";
const SHIFT: &str = r"For $P = N(0, s^2)$ and $\mu = N(m, s^2)$, $W_2(\mu, P)^2 = m^2$ and $H(\mu \| P) = m^2/(2s^2)$.";

pub fn claim() -> Claim {
    let below_two = ["tail bound", "deviation bound"];
    let at_two = ["tail bound, order 2", "deviation bound, order 2"];
    Claim::new("gao/lemma-7", "A centered function of a sample concentrates at the rate of its regularizer")
        .at("Appendix A.1, Lemma 7")
        .method(
            r"At order 1, $F$ is any table on the product of a finite space, $R$ comes from the solver and $J$ from its
              definition. At order 2, $F$ is the centered length of the mean of a sample from $N(0, I_d)$. Then
              $R(\rho; F) = \rho$ and $J(\varepsilon; F) = \varepsilon$, so the two bounds coincide, and the tail is
              chi-square.",
        )
        .statement(
            below_two[0],
            r"Let $1 \le p < 2$, let $P$ satisfy $T_p(\tau)$, and let $F$ be a centered function of the sample that
              grows at most like the $p$-th power of the distance. Let $J$ and $R$ be its rate function and regularizer
              for the cost $\frac{1}{n} \sum_i \|\tilde z_i - z_i\|^p$. For $\varepsilon > 0$, $F > \varepsilon$ has
              probability at most $\exp(-n J(\varepsilon; F)^2/\tau)$.",
            table(Form::Tail, PRINTED),
        )
        .mutant("0.9 τ in the tail bound", table(Form::Tail, tighter()))
        .statement(
            below_two[1],
            r"For $t > 0$, with probability at least $1 - e^{-t}$, $F \le R(\sqrt{\tau t/n}; F)$.",
            table(Form::Deviation, PRINTED),
        )
        .mutant("0.9 τ in the deviation bound", table(Form::Deviation, tighter()))
        .statement(at_two[0], r"The tail bound holds at $p = 2$.", length_of_the_mean(Form::Tail, PRINTED))
        .mutant("0.9 τ in the tail bound at order 2", length_of_the_mean(Form::Tail, tighter()))
        .statement(at_two[1], r"The deviation bound holds at $p = 2$.", length_of_the_mean(Form::Deviation, PRINTED))
        .mutant("0.9 τ in the deviation bound at order 2", length_of_the_mean(Form::Deviation, tighter()))
        .step_of(
            &at_two,
            "Young's inequality at order 2",
            r"Let $P$ satisfy $T_2(\tau)$, and let $\mu$ be any law of $n$ points. At $p = 2$ the second term of Young's
              inequality vanishes, which leaves $W_2(\mu, P^{\otimes n})^2 \le H(\mu \| P^{\otimes n})$.",
            transport_cost("H(μ‖P)", |_| Ratio::ONE),
        )
        .finding(
            Weight::Slip,
            r"That term holds $(p\tau/2)^{p/(2 - p)}$, which grows without bound as $p \to 2$ if $\tau > 1$. So $\tau$
              is lost.",
            r"The lemma survives: Lemma 6 gives the line with $\tau$ in it, and from there the argument reaches the
              stated bound.",
        )
        .titled("The constant of the transport inequality drops out of one line at order 2")
        .example(
            r"Take $n = 1$, $P = N(0, 1)$, which satisfies $T_2(2)$, and $\mu = N(1, 1)$. Then $W_2(\mu, P)^2 = 1$, but
              $H(\mu \| P) = 1/2$.",
        )
        .repair(
            "with τ kept",
            r"$W_2(\mu, P^{\otimes n})^2 \le \tau H(\mu \| P^{\otimes n})$.",
            transport_cost("τ H(μ‖P)", |tau| tau),
        )
        .mutant("0.9 τ in the repair", transport_cost("τ H(μ‖P)", |tau| tighter() * tau))
        .uses_for(&below_two, "gao/lemma-6", &["tensorization", "tensorization, higher orders"])
        .uses_for(&at_two, "gao/lemma-6", &["tensorization, higher orders"])
        .uses_for(&[below_two[1], at_two[1]], "gao/proposition-1", &["equality", "inequality"])
}

/// The claim that F exceeds a deviation only with the probability of level `t`. `above` gives that of exceeding it.
fn sides(case: &mut Case, form: Form, deviation: Real, t: Real, above: impl FnOnce(Real) -> Real) -> Comparison {
    match form {
        Form::Tail => fails_at_most(above(deviation), "exp(−n J(ε; F)²/τ)", t),
        Form::Deviation => fails_at_most(above(case.event_term("R(√(τt/n); F)", deviation)), "e^(−t)", t),
    }
}

/// F is the gap of a loss f of one draw from the product. Its distance is n times the lemma's cost, and so is a radius.
fn table(form: Form, factor: Ratio) -> ForAll {
    for_all(move |case| {
        let product = Product::draw(case)?;
        let function = product.law.class(vec![one_loss(case, &product.law)?], 1);
        let mirror = function.map(|_, value| -value).members().next().expect("there is one loss");
        let (deviation, radius): (Real, Real) = match form {
            Form::Tail => {
                let largest = mirror.losses.iter().max().cloned().unwrap_or_default() - mirror.nominal();
                let deviation = Real::from(case.number("epsilon", Range::closed(0, largest).open_below())?);
                (deviation.clone(), mirror.dual().rate(&deviation)?)
            }
            Form::Deviation => {
                let radius = length(case, "radius", &product.law)?;
                (mirror.gain(case, &radius)?, radius.into())
            }
        };
        let tau = &factor * product.factor.t1(case)?;
        case.show("F", "E f − f, on the samples of n points");
        let t = shown_level(case, product.size, radius / Ratio::integer(product.size), &tau);
        Ok(sides(case, form, deviation, t, |deviation| function.failure([deviation])))
    })
    .starting_from(json!({
        "P": bit("99/100", "1/100"), "n": 2, "f": [2, 1, 1, 0], "epsilon": "1979/1000", "radius": "1979/1000",
    }))
    .instances(80)
}

fn length_of_the_mean(form: Form, factor: Ratio) -> ForAll {
    for_all(move |case| {
        let (dimension, size) = (case.integer("d", 1..=100)?, case.integer("n", 1..=1000)?);
        let (t, tau) = (confidence(case)?, &factor * gaussian_t2(case, &Ratio::ONE)?);
        case.closed_form(LENGTH_OF_THE_MEAN);
        Ok(sides(case, form, radius(size, &t, &tau), t.into(), |deviation| {
            ChiSquare::new(dimension).above(&(chi_mean(dimension) + deviation * Real::integer(size).sqrt()).square())
        }))
    })
    .starting_from(json!({ "d": 1, "n": 1, "t up to": 500, "t": 500 }))
    .instances(100)
}

/// One draw from `N(0, s²)`, against that law shifted by `m`.
fn transport_cost(bound_name: &'static str, constant: fn(Ratio) -> Ratio) -> ForAll {
    for_all(move |case| {
        let (deviation, shift) = (case.number("s", "(0, inf)")?, case.number("m", "(0, inf)")?);
        case.show("n", 1);
        case.show("the law P", format_args!("N(0, {})", deviation.pow(2)));
        case.show("the law μ", format_args!("N({shift}, {})", deviation.pow(2)));
        case.closed_form(SHIFT);
        let bound = constant(gaussian_t2(case, &deviation)?) * (&shift / deviation).pow(2) / 2;
        Ok(at_most(shift.pow(2), bound).named("W₂(μ, P)²", bound_name))
    })
    .starting_from(json!({ "s": 1, "m": 1 }))
    .instances(30)
}
