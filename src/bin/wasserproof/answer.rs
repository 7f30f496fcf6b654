//! Delivers what `solve` or `distance` found: the files that were asked for, the notes and the result.

use std::fmt::Display;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use serde::Serialize;

use crate::global::Global;
use crate::spinner::{self, Announce};
use crate::{input, output};

/// A file that may have been asked for: its path, the stage of making it, and how its text is made from the result.
pub type Request<'a, T> = (&'a Option<PathBuf>, &'static str, fn(&T) -> Result<String, wasserproof::Error>);

/// Computes a result from the inputs, writes the files, and prints its remarks on standard error and then the result.
pub fn deliver<'a, T: Display + Serialize>(
    inputs: impl IntoIterator<Item = &'a PathBuf>,
    compute: impl FnOnce(Announce) -> Result<T, wasserproof::Error>,
    requests: &[Request<'a, T>],
    remarks: fn(&T) -> Vec<String>,
    global: &Global,
) -> Result<ExitCode> {
    input::ensure_spared(inputs, requests.iter().filter_map(|&(path, ..)| path.as_ref()))?;
    // Every text is made before the first is written, so that a refusal leaves no file behind.
    let (result, files) = spinner::during(|announce| {
        announce("solving");
        let (result, mut files) = (compute(announce)?, Vec::new());
        for (path, stage, make) in requests {
            let Some(path) = path else { continue };
            announce(stage);
            files.push((path, make(&result)?));
        }
        anyhow::Ok((result, files))
    })?;
    files.into_iter().try_for_each(|(path, text)| output::write_file(path, text))?;
    remarks(&result).iter().for_each(|remark| output::warn(remark));
    if global.json { output::print_json(&result) } else { output::print(&result.to_string()) }?;
    // The program is about to end, and freeing each point in turn would take a tenth of its time.
    std::mem::forget(result);
    Ok(ExitCode::SUCCESS)
}

/// Notes, as lines for standard error.
pub fn noted(notes: &[String]) -> Vec<String> {
    notes.iter().map(|note| format!("note: {note}")).collect()
}
