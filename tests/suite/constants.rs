//! The search for unnamed constants, on the quicker of the planted pairs in `benches/power/constants.txt`.

use std::fs;

use regex_lite::Regex;
use wasserproof::checks::claim_file::ClaimFile;
use wasserproof::checks::{Audit, ClaimReport, Settings, Verdict};

use crate::program::repository;
use crate::prove::searched;

/// The true or the false claim of a pair.
fn planted(name: &str, is_true: bool) -> String {
    let all = fs::read_to_string(repository("benches/power/constants.txt")).unwrap();
    let section = all.split("\n## ").find(|section| section.starts_with(&format!("{name}:"))).unwrap();
    let choice = Regex::new(r"«(.*?)\|(.*?)»").unwrap();
    choice.replace_all(section.split_once('\n').unwrap().1, if is_true { "$1" } else { "$2" }).into_owned()
}

fn test(text: &str, seed: u64, work: u64) -> ClaimReport {
    let claim = ClaimFile::parse("test", text).unwrap_or_else(|error| panic!("{error}")).claim_within(work);
    Audit::new(Settings { seed, ..Settings::default() }).test(&searched(claim))
}

#[test]
fn false_claims_are_suspect_on_every_seed() {
    let names = "limit-below little-o sine-limit compound-interest uniform-continuity room-at-the-wall \
                 away-from-the-kink reciprocal inner-pole atoms-together remainder-slope taylor local-remainder nested \
                 window shared-window multiplier far-cap cap-that-varies iterated-log sample-size through-a-definition";
    for (name, seed) in itertools::iproduct!(names.split_whitespace(), 0..2) {
        let report = test(&planted(name, false), seed, 5_000_000);
        assert_eq!(report.verdict, Verdict::Suspect, "{name}, seed {seed}: {}", report.explain());
    }
}

#[test]
fn a_whole_number_is_taken_to_infinity() {
    let text = |bound| format!("claim = 'log(n) <= {bound}'\nforall = {{ n = '2..inf' }}\nexists = {{ C = [] }}");
    assert_eq!(test(&text("C"), 0, 1_000_000).verdict, Verdict::Suspect);
    assert_eq!(test(&text("C * sqrt(n)"), 0, 200_000).verdict, Verdict::Supported);
}

#[test]
fn a_number_moves_with_the_ends_of_its_range() {
    for (claim, ranges, verdict) in [
        ("k^2 <= C * n", "n = '1..inf', k = '0..n'", Verdict::Suspect),
        ("k^2 <= C * n^2", "n = '1..inf', k = '0..n'", Verdict::Supported),
        ("s <= C", "r = '(0, inf)', s = '[0, r]'", Verdict::Suspect),
        ("r <= C * s", "r = '(0, 1]', s = '[r^2, r]'", Verdict::Suspect),
        ("r^2 <= C * s", "r = '(0, 1]', s = '[r^2, r]'", Verdict::Supported),
    ] {
        let text = format!("claim = '{claim}'\nforall = {{ {ranges} }}\nexists = {{ C = [] }}");
        assert_eq!(test(&text, 0, 500_000).verdict, verdict, "{claim}");
    }
    let text = "claim = 'k^2 <= 1e8 * n'\nforall = { n = '1..inf', k = '0..n' }";
    assert_eq!(test(text, 0, 1_000_000).verdict, Verdict::Refuted);
}

#[test]
fn a_weight_is_taken_to_the_level_of_a_quantile() {
    for (level, seed) in [("1/2", 0), ("0.9", 1), ("0.35", 2)] {
        let text = format!(
            "domain = {{ x = '[0, 1]' }}\nforall = {{ P = 'distribution', Q = 'distribution' }}\nexists = {{ C = [] }}\n\
             claim = 'quantile(x, P, {level}) - quantile(x, Q, {level}) <= C * wasserstein(P, Q, 1)'"
        );
        assert_eq!(test(&text, seed, 5_000_000).verdict, Verdict::Suspect, "{level}");
    }
}

#[test]
fn growth_beyond_what_is_enumerated_is_not_supported() {
    let class = "domain = { x = '{0, 1}' }\nforall = { F = 'class of any' }\nclaim = 'size(F) <= C'\nexists.C = ";
    let sum = |term, bound| format!("claim = 'sum(i in 1..n, {term}) <= {bound}'\nforall = {{ n = '1..inf' }}");
    for (text, verdict) in [
        (format!("{class}[]"), Verdict::Undecided),
        (format!("{class}['F']"), Verdict::Supported),
        (sum("1/i", "12"), Verdict::Undecided),
        (sum("1/i", "1 + log(n)"), Verdict::Supported),
        (sum("1/i^2", "2"), Verdict::Supported),
    ] {
        assert_eq!(test(&text, 0, 200_000).verdict, verdict, "{text}");
    }
}

#[test]
fn true_claims_are_supported() {
    let names = "little-o room-at-the-wall reciprocal window point-window shared-window hidden-window cap far-cap \
                 saturation cap-that-varies sample-size";
    for name in names.split_whitespace() {
        let report = test(&planted(name, true), 0, 300_000);
        assert_eq!(report.verdict, Verdict::Supported, "{name}: {}", report.explain());
    }
}

#[test]
fn a_size_that_may_level_off_out_of_reach_is_not_accused() {
    let bounded_below = "domain = { x = '(-inf, inf)' }\nclaim = 'worst(sin(x), P, r, 2) - mean(sin(x), P) <= C * r^2'\n\
                         forall = { P = 'distribution', r = '[1e-15, 1]' }\nexists = { C = [] }";
    assert_ne!(test(bounded_below, 0, 200_000).verdict, Verdict::Suspect);
    let text = "claim = 'min(log(r), 1e6) <= C'\nforall = { r = '[1, inf)' }\nexists = { C = [] }";
    let report = test(text, 0, 1_000_000);
    assert_eq!(report.verdict, Verdict::Undecided, "{}", report.explain());
    assert!(report.parts[0].summary.contains("could make it level off"), "{}", report.explain());
}
