//! The `check` command.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use itertools::Itertools;
use wasserproof::checks::claim_file::ClaimFile;
use wasserproof::checks::{Audit, Claim, ClaimReport, Verdict};

use crate::audit::colored;
use crate::global::Global;
use crate::selection::{self, RunOptions};
use crate::{input, output, report};

/// Search for a counterexample to a claim of your own
///
/// The exit code is that of the gravest verdict: 0 for supported, 1 for refuted, and 3 for any other.
#[derive(clap::Args)]
#[command(after_help = r#"A claim file:
  domain = { x = "(-inf, inf)" }
  claim = "worst(f, P, r, 1) <= mean(f, P) + r * lip(f)"

  [forall]
  f = "piecewise-linear"
  P = "distribution"
  r = "(0, inf)"

Examples:
  wasserproof check lemma.toml
  wasserproof check lemma.toml theorem.toml --effort full --out report"#)]
pub struct Args {
    /// The claim files
    #[arg(value_name = "CLAIM.toml", required = true)]
    files: Vec<PathBuf>,
    /// Write the report and its counterexamples into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    options: RunOptions,
}

pub fn run(args: Args, global: &Global) -> Result<ExitCode> {
    let paths: Vec<&PathBuf> = args.files.iter().unique().collect();
    if let Some((a, b)) = paths.iter().tuple_combinations().find(|(a, b)| id(a).eq_ignore_ascii_case(&id(b))) {
        bail!("{} and {} would both be the claim `{}`; rename one", a.display(), b.display(), id(a));
    }
    let files: Vec<ClaimFile> =
        paths.iter().map(|path| read(path).with_context(|| path.display().to_string())).try_collect()?;
    let claims: Vec<Claim> = files.iter().map(ClaimFile::claim).collect();
    let claims: Vec<&Claim> = claims.iter().collect();
    let audit = Audit::new(args.options.settings());
    let reports = selection::run(&audit, &claims, &[]);
    if global.json {
        output::print_json(&report::Json::new(&audit, &reports))?;
    } else {
        output::print(&text(&files, &reports, args.out.is_some()))?;
    }
    for report in &reports {
        report.faults().iter().for_each(|fault| output::warn(&format!("error: {}: {fault}", report.id)));
    }
    if let Some(folder) = &args.out {
        report::write(folder, &audit, &claims, &reports)?;
    }
    Ok(ExitCode::from(match reports.iter().map(|report| report.verdict).max() {
        Some(Verdict::Supported) => 0,
        Some(Verdict::Refuted) => 1,
        _ => 3,
    }))
}

fn id(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn read(path: &Path) -> Result<ClaimFile> {
    Ok(ClaimFile::parse(&id(path), &input::read_text(path, 1)?)?)
}

fn text(files: &[ClaimFile], reports: &[ClaimReport], is_saved: bool) -> String {
    let section = |(file, report): (&ClaimFile, &ClaimReport)| {
        let broken = report.parts.iter().find(|part| part.verdict.is_adverse()).filter(|_| report.parts.len() > 1);
        let first =
            broken.map(|part| format!("; the first line that breaks is {}", part.heading.name)).unwrap_or_default();
        format!("{file}\n{}\nVerdict: {}{first}", report.explain_parts(), colored(report.verdict))
    };
    let mut sections: Vec<String> = files.iter().zip(reports).map(section).collect();
    if reports.len() > 1 {
        sections.push(reports.iter().map(|report| format!("{:9}  {}", colored(report.verdict), report.id)).join("\n"));
    }
    let has = |verdict| reports.iter().any(|report| report.verdict == verdict);
    if has(Verdict::Supported) {
        sections.push("Testing is not proof. `--effort full` searches ten times as long.".to_owned());
    }
    if has(Verdict::Refuted) && !is_saved {
        sections.push("`--out DIR` saves each counterexample as a file that `wasserproof verify` checks.".to_owned());
    }
    sections.join("\n\n")
}
