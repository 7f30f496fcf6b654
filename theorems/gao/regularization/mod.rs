//! Sections 2 and 3.1: duality, and the Wasserstein regularizer.

use crate::checks::Claim;

/// The claims of this part of the paper, in its order.
pub fn claims() -> Vec<Claim> {
    vec![]
}
