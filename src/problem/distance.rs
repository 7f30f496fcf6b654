//! The optimal transport problem between two distributions.

use serde::{Deserialize, Serialize};

use super::{Distribution, Ground};

/// The least cost of moving one distribution onto another.
///
/// Its value is `W_k^k` at a finite order k, and `W_∞` itself at order ∞. It is ∞ if the fixed
/// coordinates leave no way to do it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DistanceProblem {
    /// Where the mass is.
    pub first: Distribution,
    /// Where it must go.
    pub second: Distribution,
    /// What a move costs.
    pub ground: Ground,
}
