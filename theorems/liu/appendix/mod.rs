//! Appendix A: the lemmas on empirical processes.
//!
//! Each lemma has one file. Three classes of functions have localized complexities that can be computed: `constants`
//! and `rare_set` for Lemmas A.12 and A.13, and `spikes` for Lemma A.14. Lemmas A.1 to A.6 are with the networks.

pub(super) mod constants;
pub(super) mod lemma_a_10;
mod lemma_a_12;
mod lemma_a_13;
pub(super) mod lemma_a_14;
mod lemma_a_8;
pub(super) mod rare_set;
mod spikes;

use crate::checks::Claim;
use crate::theorems::stated::{stated, stated_within};

/// The claims of this part of the paper, in its order.
pub fn claims() -> Vec<Claim> {
    vec![
        stated("liu/lemma-a.7", include_str!("lemma-a.7.toml")),
        lemma_a_8::claim(),
        stated("liu/lemma-a.9", include_str!("lemma-a.9.toml")),
        lemma_a_10::claim(),
        stated_within("liu/lemma-a.11", include_str!("lemma-a.11.toml"), 100_000),
        lemma_a_12::claim(),
        lemma_a_13::claim(),
        lemma_a_14::claim(),
        stated_within("liu/lemma-a.15", include_str!("lemma-a.15.toml"), 100_000),
    ]
}
