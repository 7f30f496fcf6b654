//! The ways in which training can be refused or fail.

/// Why a model cannot be trained or evaluated.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum EstimatorError {
    /// The examples are malformed.
    #[error("unusable data: {0}")]
    Data(&'static str),
    /// The network cannot be built.
    #[error("unusable architecture: {0}")]
    Architecture(&'static str),
    /// A setting is out of range.
    #[error("{0}")]
    Setting(&'static str),
    /// The examples do not fit the network.
    #[error("the network has (inputs, outputs) = {model:?}, but the examples have {examples:?}")]
    Mismatch {
        /// The network's numbers of inputs and outputs.
        model: (usize, usize),
        /// An example's numbers of covariates and responses.
        examples: (usize, usize),
    },
    /// There are no folds, or too few examples to fill them.
    #[error("{examples} examples cannot be split for validation with folds = {folds}")]
    Folds {
        /// The number of folds asked for.
        folds: usize,
        /// The number of examples.
        examples: usize,
    },
    /// The weights overflowed.
    #[error("training diverged; lower the learning rate, or rescale the data")]
    Diverged,
}
