//! The claims of the audited papers: one file a claim, in one folder for each part of a paper.

mod families;
mod gao;
pub mod liu;

use crate::checks::{Claim, Paper};

/// The audited papers.
pub fn papers() -> Vec<Paper> {
    vec![liu::paper(), gao::paper()]
}

/// Every claim, in the order of the papers.
pub fn claims() -> Vec<Claim> {
    [liu::claims(), gao::claims()].concat()
}
