//! Section 4.2 and Appendix B.2: guarantees from local Rademacher complexity.
//!
//! Each claim is one file, which builds a `guarantee` from the constants of a `setting`: a class under a law. The
//! classes are in `table`, `subsets` and `gaussian`, and each computes the probability that some member breaks a bound.
//! `families` chooses among them, and `sharp` has the instances on which one term matters most. `peeling` has the
//! count of shells with its two readings, and `regularizer` the worst cases of order 1.

mod families;
pub(super) mod gaussian;
pub(super) mod guarantee;
pub(super) mod peeling;
pub(super) mod regularizer;
pub(super) mod setting;
mod sharp;
mod subsets;
pub(super) mod table;

mod corollary_4;
pub(super) mod corollary_5;
pub(super) mod corollary_6;
mod lemma_10;
mod lemma_11;
mod lemma_12;
mod lemma_13;
mod lemma_14;
mod lemma_15;
mod lemma_3;
mod lemma_4;
mod theorem_2;
pub(super) mod theorem_3;

use crate::checks::Claim;

/// The claims of this part of the paper, in its order.
pub fn claims() -> Vec<Claim> {
    vec![
        lemma_3::claim(),
        lemma_4::claim(),
        theorem_2::claim(),
        corollary_4::claim(),
        corollary_5::claim(),
        theorem_3::claim(),
        corollary_6::claim(),
        lemma_10::claim(),
        lemma_11::claim(),
        lemma_12::claim(),
        lemma_13::claim(),
        lemma_14::claim(),
        lemma_15::claim(),
    ]
}
