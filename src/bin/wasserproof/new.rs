//! The `new` command.

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail};
use wasserproof::internal::NEW_PAPER;

use crate::global::Global;
use crate::output;

/// Write a small commented paper to start from
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wasserproof new my-paper
  wasserproof check my-paper --out report")]
pub struct Args {
    /// The paper's folder, which is made if need be; no file in it is overwritten
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub fn run(args: Args, global: &Global) -> Result<ExitCode> {
    let paths = NEW_PAPER.map(|(name, _)| args.folder.join(name));
    if let Some(taken) = paths.iter().find(|path| fs::symlink_metadata(path).is_ok()) {
        bail!("{} exists already; choose another folder", taken.display());
    }
    output::ensure_writable_folder(&args.folder)?;
    paths.iter().zip(NEW_PAPER).try_for_each(|(path, (_, text))| output::write_file(path, text))?;
    output::print_files(&paths, global.json)?;
    output::warn("Test it with `wasserproof check` and this folder, then put your paper's claims in its place.");
    Ok(ExitCode::SUCCESS)
}
