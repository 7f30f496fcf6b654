//! A saved run is reused by any release, for as long as its computation is unchanged.

use std::fs;

use flate2::Crc;
use itertools::Itertools;
use serde_json::{Value, json};
use wasserproof::checks::Effort;
use wasserproof::theorems::liu::experiments::{Digit, Mnist, Outcome, Plan, Table};

use super::command::run;
use crate::program::{Folder, repository};

/// The first run of Table 1 at quick effort, and one with a changed choice, as release 0.1.0 saved them.
const FIRST: &str = "main-quadratic-0-1-7caa2744.json";
const SHORT: &str = "a-tenth-of-the-epochs-quadratic-0.1-1-0d62f5f6.json";

fn stored(name: &str) -> Value {
    let path = repository("tests/stored/format-1/runs/table-1").join(name);
    serde_json::from_str(&fs::read_to_string(path).unwrap()).unwrap()
}

/// Whether the run of a shard is found in a file, which must stay as it is.
fn is_reused(name: &str, saved: &Value, shard: usize) -> bool {
    let (folder, path) = (Folder::with(&[]), format!("reproduced/runs/table-1/{name}"));
    fs::create_dir_all(folder.path("reproduced/runs/table-1")).unwrap();
    folder.write(&path, saved.to_string());
    let output = run(&folder, &format!("reproduce table-1 --effort quick --shard {shard}/78"));
    assert_eq!((output.code, folder.read(&path)), (0, saved.to_string()), "{output:?}");
    let files = fs::read_dir(folder.path("reproduced/runs/table-1")).unwrap().count();
    assert_eq!(output.stderr.contains("Found 1 of 1"), files == 1, "{output:?}");
    files == 1
}

#[test]
fn a_run_is_reused_whichever_release_saved_it() {
    assert!(is_reused(FIRST, &stored(FIRST), 1));
    let changed = |pointer: &str, value: Value| {
        let mut saved = stored(SHORT);
        *saved.pointer_mut(pointer).unwrap() = value;
        is_reused(SHORT, &saved, 23)
    };
    assert!(changed("/settings/version", json!("7.0.0")));
    assert!(changed("/settings/run/choice", json!("another label")));
    assert!(!changed("/settings/revision", json!(2)));
    assert!(!changed("/settings/digits", json!(0)));
    assert!(!changed("/outcome/scores", json!([])));
}

#[test]
fn a_stored_outcome_is_what_its_run_gives_today() {
    let outcome = Plan::new(Table::One, Effort::Quick).runs()[22].execute(&Mnist::default()).unwrap();
    assert_eq!(outcome, serde_json::from_value::<Outcome>(stored(SHORT)["outcome"].clone()).unwrap());
}

/// Every task and every choice, cut down. If this fails, saved runs are stale: raise their `Run::revision`.
#[test]
fn outcomes_change_only_with_the_revision() {
    let checksums = [(1, 1_675_395_787), (2, 3_593_468_130), (1, 1_013_867_022)];
    let digit = |k: usize| Digit { pixels: std::array::from_fn(|i| (i * (k + 3) % 251) as u8), label: (k % 10) as u8 };
    let mnist = Mnist { training: (0..20).map(digit).collect(), test: (20..30).map(digit).collect() };
    let checksum = |table: Table| {
        let mut plan = Plan { repetitions: 1, seed: 5, ..Plan::new(table, Effort::Quick) };
        let (protocol, is_large) = (&mut plan.protocol, table == Table::Three);
        (protocol.training_examples, protocol.test_examples) = if is_large { (10, 10) } else { (48, 24) };
        (protocol.estimator.training.epochs, protocol.folds) = if is_large { (1, 1) } else { (2, 2) };
        (protocol.radii, protocol.weight_decays) = (vec![0.1], vec![0.3]);
        let runs = plan.runs().into_iter().rev().unique_by(|run| (run.cell.choice, run.cell.task.name()));
        let mut checksum = Crc::new();
        for run in runs.filter(|run| !is_large || run.cell.choice == "main") {
            checksum.update(&serde_json::to_vec(&run.execute(&mnist).unwrap()).unwrap());
        }
        (plan.runs()[0].revision(), checksum.sum())
    };
    assert_eq!(checksums, [Table::One, Table::Two, Table::Three].map(checksum));
}
