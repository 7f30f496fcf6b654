//! The ways in which an evaluation ends without a result.

use crate::solve::solver::SolveError;

/// The result of a step in testing a claim.
pub type Outcome<T> = Result<T, Stop>;

/// Why an instance gives no comparison.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Stop {
    /// A hypothesis is not proved. The instance is skipped, and counted.
    #[error("the hypothesis \"{0}\" is not proved")]
    Unmet(String),
    /// A term is undefined. The instance is skipped, and counted.
    #[error("{0}")]
    Undefined(String),
    /// A given instance or certificate does not fit the claim.
    #[error("{0}")]
    Malformed(String),
    /// The check itself is at fault, so it gives no verdict.
    #[error("{0}")]
    Broken(String),
}

/// What an instance fails if its sums or samples have too many terms. It is counted like a hypothesis.
pub(crate) const SMALL_ENOUGH: &str = "it is small enough to enumerate";

impl Stop {
    /// An instance with too many terms to enumerate.
    pub(crate) fn too_large() -> Stop {
        Stop::Unmet(SMALL_ENOUGH.to_owned())
    }

    /// A fault of the check itself.
    pub fn broken(cause: impl ToString) -> Stop {
        Stop::Broken(cause.to_string())
    }
}

impl From<SolveError> for Stop {
    fn from(error: SolveError) -> Stop {
        match error {
            SolveError::Undefined(cause) => Stop::Undefined(cause),
            other => Stop::broken(other),
        }
    }
}
