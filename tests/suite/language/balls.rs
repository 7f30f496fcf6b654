//! Suprema and infima over a Wasserstein ball.

use wasserproof::checks::Verdict;

use super::{UNIT, claim, pair, tested, value};

const LINE: &str = "domain = { x = '(-inf, inf)' }\n";

#[test]
fn values_over_a_ball() {
    let rest = format!("{LINE}let = {{ P = 'mix(dirac(0), dirac(2), 1/2)' }}");
    for (term, expected) in [
        ("sup(Q in ball(P, 1/2, 1), mean(x, Q))", "3/2"),
        ("inf(Q in ball(P, 1/2, 1), 3 - 2 * mean(x, Q) + mean(x, P))", "1"),
        ("sup(Q in ball(P, 1/2, 1), cvar(x, Q, 1/4))", "4"),
        ("sup(Q in ball(P, 1/2, 1), mean(x, Q) + 2 * cvar(x, Q, 1/2))", "15/2"),
        ("sup(Q in ball(P, 1/2, inf), cvar(x, Q, 1/4))", "5/2"),
        ("sup(Q in ball(P, 1/2, 2), sqrt(var(x, Q)))", "3/2"),
        ("sup(Q in ball(P, 1/2, 1), prob(x >= 4, Q))", "1/4"),
        ("inf(Q in ball(P, 1/2, inf), prob(x < 5/2, Q))", "1/2"),
        ("inf(Q in ball(P, 1/2, inf), prob(x <= 5/2, Q))", "1"),
        ("sup(Q in ball(P, 1/2, 1), quantile(x, Q, 3/4))", "4"),
        ("inf(Q in ball(P, 1/4, 1), quantile(x, Q, 3/4))", "1"),
        ("inf(Q in ball(P, 1/2, 2), -var(x, Q))", "-9/4"),
    ] {
        value(term, expected, &rest);
    }
}

#[test]
fn a_tail_mean_grows_by_the_radius_over_its_share() {
    let rest = format!("{LINE}forall = {{ P = 'distribution', r = '(0, 1]', a = '[1/10, 1]' }}");
    pair("sup(Q in ball(P, r, 1), cvar(x, Q, a)) == cvar(x, P, a) + r / a", ("r / a", "r / sqrt(a)"), &rest);
}

#[test]
fn a_functional_with_no_reformulation_is_undecided() {
    let rest = format!("{UNIT}forall = {{ P = 'distribution' }}");
    for term in ["inf(Q in ball(P, 1, 1), var(x, Q))", "sup(Q in ball(P, 1, 1), mean(x, Q) * mean(1 - x, Q))"] {
        let part = tested(&claim(&format!("{term} >= 1"), &rest, 5000));
        assert!(part.verdict == Verdict::Undecided && part.summary.contains("over a ball"), "{}", part.account());
    }
}
