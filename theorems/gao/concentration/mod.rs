//! Sections 3.2 to 4.1 and their lemmas: concentration for one loss, and for a class by covering.
//!
//! Each claim is one file, which reads its instances from the families. At order 1, `finite_space` has the laws,
//! `tabulated` one loss on them, and `finite_class` a class with its cover. At order 2, `gaussian_loss` has one loss,
//! and `linear_ball` and `bumps` the classes whose covers follow the sample. `level` turns a confidence level into a
//! radius and a probability, and `sample_bound` has the terms of Corollary 3.

mod corollary_1;
mod corollary_2;
mod corollary_3;
mod lemma_5;
mod lemma_6;
mod lemma_7;
mod lemma_8;
mod lemma_9;
mod root_n_radius;
mod theorem_1;
mod transport_inequalities;

// The instance families.
mod bumps;
mod finite_class;
mod finite_space;
mod gaussian_loss;
mod level;
mod linear_ball;
mod sample_bound;
mod tabulated;

use crate::checks::Claim;

/// The claims of this part of the paper, in its order.
pub fn claims() -> Vec<Claim> {
    vec![
        root_n_radius::claim(),
        transport_inequalities::claim(),
        theorem_1::claim(),
        corollary_1::claim(),
        corollary_2::claim(),
        corollary_3::claim(),
        lemma_5::claim(),
        lemma_6::claim(),
        lemma_7::claim(),
        lemma_8::claim(),
        lemma_9::claim(),
    ]
}
