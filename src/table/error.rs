//! Why a table is refused.

use std::fmt::Display;

/// The place, the cause and the fix.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct TableError(pub(super) String);

pub type Result<T> = std::result::Result<T, TableError>;

impl TableError {
    pub(super) fn new(message: impl Display) -> TableError {
        TableError(message.to_string())
    }

    pub(super) fn within(self, place: impl Display) -> TableError {
        TableError(format!("{place}: {self}"))
    }
}

/// Returns a formatted error unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err($crate::table::error::TableError(format!($($message)+)));
        }
    };
}
pub(super) use ensure;
