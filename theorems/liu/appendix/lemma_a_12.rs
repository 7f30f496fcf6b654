//! Lemma A.12: a uniform bound on the empirical process, localized at the critical radius.

use super::classes::Constants;
use crate::checks::prelude::*;
use crate::stats::tails::Binomial;

pub fn claim() -> Claim {
    Claim::new("liu/lemma-a.12", "The critical radius bounds the empirical process uniformly")
        .method(
            r"The class is the constants from 0 to $M$, with $f_0 = 0$, the absolute loss, and $Y = \pm 2M$ with chances $q$ and $1 - q$.
              Then $|H_n(f)| = 2f |\hat q - q|$, the bound fails first at $f = M$, and the chance of that is a binomial tail. The
              lemma names no constants, so those of its proof are used: a union over $1 + \lceil \log_2(2M/r_n) \rceil$ events, each of
              chance at most $2\exp(-n r_n^2/(92 M^2))$ once Lemma A.10 is mended. The lemma needs $r_n < M$, and so more than 2,607 draws.",
        )
        .statement(
            "bound",
            r"With probability at least $1 - 2\exp(-n b_1 r_n^2/(2M_n^2) + b_2 \log\log(M_n/r_n))$, every $f$ has
              $|H_n(f; f_0)| \le 2 \|\ell\|_{\mathrm{Lip}} M_n^{-1} r_n (\|f - f_0\|_2 + r_n)$.",
            uniform_bound(-1, "1"),
        )
        .mutant("M⁻² for M⁻¹", uniform_bound(-2, "100"))
        .mutant("M⁰ for M⁻¹", uniform_bound(0, "1/100"))
        .uses("liu/lemma-a.7", &["ratio"])
        .uses("liu/lemma-a.9", &["contraction"])
        .uses("liu/lemma-a.10", &["tail", "variance, two-sided"])
}

fn uniform_bound(power: i64, first_bound: &str) -> ForAll {
    for_all(move |case| {
        let (size, chance) = (case.integer("n", 2700..=100_000)?, case.number("q", "(0, 1)")?);
        let bound = case.number("M", "[1/100, 100]")?;
        case.spend(2000);
        let radius = Constants::new(bound.clone(), size).critical_radius(&bound);
        let allowed = Real::integer(size) * bound.pow(power) * &radius * (&bound + &radius) / &bound;
        let above = |chance: Ratio| Binomial::new(size, chance.clone()).above(&(size as i64 * chance + &allowed));
        let events = 1 + (2 * &bound / &radius).log2().ceil();
        let each = 2 * (-Real::integer(size) * (radius / bound).square() / 92).exp();
        Ok(probability_at_most(above(1 - &chance) + above(chance), events * each))
    })
    .starting_from(json!({ "n": 40_000, "q": "1/2", "M": first_bound }))
}
