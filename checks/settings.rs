//! What a user may choose about a run.

use serde::Serialize;

/// How much work to spend.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Effort {
    /// The default budgets
    #[default]
    Quick,
    /// Ten times the instances, and larger experiments
    Full,
}

impl Effort {
    /// The value that goes with this effort.
    pub fn pick<T>(self, quick: T, full: T) -> T {
        match self {
            Effort::Quick => quick,
            Effort::Full => full,
        }
    }
}

/// The settings of a run. Equal settings give equal results, on any number of threads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Settings {
    /// The seed of every random stream.
    pub seed: u64,
    /// How much work to spend.
    pub effort: Effort,
}
