//! Limits and exponents, which make a claim at most suspect.

use wasserproof::checks::Verdict;

use super::{claim, tested};

#[track_caller]
fn assert_verdict(relation: &str, rest: &str, verdict: Verdict) {
    let part = tested(&claim(relation, rest, if verdict == Verdict::Suspect { 2_000_000 } else { 200_000 }));
    assert_eq!(part.verdict, verdict, "{relation}: {}", part.account());
}

#[test]
fn a_limit_that_is_off_by_a_thousandth_is_suspect() {
    let number = "forall = { a = '(0, inf)' }";
    let slope = "domain = { x = '(-inf, inf)' }\nforall = { f = 'quadratic', P = 'distribution' }";
    for (limit, value, rest) in [
        ("limit(h -> 0, sin(a * h) / h)", "a", number),
        ("limit(n -> inf, (1 + a/n)^n)", "exp(a)", number),
        ("limit(h -> 0, a + sqrt(h))", "a", number),
        ("limit(t -> a, (t^2 - a^2) / (t - a))", "2 * a", number),
        ("limit(h -> 0, min(h, a^2) / h)", "1", number),
        ("limit(n -> inf, min(n, 1e9 * a))", "1e9 * a", number),
        ("limit(r -> 0, (worst(f, P, r, 2) - mean(f, P)) / r)", "sqrt(mean(gradnorm(f)^2, P))", slope),
    ] {
        assert_verdict(&format!("{limit} == {value}"), rest, Verdict::Supported);
        assert_verdict(&format!("{limit} == 1.001 * {value}"), rest, Verdict::Suspect);
    }
    assert_verdict("limit(h -> 0, a * h) == 0", number, Verdict::Supported);
    assert_verdict("limit(h -> 0, a * h + 1e-3) == 0", number, Verdict::Suspect);
    assert_verdict("limit(n -> inf, a * log(n)) == inf", number, Verdict::Supported);
}

#[test]
fn a_limit_that_does_not_settle_accuses_nothing() {
    for relation in
        ["limit(h -> 0, 1 + 1/log(h)) == 1", "limit(n -> inf, sin(n)) == 0", "limit(n -> inf, n^(-1/100)) == 0"]
    {
        assert_verdict(relation, "", Verdict::Undecided);
    }
}

#[test]
fn an_exponent_is_fitted_and_plotted() {
    let rest = "domain = { x = '[0, 1]' }\nlet = { P = 'mix(dirac(0), dirac(1), 1/2)', S = 'sample(P, n)' }";
    let rate = |slope| format!("abs(exponent(n in 16..128, expect(abs(mean(x, S) - 1/2))) + {slope}) <= 0.02");
    assert_verdict(&rate("1/3"), rest, Verdict::Suspect);
    let part = tested(&claim(&rate("1/2"), rest, 1000));
    assert_eq!((part.verdict, part.plots.len()), (Verdict::Supported, 1), "{}", part.account());
    assert_verdict("exponent(r in [0.01, 1], 3 * r^a) == a", "forall = { a = '[-2, 2]' }", Verdict::Supported);
}
