//! The `explain` command.

use std::process::ExitCode;

use anyhow::Result;
use wasserproof::checks::Audit;
use wasserproof::theorems::{self, PAPERS};

use crate::global::Global;
use crate::selection::{self, RunOptions};
use crate::{audit, output};

/// Show one claim's statement, method, verdict, counterexample and repair, and what it rests on
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wasserproof explain liu/lemma-2.3
  wasserproof explain gao/corollary-2 --json")]
pub struct Args {
    /// The claim, such as liu/lemma-2.3
    id: String,
    #[command(flatten)]
    options: RunOptions,
}

pub fn run(args: Args, global: &Global) -> Result<ExitCode> {
    let claims = theorems::claims();
    let claim = selection::find(&claims, &args.id)?;
    let reports = selection::run(&Audit::new(args.options.settings()), &[claim], &claims);
    if global.json {
        output::print_json(&reports[0])?;
    } else {
        let sources = PAPERS.iter().filter(|paper| paper.has(&claim.id));
        let source: String =
            sources.map(|paper| format!("From {}, \"{}\": {}.", paper.authors, paper.title, paper.version)).collect();
        output::print(&format!("{}\n{}", reports[0].explain(), textwrap::fill(&source, 100)))?;
    }
    Ok(audit::exit_code(&reports))
}
