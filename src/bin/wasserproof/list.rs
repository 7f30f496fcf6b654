//! The `list` command.

use std::process::ExitCode;

use anyhow::Result;
use itertools::Itertools;
use serde_json::json;

use crate::global::Global;
use crate::{options, output};

/// List the claims, without testing them
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wasserproof list
  wasserproof list gao --json")]
pub struct Args {
    /// Claims, or papers such as gao [default: all]
    #[arg(value_name = "ID")]
    ids: Vec<String>,
}

pub fn run(args: Args, global: &Global) -> Result<ExitCode> {
    let chosen = wasserproof::list(&options::borrowed(&args.ids))?;
    if global.json {
        let described = chosen.iter().map(|claim| {
            let parts = claim.parts.iter().map(|part| &part.heading).collect_vec();
            json!({ "id": claim.id, "title": claim.title, "parts": parts, "uses": claim.uses })
        });
        output::print_json(&json!({ "claims": described.collect_vec() }))?;
    } else {
        let width = chosen.iter().map(|claim| claim.id.len()).max().unwrap_or(0);
        output::print(&chosen.iter().map(|claim| format!("{:width$}  {}", claim.id, claim.title)).join("\n"))?;
    }
    Ok(ExitCode::SUCCESS)
}
