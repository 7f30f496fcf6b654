//! The `audit` command.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use console::Style;
use wasserproof::checks::{Audit, ClaimReport, Digest, Verdict, counted};
use wasserproof::theorems::{self, PAPERS};

use crate::global::Global;
use crate::selection::{self, RunOptions};
use crate::{output, report};

/// Test the papers' claims and give a verdict on each
///
/// A refuted claim is a result: the exit code is 1 only if a mutant escaped or a check broke.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wasserproof audit
  wasserproof audit gao --out report
  wasserproof audit liu/lemma-2.3 liu/lemma-2.5 --effort full --json")]
pub struct Args {
    /// Claims, such as liu/lemma-2.3, or papers, such as gao [default: all]
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    /// Write the report, its plots and its counterexamples into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    options: RunOptions,
}

pub fn run(args: Args, global: &Global) -> Result<ExitCode> {
    let claims = theorems::claims();
    let chosen = selection::select(&claims, &args.ids)?;
    let audit = Audit::new(args.options.settings());
    let reports = selection::run(&audit, &chosen, &claims);
    if global.json {
        output::print_json(&report::Json::new(&audit, &reports))?;
    } else {
        output::print(&table(&Digest { reports: &reports, papers: &PAPERS, settings: audit.settings() }))?;
    }
    if let Some(folder) = &args.out {
        report::write(folder, &audit, &chosen, &reports)?;
    }
    Ok(exit_code(&reports))
}

/// Reports the faults of the checks themselves; any makes the exit code 1.
pub fn exit_code(reports: &[ClaimReport]) -> ExitCode {
    let faults = reports.iter().flat_map(|report| report.faults().into_iter().map(|fault| (&report.id, fault)));
    let count = faults.inspect(|(id, fault)| output::warn(&format!("error: {id}: {fault}"))).count();
    ExitCode::from(u8::from(count > 0))
}

/// A verdict in its color, if standard output takes colors.
pub fn colored(verdict: Verdict) -> console::StyledObject<Verdict> {
    let style = match verdict {
        Verdict::Supported => Style::new().green(),
        Verdict::Vacuous | Verdict::Undecided => Style::new().dim(),
        Verdict::Suspect | Verdict::Ambiguous => Style::new().yellow(),
        Verdict::Refuted => Style::new().red().bold(),
    };
    style.apply_to(verdict)
}

fn table(digest: &Digest) -> String {
    let width = digest.reports.iter().map(|report| report.id.len()).max().unwrap_or(0);
    let mut lines = Vec::new();
    for paper in digest.audited() {
        let source = format!("{}, \"{}\"\nText audited: {}.", paper.authors, paper.title, paper.version);
        lines.push(textwrap::fill(&source, 100));
        for report in digest.of(paper) {
            let gaps = match report.proof_gaps.len() {
                0 => String::new(),
                count => format!(" [{}]", counted(count, "proof gap")),
            };
            lines.push(format!("  {:9}  {:width$}  {}{gaps}", colored(report.verdict), report.id, report.title));
        }
        if !digest.main_results(paper).is_empty() {
            lines.push(textwrap::fill(&digest.survival(paper), 100));
        }
        lines.push(String::new());
    }
    lines.push(digest.totals());
    lines.push("Testing is not proof. `wasserproof explain ID` gives a claim's scope and evidence.".to_owned());
    lines.join("\n")
}
