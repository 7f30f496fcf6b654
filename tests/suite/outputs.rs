//! No output loses what a file holds, and a refused run leaves nothing behind.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use itertools::Itertools;
use wasserproof::certificate::verify_json;

use crate::program::Folder;

const FIRST: &str = "x\n0\n";

fn folder() -> Folder {
    Folder::with(&[("a.csv", FIRST), ("b.csv", "x\n1\n"), ("log", "earlier\n")])
}

fn listing(folder: &Folder) -> Vec<String> {
    let entries = fs::read_dir(folder.path("")).unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).sorted().collect()
}

/// The exit code of `distance` with these flags and redirections.
fn in_shell(folder: &Folder, rest: &str) -> i32 {
    let line = format!("\"$0\" distance a.csv b.csv {rest}");
    let mut shell = Command::new("sh");
    shell.args(["-c", &line, env!("CARGO_BIN_EXE_wasserproof")]).current_dir(folder.path(""));
    shell.output().unwrap().status.code().unwrap()
}

#[test]
fn a_redirected_log_is_added_to_under_any_name() {
    let mut lines = vec![
        "/dev/stdout >> log",
        "/dev/stderr 2>> log",
        "/dev/fd/1 >> log",
        "/dev/fd/7 7>> log",
        "log >> log",
        "new/../log 2>> log",
        "link >> log",
        "/dev/stdout | cat >> log",
    ];
    if cfg!(target_os = "linux") {
        lines.extend(["/proc/self/fd/1 >> log", "/proc/self/fd/5 5>> log", "/proc/thread-self/fd/5 5>> log"]);
    }
    for line in lines {
        let folder = folder();
        symlink("/dev/stdout", folder.path("link")).unwrap();
        assert_eq!(in_shell(&folder, &format!("--certificate {line}")), 0, "{line}");
        let log = folder.read("log");
        let (earlier, certificate) = log.lines().next_tuple().unwrap();
        assert!(earlier == "earlier" && verify_json(certificate).is_ok(), "{line}: {log}");
        assert_eq!(log.contains("\nvalue"), line.contains(" >>"), "{line}: {log}");
    }
}

#[test]
fn outputs_follow_one_another_on_standard_output() {
    let folder = folder();
    assert_eq!(in_shell(&folder, "--certificate /dev/stdout --coupling /dev/stdout > log"), 0);
    let log = folder.read("log");
    assert!(
        ["first_line,second_line,mass\n", "{\"format\":1", "\nvalue"].iter().all(|part| log.contains(part)),
        "{log}"
    );
}

#[test]
fn an_input_is_spared_under_any_name() {
    let folder = folder();
    symlink("a.csv", folder.path("soft")).unwrap();
    symlink("new/../a.csv", folder.path("dangling")).unwrap();
    symlink(".", folder.path("here")).unwrap();
    fs::hard_link(folder.path("a.csv"), folder.path("hard")).unwrap();
    let before = listing(&folder);
    for name in ["a.csv", "new/../a.csv", "new/er/../../soft", "soft", "dangling", "here/new/../here/a.csv", "hard"] {
        folder.run(&["distance", "a.csv", "b.csv", "--coupling", name]).assert_refused("named twice");
    }
    for line in ["/dev/stdout >> a.csv", "/dev/fd/3 3>> a.csv", "/dev/stdin < a.csv"] {
        assert_eq!(in_shell(&folder, &format!("--coupling {line}")), 2, "{line}");
    }
    assert_eq!((folder.read("a.csv").as_str(), listing(&folder)), (FIRST, before));
}

#[test]
fn two_outputs_never_share_a_file() {
    let folder = folder();
    symlink("out", folder.path("dangling")).unwrap();
    fs::hard_link(folder.path("log"), folder.path("hard")).unwrap();
    let before = listing(&folder);
    for (first, second) in [("out", "new/../out"), ("dangling", "out"), ("log", "hard"), ("out", "out/inner")] {
        let output = folder.run(&["distance", "a.csv", "b.csv", "--certificate", first, "--coupling", second]);
        output.assert_refused("named twice");
    }
    assert_eq!(in_shell(&folder, "--certificate /dev/fd/3 --coupling log 3>> log"), 2);
    assert_eq!((folder.read("log").as_str(), listing(&folder)), ("earlier\n", before));
}

#[test]
fn an_output_that_cannot_be_written_is_refused_before_the_inputs_are_read() {
    let folder = folder();
    symlink("circle", folder.path("circle")).unwrap();
    fs::set_permissions(folder.path("log"), Permissions::from_mode(0o444)).unwrap();
    let before = listing(&folder);
    for name in [".", "new/", "b.csv/inner", "circle", "log", "/dev/fd/99"] {
        let output = folder.run(&["distance", "a.csv", "missing.csv", "--certificate", "new/fine", "--coupling", name]);
        assert!(output.code == 2 && output.stderr.contains(name) && !output.stderr.contains("missing"), "{output:?}");
    }
    assert_eq!(listing(&folder), before);
}

#[test]
fn a_link_is_kept_and_its_target_written() {
    let folder = folder();
    symlink("new/proof.json", folder.path("dangling")).unwrap();
    assert_eq!(in_shell(&folder, "--certificate dangling"), 0);
    assert!(folder.path("dangling").is_symlink() && verify_json(&folder.read("new/proof.json")).is_ok());
}
