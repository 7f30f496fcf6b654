//! A claim file, and the claim that it becomes.

use std::fmt;
use std::sync::Arc;

use super::assertion::Assertion;
use super::line::Line;
use super::{document, growth, read};
use crate::checks::claim::builder::{Check, Claim, measured};
use crate::expr::{Fault, ParseError};

/// The most bytes in a claim file.
pub const MAX_BYTES: usize = 100_000;

/// The work of one file's searches at quick effort, in the units of [`crate::solve::solver::Accuracy::budget`].
const WORK: u64 = 5_000_000;

/// A claim file in which every name is known, used, and of the right sort.
///
/// It displays as the claim that was understood.
///
/// ```
/// use wasserproof::checks::claim_file::ClaimFile;
/// use wasserproof::checks::{Audit, Settings, Verdict};
///
/// let text = r#"
///     domain = { x = "[0, 1]" }
///     claim = "var(x, P) <= 0.24"
///     forall = { P = "distribution" }
/// "#;
/// let claim = ClaimFile::parse("variance", text)?.claim();
/// assert_eq!(Audit::new(Settings::default()).test(&claim).verdict, Verdict::Refuted);
/// # Ok::<(), wasserproof::expr::ParseError>(())
/// ```
#[derive(Clone)]
pub struct ClaimFile {
    text: String,
    assertion: Arc<Assertion>,
}

impl ClaimFile {
    /// Reads and checks a claim file. `id` names the claim, and is usually the file's stem.
    pub fn parse(id: &str, text: &str) -> Result<ClaimFile, ParseError> {
        let text = document::straighten(text);
        if text.len() > MAX_BYTES {
            return Err(Fault::new(&(0..0), format!("a claim file may have at most {MAX_BYTES} bytes")).within(&text));
        }
        let assertion = Arc::new(read::read(id, &text).map_err(|fault| fault.within(&text))?);
        Ok(ClaimFile { text, assertion })
    }

    /// The claim, with one statement for each relation.
    pub fn claim(&self) -> Claim {
        self.claim_within(WORK)
    }

    /// The same claim with another budget at quick effort, in the units of [`crate::solver::Accuracy::budget`].
    pub fn claim_within(&self, work: u64) -> Claim {
        let assertion = &self.assertion;
        let work = work / assertion.lines.len() as u64;
        let mut claim = Claim::new(&assertion.id, &assertion.title).method(&assertion.method());
        for (index, (name, relation)) in assertion.lines.iter().enumerate() {
            let line = Line::new(assertion, index, (0..assertion.hypotheses.len()).collect(), work);
            let check = match line.constants.is_empty() {
                true => Check::from(line.search()),
                false => measured(move |lab| growth::measure(&line, lab)),
            };
            claim = claim.statement(name, &relation.to_string(), check);
        }
        claim.file = Some(self.text.clone());
        claim
    }
}

impl fmt::Display for ClaimFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.assertion.fmt(f)
    }
}
