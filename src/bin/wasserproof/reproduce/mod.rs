//! The `reproduce` command.

use std::process::ExitCode;

use crate::Global;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args, _global: &Global) -> anyhow::Result<ExitCode> {
    anyhow::bail!("`reproduce` is not built yet")
}
