//! Section 5 and its lemmas: linear, kernel and network classes.
//!
//! Each claim is one file. An example applies a guarantee of Section 4.2 in two ways: exactly, on the families of the
//! paper's `classes`, and by sampling, where `experiment` measures a rate on one of the `populations`.
//! `orthonormal` encloses the suprema over weight matrices that Lemmas 18 and 19 need.

// Instance families and experiments.
mod experiment;
mod orthonormal;
mod populations;

mod example_1;
mod example_2;
mod example_3;
mod example_4;
mod lemma_17;
mod lemma_18;
mod lemma_19;
mod lemma_20;

use crate::checks::Claim;
use crate::theorems::stated::stated_within;

/// The claims of this part of the paper, in its order.
pub fn claims() -> Vec<Claim> {
    vec![
        example_1::claim(),
        example_2::claim(),
        example_3::claim(),
        example_4::claim(),
        stated_within("gao/lemma-16", include_str!("lemma-16.toml"), 200_000),
        lemma_17::claim(),
        lemma_18::claim(),
        lemma_19::claim(),
        lemma_20::claim(),
    ]
}
