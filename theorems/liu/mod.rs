//! Liu, Jiao, Wang and Huang, "Wasserstein Distributionally Robust Nonparametric Regression".
//!
//! Each folder holds one section of the paper, with one file a claim beside the files that those claims share.
//! `applications` reuses the instances and simulations of `convergence`. Both `networks` and `convergence` fit the
//! regression functions of `targets`.

mod appendix;
mod applications;
mod convergence;
pub mod experiments;
mod networks;
mod regularization;
pub(crate) mod targets;

use crate::checks::{Claim, Paper};

/// The formulas that the claims take on trust, for the tests that compare them with brute force.
#[doc(hidden)]
pub mod formulas {
    pub use super::appendix::constants::Constants;
    pub use super::appendix::lemma_a_10::halves;
    pub use super::appendix::lemma_a_14::complexity_at_any_width;
    pub use super::appendix::rare_set::RareSet;
    pub use super::networks::balls::covering_number;
    pub use super::networks::bumps::Bumps;
    pub use super::networks::cover::rows;
    pub use super::regularization::law::Law;
    pub use super::regularization::regression::{Loss, Regression, Space};
    pub use super::regularization::steep_point::{clamped, gain_ceiling, rate_floor};
}

/// The paper, and the version audited.
pub fn paper() -> Paper {
    Paper {
        claims: claims().into_iter().map(|claim| claim.id).collect(),
        id: "liu".into(),
        authors: "Liu, Jiao, Wang and Huang".into(),
        title: "Wasserstein Distributionally Robust Nonparametric Regression".into(),
        version: "arXiv:2505.07967v2, in a machine transcription, to which a one-symbol slip may belong".into(),
        summary:
            "The paper claims that neural networks, trained against the worst case over a small Wasserstein ball, \
            learn a smooth regression function at the best possible rate, up to logarithms."
                .into(),
        main_results: ["liu/theorem-4.2", "liu/theorem-4.4", "liu/theorem-4.6", "liu/theorem-5.1", "liu/theorem-5.2"]
            .map(String::from)
            .into(),
        not_checked: [
            "Results that the paper cites from others were not checked against their sources.",
            "Logarithmic factors in the rates are out of reach at any sample size that can be run.",
            "At quick effort, rates are measured for splines and other shallow networks with fixed inner weights.",
            "Of each proof, only the lines listed as steps were tested.",
            "The authors' code was not seen.",
        ]
        .map(String::from)
        .into(),
    }
}

/// The paper's claims, in its order.
pub fn claims() -> Vec<Claim> {
    let sections = [
        regularization::claims,
        networks::claims,
        convergence::claims,
        applications::claims,
        experiments::claims,
        networks::lemmas,
        appendix::claims,
    ];
    sections.iter().flat_map(|section| section()).collect()
}
