//! Everything that leaves the program: standard output, standard error and files.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

use crate::destination::{self, Destination};

/// Prints text and a line break. A reader that has closed the pipe is no error.
pub fn print(text: &str) -> Result<()> {
    let written = writeln!(io::stdout().lock(), "{}", text.trim_end_matches('\n'));
    destination::unless_closed(written).context("cannot write the output")
}

/// Prints one JSON object.
pub fn print_json(value: &impl Serialize) -> Result<()> {
    print(&serde_json::to_string_pretty(value)?)
}

/// Prints the paths of the files that were written.
pub fn print_files(paths: &[PathBuf], json: bool) -> Result<()> {
    let names: Vec<String> = paths.iter().map(|path| path.display().to_string()).collect();
    if json { print_json(&serde_json::json!({ "files": names })) } else { print(&names.join("\n")) }
}

/// Prints a line on standard error, where a failure has nowhere to be reported.
pub fn warn(text: &str) {
    let _ = writeln!(io::stderr().lock(), "{text}");
}

/// Writes a file whole or not at all, creating its folder if need be. A stream is added to, never replaced.
pub fn write_file(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    Destination::of(path).and_then(|destination| destination.write(contents.as_ref())).with_context(|| unwritable(path))
}

/// Refuses a file that could not be written, before the work that would fill it. It creates nothing.
pub fn ensure_writable(path: &Path) -> Result<()> {
    Destination::of(path).and_then(|destination| destination.check()).with_context(|| unwritable(path))
}

/// Refuses a folder that could not be made or written in, before the work that would fill it. It creates nothing.
pub fn ensure_writable_folder(path: &Path) -> Result<()> {
    destination::check_folder(path).with_context(|| format!("cannot write in {}", path.display()))
}

fn unwritable(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// A progress bar on standard error, drawn only on a terminal and cleared when dropped.
pub fn progress(steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len}, {eta} left  {wide_msg}");
    ProgressBar::new(steps as u64)
        .with_style(style.expect("the template is valid"))
        .with_finish(ProgressFinish::AndClear)
}
