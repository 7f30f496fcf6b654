//! The `plot` command.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use serde_json::json;
use wasserproof::checks::plot::Plot;
use wasserproof::checks::{Audit, Claim};
use wasserproof::theorems;

use crate::draw::{self, Format};
use crate::global::Global;
use crate::output;
use crate::selection::{self, RunOptions};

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
    let plots = compute(&Audit::new(args.options.settings()), &chosen)?;
    let files = write_all(&chosen, &plots, &args.out, args.format)?;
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

/// The plots of each claim, computed behind a progress bar.
pub fn compute(audit: &Audit, claims: &[&Claim]) -> Result<Vec<Vec<Plot>>> {
    let bar = output::progress(claims.len());
    let plots = bar.wrap_iter(claims.iter()).map(|claim| {
        bar.set_message(claim.id.clone());
        audit.plots(claim).with_context(|| format!("cannot plot {}", claim.id))
    });
    plots.collect()
}

/// Writes each claim's plots and their data, and returns the paths.
pub fn write_all(claims: &[&Claim], plots: &[Vec<Plot>], folder: &Path, format: Format) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for (claim, plots) in claims.iter().zip(plots) {
        for plot in plots {
            files.extend(draw::write(plot, folder, &file_stem(&claim.id, &plot.name), format)?);
        }
    }
    Ok(files)
}

/// The name of a file for something of a claim, such as `liu-lemma-2.3-gain`.
///
/// The id of a claim file is a file's name already, and is kept whole so that two never collide.
pub fn file_stem(claim: &str, name: &str) -> String {
    let words = name.split(|letter: char| !letter.is_alphanumeric() && letter != '.').filter(|word| !word.is_empty());
    format!("{}-{}", claim.replace('/', "-"), words.format("-")).trim_end_matches('.').to_owned()
}
