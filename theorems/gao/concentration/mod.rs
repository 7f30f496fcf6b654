//! Sections 3.2 to 4.1 and their lemmas: concentration for one loss, and for a class by covering.

use crate::checks::Claim;

/// The claims of this part of the paper, in its order.
pub fn claims() -> Vec<Claim> {
    vec![]
}
