//! Reading a user's text file.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};

/// The text of a UTF-8 file of bounded size, without its byte-order mark.
pub fn read_text(path: &Path, max_megabytes: u64) -> Result<String> {
    let mut text = String::new();
    let mut reader = File::open(path)?.take((max_megabytes << 20) + 1);
    reader.read_to_string(&mut text).context("it must be a text file in UTF-8")?;
    ensure!(reader.limit() > 0, "a file may have at most {max_megabytes} MB");
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    Ok(text)
}
