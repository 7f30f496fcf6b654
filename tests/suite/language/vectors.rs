//! Vectors, in variables, in the domain and under binders; and lists of norms.

use wasserproof::checks::Verdict;
use wasserproof::checks::claim_file::ClaimFile;

use super::{claim, pair, tested, value};

const TWO: &str = "forall = { d = '1..8', v = '(-inf, inf)^d', w = '(-inf, inf)^d' }\n";
const ONE: &str = "forall = { d = '1..8', v = '(-inf, inf)^d' }\n";

#[test]
fn inequalities_between_norms() {
    pair("dot(v, w) <= norm(v) * dualnorm(w)", ("dualnorm", "norm"), &format!("norm = ['l1', 'l2', 'max']\n{TWO}"));
    pair("norm(v + 2 * w) <= norm(v) + norm(-w * 4) / 2", ("/ 2", "/ 2.01"), TWO);
    pair("norm(v, 1) <= sqrt(d) * norm(v, 2)", ("sqrt(d)", "sqrt(min(d, 7))"), ONE);
    pair("norm(v, inf) == sup(i in 1..d, abs(v[i]))", ("1..d", "1..min(d, 7)"), ONE);
    pair("norm(v, p) <= norm(v, 1)", ("v, 1", "v, 1.1"), "forall = { v = '[-1, 1]^3', p = '[1, inf]' }");
    pair("dot(p, p) >= 1/d", ("1/d", "1.01/d"), "forall = { d = '1..8', p = 'simplex(d)' }");
    pair("abs(dot(s, s) - 3) < 1", ("3", "2"), "forall = { s = '{-1, 1}^3' }");
}

#[test]
fn extrema_over_vectors() {
    for (term, expected) in [
        ("sum(s in {-1, 1}^3, abs(s[1] + s[2] + s[3]))", "12"),
        ("sup(u in [-1, 2]^4, norm(u))", "4"),
        ("inf(p in simplex(3), dot(p, p))", "1/3"),
        ("inf(p in simplex(1), dot(p, p))", "1"),
        ("inf(u in (-inf, inf)^2, (u[1] - 1)^2 + (u[1] - u[2])^2 + 3)", "3"),
        ("sup(u in [0, 1]^2, u[1] * (1 - u[1]) + u[2] * (1 - u[2]))", "1/2"),
        ("sup(u in [0, 1]^2, -norm(u, 1) + 2 * abs(u[1] - 1/4))", "1/2"),
        ("inf(u in [1, 0]^2, u[1])", "inf"),
    ] {
        value(term, expected, "");
    }
    pair("sup(u in [-1, 1]^d, dot(u, v)) == norm(v, 1)", ("v, 1", "v, 2"), ONE);
    pair("sup(p in simplex(d), dot(p, v)) == sup(i in 1..d, v[i])", ("v[i]", "abs(v[i])"), ONE);
}

#[test]
fn the_least_worst_case_over_a_vector_of_decisions() {
    let plane = "norm = 'l1'\ndomain = { x = '(-inf, inf)', y = '(-inf, inf)' }";
    // The worst case is the mean plus the radius times the largest slope, so the even split of (1, 1) is best.
    value("inf(w in simplex(2), worst(w[1] * x + w[2] * y, dirac(1, 1), 1, 1))", "3/2", plane);
    value("inf(w in [1, 2]^2, worst(w[1] * x + w[2] * y, dirac(-3, 1/2), 1, 1))", "-7/2", plane);
    value("sup(w in simplex(3), -worst((w[1] + w[3]) * x + w[2] * y, dirac(1, 1), 1, 1))", "-3/2", plane);
}

#[test]
fn a_domain_of_any_dimension() {
    let rest = "norm = ['l1', 'l2', 'max']\ndomain = { x = '(-inf, inf)^d' }\n\
                forall = { d = '1..5', w = '(-inf, inf)^d', P = 'distribution', r = '(0, 1]' }\n\
                let = { f = 'dot(w, x)' }";
    pair("worst(f, P, r, 2) == mean(f, P) + r * dualnorm(w)", ("dualnorm", "norm"), rest);
    pair("mean(f, push(P, x + r * w)) == mean(f, P) + r * f(w)", ("f(w)", "w[1]^2"), rest);
    let labelled = "domain = { x = '[0, 1]^2', y = '{-1, 1}' }\nfixed = ['y']\nforall = { a = '[0, 1]^2' }";
    pair("worst(y * x[2], dirac(a, -1), 1, 1) <= 0 * norm(a)", ("-1", "1"), labelled);
}

#[test]
fn a_bound_that_fails_only_in_high_dimension_is_not_supported() {
    let rest = "forall = { d = '1..inf', v = '[-1, 1]^d' }\n";
    assert_eq!(tested(&claim("norm(v, 1) <= 100 * norm(v)", rest, 500_000)).verdict, Verdict::Undecided);
    let finite = claim("sup(v in [0, 1]^d, sum(i in 1..d, v[i])) <= 19", "forall = { d = '1..20' }", 500_000);
    assert_eq!(tested(&finite).verdict, Verdict::Undecided);
    let rest = format!("{rest}exists = {{ C = [] }}");
    assert_eq!(tested(&claim("norm(v, 1) <= C * norm(v)", &rest, 1000)).verdict, Verdict::Undecided);
}

#[test]
fn a_vector_in_the_wrong_place_is_refused() {
    for (relation, cause) in [
        ("v <= dot(v, w)", "`v` is a vector"),
        ("norm(v * w) >= 0", "dot(v, w)"),
        ("norm(v + 1) >= w[1]", "only be added"),
        ("abs(v) >= w[1]", "norm(v)"),
        ("dot(v, d) >= w[1]", "`d` is not a vector"),
        ("v[1, 2] >= w[1]", "index"),
        ("v[0] >= w[1]", "from 1"),
        ("argmin(s in {0, 1}^d, dot(s, v)) >= w[1]", "no term"),
    ] {
        let error =
            ClaimFile::parse("claim", &format!("claim = '{relation}'\n{TWO}")).err().expect(relation).to_string();
        assert!(error.contains(cause), "{relation}: {error}");
    }
    let circular =
        "domain = { x = '[0, 1]^d' }\nclaim = 'd > 0'\nforall = { d = '1..1 + mean(1, P)', P = 'distribution' }";
    assert!(ClaimFile::parse("claim", circular).is_err());
}
