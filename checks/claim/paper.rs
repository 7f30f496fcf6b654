//! An audited paper.

use serde::Serialize;

/// A paper, the version of it that was read, and what matters most in it.
#[derive(Clone, Debug, Serialize)]
pub struct Paper {
    /// Its short name: the prefix of its claims' ids, or its folder.
    pub id: String,
    /// Its authors; may be empty.
    pub authors: String,
    /// Its title.
    pub title: String,
    /// The text that was audited; may be empty. Findings apply to no other.
    pub version: String,
    /// What its main results claim, in a sentence or two; may be empty.
    pub summary: String,
    /// The ids of its claims.
    pub claims: Vec<String>,
    /// The ids of those that are its main results.
    pub main_results: Vec<String>,
    /// What the audit does not check.
    pub not_checked: Vec<String>,
}

impl Paper {
    /// Whether the claim with this id is one of the paper's.
    pub fn has(&self, claim: &str) -> bool {
        self.claims.iter().any(|id| id == claim)
    }

    /// Its authors, or its title if they are not known.
    pub fn name(&self) -> &str {
        if self.authors.is_empty() { &self.title } else { &self.authors }
    }

    /// Its authors and its title.
    pub fn citation(&self) -> String {
        format!("{}{}\"{}\"", self.authors, if self.authors.is_empty() { "" } else { ", " }, self.title)
    }

    /// The sentence that says which text was audited, if that is known.
    pub fn text_audited(&self) -> Option<String> {
        (!self.version.is_empty()).then(|| format!("Text audited: {}.", self.version.trim_end_matches('.')))
    }
}
