//! The `explain` command.

use std::process::ExitCode;

use anyhow::{Result, ensure};

use crate::global::Global;
use crate::options::{self, Options};
use crate::output;

/// Show one claim's statement, method, verdict, counterexample and repair, and what it rests on
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wasserproof explain liu/lemma-2.3
  wasserproof explain gao/corollary-2 --json")]
pub struct Args {
    /// The claim, such as liu/lemma-2.3
    id: String,
    #[command(flatten)]
    options: Options,
}

pub fn run(Args { id, options }: Args, global: &Global) -> Result<ExitCode> {
    ensure!(
        wasserproof::list(&[&id])?.len() == 1,
        "`{id}` is a paper, not a claim; `wasserproof list {id}` shows its claims"
    );
    let run = options.apply(|options| wasserproof::audit(&[&id], options))?;
    let claim = &run.claims[0];
    if global.json {
        output::print_json(claim)?;
    } else {
        let papers = run.papers.iter().filter(|paper| paper.has(&claim.id));
        let source: String = papers.map(|paper| format!("From {}: {}.", paper.citation(), paper.version)).collect();
        output::print(&format!("{}\n{}", claim.explain(), textwrap::fill(&source, 100)))?;
    }
    Ok(u8::from(options::report_faults(&run)).into())
}
