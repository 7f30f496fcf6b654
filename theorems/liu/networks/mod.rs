//! Section 3 and its lemmas: norm-constrained networks, their covers and their approximation rates.

use crate::checks::Claim;

/// The claims of this part of the paper, in its order.
pub fn claims() -> Vec<Claim> {
    vec![]
}
