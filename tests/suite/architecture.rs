//! Imports point one way, and the verifier imports no solver.

use std::fs;
use std::path::{Path, PathBuf};

use crate::program::repository;

/// The Rust files of a module, be it one file, a folder or both.
fn sources(module: &Path) -> Vec<PathBuf> {
    let mut files: Vec<PathBuf> = Some(module.with_extension("rs")).filter(|file| file.is_file()).into_iter().collect();
    for path in fs::read_dir(module).into_iter().flatten().map(|entry| entry.unwrap().path()) {
        if path.is_dir() || !path.with_extension("").is_dir() {
            files.extend(sources(&path));
        }
    }
    files
}

/// Asserts that no code in these modules names any of the `banned` paths. Comments may.
fn assert_free_of(modules: &[&str], banned: &[&str]) {
    for module in modules {
        let files = sources(&repository(module));
        assert!(!files.is_empty(), "{module} has no source");
        for file in files {
            let text = fs::read_to_string(&file).unwrap();
            for line in text.lines().filter(|line| !line.trim_start().starts_with("//")) {
                // A grouped or relative import would hide a module's path from this test.
                let mut banned = banned.iter().chain(&["crate::{", "super::super::super"]);
                assert!(!banned.any(|path| line.contains(path)), "{}: {line}", file.display());
            }
        }
    }
}

/// The verifier and all that it stands on.
const TRUSTED: [&str; 7] = [
    "src/certificate",
    "src/problem",
    "src/bound",
    "src/expr",
    "src/number",
    "src/transport/ground",
    "src/transport/distribution",
];
const SOLVERS: [&str; 6] = ["src/solver", "src/worst_case", "src/transport", "src/network", "src/spline", "src/stats"];

#[test]
fn the_verifier_imports_no_solver() {
    let solvers = [
        "crate::solver",
        "crate::worst_case",
        "transport::distance",
        "crate::network",
        "crate::spline",
        "crate::stats",
    ];
    assert_free_of(&TRUSTED, &[solvers.as_slice(), &["good_lp", "debug_assert"]].concat());
}

#[test]
fn the_mathematics_knows_nothing_of_claims_files_or_terminals() {
    assert_free_of(
        &[TRUSTED.as_slice(), &SOLVERS].concat(),
        &["crate::checks", "crate::theorems", "std::fs", "println!"],
    );
}

#[test]
fn the_harness_knows_nothing_of_the_papers() {
    assert_free_of(&["checks"], &["crate::theorems", "std::fs", "println!"]);
}
