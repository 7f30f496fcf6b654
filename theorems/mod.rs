//! The claims of the audited papers: one file a claim, in one folder for each part of a paper.

mod families;
pub mod gao;
pub mod liu;

use crate::checks::{Claim, Paper};

/// The audited papers.
pub const PAPERS: [Paper; 2] = [liu::PAPER, gao::PAPER];

/// Every claim, in the order of the papers.
pub fn claims() -> Vec<Claim> {
    [liu::claims(), gao::claims()].concat()
}
