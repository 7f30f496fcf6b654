//! The `audit` command.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use crate::global::Global;
use crate::options::{self, Options};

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
    options: Options,
}

pub fn run(args: Args, global: &Global) -> Result<ExitCode> {
    let ids = options::borrowed(&args.ids);
    let run = args.options.test(args.out.as_deref(), global, |options| wasserproof::audit(&ids, options))?;
    Ok(u8::from(options::report_faults(&run)).into())
}
