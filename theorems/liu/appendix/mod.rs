//! Appendix A: the lemmas on empirical processes.
//!
//! Each lemma has one file. `classes` has the function classes that they share: finite tables for Lemmas A.7 and
//! A.10, and the constant functions for Lemmas A.12 and A.13. Lemmas A.1 to A.6 are with the networks.

mod classes;
mod lemma_a_10;
mod lemma_a_12;
mod lemma_a_13;
mod lemma_a_14;
mod lemma_a_7;
mod lemma_a_8;
mod lemma_a_9;

use crate::checks::Claim;
use crate::theorems::stated::stated;

/// The claims of this part of the paper, in its order.
pub fn claims() -> Vec<Claim> {
    vec![
        lemma_a_7::claim(),
        lemma_a_8::claim(),
        lemma_a_9::claim(),
        lemma_a_10::claim(),
        stated("liu/lemma-a.11", include_str!("lemma-a.11.toml")),
        lemma_a_12::claim(),
        lemma_a_13::claim(),
        lemma_a_14::claim(),
        stated("liu/lemma-a.15", include_str!("lemma-a.15.toml")),
    ]
}
