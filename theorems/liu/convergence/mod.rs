//! Section 4: the convergence rates of the estimator.
//!
//! The claims have one file each. Their exact parts read instances from `noise` (constant fits), `laws` (finite laws
//! and their worst cases) and `exponents` (powers of `n`).
//!
//! Their rates are simulated. `design` names a sequence of problems, `model` is one problem, `simulation` fits
//! splines along the sequence, `quantity` plots a risk of those fits, and `study` judges its slope. `trained` measures
//! the rate of networks whose inner weights are learned.

mod assumption_1;
mod corollary_4_3;
mod corollary_4_5;
mod corollary_4_7;
pub(super) mod theorem_4_2;
mod theorem_4_4;
mod theorem_4_6;

// Exact instances.
pub(super) mod exponents;
pub(super) mod laws;
pub(super) mod noise;

// Experiments.
pub(super) mod design;
mod model;
pub(super) mod quantity;
pub(super) mod simulation;
pub(super) mod study;
mod trained;

use crate::checks::Claim;

/// The claims of this part of the paper, in its order.
pub fn claims() -> Vec<Claim> {
    vec![
        assumption_1::claim(),
        theorem_4_2::claim(),
        corollary_4_3::claim(),
        theorem_4_4::claim(),
        corollary_4_5::claim(),
        theorem_4_6::claim(),
        corollary_4_7::claim(),
    ]
}
