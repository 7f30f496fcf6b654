//! Sections 2 and 3.1: duality, and the Wasserstein regularizer.
//!
//! Each claim is a claim file. A Rust file of the same name adds what the language cannot state, such as a family on
//! which a constant diverges, for which `losses` has the worst cases.

mod duality;
mod lemma_2;
mod losses;
mod proposition_1;
mod variation_expansion;

use crate::checks::Claim;
use crate::theorems::stated::stated_within;

/// The claims of this part of the paper, in its order.
pub fn claims() -> Vec<Claim> {
    vec![
        variation_expansion::claim(),
        duality::claim(),
        stated_within("gao/lemma-1", include_str!("lemma-1.toml"), 100_000),
        lemma_2::claim(),
        proposition_1::claim(),
    ]
}
