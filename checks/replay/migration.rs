//! Opens the counterexamples of every released format.
//!
//! A change to a refuted statement's words, or to the variables that a claim reads, needs a new format and a step
//! here. The files under `tests/stored/` show when that is so.

use super::counterexample::{Counterexample, FORMAT};
use crate::certificate::Rejection;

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
