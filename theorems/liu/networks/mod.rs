//! Section 3 and its lemmas: norm-constrained networks, their covers and their approximation rates.
//!
//! The claims have one file each, and share four groups of files:
//!
//! - `instances` reads deep networks with rational weights, for the exact bounds.
//! - `balls` encloses covering numbers of unit balls; `cover` and `packing` enclose those of networks.
//! - `spline_fits`, `ridge_fits` and `thinning` measure errors against the width, and `decay` judges their slopes.
//! - `bumps` packs the Hölder ball, for the lower bound that no estimator can beat.

pub(super) mod balls;
pub(super) mod bumps;
pub(super) mod cover;
mod decay;
pub(super) mod instances;
mod lemma_a_1;
mod lemma_a_2;
mod lemma_a_3;
mod lemma_a_4;
mod lemma_a_5;
mod lemma_a_6;
mod minimax_optimality;
mod network_lipschitz;
mod packing;
mod remark_3_5;
mod ridge_fits;
mod spline_fits;
mod theorem_3_3;
pub(super) mod theorem_3_4;
mod thinning;

use crate::checks::Claim;

/// The claims of this part of the paper, in its order.
pub fn claims() -> Vec<Claim> {
    vec![
        network_lipschitz::claim(),
        theorem_3_3::claim(),
        theorem_3_4::claim(),
        remark_3_5::claim(),
        minimax_optimality::claim(),
    ]
}

/// The lemmas on which they rest, which open the paper's appendix.
pub fn lemmas() -> Vec<Claim> {
    vec![
        lemma_a_1::claim(),
        lemma_a_2::claim(),
        lemma_a_3::claim(),
        lemma_a_4::claim(),
        lemma_a_5::claim(),
        lemma_a_6::claim(),
    ]
}
