//! What every claim must have, whatever its verdict.

use itertools::Itertools;
use wasserproof::checks::{Check, Claim, Kind};
use wasserproof::internal::math::{Span, spans, to_mathml, to_plain};
use wasserproof::theorems::papers;

use super::{CLAIMS, EXPECTED, claim};

/// What a claim lacks, given the claims that it may use.
fn flaws(claim: &Claim, known: &[Claim]) -> Vec<String> {
    let mut flaws = Vec::new();
    let mut require = |holds: bool, flaw: String| flaws.extend((!holds).then_some(flaw));
    let is = |name: &String, kind| claim.find(name).is_some_and(|part| part.heading.kind == kind);
    require(claim.parts.iter().any(|part| part.heading.kind == Kind::Statement), "no statement".into());
    require(!claim.method.is_empty(), "no method".into());
    require(claim.parts.iter().map(|part| &part.heading.name).all_unique(), "two parts share a name".into());
    for part in &claim.parts {
        let (name, kind) = (&part.heading.name, part.heading.kind);
        require(kind == Kind::Mutant || !part.heading.statement.is_empty(), format!("{name} says nothing"));
        // A part that is expected to fail has a finding; any other that is tested may come out supported.
        let may_be_supported = matches!(kind, Kind::Statement | Kind::Repair) && part.finding.is_none();
        let has_mutant = claim
            .parts
            .iter()
            .any(|other| is(&other.heading.name, Kind::Mutant) && other.heading.of.as_ref() == Some(name));
        require(
            !may_be_supported || has_mutant || matches!(part.check, Check::OutOfReach(_)),
            format!("{name} has no mutant"),
        );
    }
    let served = claim.uses.iter().flat_map(|reliance| &reliance.serves);
    for name in served.chain(claim.parts.iter().flat_map(|part| &part.heading.serves)) {
        require(is(name, Kind::Statement), format!("{name} is no statement"));
    }
    for reliance in &claim.uses {
        let used = known.iter().find(|other| other.id == reliance.claim);
        let found = used.is_some_and(|used| reliance.parts.iter().all(|name| used.find(name).is_some()));
        require(
            found && !reliance.parts.is_empty(),
            format!("its use of {} {:?} points nowhere", reliance.claim, reliance.parts),
        );
    }
    flaws
}

#[test]
fn every_claim_is_complete() {
    let flaws =
        CLAIMS.iter().flat_map(|claim| flaws(claim, &CLAIMS).into_iter().map(|flaw| format!("{}: {flaw}", claim.id)));
    assert_eq!(flaws.collect_vec(), [""; 0]);
}

#[test]
fn an_incomplete_claim_is_noticed() {
    use wasserproof::checks::{at_most, for_all};
    assert_eq!(flaws(&Claim::new("a/b", "Empty"), &[]), ["no statement", "no method"]);
    let claim = Claim::new("a/b", "Bare").method("None.").statement("bound", "0 ≤ 1", for_all(|_| Ok(at_most(0, 1))));
    assert_eq!(
        flaws(&claim.uses("a/c", &["d"]), &[]),
        ["bound has no mutant", "its use of a/c [\"d\"] points nowhere"]
    );
}

#[test]
fn every_claim_has_one_test_and_one_paper() {
    let ids = CLAIMS.iter().map(|claim| claim.id.as_str()).sorted().collect_vec();
    assert_eq!(EXPECTED.concat().into_iter().sorted().collect_vec(), ids);
    let papers = papers();
    assert!(
        ids.iter().all_unique()
            && ids.iter().all(|id| papers.iter().any(|paper| paper.has(id) && id.starts_with(&paper.id)))
    );
    papers.iter().flat_map(|paper| &paper.main_results).for_each(|id| _ = claim(id));
}

#[test]
fn every_formula_parses() {
    for claim in CLAIMS.iter() {
        let findings = claim.parts.iter().flat_map(|part| &part.finding);
        let findings = findings.flat_map(|it| [&it.cause, &it.consequence].into_iter().chain(&it.example));
        let headings = claim.parts.iter().flat_map(|part| part.heading.reading.iter().chain([&part.heading.statement]));
        for prose in headings.chain(findings).chain([&claim.method]) {
            assert_parses(&claim.id, prose);
        }
    }
}

pub fn assert_parses(id: &str, prose: &str) {
    assert!(prose.matches('$').count().is_multiple_of(2), "{id}: unpaired $ in {prose}");
    assert!(!to_plain(prose).contains('\\'), "{id}: LaTeX is left in {}", to_plain(prose));
    for span in spans(prose) {
        if let Span::Math(latex) = span {
            to_mathml(latex).unwrap_or_else(|error| panic!("{id}: {error}"));
        }
    }
}
