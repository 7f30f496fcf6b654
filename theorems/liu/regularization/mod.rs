//! Section 2: duality, and robustness as regularization.
//!
//! Lemmas 2.3 to 2.5 read a loss of a network from `regression` and a law of the data from `law`, which also
//! encloses the worst case. `steep_point` has two such laws with no atom, and `figures` has the plots and the measured
//! order of the remainder. Each of these lemmas adds its parts to a claim file. The other claims are claim files.

mod figures;
pub(super) mod law;
mod lemma_2_3;
mod lemma_2_4;
mod lemma_2_5;
pub(super) mod regression;
pub(super) mod steep_point;

use self::law::WORK;
use crate::checks::Claim;
use crate::theorems::stated::stated_within;

/// The claims of this part of the paper, in its order.
pub fn claims() -> Vec<Claim> {
    vec![
        stated_within("liu/example-1", include_str!("example-1.toml"), WORK),
        stated_within("liu/order-monotonicity", include_str!("order-monotonicity.toml"), WORK),
        stated_within("liu/adversarial-risk", include_str!("adversarial-risk.toml"), WORK),
        stated_within("liu/lemma-2.2", include_str!("lemma-2.2.toml"), WORK),
        stated_within("liu/square-root-lasso", include_str!("square-root-lasso.toml"), WORK),
        lemma_2_3::claim(),
        lemma_2_4::claim(),
        lemma_2_5::claim(),
        stated_within("liu/label-noise-distance", include_str!("label-noise-distance.toml"), WORK),
    ]
}
