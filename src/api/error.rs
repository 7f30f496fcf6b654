//! The one error of the front door.

use std::fmt::Display;

/// Why some input was refused: the place, the cause and, where one is known, the fix.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl Error {
    pub(crate) fn new(message: impl Display) -> Error {
        Error(message.to_string())
    }

    /// Names the file, or the other place, where it arose.
    pub(crate) fn within(self, place: impl Display) -> Error {
        Error(format!("{place}: {self}"))
    }
}
