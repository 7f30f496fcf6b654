//! A report replaces the earlier one in its folder, and nothing else.

use std::fs;

use crate::program::Folder;

const OLD: &str = "report/counterexamples/lemma-claim.json";

fn check(folder: &Folder, bound: u32) -> i32 {
    folder.write("lemma.toml", format!("claim = 'a <= {bound}'\nforall = {{ a = '{{0, 2}}' }}"));
    folder.run(&["check", "lemma.toml", "--out", "report"]).code
}

/// A refuted claim's report, beside files of the user's own.
fn refuted() -> Folder {
    let folder = Folder::with(&[]);
    assert_eq!(check(&folder, 1), 1);
    folder.write("report/counterexamples/kept.json", folder.read(OLD));
    folder.write("report/notes.txt", "mine");
    folder
}

#[test]
fn a_counterexample_goes_once_its_claim_is_supported() {
    for has_list in [true, false] {
        let folder = refuted();
        if !has_list {
            fs::remove_file(folder.path("report/.wasserproof-files.json")).unwrap();
        }
        assert_eq!(check(&folder, 2), 0);
        assert!(!folder.path(OLD).exists() && folder.path("report/counterexamples/kept.json").exists());
        assert_eq!(folder.read("report/notes.txt"), "mine");
        assert_eq!(folder.path("report/report.md.kept-1").exists(), !has_list);
    }
}

#[test]
fn the_plots_of_an_earlier_run_go_too() {
    for has_list in [true, false] {
        let folder = Folder::with(&[]);
        assert_eq!(folder.run(&["audit", "gao/variation-expansion", "--out", "report"]).code, 0);
        folder.write("report/plots/mine.csv", "x\n1\n");
        if !has_list {
            fs::remove_file(folder.path("report/.wasserproof-files.json")).unwrap();
        }
        assert_eq!(check(&folder, 2), 0);
        let count = |name: &str| fs::read_dir(folder.path(name)).unwrap().count();
        assert_eq!((count("report/plots"), count("report/counterexamples")), (1, 0));
    }
}

#[test]
fn what_a_user_has_edited_is_never_lost() {
    let folder = refuted();
    folder.write("report/report.md", "My review");
    folder.write(OLD, "My notes");
    assert_eq!(check(&folder, 2), 0);
    assert_eq!([folder.read("report/report.md.kept-1"), folder.read(OLD)], ["My review", "My notes"]);
    assert!(folder.read("report/report.md").contains("1 supported"));
}

#[test]
fn the_list_reaches_nothing_outside_its_folder() {
    let folder = refuted();
    folder.write("outside.json", folder.read(OLD));
    let list = folder.read("report/.wasserproof-files.json");
    folder.write("report/.wasserproof-files.json", list.replace("counterexamples/lemma-claim", "../outside"));
    assert_eq!(check(&folder, 2), 0);
    assert!(folder.path("outside.json").exists());
}

#[test]
fn a_folder_that_cannot_be_written_is_refused_before_the_work() {
    let folder = Folder::with(&[("file", ""), ("lemma.toml", "claim = '0 < 1'")]);
    for command in [&["audit"][..], &["plot"], &["check", "lemma.toml"]] {
        let output = folder.run(&[command, &["--out", "file/report"]].concat());
        output.assert_refused("cannot write in file/report");
        assert_eq!(output.stdout, "");
    }
}

#[test]
fn counterexamples_with_like_names_are_kept_apart() {
    let sections = ["a b", "a-b", "A b"].map(|name| format!("[[statement]]\nname = '{name}'\nclaim = '1 < 0'\n"));
    let folder = Folder::with(&[("lemma.toml", &sections.concat())]);
    assert_eq!(folder.run(&["check", "lemma.toml", "--out", "report"]).code, 1);
    assert_eq!(fs::read_dir(folder.path("report/counterexamples")).unwrap().count(), 3);
}
