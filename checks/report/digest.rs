//! What a referee reads first: the findings, the gravest first, and what becomes of the main results.

use std::cmp::Reverse;

use itertools::Itertools;
use serde::Serialize;

use crate::checks::audit::results::{ClaimReport, PartReport};
use crate::checks::claim::paper::Paper;
use crate::checks::settings::{Effort, Settings};
use crate::checks::verdict::{Kind, Verdict, Weight};
use crate::checks::words::counted;

/// What no run checks, whatever its claims.
const NEVER_CHECKED: &str =
    "Testing is not proof: \"supported\" means that no violation was found in the stated scope.";

/// One thing that is wrong, with the claims that fail by it.
#[derive(Clone, Debug, Serialize)]
pub struct RootCause<'a> {
    /// The title of its finding, or else of the claim that fails.
    pub title: &'a str,
    /// The claims' ids.
    pub claims: Vec<&'a str>,
}

/// The results of a run, arranged for a report.
#[derive(Clone, Copy)]
pub struct Digest<'a> {
    /// The results.
    pub reports: &'a [ClaimReport],
    /// The papers that they may belong to.
    pub papers: &'a [Paper],
    /// The settings of the run.
    pub settings: Settings,
}

impl<'a> Digest<'a> {
    /// The tool, its version and the settings, in a sentence.
    pub fn provenance(&self) -> String {
        let effort = self.settings.effort.pick("quick", "full");
        format!("Wasserproof {}, seed {}, {effort} effort.", env!("CARGO_PKG_VERSION"), self.settings.seed)
    }

    /// How many claims got each verdict, in a sentence.
    pub fn totals(&self) -> String {
        format!("{}: {}.", counted(self.reports.len(), "claim"), tally(self.reports.iter()))
    }

    /// The papers of which a claim was tested.
    pub fn audited(&self) -> impl Iterator<Item = &'a Paper> {
        self.papers.iter().filter(|paper| self.of(paper).next().is_some())
    }

    /// The results on one paper's claims.
    pub fn of<'p>(&self, paper: &'p Paper) -> impl Iterator<Item = &'a ClaimReport> + use<'a, 'p> {
        self.reports.iter().filter(|report| paper.has(&report.id))
    }

    /// The results on a paper's main results.
    pub fn main_results(&self, paper: &Paper) -> Vec<&'a ClaimReport> {
        self.of(paper).filter(|report| paper.main_results.contains(&report.id)).collect()
    }

    /// Whether a paper's main results survive, in a few sentences.
    pub fn survival(&self, paper: &Paper) -> String {
        let results = self.main_results(paper);
        let ids = |keep: &dyn Fn(&ClaimReport) -> bool| {
            results.iter().filter(|report| keep(report)).map(|report| &report.id).join(", ")
        };
        let unrepaired = |report: &ClaimReport| {
            report
                .failures()
                .any(|part| part.heading.kind == Kind::Statement && !report.is_repaired(&part.heading.name))
        };
        let failed = |report: &ClaimReport| report.verdict.is_adverse();
        let verdict = match results.iter().map(|report| report.verdict).max() {
            None if paper.main_results.is_empty() => return "No main result is named.".to_owned(),
            None => return "None of its main results was tested in this run.".to_owned(),
            Some(Verdict::Supported) => "The main results tested survive",
            Some(Verdict::Vacuous | Verdict::Undecided) => "No main result tested fails, but some are not decided",
            Some(_) if results.iter().any(|report| failed(report) && unrepaired(report)) => {
                "Not all the main results survive"
            }
            Some(_) => "The main results tested survive only with repairs",
        };
        let mut sentences = vec![format!("{verdict}: {}.", tally(results.iter().copied()))];
        let lists = [
            ("A tested repair mends", ids(&|report| failed(report) && !unrepaired(report))),
            ("No tested repair mends", ids(&|report| failed(report) && unrepaired(report))),
            ("The printed proof has gaps in", ids(&|report| !report.proof_gaps.is_empty())),
        ];
        sentences.extend(lists.iter().filter(|(_, ids)| !ids.is_empty()).map(|(words, ids)| format!("{words} {ids}.")));
        let untested = paper.main_results.len() - results.len();
        sentences.extend((untested > 0).then(|| format!("This run leaves out {}.", counted(untested, "main result"))));
        sentences.join(" ")
    }

    /// The claims with a failed statement or step, the gravest first.
    pub fn findings(&self) -> Vec<&'a ClaimReport> {
        let failed = self.reports.iter().filter(|report| report.failures().next().is_some());
        let gravity = |report: &&ClaimReport| (report.verdict.is_adverse().then_some(report.verdict), report.weight());
        failed.sorted_by_key(|report| Reverse(gravity(report))).collect()
    }

    /// The failures by root cause, the gravest first. Those whose findings have one title share a cause.
    pub fn root_causes(&self) -> Vec<RootCause<'a>> {
        let mut causes: Vec<(bool, RootCause)> = Vec::new();
        for report in self.findings() {
            for title in report.failures().map(|part| part.finding.as_ref()?.title.as_deref()).unique() {
                match causes.iter_mut().find(|(is_titled, cause)| *is_titled && Some(cause.title) == title) {
                    Some((_, cause)) => cause.claims.push(&report.id),
                    None => causes.push((
                        title.is_some(),
                        RootCause { title: title.unwrap_or(&report.title), claims: vec![&report.id] },
                    )),
                }
            }
        }
        causes.into_iter().map(|(_, cause)| cause).collect()
    }

    /// What the run did not check.
    pub fn not_checked(&self) -> Vec<String> {
        let of_papers =
            self.audited().flat_map(|paper| paper.not_checked.iter().map(|item| format!("{}: {item}", paper.name())));
        let of_files =
            self.reports.iter().any(|report| report.from_file).then(|| {
                "A claim file is tested as it is written; that it matches its source was not checked.".to_owned()
            });
        let unknown = self.reports.iter().flat_map(|report| {
            let unknown = report.uses.iter().filter(|reliance| reliance.parts.is_empty());
            unknown.map(|reliance| format!("{} rests on {}, which was not found.", report.id, reliance.claim))
        });
        let open = self.reports.iter().flat_map(|report| {
            let undecided = report
                .parts
                .iter()
                .filter(|part| part.heading.kind != Kind::Mutant && part.verdict == Verdict::Undecided);
            undecided.map(|part| {
                report.plain(&format!("{} \"{}\" is undecided. {}", report.id, part.heading.name, part.account()))
            })
        });
        [NEVER_CHECKED.to_owned()].into_iter().chain(of_papers).chain(of_files).chain(unknown).chain(open).collect()
    }

    /// The command that reproduces a claim's result.
    pub fn command(&self, report: &ClaimReport) -> String {
        let effort = if self.settings.effort == Effort::Full { " --effort full" } else { "" };
        let target = match report.from_file {
            true => format!("check {}", quoted(&format!("{}.toml", report.id))),
            false => format!("explain {}", report.id),
        };
        format!("wasserproof {target} --seed {}{effort}", self.settings.seed)
    }
}

impl ClaimReport {
    /// The statements and steps that were refuted, or found suspect or vacuous.
    pub fn failures(&self) -> impl Iterator<Item = &PartReport> {
        let printed = self.parts.iter().filter(|part| matches!(part.heading.kind, Kind::Statement | Kind::Step));
        printed.filter(|part| part.verdict.is_adverse() || part.verdict == Verdict::Vacuous)
    }

    /// The remarks that were refuted or found suspect.
    pub fn failed_remarks(&self) -> impl Iterator<Item = &PartReport> {
        self.parts.iter().filter(|part| part.heading.kind == Kind::Remark && part.verdict.is_adverse())
    }

    /// Names the terms of its supported statements that the test would not have missed, if there are any.
    pub fn untested(&self) -> Option<String> {
        let statements = self.parts.iter().filter(|part| part.heading.kind == Kind::Statement);
        let untested = statements.flat_map(|part| &part.terms).filter(|term| term.needed == 0.0);
        let names = untested.map(|term| &term.term).unique().join(", ");
        (!names.is_empty()).then(|| format!("untested: {names}"))
    }

    /// The weight of its heaviest finding on a statement, or else on a step.
    pub fn weight(&self) -> Option<Weight> {
        let weights = self
            .failures()
            .filter_map(|part| Some((part.heading.kind == Kind::Statement, part.finding.as_ref()?.weight)));
        weights.max().map(|(_, weight)| weight)
    }
}

/// A file's name as one word of a shell command.
pub(super) fn quoted(name: &str) -> String {
    let name = if name.starts_with('-') { format!("./{name}") } else { name.to_owned() };
    shlex::try_quote(&name).map(String::from).unwrap_or_default()
}

/// As in `2 refuted, 5 supported`.
fn tally<'a>(reports: impl Iterator<Item = &'a ClaimReport>) -> String {
    let counts = reports.map(|report| report.verdict).sorted().rev().dedup_with_count();
    counts.map(|(count, verdict)| format!("{count} {verdict}")).join(", ")
}
