//! The files that a user gives to be read.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::destination::{self, Destination};
use crate::output;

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
