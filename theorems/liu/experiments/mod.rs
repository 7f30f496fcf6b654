//! Section 6 and Appendix E: the algorithm and the tables.

use crate::checks::Claim;

/// The claims of this part of the paper, in its order.
pub fn claims() -> Vec<Claim> {
    vec![]
}
