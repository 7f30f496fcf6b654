//! Scales, priced labels and cut domains.

use wasserproof::checks::Verdict;
use wasserproof::checks::claim_file::ClaimFile;

use super::{claim, pair, tested, value};

#[test]
fn a_scale_applies_wherever_the_norm_does() {
    let rest = "norm = 'l1'\ndomain = { x = '[-4, 4]', y = '[-4, 4]' }\nscale = { x = '2' }";
    for (term, expected) in [
        ("worst(6 * x + y, P, 1, 1)", "22"),
        ("wasserstein(P, dirac(0, 0), 2)", "7"),
        ("lip(6 * x + y)", "3"),
        ("mean(gradnorm(6 * x + y), P)", "3"),
        ("smoothness(4 * x^2)", "2"),
        ("margin(P)", "2"),
        ("mean(envelope(6 * x, 2, 1), P)", "20"),
        ("sup(v in [0, 1]^2, norm(v)) + sup(v in [1, 1]^2, dualnorm(v))", "4"),
    ] {
        value(&term.replace('P', "dirac(3, 1)"), expected, rest);
    }
}

#[test]
fn a_priced_label_moves() {
    let labelled = "domain = { x = '(-inf, inf)', y = '{-1, 1}' }\n";
    let rest = format!("{labelled}price = {{ y = '1/2' }}");
    for (term, expected) in [
        ("worst(x - y, dirac(0, 1), 1/4, 1)", "0"),
        ("wasserstein(dirac(0, 1), dirac(1, -1), 2)", "3/2"),
        ("lip(x - y)", "4"),
        ("lip(5 * x - y)", "5"),
    ] {
        value(term, expected, &rest);
    }
    let rest =
        format!("{labelled}price = {{ y = 'k' }}\nforall = {{ k = '(0, inf)', P = 'distribution', r = '(0, 1]' }}");
    pair("worst(x - y, P, r, 1) <= mean(x - y, P) + r * max(1, 2 / k)", ("2 / k", "1 / k"), &rest);
}

#[test]
fn a_support_cuts_the_domain() {
    let triangle = "norm = 'l1'\ndomain = { x = '[0, 1]', y = '[0, 1]' }\nsupport = ['x + y <= 1']\n";
    value("maximum(x + 2 * y)", "2", triangle);
    value("worst(x + y, dirac(0, 0), 5, 1)", "1", triangle);
    value("maximum(indicator(x > 1/2 and y >= 1/2))", "0", triangle);
    let rest = format!("{triangle}forall = {{ P = 'distribution', r = '(0, 1]' }}");
    pair("worst(x + y, P, r, 1) == min(1, mean(x + y, P) + r)", ("min(1,", "min(1.01,"), &rest);
    let rest = "domain = { x = '[0, 1]^3' }\nsupport = 'sum(i in 1..3, x[i]) == 1'\nforall = { P = 'distribution' }";
    pair("mean(dot(x, x), P) >= 1/3", ("1/3", "0.35"), rest);
    value("margin(dirac(1/4, 1/2))", "1/4", triangle);
    value("margin(dirac(2/5, 1/2))", "1/10", &triangle.replace("l1", "l1'\nscale.y = '3"));
    value("margin(dirac(2/5, 1/2))", "1/20", &triangle.replace("l1", "max"));
    value("lip(x + 2 * y)", "2", triangle);
    // The box allows a slope of 4, which the triangle does not reach.
    let open = tested(&claim("lip((x + y)^2) >= 3", triangle, 1000));
    assert!(open.verdict == Verdict::Undecided && open.account().contains("whole box"), "{}", open.account());
}

#[test]
fn a_domain_can_be_a_simplex() {
    let simplex = "norm = 'l1'\ndomain = { x = 'simplex(3)' }\n";
    value("maximum(x[1] + 2 * x[2] + 3 * x[3])", "3", simplex);
    let rest = format!("{simplex}forall = {{ P = 'distribution', r = '(0, 1]' }}");
    pair("worst(x[1], P, r, 1) == min(1, mean(x[1], P) + r / 2)", ("r / 2", "r"), &rest);
}

#[test]
fn a_faulty_geometry_is_refused() {
    for (key, cause) in [
        ("price = { x = '1' }", "must range over labels"),
        ("price = { y = '1' }\nfixed = ['y']", "neither fixed nor scaled"),
        ("scale = { z = '1' }", "`z` is not a coordinate"),
        ("scale = { x = 'mean(x, P)' }", "only on numbers"),
        ("support = ['x < 1/2']", "a domain is closed"),
    ] {
        let text = format!(
            "{key}\ndomain = {{ x = '[0, 1]', y = '{{0, 1}}' }}\nclaim = 'mean(x, P) <= 1'\nforall.P = 'distribution'"
        );
        let error = ClaimFile::parse("claim", &text).err().expect(key).to_string();
        assert!(error.contains(cause), "{key}: {error}");
    }
}
