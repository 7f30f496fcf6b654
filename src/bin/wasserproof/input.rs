//! The files that a user gives to be read.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::destination::{self, Destination};
use crate::output;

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

/// Refuses an output that cannot be written, that is an input, or that shares its file with another output.
pub fn ensure_spared<'a>(
    inputs: impl IntoIterator<Item = &'a PathBuf>,
    outputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<()> {
    // Each file in use, and whether it is only added to, as several outputs may do in turn.
    let mut taken: Vec<(&PathBuf, bool)> = inputs.into_iter().map(|path| (path, false)).collect();
    for path in outputs {
        let appends = Destination::of(path).is_ok_and(|destination| !matches!(destination, Destination::File(_)));
        for &(other, other_appends) in &taken {
            ensure!(
                (appends && other_appends) || !destination::collide(path, other),
                "{} is named twice{}; writing it would lose what it holds",
                path.display(),
                if path == other { String::new() } else { format!(", also as {}", other.display()) }
            );
        }
        output::ensure_writable(path)?;
        taken.push((path, appends));
    }
    Ok(())
}
