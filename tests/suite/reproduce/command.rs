//! Outputs, saved runs and shards, on Tables 1 and 2 cut down to one epoch.

use std::fs;
use std::path::PathBuf;
use std::process::Stdio;
use std::thread::sleep;
use std::time::Duration;

use itertools::Itertools;
use serde_json::Value;

use crate::program::{Folder, Output};

const TINY: &str = "reproduce table-2 --effort quick --epochs 1 --repetitions 2 --no-sensitivity";

pub fn run(folder: &Folder, line: &str) -> Output {
    folder.run(&line.split(' ').collect_vec())
}

fn tiny(folder: &Folder, flags: &str) -> Output {
    let output = run(folder, &format!("{TINY} {flags}"));
    assert_eq!(output.code, 0, "{output:?}");
    output
}

/// The finished runs of Table 2 under `out`.
fn saved(folder: &Folder, out: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder.path(out).join("runs/table-2")).into_iter().flatten();
    let paths = entries.map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "json")).sorted().collect()
}

fn assert_same_results(folder: &Folder, first: &str, second: &str) {
    for extension in ["txt", "json", "csv", "svg"] {
        let [first, second] = [first, second].map(|out| folder.read(&format!("{out}/table-2.{extension}")));
        assert_eq!(first, second);
    }
}

#[test]
fn every_form_of_output_holds_the_same_table() {
    let folder = Folder::with(&[]);
    let output = run(&folder, "reproduce table-1 --effort quick --epochs 1 --repetitions 1 --json");
    let json = output.json();
    assert_eq!(json, serde_json::from_str::<Value>(&folder.read("reproduced/table-1.json")).unwrap());
    let (rows, sensitivity) = (json["rows"].as_array().unwrap(), json["sensitivity"].as_array().unwrap());
    assert_eq!((rows.len(), sensitivity.len()), (36, 18));
    assert_eq!((&rows[0]["published_erm"], &rows[35]["published_gain"]), (&1.088.into(), &6.48.into()));
    assert!(rows.iter().all(|row| row["gain_low"].is_null() && row["bayes"].as_f64() < row["erm"].as_f64()));
    // A choice that concerns the adversary alone leaves ERM as it was.
    assert_eq!((&sensitivity[1]["choice"], &sensitivity[1]["erm"]), (&"printed step".into(), &rows[2]["erm"]));

    let mut csv = csv::Reader::from_path(folder.path("reproduced/table-1.csv")).unwrap();
    let column = csv.headers().unwrap().iter().position(|name| name == "wdro").unwrap();
    let scores = csv.records().map(|record| record.unwrap()[column].parse::<f64>().ok()).collect_vec();
    assert_eq!(scores.len(), 36 + 16);
    assert_eq!(scores[..36], rows.iter().map(|row| row["wdro"].as_f64()).collect_vec());

    let text = folder.read("reproduced/table-1.txt");
    assert!(text.contains(&format!("{:.3}", rows[0]["erm"].as_f64().unwrap())) && text.contains("one held-out fifth"));
    roxmltree::Document::parse(&folder.read("reproduced/table-1.svg")).unwrap();
}

#[test]
fn shards_gather_to_the_unsharded_result() {
    let folder = Folder::with(&[]);
    tiny(&folder, "--out whole --threads 1");
    for shard in [3, 1, 5, 2, 4] {
        tiny(&folder, &format!("--out parts --threads 2 --shard {shard}/5"));
    }
    assert!(!folder.path("parts/table-2.txt").exists());
    assert!(tiny(&folder, "--out parts").stderr.contains("Found 12 of 12 runs"));
    assert_same_results(&folder, "whole", "parts");
}

#[test]
fn a_killed_run_resumes_to_the_same_result() {
    let folder = Folder::with(&[]);
    let line = format!("{TINY} --out killed --threads 1");
    let mut child =
        folder.command(&line.split(' ').collect_vec()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while saved(&folder, "killed").len() < 2 && child.try_wait().unwrap().is_none() {
        sleep(Duration::from_millis(2));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    let survivors = saved(&folder, "killed");
    fs::write(&survivors[0], "{\"format\": 1, \"sett").unwrap();

    let resumed = tiny(&folder, "--out killed").stderr;
    assert!(resumed.contains("is run again") && resumed.contains(&format!("Found {} of 12", survivors.len() - 1)));
    tiny(&folder, "--out whole");
    assert_same_results(&folder, "whole", "killed");
}

#[test]
fn a_run_saved_with_other_settings_is_kept_but_never_reused() {
    let folder = Folder::with(&[]);
    let first_run = |flags: &str| tiny(&folder, &format!("--shard 1/12 {flags}")).stderr;
    first_run("--seed 0");
    let original = saved(&folder, "reproduced").remove(0);
    for flags in ["--seed 1", "--folds 2", "--step printed", "--bound max-norm"] {
        assert_eq!(first_run(flags), "");
    }
    assert!(first_run("--seed 0").contains("Found 1 of 1"));
    let others = saved(&folder, "reproduced").into_iter().filter(|path| *path != original).collect_vec();
    assert_eq!(others.len(), 4);

    let contents = fs::read(&original).unwrap();
    fs::copy(&others[0], &original).unwrap();
    assert_eq!(first_run("--seed 0"), "");
    assert_eq!(fs::read(&original).unwrap(), fs::read(&others[0]).unwrap());
    assert!(saved(&folder, "reproduced").iter().any(|path| fs::read(path).unwrap() == contents));
}

#[test]
fn a_run_with_an_unshifted_imbalanced_set_is_never_reused() {
    let folder = Folder::with(&[]);
    tiny(&folder, "--shard 2/12");
    let path = saved(&folder, "reproduced").remove(0);
    fs::write(&path, fs::read_to_string(&path).unwrap().replace("\"revision\": 2", "\"revision\": 1")).unwrap();
    assert_eq!(tiny(&folder, "--shard 2/12").stderr, "");
    assert_eq!(saved(&folder, "reproduced").len(), 2);
}

#[test]
fn bad_arguments_are_refused() {
    let folder = Folder::with(&[("file", "")]);
    for shard in ["0/4", "5/4", "1/0", "2", "a/b"] {
        run(&folder, &format!("reproduce table-1 --shard {shard}")).assert_refused("from 1 to N");
    }
    for flag in ["--repetitions", "--folds", "--epochs"] {
        run(&folder, &format!("reproduce table-1 {flag} 0")).assert_refused(flag);
    }
    run(&folder, "reproduce table-3 --bound none").assert_refused("has no norm bound");
    run(&folder, "reproduce table-4").assert_refused("table-3");
    run(&folder, "reproduce table-1 --out file").assert_refused("cannot write in file: it is a file");
}
