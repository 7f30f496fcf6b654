//! The files that a user gives to be read.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

/// The text of a UTF-8 file of bounded size, without its byte-order mark.
pub fn read_text(path: &Path, max_megabytes: u64) -> Result<String> {
    let mut text = String::new();
    let mut reader = File::open(path)?.take((max_megabytes << 20) + 1);
    let outcome = reader.read_to_string(&mut text);
    // The limit comes first, as it may have cut a character in two.
    ensure!(reader.limit() > 0, "a file may have at most {max_megabytes} MB");
    outcome.context("it must be a text file in UTF-8")?;
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    Ok(text)
}

/// Refuses to write over an input, or to write two things to one file.
pub fn ensure_spared<'a>(
    inputs: impl IntoIterator<Item = &'a PathBuf>,
    outputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<()> {
    let resolved = |path: &PathBuf| fs::canonicalize(path).or_else(|_| std::path::absolute(path)).ok();
    let mut taken: Vec<PathBuf> = inputs.into_iter().filter_map(resolved).collect();
    for path in outputs {
        let file = resolved(path).filter(|file| file.is_file() || !file.exists());
        let is_free = file.as_ref().is_none_or(|file| !taken.contains(file));
        ensure!(is_free, "{} is named twice; writing it would lose what it holds", path.display());
        taken.extend(file);
    }
    Ok(())
}
