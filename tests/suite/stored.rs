//! Files of every released format still verify. Those under `tests/stored/` are never rewritten.

use std::fs;

use crate::program::{Folder, repository};

#[test]
fn files_of_format_1_are_accepted() {
    let files = fs::read_dir(repository("tests/stored/format-1")).unwrap();
    let files: Vec<String> = files.map(|entry| entry.unwrap().path().display().to_string()).collect();
    let args: Vec<&str> = ["verify"].into_iter().chain(files.iter().map(String::as_str)).collect();
    let output = Folder::with(&[]).run(&args);
    assert_eq!((output.code, output.stdout.matches(": accepted").count()), (0, files.len()), "{output:?}");
}
