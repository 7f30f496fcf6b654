//! Limits, exponents and continuous laws, which make a claim at most suspect.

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

#[test]
fn means_under_a_density() {
    let (square, line) = ("domain = { x = '[0, 1]', y = '[-1, 1]' }", "domain = { x = '(-inf, inf)' }");
    for (term, value, rest) in [
        ("mean(x^2 * (1 + y), uniform)", "1/3", square),
        ("mean(abs(x - 1/3), uniform)", "5/18", square),
        ("var(x + y, uniform)", "5/12", square),
        ("prob(x^2 < 1/2, uniform)", "sqrt(1/2)", square),
        ("mean(x * indicator(y == 1), uniform)", "1/4", "domain = { x = '[0, 1]', y = '{-1, 1}' }"),
        ("mean(dot(x, x), normal(1, 2))", "20", "domain = { x = '(-inf, inf)^4' }"),
        ("mean(exp(x), normal(0, 2))", "exp(2)", line),
        ("mean(abs(x), normal(0, 1))", "sqrt(2/pi)", line),
        ("prob(x > 3, normal(3, 1/10))", "1/2", line),
    ] {
        assert_verdict(&format!("{term} == {value}"), rest, Verdict::Supported);
        assert_verdict(&format!("{term} == 1.001 * {value}"), rest, Verdict::Suspect);
    }
    assert_verdict("mean(exp(15 * x), normal(0, 1)) == exp(225/2)", line, Verdict::Undecided);
}

#[test]
fn samples_from_a_density_are_drawn_at_random() {
    let rest = "domain = { x = '[0, 1]' }\nlet = { S = 'sample(uniform, 3)' }";
    assert_verdict("expect(esssup(x, S)) == 3/4", rest, Verdict::Supported);
    assert_verdict("expect(esssup(x, S)) == 0.7", rest, Verdict::Suspect);
    assert_verdict("prob(esssup(x, S) < 1/2) <= 0.2", rest, Verdict::Supported);
    assert_verdict("prob(esssup(x, S) < 1/2) <= 0.08", rest, Verdict::Suspect);
    assert_verdict("prob(esssup(x, S) < 1/100) >= 1e-6", rest, Verdict::Undecided);
    assert_verdict("expect(indicator(esssup(x, S) < 1/100)) >= 1e-6", rest, Verdict::Undecided);
}

#[test]
fn a_plateau_or_a_slow_approach_is_no_limit() {
    for (limit, rest) in [
        ("n -> inf, min(1, 10 * n^(-1/12))", ""),
        ("n -> inf, min(1, 100/log(n))", ""),
        ("n -> inf, min(1, 1e9/sqrt(n))", ""),
        ("n -> inf, 1/(1 + exp(-200) * n)", ""),
        ("n -> inf, min(1, n/exp(200))", ""),
        ("n -> inf, indicator(log(n) > 100)", ""),
        ("n -> inf, max(log(log(n)), 10) / 10", ""),
        ("r -> 0, r^0.0005", ""),
        ("r -> 0, cos(2 * pi/r)", ""),
        ("r -> 0, worst(x, dirac(0), 10 * r^0.05, 1)", "domain = { x = '[0, 1]' }"),
    ] {
        assert_verdict(&format!("limit({limit}) == 1"), rest, Verdict::Undecided);
    }
    assert_verdict("limit(r -> 0, r^a) == 0", "forall = { a = '(0, 1]' }", Verdict::Supported);
    assert_verdict("limit(n -> inf, min(1, 2^d/n)) == 0", "forall = { d = '1..100' }", Verdict::Supported);
}

#[test]
fn what_is_rare_is_not_taken_for_impossible() {
    let (unit, line) = ("domain = { x = '[0, 1]' }\n", "domain = { x = '(-inf, inf)' }\n");
    for (relation, rest) in [
        ("prob(x == 0.5, uniform) > 0", unit.to_owned()),
        ("prob(x > 13, normal(0, 1)) == 0", line.to_owned()),
        ("mean(1e40 * indicator(x > 12.5), normal(0, 1)) <= 1", line.to_owned()),
        ("expect(mean(x + 1e7 * indicator(x < 1e-6), S)) <= 1", format!("{unit}let = {{ S = 'sample(uniform, 3)' }}")),
        ("expect(mean(x + exp(8 * x - 32), S)) >= 0.9", format!("{line}let = {{ S = 'sample(normal(0, 1), 1)' }}")),
    ] {
        assert_verdict(relation, &rest, Verdict::Undecided);
    }
}
