//! Section 4.2 and its lemmas: guarantees by local Rademacher complexity.

use crate::checks::Claim;

/// The claims of this part of the paper, in its order.
pub fn claims() -> Vec<Claim> {
    vec![]
}
