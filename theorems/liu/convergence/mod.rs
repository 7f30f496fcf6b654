//! Section 4: the convergence rates of the estimator.

use crate::checks::Claim;

/// The claims of this part of the paper, in its order.
pub fn claims() -> Vec<Claim> {
    vec![]
}
