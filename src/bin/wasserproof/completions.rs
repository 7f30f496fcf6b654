//! The `completions` command.

use std::process::ExitCode;

use anyhow::Result;
use clap_complete::Shell;
use serde_json::json;

use crate::global::Global;
use crate::output;

/// Print the completion script of a shell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wasserproof completions bash > ~/.local/share/bash-completion/completions/wasserproof
  wasserproof completions fish > ~/.config/fish/completions/wasserproof.fish")]
pub struct Args {
    /// The shell
    shell: Shell,
}

pub fn run(args: Args, mut program: clap::Command, global: &Global) -> Result<ExitCode> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut program, "wasserproof", &mut script);
    let script = String::from_utf8(script)?;
    if global.json { output::print_json(&json!({ "script": script })) } else { output::print(&script) }?;
    Ok(ExitCode::SUCCESS)
}
