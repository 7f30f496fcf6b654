//! Section 5 and its lemmas: linear, kernel and network classes.
//!
//! Each claim is one file. An example applies a guarantee of Section 4.2 in two ways: exactly, on a small family such
//! as the random `labels`, and by sampling, where `experiment` judges one of the `populations`. `orthonormal` encloses
//! the suprema over weight matrices that Lemmas 18 and 19 need.

// Instance families and experiments.
mod experiment;
mod labels;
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
use crate::theorems::stated::stated;

/// The claims of this part of the paper, in its order.
pub fn claims() -> Vec<Claim> {
    vec![
        example_1::claim(),
        example_2::claim(),
        example_3::claim(),
        example_4::claim(),
        stated("gao/lemma-16", include_str!("lemma-16.toml")),
        lemma_17::claim(),
        lemma_18::claim(),
        lemma_19::claim(),
        lemma_20::claim(),
    ]
}
