//! What a test would have noticed: the terms of a supported bound, and how much of each was needed.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use wasserproof::checks::claim_file::ClaimFile;
use wasserproof::checks::prelude::*;
use wasserproof::checks::{Audit, Settings, Verdict};
use wasserproof::stats::tails::Binomial;

use crate::program::Folder;
use crate::prove::searched;

fn terms(claim: &Claim) -> Vec<(String, f64)> {
    let report = Audit::new(Settings::default()).test(claim);
    assert_eq!(report.verdict, Verdict::Supported, "{}", report.explain());
    report.parts[0].terms.iter().map(|term| (term.term.clone(), term.needed)).collect()
}

fn file(claim: &str, rest: &str) -> Claim {
    searched(ClaimFile::parse("claim", &format!("claim = '{claim}'\n{rest}")).unwrap().claim_within(60_000))
}

fn named(expected: &[(&str, f64)]) -> Vec<(String, f64)> {
    expected.iter().map(|(name, needed)| ((*name).to_owned(), *needed)).collect()
}

#[test]
fn the_terms_of_a_file_are_its_summands_multiplied_out() {
    let rest = "forall = { a = '{1, 2, 4}' }";
    let cases: [(&str, &[(&str, f64)]); 7] = [
        ("a <= 4", &[("4", 0.99)]),
        ("a <= 3000", &[("3000", 0.0013)]),
        ("a <= 2 * (a + 1/4) / 1", &[("2 * a/1", 0.43), ("2 * (1/4)/1", 0.0)]),
        ("a^2 >= 3 * a - 3", &[("a^2", 0.74), ("3", 0.66)]),
        ("a - 5 < 0", &[("5", 0.8)]),
        ("a <= 7 - a / 2", &[("7", 0.85)]),
        ("a == sqrt(a^2)", &[]),
    ];
    for (claim, expected) in cases {
        assert_eq!(terms(&file(claim, rest)), named(expected), "{claim}");
    }
    let hidden = file("a <= bound", &format!("{rest}\nlet = {{ bound = 'a + 1' }}"));
    assert_eq!(terms(&hidden), named(&[("a", 0.74), ("1", 0.0)]));
}

/// On few instances the search sees them all, so the factor is the last of two digits at which the claim is false.
#[test]
fn a_factor_is_where_the_verdict_turns() {
    let mut rng = Pcg64::seed_from_u64(0);
    for _ in 0..10 {
        let [p, q] = [(); 2].map(|()| rng.random_range(101..200));
        let claim = |factor: f64| {
            let line = format!("a * b <= {factor} * {p}/200 * a^2 + {q}/200 * b^2");
            file(&line, "forall = { a = '{1, 2, 3, 5}', b = '{1, 2, 4}' }")
        };
        let needed = terms(&claim(1.0))[0].1;
        let verdict = |factor| Audit::new(Settings::default()).test(&claim(factor)).verdict;
        assert!((0.1..1.0).contains(&needed), "{needed}");
        let next = (100.0 * needed + 1.0).round() / 100.0;
        assert_eq!((verdict(needed), verdict(next)), (Verdict::Refuted, Verdict::Supported), "{p} {q}");
    }
}

#[test]
fn a_term_beside_a_worst_case_is_measured() {
    let rest = "domain = { x = '(-inf, inf)' }\nforall = { P = 'distribution', r = '(0, 1]' }";
    let found = terms(&file("worst(x, P, r, 1) - mean(x, P) <= 2 * r + r^2 / 1000", rest));
    assert_eq!(found, named(&[("2 * r", 0.49), ("r^2/1000", 0.0)]));
}

#[test]
fn terms_inside_an_event_count_too() {
    // Of ten fair coins, more than 7 come up with probability 7/128, and more than 6 with 11/64.
    let tail = for_all(|case| {
        let size = case.integer("n", 10..=10)?;
        let level = case.event_term("a", 7) + case.event_term("b", ratio(1, 2)) + case.event_term("c", ratio(1, 4));
        let heads = level.floor().exact().and_then(Ratio::to_i64).unwrap() as usize;
        Ok(probability_at_most(Binomial::new(size, ratio(1, 2)).at_least(heads + 1), ratio(1, 10))
            .named("tail", "1/10"))
    });
    let found = terms(&Claim::new("coins", "Coins").statement("tail", "", tail));
    assert_eq!(found, named(&[("a", 0.89), ("b", 0.0), ("c", 0.0), ("1/10", 0.54)]));
}

#[test]
fn an_experiment_is_judged_again_with_each_term_shrunk() {
    let experiment = measured(|lab| {
        let support = if 1.0 <= lab.term("a", 3.0) + lab.term("b", 0.25) { Support::For } else { Support::Against };
        Ok(Measurement::new(support, Evidence::Numeric, 1, ""))
    });
    assert_eq!(terms(&Claim::new("sum", "Sum").statement("bound", "", experiment)), named(&[("a", 0.24), ("b", 0.0)]));
}

#[test]
fn an_untested_term_is_named_beside_the_verdict() {
    let folder = Folder::with(&[("a.toml", "claim = 'sum(i in 1..1, a) <= a + 7'\nforall = { a = '{1, 8}' }")]);
    assert!(folder.run(&["check", "a.toml", "--out", "."]).stdout.contains("Verdict: supported; untested: 7\n"));
    assert!(["index.html", "report.md"].iter().all(|page| folder.read(page).contains("untested: 7")));
}
