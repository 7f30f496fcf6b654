//! Section 5: least squares, Huber and quantile regression, and classification.

use crate::checks::Claim;

/// The claims of this part of the paper, in its order.
pub fn claims() -> Vec<Claim> {
    vec![]
}
