//! A whole run as plain text: a line for each claim, after the details of any that a user wrote.

use itertools::Itertools;

use super::digest::{Digest, Subject, totals};
use super::text::WIDTH;
use crate::checks::audit::results::ClaimReport;
use crate::checks::claim::paper::Paper;
use crate::checks::verdict::{Kind, Verdict};
use crate::checks::words::counted;

/// Sets a verdict's word, which may be padded, in a color or a style.
pub type Paint<'a> = &'a dyn Fn(Verdict, &str) -> String;

impl Digest<'_> {
    /// The run in words. `echoes` say back the claim files, one for each result, and are empty for an audit.
    pub(crate) fn summary(&self, echoes: &[String], paint: Paint) -> String {
        let subjects = self.subjects();
        let (papers, loose): (Vec<_>, Vec<_>) = subjects.iter().partition(|subject| subject.paper.is_some());
        let details = echoes.iter().zip(self.reports).map(|(echo, report)| details(echo, report, paint));
        let mut blocks = details.chain(papers.iter().map(|subject| subject.table(paint))).collect_vec();
        for subject in loose.iter().filter(|_| self.reports.len() > 1) {
            let rows = subject.reports.iter().map(|report| format!("{}  {}", padded(report.verdict, paint), report.id));
            blocks.push(rows.collect_vec().join("\n"));
        }
        let totals = papers.first().map(|_| totals(self.reports));
        let advice = match self.reports.iter().any(|report| report.verdict == Verdict::Supported && !report.is_proved())
        {
            _ if echoes.is_empty() => Some("`wasserproof explain ID` gives a claim's scope and evidence."),
            is_supported => is_supported.then_some("`--effort full` searches ten times as long."),
        };
        let closing =
            totals.into_iter().chain(advice.map(|advice| format!("Testing is not proof. {advice}"))).join("\n");
        let openings = papers.iter().map(|subject| subject.closing_words());
        blocks.into_iter().chain([closing]).chain(openings).filter(|block| !block.is_empty()).join("\n\n")
    }
}

impl Subject<'_> {
    fn table(&self, paint: Paint) -> String {
        let width = self.reports.iter().map(|report| report.id.chars().count()).max().unwrap_or(0);
        let rows = self.reports.iter().map(|report| {
            let notes = caveats(report).map(|caveat| format!(" [{caveat}]")).join("");
            format!("  {}  {:width$}  {}{notes}", padded(report.verdict, paint), report.id, report.title)
        });
        let source = [self.citation()].into_iter().chain(self.paper.and_then(Paper::text_audited));
        source.map(|line| textwrap::fill(&line, WIDTH)).chain(rows).join("\n")
    }

    /// How the paper stands, and its gravest findings, as its report opens with them.
    fn closing_words(&self) -> String {
        let (opening, name) = (self.opening(), self.paper.map(Paper::name).unwrap_or_default());
        let findings = (1..).zip(&opening.gravest).map(|(number, finding)| {
            textwrap::fill(&format!("  {number}. {finding}"), textwrap::Options::new(WIDTH).subsequent_indent("     "))
        });
        [textwrap::fill(&format!("{name}: {}", opening.standing), WIDTH)].into_iter().chain(findings).join("\n")
    }
}

fn padded(verdict: Verdict, paint: Paint) -> String {
    paint(verdict, &format!("{verdict:9}"))
}

/// What a reader should know beside a claim's verdict.
fn caveats(report: &ClaimReport) -> impl Iterator<Item = String> {
    let gaps = (!report.proof_gaps.is_empty()).then(|| counted(report.proof_gaps.len(), "proof gap"));
    let proved = (report.verdict == Verdict::Supported && report.is_proved()).then(|| "proved".to_owned());
    proved.into_iter().chain(gaps).chain(report.untested())
}

fn details(echo: &str, report: &ClaimReport, paint: Paint) -> String {
    let statements = report.parts.iter().filter(|part| part.heading.kind == Kind::Statement).collect_vec();
    let is_list = statements.len() > 1 && statements.iter().all(|part| part.heading.reading.is_none());
    let broken = statements.iter().find(|part| part.verdict.is_adverse()).filter(|_| is_list);
    let first = broken.map(|part| format!("the first line that breaks is {}", part.heading.name));
    let notes = first.into_iter().chain(caveats(report)).map(|note| format!("; {note}")).join("");
    let verdict = paint(report.verdict, &report.verdict.to_string());
    format!("{echo}\n{}\nVerdict: {verdict}{notes}", report.explain_parts())
}
