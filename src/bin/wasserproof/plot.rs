//! The `plot` command.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use wasserproof::PictureFormat;

use crate::global::Global;
use crate::options::{self, Options};
use crate::output;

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
    format: PictureFormat,
    #[command(flatten)]
    options: Options,
}

pub fn run(args: Args, global: &Global) -> Result<ExitCode> {
    output::ensure_writable_folder(&args.out)?;
    let ids = options::borrowed(&args.ids);
    let files = args.options.apply(|options| wasserproof::plot(&ids, args.format, options))?;
    ensure!(!files.is_empty(), "there is no plot of {}; without an id, `plot` draws all there are", ids.join(" or "));
    let paths: Vec<PathBuf> = files.iter().map(|file| args.out.join(&file.path)).collect();
    paths.iter().zip(&files).try_for_each(|(path, file)| output::write_file(path, &file.contents))?;
    output::print_files(&paths, global.json)?;
    Ok(ExitCode::SUCCESS)
}
