//! Section 5: least squares, robust regression, quantile regression and classification.
//!
//! Each claim has one file, and takes its instances and simulations from `convergence`. Claims that name the same
//! design are judged on the same fits.

mod corollary_5_5;
mod corollary_5_8;
mod proposition_5_3;
mod proposition_5_4;
mod proposition_5_6;
mod proposition_5_7;
mod theorem_5_1;
mod theorem_5_2;

use crate::checks::Claim;
use crate::theorems::stated::stated;

/// The claims of this part of the paper, in its order.
pub fn claims() -> Vec<Claim> {
    vec![
        stated("liu/minimax-inequality", include_str!("minimax-inequality.toml")),
        theorem_5_1::claim(),
        theorem_5_2::claim(),
        proposition_5_3::claim(),
        proposition_5_4::claim(),
        corollary_5_5::claim(),
        proposition_5_6::claim(),
        stated("liu/classification-comparison", include_str!("classification-comparison.toml")),
        proposition_5_7::claim(),
        corollary_5_8::claim(),
    ]
}
