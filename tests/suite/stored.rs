//! Files of every released format still verify. Those under `tests/stored/` are never rewritten.

use std::fs;
use std::path::PathBuf;

use itertools::Itertools;
use serde_json::{Value, json};
use wasserproof::checks::Counterexample;
use wasserproof::{Established, Input, verify};

use crate::program::repository;

/// The certificates and counterexamples of one format.
pub fn files(format: u32) -> Vec<PathBuf> {
    let entries = fs::read_dir(repository(&format!("tests/stored/format-{format}"))).unwrap();
    entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_file()).sorted().collect()
}

/// The counterexample in the current format, if the file is one.
fn accepted(input: &Input) -> Option<Counterexample> {
    let verification = verify(input).unwrap();
    match verification.outcome {
        Ok(Established::Refutation { refutation, .. }) => Some(refutation.counterexample),
        Ok(_) => None,
        Err(rejection) => panic!("{}: {rejection}", verification.file),
    }
}

#[test]
fn files_of_format_2_are_accepted() {
    let counterexamples = files(2).into_iter().filter_map(|path| accepted(&Input::from(&path)));
    assert_eq!(counterexamples.count(), 10);
}

#[test]
fn files_of_format_1_are_accepted_and_migrate_whole() {
    let mut count = 0;
    for path in files(1) {
        let Some(migrated) = accepted(&Input::from(&path)) else { continue };
        let (old, new): (Value, Value) = (serde_json::from_slice(&fs::read(&path).unwrap()).unwrap(), json!(migrated));
        // A part that reads other variables today gets a translated instance, which must itself replay.
        assert!(old["claim"] == new["claim"] && old["claim_file"] == new["claim_file"], "{path:?}");
        if old["instance"] != new["instance"] {
            assert!(accepted(&Input::text("migrated.json", new.to_string())).is_some(), "{path:?}");
        }
        assert!(new["format"] == 2 && ["statement", "left", "right"].iter().all(|key| new[key].is_string()));
        count += 1;
    }
    assert_eq!(count, 75);
}
