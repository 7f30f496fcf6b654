//! Settling a part for all its parameters, by a proof or by a family, where that can be done.

use super::results::PartReport;
use crate::checks::case::stop::{Outcome, Stop};
use crate::checks::claim::builder::{Algebra, Claim, Part};
use crate::checks::prove::check::statement::Statement;
use crate::checks::prove::find::{diverging, prove};
use crate::checks::replay::proof::Proof;
use crate::checks::replay::refutation::Refutation;
use crate::checks::search::course::search;
use crate::checks::settings::Settings;
use crate::checks::verdict::{Evidence, Kind, Verdict};
use crate::expr::syntax::Comparison;

/// The instances on which a proved part is tried, at first and if those say nothing.
const PROBES: [usize; 2] = [20, 400];
/// How many of them may be undefined, for each that is not.
const UNDEFINED: usize = 5;

impl Claim {
    /// Looks for a proof of a part of a claim file, and runs no search. It may hold only because no instance meets the
    /// hypotheses.
    pub fn prove(&self, part: &Part) -> Option<Proof> {
        Some(self.proof(part, prove(&part.algebra.as_ref()?.statement)?))
    }

    /// Looks for a family along which a part of a claim file fails, whatever its constants are, and runs no search.
    pub fn refute_by_family(&self, part: &Part) -> Option<Refutation> {
        self.refute_along(part, diverging(&part.algebra.as_ref()?.statement)?).ok()
    }
}

/// The report of a part that is proved or has a family against it, and otherwise that of its `test`.
pub(super) fn settled(
    claim: &Claim,
    part: &Part,
    settings: &Settings,
    test: impl Fn() -> Outcome<PartReport>,
) -> Outcome<PartReport> {
    let Some(algebra) = &part.algebra else { return test() };
    if let Some(report) = proved(claim, part, algebra, settings)? {
        return Ok(report);
    }
    // One instance is easier to check than a family, so the search goes first where it can refute.
    let tested = algebra.statement.constants.is_empty().then(&test).transpose()?;
    let is_open = tested.as_ref().is_none_or(|report| report.verdict != Verdict::Refuted);
    let Some(refutation) = is_open.then(|| claim.refute_by_family(part)).flatten() else {
        return tested.map_or_else(test, Ok);
    };
    let blank = PartReport::undecided(&part.heading);
    Ok(PartReport { verdict: Verdict::Refuted, evidence: Evidence::Exact, refutation: Some(refutation), ..blank })
}

/// A proof counts only if some instance meets the hypotheses, since anything follows from those that none does.
fn proved(claim: &Claim, part: &Part, algebra: &Algebra, settings: &Settings) -> Outcome<Option<PartReport>> {
    let Algebra { statement, probe } = algebra;
    let Some(proof) = claim.prove(part).filter(|_| survives_its_constants(statement)) else { return Ok(None) };
    let is_plain = statement.constants.is_empty();
    for instances in PROBES {
        let found = search(&probe.clone().instances(instances), &claim.id, settings)?;
        let tally = &found.record.tally;
        if found.violation.is_some() && is_plain {
            return Err(Stop::broken("an instance contradicts its proof"));
        } else if found.violation.is_some()
            || tally.tested > tally.unresolved && tally.undefined <= UNDEFINED * tally.tested
        {
            let guide = probe.guide.as_ref().filter(|_| is_plain && part.heading.kind != Kind::Mutant);
            let review = guide.map(|guide| guide.review(Verdict::Supported, settings)).transpose()?.flatten();
            let account = claim.check_proof(&proof).map_err(Stop::broken)?;
            return Ok(Some(PartReport {
                verdict: Verdict::Supported,
                evidence: Evidence::Proof,
                instances: tally.tested.max(1),
                summary: format!("{account} {}", review.unwrap_or_default()).trim().to_owned(),
                proof: Some(proof),
                ..PartReport::undecided(&part.heading)
            }));
        }
    }
    Ok(None)
}

/// Whether the hypotheses can be met at any values of the constants in them, as a family shows by refuting 1 ≤ 0.
fn survives_its_constants(statement: &Statement) -> bool {
    let absurd = Comparison::parse("1 <= 0").into_iter().flatten();
    statement.constants.iter().all(|constant| !constant.is_assumed)
        || absurd.into_iter().any(|claim| diverging(&Statement { claim, ..statement.clone() }).is_some())
}
