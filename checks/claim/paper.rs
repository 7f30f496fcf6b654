//! An audited paper.

use serde::Serialize;

/// A paper, the version of it that was read, and what matters most in it.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Paper {
    /// The prefix of its claims' ids.
    pub id: &'static str,
    /// Its authors.
    pub authors: &'static str,
    /// Its title.
    pub title: &'static str,
    /// The text that was audited. Findings apply to no other.
    pub version: &'static str,
    /// The ids of the claims that are its main results.
    pub main_results: &'static [&'static str],
    /// What the audit does not check.
    pub not_checked: &'static [&'static str],
}

impl Paper {
    /// Whether the claim with this id is one of the paper's.
    pub fn has(&self, claim: &str) -> bool {
        claim.strip_prefix(self.id).is_some_and(|rest| rest.starts_with('/'))
    }
}
