//! Lemma A.12: a uniform bound on the empirical process, localized at the critical radius.

use super::classes::Constants;
use crate::checks::prelude::*;
use crate::stats::tails::Binomial;

const TAIL: &str = r"The class is the constants from 0 to $M_n$, with $f_0 = 0$ and the absolute loss, and $Y$ is
    $2M_n$ with probability $q$ and $-2M_n$ otherwise. If a share $\hat q$ of the responses is positive, then
    $|H_n(f; f_0)| = 2f |\hat q - q|$. So the bound fails for some $f$ exactly if it fails at $f = M_n$, which is a
    binomial tail. The unnamed constants are replaced by those of the proof, which allow a probability of
    $2 (1 + \lceil \log_2(2M_n/r_n) \rceil) \exp(-n r_n^2/(92 M_n^2))$.";

pub fn claim() -> Claim {
    Claim::new("liu/lemma-a.12", "The critical radius bounds the empirical process uniformly")
        .method(
            r"The class is the constants from 0 to $M$, with $f_0 = 0$, the absolute loss, and $Y = \pm 2M$ with
              chances $q$ and $1 - q$. Then $|H_n(f)| = 2f |\hat q - q|$, the bound fails first at $f = M$, and the
              chance of that is a binomial tail. The lemma names no constants, so those of its proof are used: a
              union over $1 + \lceil \log_2(2M/r_n) \rceil$ events, each of chance at most $2\exp(-n r_n^2/(92 M^2))$
              once Lemma A.10 is mended. The lemma needs $r_n < M$, and so more than 2,607 draws.",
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
        case.closed_form(TAIL);
        let radius = Constants::new(case, bound.clone(), size).critical_radius(&bound);
        let scale = 2 * bound.pow(power) * &radius;
        let deviation = case.event_term("2 ‖ℓ‖_Lip r_n ‖f − f₀‖₂/M_n", &scale * &bound)
            + case.event_term("2 ‖ℓ‖_Lip r_n²/M_n", scale * &radius);
        let allowed = Real::integer(size) * deviation / (2 * &bound);
        let above = |chance: Ratio| Binomial::new(size, chance.clone()).above(&(size as i64 * chance + &allowed));
        let events = 1 + (2 * &bound / &radius).log2().ceil();
        let each = 2 * (-Real::integer(size) * (radius / bound).square() / 92).exp();
        let sides = probability_at_most(above(1 - &chance) + above(chance), events * each);
        Ok(sides.named("the probability that some f fails", "2 (1 + ⌈log₂(2M_n/r_n)⌉) exp(−n r_n²/(92 M_n²))"))
    })
    .starting_from(json!({ "n": 40_000, "q": "1/2", "M": first_bound }))
}
