//! The answer to a proof that does not hold.

/// Why a proof does not establish its result.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{detail} (rule `{rule}`)")]
pub struct Rejection {
    /// The name of the rule that is broken.
    pub rule: &'static str,
    /// How it is broken.
    pub detail: String,
}

impl Rejection {
    /// A breach of a rule.
    pub fn new(rule: &'static str, detail: impl ToString) -> Rejection {
        Rejection { rule, detail: detail.to_string() }
    }

    /// Rejects by `rule` unless it `holds`.
    pub fn unless(holds: bool, rule: &'static str, detail: impl FnOnce() -> String) -> Result<(), Rejection> {
        if holds { Ok(()) } else { Err(Rejection::new(rule, detail())) }
    }
}
