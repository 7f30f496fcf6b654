//! Lemma A.13: an empirical critical radius bounds the population's.

use super::classes::Constants;
use crate::checks::prelude::*;

const BOUND: &str = r"Let a star-shaped class be bounded by $2M_n$, and let its mean localized complexity at $r_n$ be
    $r_n^2/(64 M_n)$. If its empirical one at $\hat r_n$ is at most $c \hat r_n^2$, and $r_n/M_n \to 0$, then with
    high probability $\hat r_n \ge s_1 r_n/(c M_n)$";
const FAMILY: &str = r"The member $t$ has $M_n = 1$, $n = 10^4 t$, and the constants from 0 to $C$, where $C$ is
    about $9/8$ of $64 \mu_n$. So $r_n = 64 \mu_n$, which tends to 0.";
const SMALL_CONSTANT: &str = r"With $\hat r_n = t r_n$ and $c = 1/(32 t^2)$, the complexity at $\hat r_n$ is at most
    $C \mu_n \le r_n^2/32 = c \hat r_n^2$. The bound says that the left side $1/(c M_n) = 32 t^2$ is at most a
    multiple of the right side $\hat r_n/r_n = t$.";
const SMALL_EXPONENT: &str = r"The left side is 1. Since $n \mu_n^2 \le 2/3$ for even $n$, the right side
    $n r_n^4/M_n^4$ is at most $64^4/(2n)$.";

pub fn claim() -> Claim {
    Claim::new("liu/lemma-a.13", "An empirical critical radius bounds the population's")
        .method(
            r"The class is the constants from 0 to a cap, for which nothing is random: both localized complexities
              are $\min(r, \mathrm{cap})\, \mu_n$, where $\mu_n$ is the mean size of the mean of $n$ signs, so
              $n \mu_n^2$ is between $1/2$ and $2/3$ for even $n \ge 100$. With $M_n = 1$, $n = 10^4 t$ and the cap
              just above $r_n = 64\mu_n$, the hypothesis holds for $\hat r_n = t r_n$ and $c = 1/(32t^2)$. Then
              $1/(cM_n) = 32t^2$, against $\hat r_n/r_n = t$. Also $n r_n^4 \le 64^4/(2n)$.",
        )
        .reading(r"$c M_n$ is bounded below, as where the paper applies the lemma")
        .statement("bound", &format!(r"{BOUND}; here with the proof's $s_1 = \min(1/384, c M_n)$."), comparison(384))
        .mutant("1/58 for 1/384", comparison(58))
        .reading(r"$s_1$ is a universal constant")
        .statement("bound for every c", &format!("{BOUND}, for a universal $s_1 > 0$."), small_constant())
        .finding(
            Weight::EdgeCase,
            r"The proof treats only $\hat r_n \le r_n$. In the other case it gives no more than $\hat r_n > r_n$,
              which is weaker than the claim if $c M_n$ is small.",
            r"Lemma A.14 applies it with a fixed $c$ and a growing $M_n$, so the rates are unaffected.",
        )
        .repair(
            "the smaller of two bounds",
            r"Under the lemma's hypotheses, on the proof's event, $\hat r_n \ge r_n \min(1, 1/(384 c M_n))$.",
            comparison(384),
        )
        .mutant("1/58 in the smaller bound", comparison(58))
        .every_reading()
        .step(
            "the final probability",
            r"Let $r_n$ be the critical radius of a star-shaped class bounded by $2M_n$, with $r_n/M_n \to 0$. For
              some constants $a_4$ and $a_5$ and large $n$, $2\exp(-n r_n^4/(a_4 M_n^4))$ is at most
              $\exp(-n r_n^4/(a_5 M_n^4))$, which needs $1 \lesssim n r_n^4/M_n^4$.",
            probability_is_positive(),
        )
        .finding(
            Weight::EdgeCase,
            r"For a small class $n r_n^4$ tends to 0, and the proof then gives the event a negative probability. With
              the paper's tuning this happens when $\beta > d/2$.",
            "Lemma A.14 can be proved from the entropy in the supremum norm without this lemma. No counterexample to
             the rates is known.",
        )
        .uses("liu/lemma-a.7", &["ratio"])
        .uses("liu/lemma-a.9", &["contraction"])
        .uses("liu/lemma-a.10", &["tail", "variance, two-sided"])
        .uses("liu/lemma-a.11", &["tail"])
}

fn comparison(divisor: i64) -> ForAll {
    for_all(move |case| {
        let (size, bound) = (case.integer("n", 10_000..=10_000_000)?, case.number("M", "[1/100, 100]")?);
        let cap = 2 * &bound * case.number("cap over 2M", "(0, 1]")?;
        let class = Constants::new(case, cap, size);
        let radius = class.critical_radius(&bound);
        let empirical = case.number("empirical radius", "(0, inf)")? * &bound;
        // The least c that meets the hypothesis, or a larger one.
        let constant = class.localized(&empirical.clone().into()) / empirical.pow(2)
            * case.number("c over its least", "[1, inf)")?;
        case.show("C, r_n and c", format_args!("{}, {radius} and {constant}", class.cap));
        let least = radius * (divisor * constant * bound).recip().min(1);
        Ok(at_least(empirical, least).named("r̂_n", format!("r_n min(1, 1/({divisor} c M_n))")))
    })
    .starting_from(json!({ "n": 10_000, "M": 1, "cap over 2M": 1, "empirical radius": "1/100", "c over its least": 1 }))
}

/// The constants up to just above the critical radius, at `M = 1` and `n = 10⁴ t`, with that radius and `n`.
fn member(case: &mut Case, t: &Ratio) -> Outcome<(Constants, Real, i64)> {
    let size = t.to_i64().map(|t| 10_000 * t);
    case.assume("t is whole", size.is_some())?;
    let size = size.unwrap_or_default();
    let wide = Constants::new(case, 2.into(), size as usize);
    let cap = wide.critical_radius(&Ratio::ONE).midpoint().unwrap_or(Ratio::ONE) * ratio(9, 8);
    let class = Constants { cap: cap.round_up(8), ..wide };
    let radius = class.critical_radius(&Ratio::ONE);
    case.closed_form(FAMILY);
    case.show(&format!("n, C and r_n at t = {t}"), format_args!("{size}, {} and {radius}", class.cap));
    Ok((class, radius, size))
}

fn small_constant() -> ForAll {
    bounded_on_family(PowerLaw::new(32, 2), PowerLaw::new(1, 1), [10, 100, 1000], |case, t| {
        let (class, radius, _) = member(case, t)?;
        let (empirical, constant) = (t * radius, 1 / (32 * t * t));
        case.closed_form(SMALL_CONSTANT);
        case.show(&format!("r̂_n and c at t = {t}"), format_args!("{empirical} and {constant}"));
        let allowed = &constant * empirical.square();
        case.require("the complexity is at most c r̂²", at_most(class.localized(&empirical), allowed))?;
        Ok(((1 / constant).into(), t.into()))
    })
}

fn probability_is_positive() -> ForAll {
    bounded_on_family(
        PowerLaw::new(1, 0),
        PowerLaw::new(ratio(64 * 64 * 64 * 64, 20_000), -1),
        [100, 10_000, 1_000_000],
        |case, t| {
            let (_, radius, size) = member(case, t)?;
            case.closed_form(SMALL_EXPONENT);
            Ok((Real::ONE, size * radius.powi(4)))
        },
    )
}
