//! The findings in Markdown, ready to paste into a review.

use itertools::Itertools;

use super::digest::Digest;
use crate::checks::audit::results::{ClaimReport, PartReport};
use crate::checks::case::instance::Inline;
use crate::checks::verdict::{Kind, Verdict};

impl Digest<'_> {
    /// The findings, the verdicts and the limits, in Markdown. Every text in it stays text.
    pub fn markdown(&self) -> String {
        let mut blocks = vec!["# Findings".to_owned(), format!("{} {}", self.provenance(), self.totals())];
        for paper in self.audited() {
            let audited = paper.text_audited().map(|sentence| sentence + " ").unwrap_or_default();
            blocks.push(format!("**{}.** {}", text(&paper.citation()), text(&(audited + &self.survival(paper)))));
        }
        let findings = self.findings();
        blocks.push("## What fails, the gravest first".to_owned());
        blocks.extend(findings.is_empty().then(|| "No statement or proof step failed.".to_owned()));
        for report in findings {
            blocks.push(format!("### {}: {}", text(&report.id), text(&report.title)));
            let place =
                report.location.as_ref().map(|place| format!(" In the paper: {}.", text(place))).unwrap_or_default();
            blocks.push(format!(
                "Verdict: **{}**.{place} To reproduce: {}",
                report.verdict,
                code(&self.command(report))
            ));
            blocks.extend(report.failures().map(|part| failure(report, part)));
        }
        let mut remarks = self.reports.iter().flat_map(|report| {
            report.failed_remarks().map(|part| format!("In {}:\n\n{}", text(&report.id), failure(report, part)))
        });
        let remarks = remarks.join("\n\n");
        blocks.extend((!remarks.is_empty()).then(|| format!("## Remarks, which change no verdict\n\n{remarks}")));
        let rows = self.reports.iter().map(|report| {
            format!(
                "| {} | {} | {}{} | {} |",
                text(&report.id),
                text(&report.title),
                report.verdict,
                report.untested().map(|names| format!("; {}", text(&names))).unwrap_or_default(),
                report.proof_gaps.len()
            )
        });
        blocks.push(format!(
            "## All claims\n\n| claim | says | verdict | proof gaps |\n|---|---|---|---|\n{}",
            rows.format("\n")
        ));
        let limits = self.not_checked().iter().map(|item| format!("- {}", text(item))).join("\n");
        blocks.push(format!("## What was not checked\n\n{limits}"));
        blocks.join("\n\n") + "\n"
    }
}

fn failure(report: &ClaimReport, part: &PartReport) -> String {
    let prose = |prose: &str| text(&report.plain(prose));
    let heading = &part.heading;
    let weight = part.finding.as_ref().map(|finding| format!(" ({})", finding.weight)).unwrap_or_default();
    let reading = heading
        .reading
        .as_ref()
        .map(|reading| format!(" under the reading \"{}\"", prose(reading)))
        .unwrap_or_default();
    let mut lines = vec![
        format!("**The {} \"{}\" is {}**{reading}{weight}.", heading.kind, text(&heading.name), part.verdict),
        String::new(),
    ];
    let mut item = |label: &str, body: String| lines.extend((!body.is_empty()).then(|| format!("- {label}: {body}")));
    item("What is wrong", part.finding.iter().flat_map(|finding| &finding.title).map(|title| prose(title)).collect());
    item("Claimed", prose(&heading.statement));
    if let Some(refutation) = &part.refutation {
        let instance = code(&Inline(&refutation.counterexample.instance).to_string());
        let values: String =
            refutation.values.iter().map(|(name, value)| prose(&format!(" {name}: {value};"))).collect();
        item("Counterexample", format!("{instance};{values} here {}.", prose(&refutation.sentence())));
        item("Checked", prose(&refutation.method()));
        item("Cites", refutation.facts.iter().map(|fact| fact.name).join("; "));
    }
    item("Evidence", prose(&part.account()));
    item("Why", part.finding.iter().map(|finding| prose(&finding.cause)).collect());
    for repair in report.children(&heading.name, Kind::Repair).filter(|repair| repair.verdict == Verdict::Supported) {
        item("Tested repair", prose(&repair.heading.statement));
    }
    item("Consequence", part.finding.iter().map(|finding| prose(&finding.consequence)).collect());
    lines.join("\n")
}

/// Escapes whatever could become markup, a link or a new block within a line.
fn text(text: &str) -> String {
    let mut escaped = String::new();
    for letter in text.chars() {
        match letter {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '#' => escaped.extend(['\\', letter]),
            _ if letter.is_control() => escaped.push(' '),
            _ => escaped.push(letter),
        }
    }
    escaped
}

/// A code span, unless the text could close it or read as a tag to a careless renderer.
fn code(words: &str) -> String {
    let risky = |letter: char| letter.is_control() || "`<".contains(letter);
    if words.is_empty() || words.contains(risky) { text(words) } else { format!("`{words}`") }
}
