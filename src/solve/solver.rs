//! What every solver offers: an enclosure of the optimal value, and a certificate of it.

use crate::certificate::{Certificate, Checkable, Rejection};
use crate::number::Real;

/// How hard a solver should try.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Accuracy {
    /// The width wanted of the enclosure: relative to the gain for a worst case, else to the value.
    pub tolerance: f64,
    /// The most work to spend on narrowing it. A unit is roughly a microsecond's arithmetic, but it
    /// is counted, never timed, so results do not depend on the machine.
    pub budget: u64,
}

impl Accuracy {
    /// The default on finite domains.
    pub const FINITE: Accuracy = Accuracy { tolerance: 1e-9, budget: 30_000_000 };
    /// The default on continuous domains. For a worst case, this budget and any larger one grow with the sample.
    pub const CONTINUOUS: Accuracy = Accuracy { tolerance: 1e-6, budget: 30_000_000 };

    /// Whether an enclosure is within the tolerance, relative to its value.
    pub(crate) fn is_met_by(&self, value: &Real) -> bool {
        value.is_finite() && value.width() <= self.tolerance * value.to_f64().abs()
    }
}

/// How far a solver has come.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress {
    /// The work spent, in the units of [`Accuracy::budget`].
    pub work: u64,
    /// The work at which the solver gives up. Most problems take far less.
    pub budget: u64,
    /// The enclosure's width, in the terms of [`Accuracy::tolerance`]; infinite while there is no upper bound.
    pub width: f64,
}

/// An enclosure of an optimal value.
#[derive(Clone, Debug)]
pub struct Enclosure {
    /// It contains the optimal value.
    pub value: Real,
    /// The work spent, in the units of [`Accuracy::budget`].
    pub work: u64,
}

/// Why a problem has no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SolveError {
    /// The problem is malformed, or past a stated limit.
    #[error("{0}")]
    Invalid(String),
    /// A function is undefined somewhere on the domain.
    #[error("{0}")]
    Undefined(String),
    /// A solver's own answer failed its check, so it is withheld.
    #[error("the solver's answer failed its check: {0}")]
    Unchecked(#[from] Rejection),
}

/// A problem with a solver.
pub trait Solvable: Checkable {
    /// Encloses the optimal value.
    fn enclose(&self, accuracy: &Accuracy) -> Result<Enclosure, SolveError>;

    /// Encloses the optimal value, with a proof that [`Certificate::verify`] accepts.
    fn certify(&self, accuracy: &Accuracy) -> Result<Certificate<Self>, SolveError>;
}
