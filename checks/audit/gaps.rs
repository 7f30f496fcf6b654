//! Proof gaps: the failed steps and failed lemmas on which a statement rests.

use super::results::{ClaimReport, Gap};
use crate::checks::verdict::Kind;

/// The gaps in the proofs of all of a claim's statements, given the reports of the claims that it uses.
pub(crate) fn proof_gaps(claim: &ClaimReport, all: &[ClaimReport]) -> Vec<Gap> {
    let mut walk = Walk { all, visited: Vec::new(), gaps: Vec::new() };
    for statement in claim.parts.iter().filter(|part| part.heading.kind == Kind::Statement) {
        walk.proof_of(claim, &statement.heading.name);
    }
    walk.gaps.sort_by_key(|gap| gap.claim != claim.id);
    walk.gaps
}

struct Walk<'a> {
    all: &'a [ClaimReport],
    visited: Vec<(&'a str, &'a str)>,
    gaps: Vec<Gap>,
}

impl<'a> Walk<'a> {
    fn proof_of(&mut self, claim: &'a ClaimReport, statement: &'a str) {
        if self.visited.contains(&(&claim.id, statement)) {
            return;
        }
        self.visited.push((&claim.id, statement));
        let applies = |serves: &[String]| serves.is_empty() || serves.iter().any(|name| name == statement);
        for step in claim.parts.iter().filter(|part| part.heading.kind == Kind::Step && applies(&part.heading.serves)) {
            self.note(claim, &step.heading.name);
        }
        for reliance in claim.uses.iter().filter(|reliance| applies(&reliance.serves)) {
            let Some(used) = self.all.iter().find(|report| report.id == reliance.claim) else { continue };
            for part in reliance.parts.iter().filter_map(|name| used.part(name)) {
                self.note(used, &part.heading.name);
                // A borrowed step or repair stands alone; a statement brings its whole proof.
                if part.heading.kind == Kind::Statement {
                    self.proof_of(used, &part.heading.name);
                }
            }
        }
    }

    fn note(&mut self, claim: &ClaimReport, name: &str) {
        let Some(part) = claim.part(name).filter(|part| part.verdict.is_adverse()) else { return };
        let (reading, repaired) = (part.heading.reading.clone(), claim.is_repaired(name));
        let gap = Gap { claim: claim.id.clone(), part: name.to_owned(), verdict: part.verdict, reading, repaired };
        if !self.gaps.contains(&gap) {
            self.gaps.push(gap);
        }
    }
}
