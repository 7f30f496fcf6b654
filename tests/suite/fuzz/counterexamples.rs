//! Mutants of genuine counterexamples, replayed.

use std::fs;

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64;
use serde_json::Value;
use wasserproof::checks::{Counterexample, Kind, Verdict};
use wasserproof::{Input, verify};

use super::fuzz;
use super::mutate::Corpus;
use crate::claims::{claim, report};
use crate::stored;

fn genuine(format: u32) -> Vec<Value> {
    let texts = stored::files(format).into_iter().map(|path| fs::read_to_string(path).unwrap());
    let files = texts.filter(|text| text.len() < 10_000).map(|text| serde_json::from_str::<Value>(&text).unwrap());
    files.filter(|file| file.get("instance").is_some()).collect()
}

/// An altered instance never panics, and never refutes a part that the audit supports, such as a repair.
#[test]
fn instances_never_panic_or_refute_what_is_supported() {
    let mut files = genuine(1);
    files.retain(|file| file.get("claim_file").is_none());
    let corpus = Corpus::new(files.iter().map(|file| file["instance"].to_string()));
    let draw = |rng: &mut Pcg64| {
        let mut mutant: Counterexample = serde_json::from_value(files.choose(rng).unwrap().clone()).unwrap();
        corpus.change_json(&mut mutant.instance, rng);
        if rng.random() {
            mutant.part = claim(&mutant.claim).parts.choose(rng).unwrap().heading.name.clone();
        }
        mutant
    };
    let attempt = |mutant: &Counterexample| {
        let claim = claim(&mutant.claim);
        // A file of format 1 may call its part by an earlier name.
        let part =
            claim.replay(mutant.clone()).ok().map(|refutation| claim.find(&refutation.counterexample.part).unwrap());
        let is_accepted = part.is_some();
        if let Some(part) = part.filter(|part| part.finding.is_none() && part.heading.kind != Kind::Mutant) {
            assert_eq!(report(&claim.id).part(&part.heading.name).unwrap().verdict, Verdict::Refuted);
        }
        is_accepted
    };
    fuzz(300, draw, attempt);
}

/// A file that is changed anywhere is accepted only with the statement that it had, or with another claim file.
#[test]
fn files_never_panic_or_misstate_their_claim() {
    let files = genuine(2);
    let corpus = Corpus::new(files.iter().map(|file| file["statement"].to_string()));
    let draw = |rng: &mut Pcg64| {
        let original = files.choose(rng).unwrap();
        let mut mutant = original.clone();
        corpus.change_json(&mut mutant, rng);
        (original, mutant)
    };
    let attempt = |(original, mutant): &(&Value, Value)| {
        let is_accepted = verify(&Input::text("mutant", mutant.to_string())).is_ok_and(|outcome| outcome.is_accepted());
        assert!(!is_accepted || ["statement", "relation"].iter().all(|key| mutant[key] == original[key]));
        is_accepted
    };
    fuzz(200, draw, attempt);
}
