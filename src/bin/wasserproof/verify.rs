//! The `verify` command.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, bail};
use itertools::Itertools;
use serde_json::json;
use wasserproof::Verification;

use crate::global::Global;
use crate::output;

/// Check certificates, counterexamples and proofs
///
/// No instance, distribution or multiplier is searched for. On a continuous domain, checking an upper bound reruns
/// the solver's subdivision, so that code is trusted.
///
/// The exit code is 0 if every file is accepted, and 1 if one is rejected.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wasserproof verify certificate.json
  wasserproof verify report/counterexamples/*.json
  wasserproof verify report/proofs/*.json --lean lean")]
pub struct Args {
    /// Files written by --certificate, or by --out under counterexamples/ or proofs/
    #[arg(required = true, value_name = "FILE.json")]
    files: Vec<PathBuf>,
    /// Also write DIR/STEM.lean for each accepted file that Lean 4 can check, and name the others
    #[arg(long, value_name = "DIR")]
    lean: Option<PathBuf>,
}

pub fn run(args: Args, global: &Global) -> Result<ExitCode> {
    let targets = args.lean.as_deref().map(|folder| lean_paths(folder, &args.files)).transpose()?;
    let files: Vec<Verification> = args.files.iter().map(|path| wasserproof::verify(&path.into())).try_collect()?;
    let accepted = files.iter().all(Verification::is_accepted);
    let (mut json, mut lines) =
        (json!({ "accepted": accepted, "files": files }), files.iter().map(Verification::to_string).collect_vec());
    for (place, (file, path)) in files.iter().zip(targets.iter().flatten()).enumerate() {
        let (key, words, line) = match file.lean() {
            Ok(text) => {
                output::write_file(path, text)?;
                ("lean", path.display().to_string(), format!("{}: wrote {}", file.file, path.display()))
            }
            Err(reason) => ("no_lean", reason.clone(), format!("{}: no Lean file, since {reason}", file.file)),
        };
        json["files"][place][key] = words.into();
        lines.push(line.replace(char::is_control, " "));
    }
    if global.json {
        output::print_json(&json)?;
    } else {
        output::print(&lines.join("\n"))?;
    }
    Ok(ExitCode::from(u8::from(!accepted)))
}

/// Where the Lean file of each file would go.
fn lean_paths(folder: &Path, files: &[PathBuf]) -> Result<Vec<PathBuf>> {
    output::ensure_writable_folder(folder)?;
    let path = |file: &PathBuf| folder.join(file.file_stem().unwrap_or_default()).with_added_extension("lean");
    if let Some(file) = files.iter().unique().duplicates_by(|file| path(file).to_string_lossy().to_lowercase()).next() {
        bail!(
            "two files would both be written to {}; give them different names, or separate runs",
            path(file).display()
        );
    }
    Ok(files.iter().map(path).collect())
}
