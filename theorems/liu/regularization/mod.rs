//! Section 2: duality, and robustness as regularization.
//!
//! Lemmas 2.3 to 2.5 read a loss of a network from `regression` and a law of the data from `law`, which also
//! encloses the worst case. `figures` has their plots and the measured order of the remainder. Every other file is
//! one claim that needs none of these.

mod example_1;
mod figures;
mod law;
mod lemma_2_2;
mod lemma_2_3;
mod lemma_2_4;
mod lemma_2_5;
mod regression;

use crate::checks::Claim;
use crate::theorems::stated::stated;

/// The claims of this part of the paper, in its order.
pub fn claims() -> Vec<Claim> {
    vec![
        example_1::claim(),
        stated("liu/order-monotonicity", include_str!("order-monotonicity.toml")),
        lemma_2_2::claim(),
        stated("liu/square-root-lasso", include_str!("square-root-lasso.toml")),
        lemma_2_3::claim(),
        lemma_2_4::claim(),
        lemma_2_5::claim(),
        stated("liu/label-noise-distance", include_str!("label-noise-distance.toml")),
    ]
}
