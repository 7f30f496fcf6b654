//! Section 4.2 and Appendix B.2: guarantees from local Rademacher complexity.

// Laws and classes on which a guarantee's chance of failing is computed.
pub(super) mod gaussian;
pub(super) mod setting;
mod sharp;
mod subsets;
pub(super) mod table;

// What several of the statements share.
pub(super) mod peeling;
pub(super) mod regularizer;

mod corollary_4;
pub(super) mod corollary_5;
pub(super) mod corollary_6;
mod lemma_10;
mod lemma_11;
mod lemma_12;
mod lemma_13;
mod lemma_14;
mod lemma_15;
mod lemma_3;
mod lemma_4;
mod theorem_2;
mod theorem_3;

use crate::checks::Claim;

/// The claims of this part of the paper, in its order.
pub fn claims() -> Vec<Claim> {
    vec![
        lemma_3::claim(),
        lemma_4::claim(),
        theorem_2::claim(),
        corollary_4::claim(),
        corollary_5::claim(),
        theorem_3::claim(),
        corollary_6::claim(),
        lemma_10::claim(),
        lemma_11::claim(),
        lemma_12::claim(),
        lemma_13::claim(),
        lemma_14::claim(),
        lemma_15::claim(),
    ]
}
