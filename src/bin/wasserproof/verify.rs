//! The `verify` command.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use itertools::Itertools;
use serde_json::json;
use wasserproof::Verification;

use crate::global::Global;
use crate::output;

/// Check certificates and counterexamples
///
/// No instance, distribution or multiplier is searched for. On a continuous domain, checking an upper bound reruns
/// the solver's subdivision, so that code is trusted.
///
/// The exit code is 0 if every file is accepted, and 1 if one is rejected.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wasserproof verify certificate.json
  wasserproof verify report/counterexamples/*.json")]
pub struct Args {
    /// Files written by --certificate, or by --out under counterexamples/
    #[arg(required = true, value_name = "FILE.json")]
    files: Vec<PathBuf>,
}

pub fn run(args: Args, global: &Global) -> Result<ExitCode> {
    let files: Vec<Verification> = args.files.iter().map(|path| wasserproof::verify(&path.into())).try_collect()?;
    let accepted = files.iter().all(Verification::is_accepted);
    if global.json {
        output::print_json(&json!({ "accepted": accepted, "files": files }))?;
    } else {
        output::print(&files.iter().join("\n"))?;
    }
    Ok(ExitCode::from(u8::from(!accepted)))
}
