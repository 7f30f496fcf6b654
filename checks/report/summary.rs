//! A whole run as plain text: a line for each claim, after the details of any that a user wrote.

use itertools::Itertools;

use super::digest::Digest;
use crate::checks::audit::results::ClaimReport;
use crate::checks::claim::paper::Paper;
use crate::checks::verdict::{Kind, Verdict};
use crate::checks::words::counted;

/// Sets a verdict's word, which may be padded, in a color or a style.
pub type Paint<'a> = &'a dyn Fn(Verdict, &str) -> String;

impl Digest<'_> {
    /// The run in words. `echoes` say back the claim files, one for each result, and are empty for an audit.
    pub(crate) fn summary(&self, echoes: &[String], paint: Paint) -> String {
        let details = echoes.iter().zip(self.reports).map(|(echo, report)| details(echo, report, paint));
        let mut blocks = details.chain(self.audited().map(|paper| self.table(paper, paint))).collect_vec();
        let loose = self.reports.iter().filter(|report| !self.papers.iter().any(|paper| paper.has(&report.id)));
        if self.reports.len() > 1 && loose.clone().next().is_some() {
            blocks.push(loose.map(|report| format!("{}  {}", padded(report.verdict, paint), report.id)).join("\n"));
        }
        let totals = self.audited().next().map(|_| self.totals());
        let advice = match self.reports.iter().any(|report| report.verdict == Verdict::Supported) {
            _ if echoes.is_empty() => Some("`wasserproof explain ID` gives a claim's scope and evidence."),
            is_supported => is_supported.then_some("`--effort full` searches ten times as long."),
        };
        let closing =
            totals.into_iter().chain(advice.map(|advice| format!("Testing is not proof. {advice}"))).join("\n");
        blocks.into_iter().chain([closing]).join("\n\n").trim_end().to_owned()
    }

    fn table(&self, paper: &Paper, paint: Paint) -> String {
        let width = self.reports.iter().map(|report| report.id.chars().count()).max().unwrap_or(0);
        let row = |report: &ClaimReport| {
            let notes = caveats(report).map(|caveat| format!(" [{caveat}]")).join("");
            format!("  {}  {:width$}  {}{notes}", padded(report.verdict, paint), report.id, report.title)
        };
        let source = [paper.citation()].into_iter().chain(paper.text_audited()).map(|line| textwrap::fill(&line, 100));
        let survival = (!self.main_results(paper).is_empty()).then(|| textwrap::fill(&self.survival(paper), 100));
        source.chain(self.of(paper).map(row)).chain(survival).join("\n")
    }
}

fn padded(verdict: Verdict, paint: Paint) -> String {
    paint(verdict, &format!("{verdict:9}"))
}

/// What a reader should know beside a claim's verdict.
fn caveats(report: &ClaimReport) -> impl Iterator<Item = String> {
    let gaps = (!report.proof_gaps.is_empty()).then(|| counted(report.proof_gaps.len(), "proof gap"));
    gaps.into_iter().chain(report.untested())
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
