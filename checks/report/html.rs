//! The report as one HTML page that needs no other file and no network.

use crate::checks::claim::builder::Heading;
use crate::checks::math::{Span, spans, to_mathml};
use crate::checks::plot::Plot;
use crate::checks::{Claim, ClaimReport, Digest, Inline, Kind, PartReport, Verdict};
use itertools::{Itertools, izip};
use minijinja::value::Serde;
use minijinja::{Environment, HtmlEscape, UndefinedBehavior};
use serde_json::{Value, json};

use super::digest::quoted;
use super::graph;
use super::paths::{self, Counterexamples};

/// The page. The template escapes every text but the `…_html` fields, which are built here.
pub fn page(digest: &Digest, claims: &[Claim], plots: &[Vec<Plot>]) -> Result<String, minijinja::Error> {
    let files = paths::counterexamples(digest.reports);
    let claim = |report| claim(digest, report, &files);
    let papers = digest.audited().map(|paper| {
        let main_results = digest.main_results(paper).into_iter().map(claim).collect_vec();
        let graph = graph::layout(&digest.of(paper).collect_vec());
        json!({
            "name": paper.name(), "paper": paper, "text_audited": paper.text_audited(), "survival": digest.survival(paper),
            "main_results": main_results, "graph": graph,
        })
    });
    let sections = izip!(digest.reports, claims, plots).map(|(report, source, plots)| {
        let plots = plots.iter().map(Plot::svg).collect_vec();
        json!({ "claim": claim(report), "file": source.file, "plots_html": plots })
    });
    let count = |verdict: &Verdict| digest.reports.iter().filter(|report| report.verdict == *verdict).count();
    let context = json!({
        "provenance": digest.provenance(),
        "totals": digest.totals(),
        "papers": papers.collect_vec(),
        "findings": digest.findings().into_iter().map(claim).collect_vec(),
        "verdicts": Verdict::ALL.iter().rev().map(|verdict| (verdict, count(verdict))).collect_vec(),
        "sections": sections.collect_vec(),
        "not_checked": digest.not_checked(),
        "style_html": include_str!("style.css"),
    });
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.render_named_str("index.html", include_str!("index.html"), Serde(&context))
}

fn claim(digest: &Digest, report: &ClaimReport, files: &Counterexamples) -> Value {
    let shown = report.parts.iter().filter(|part| part.heading.kind != Kind::Mutant);
    let gaps =
        report.proof_gaps.iter().map(|gap| json!({ "claim": gap.claim, "html": typeset(report, &gap.sentence()) }));
    let is_here = |id: &str| digest.reports.iter().any(|other| other.id == id);
    let uses = report
        .uses
        .iter()
        .map(|used| json!({ "claim": used.claim, "parts": used.parts, "linked": is_here(&used.claim) }));
    json!({
        "id": report.id,
        "title": report.title,
        "verdict": report.verdict,
        "weight": report.weight(),
        "from_file": report.from_file,
        "method_html": typeset(report, &report.method),
        "parts": shown.map(|shown| part(report, shown, files)).collect_vec(),
        "failures": report.failures().map(|failed| part(report, failed, files)).collect_vec(),
        "remarks": report.failed_remarks().map(|failed| part(report, failed, files)).collect_vec(),
        "location": report.location,
        "untested": report.untested(),
        "gaps": gaps.collect_vec(),
        "uses": uses.collect_vec(),
        "command": digest.command(report),
    })
}

fn part(report: &ClaimReport, part: &PartReport, files: &Counterexamples) -> Value {
    let html = |prose: &str| typeset(report, prose);
    let heading = &part.heading;
    let refutation = part.refutation.as_ref().map(|refutation| {
        json!({
            "instance": Inline(&refutation.counterexample.instance).to_string(),
            "values_html": refutation.values.iter().map(|(name, value)| html(&format!("{name}: {value}"))).collect_vec(),
            "hypotheses_html": html(&refutation.hypotheses.join("; ")),
            "sentence_html": html(&refutation.sentence()),
            "method_html": html(&refutation.method()),
            "file": files.get(&(&*report.id, &*heading.name)).map(|(path, _)| quoted(path)),
        })
    });
    let finding = part.finding.as_ref().map(|finding| {
        json!({
            "title": finding.title, "weight": finding.weight,
            "cause_html": html(&finding.cause), "consequence_html": html(&finding.consequence),
        })
    });
    let mutants = report.children(&heading.name, Kind::Mutant).map(|mutant| {
        json!({ "name": mutant.heading.name, "escaped": mutant.escaped(), "why_html": html(&mutant.mutant_account()) })
    });
    let repairs = report.children(&heading.name, Kind::Repair).filter(|repair| repair.verdict == Verdict::Supported);
    json!({
        "name": heading.name,
        "kind": heading.kind,
        "verdict": part.verdict,
        "evidence": (part.instances > 0).then_some(part.evidence),
        "reading_html": heading.reading.as_deref().map(html),
        "statement_html": html(&heading.statement),
        "formulas": formulas(heading).unwrap_or_default(),
        "account_html": html(&part.account()),
        "scope": part.scope.join("; "),
        "tightest": part.tightest.as_ref().map(|instance| Inline(instance).to_string()),
        "facts_html": part.facts.iter().map(|fact| html(&format!("{}: {}", fact.name, fact.statement))).collect_vec(),
        "refutation": refutation,
        "finding": finding,
        "mutants": mutants.collect_vec(),
        "repairs_html": repairs.map(|repair| html(&repair.heading.statement)).collect_vec(),
    })
}

/// A claim's prose as HTML: a paper's formulas become MathML, and all else is escaped.
fn typeset(report: &ClaimReport, prose: &str) -> String {
    let escaped = |text: &str| HtmlEscape(text).to_string();
    if report.from_file {
        return escaped(prose);
    }
    let typeset = spans(prose).map(|span| match span {
        Span::Text(text) => escaped(text),
        Span::Math(latex) => {
            to_mathml(latex).map_or_else(|_| escaped(latex), |math| format!("<span class=\"math\">{math}</span>"))
        }
    });
    typeset.collect()
}

/// The formulas of a claim file's part, as MathML. Half of a statement would mislead, so it is all of them or none.
pub fn formulas(heading: &Heading) -> Option<Vec<Value>> {
    let converted = heading.formulas.iter().map(|(word, latex)| {
        to_mathml(&format!(r"\displaystyle {latex}")).ok().map(|math| json!({ "word": word, "math_html": math }))
    });
    converted.collect()
}
