//! Opens the counterexamples of every released format.
//!
//! A part whose name or variables were others in format 1 carries a [`Migration`]. A change to the words of a statement
//! that a released file quotes needs a new format and a step here. The files under `tests/stored/` show when that is so.

use serde_json::Value;

use super::counterexample::{Counterexample, FORMAT};
use crate::certificate::{Rejection, verify_json};
use crate::checks::claim::builder::Migration;

/// Whether a file states its statement and sides, as each must from format 2 on.
///
/// Format 1 has the same instance and certificates but no words, so its replay supplies them.
pub(super) fn is_worded(stored: &Counterexample) -> Result<bool, Rejection> {
    let words = [stored.statement.is_some(), stored.left.is_some(), stored.relation.is_some(), stored.right.is_some()];
    match stored.format {
        1 if !words.contains(&true) && stored.explanation.is_empty() => Ok(false),
        1 => Err(Rejection::new("format", "format 1 has no `statement`, sides or `explanation`")),
        FORMAT if !words.contains(&false) => Ok(true),
        FORMAT => Err(Rejection::new("shape", "it needs `statement`, `left`, `relation` and `right`")),
        other => {
            Err(Rejection::new("format", format!("format {other} is not one of the known formats, 1 to {FORMAT}")))
        }
    }
}

/// The instance of a file in today's variables. Its certificates must hold, though its optima are certified anew.
pub(super) fn instance(stored: &Counterexample, migration: &Migration) -> Result<Value, Rejection> {
    for certificate in &stored.certificates {
        verify_json(&certificate.to_string())?;
    }
    (migration.translate)(&stored.instance).ok_or_else(|| Rejection::new("instance", "it is not one of this part"))
}
