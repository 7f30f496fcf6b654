//! Sections 2 and 3.1: duality, and the Wasserstein regularizer.
//!
//! Each claim is one file. Those on finite spaces read the shared tables, and the others read their losses and
//! worst-case problems from `losses`.

mod duality;
mod lemma_1;
mod lemma_2;
mod losses;
mod proposition_1;
mod variation_expansion;

use crate::checks::Claim;

/// The claims of this part of the paper, in its order.
pub fn claims() -> Vec<Claim> {
    vec![variation_expansion::claim(), duality::claim(), lemma_1::claim(), lemma_2::claim(), proposition_1::claim()]
}
