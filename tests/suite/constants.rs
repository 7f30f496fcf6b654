//! Unnamed constants, on the quicker of the planted pairs in `benches/power/constants.txt`.

use std::fs;

use regex_lite::Regex;
use wasserproof::checks::claim_file::ClaimFile;
use wasserproof::checks::{Audit, ClaimReport, Settings, Verdict};

use crate::program::repository;

/// The true or the false claim of a pair.
fn planted(name: &str, is_true: bool) -> String {
    let all = fs::read_to_string(repository("benches/power/constants.txt")).unwrap();
    let section = all.split("\n## ").find(|section| section.starts_with(&format!("{name}:"))).unwrap();
    let choice = Regex::new(r"«(.*?)\|(.*?)»").unwrap();
    choice.replace_all(section.split_once('\n').unwrap().1, if is_true { "$1" } else { "$2" }).into_owned()
}

fn test(text: &str, seed: u64, work: u64) -> ClaimReport {
    let claim = ClaimFile::parse("test", text).unwrap_or_else(|error| panic!("{error}")).claim_within(work);
    Audit::new(Settings { seed, ..Settings::default() }).test(&claim)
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
