//! What the generators of the experiments take and give.

use crate::learning::network::estimator::Dataset;

/// A request for examples.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Draw {
    /// How many; at least 1.
    pub examples: usize,
    /// The probability, at most 1, that an example is replaced by a shifted one.
    pub shift: f64,
    /// Whether each label of class 1 is reversed with probability 1/2 (binary labels only).
    pub imbalanced: bool,
}

/// Examples, with the score on them of the best rule for their distribution.
#[derive(Debug, Clone, PartialEq)]
pub struct Sample {
    /// The examples.
    pub data: Dataset,
    /// The Bayes rule's mean squared error, or its accuracy in percent.
    pub bayes: f64,
}
