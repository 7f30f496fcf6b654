//! The `plot` command.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use serde_json::json;
use wasserproof::checks::{Audit, Claim};
use wasserproof::theorems;

use crate::draw::{self, Format};
use crate::selection::{self, RunOptions};
use crate::{Global, output};

/// Regenerate the rate plots, each with its data as CSV
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wasserproof plot --out plots
  wasserproof plot gao/root-n-radius --out plots --format png")]
pub struct Args {
    /// Claims, such as liu/lemma-2.3, or papers, such as gao [default: all]
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    /// The folder to write into
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The file type of the pictures
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    options: RunOptions,
}

pub fn run(args: Args, global: &Global) -> Result<ExitCode> {
    let claims = theorems::claims();
    let chosen = selection::select(&claims, &args.ids)?;
    let files = write_all(&Audit::new(args.options.settings()), &chosen, &args.out, args.format)?;
    ensure!(
        !files.is_empty(),
        "there is no plot of {}; without an id, `plot` draws all there are",
        args.ids.join(" or ")
    );
    if global.json {
        output::print_json(&json!({ "files": files }))?;
    } else {
        output::print(&files.iter().map(|file| file.display()).join("\n"))?;
    }
    Ok(ExitCode::SUCCESS)
}

/// Writes the claims' plots and their data, and returns the paths.
pub fn write_all(audit: &Audit, claims: &[&Claim], folder: &Path, format: Format) -> Result<Vec<PathBuf>> {
    let bar = output::progress(claims.len());
    let mut files = Vec::new();
    for claim in bar.wrap_iter(claims.iter()) {
        bar.set_message(claim.id.clone());
        for plot in audit.plots(claim).with_context(|| format!("cannot plot {}", claim.id))? {
            files.extend(draw::write(&plot, folder, &file_stem(&claim.id, &plot.name), format)?);
        }
    }
    Ok(files)
}

/// A safe file name for something of a claim, such as `liu-lemma-2.3-gain`.
pub fn file_stem(claim: &str, name: &str) -> String {
    let words = [claim, name]
        .into_iter()
        .flat_map(|text| text.split(|letter: char| !letter.is_alphanumeric() && letter != '.'));
    words.map(|word| word.trim_matches('.')).filter(|word| !word.is_empty()).join("-").to_lowercase()
}
