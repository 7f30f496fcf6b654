//! The `wasserproof` program: one module a subcommand.

mod answer;
mod audit;
mod check;
mod completions;
mod destination;
mod distance;
mod explain;
mod flags;
mod global;
mod input;
mod list;
mod new;
mod options;
mod output;
mod plot;
mod report_folder;
mod reproduce;
mod solve;
mod spinner;
mod verify;

use std::process::ExitCode;

use anyhow::Context;
use clap::{CommandFactory, Parser, Subcommand};

use self::global::Global;

/// Puts the theorems of Wasserstein distributionally robust optimization to the test.
#[derive(Parser)]
#[command(version, max_term_width = 110)]
struct Program {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: Global,
}

#[derive(Subcommand)]
enum Command {
    Audit(audit::Args),
    List(list::Args),
    Explain(explain::Args),
    Plot(plot::Args),
    New(new::Args),
    Check(check::Args),
    Solve(solve::Args),
    Distance(distance::Args),
    Verify(verify::Args),
    Reproduce(reproduce::Args),
    Completions(completions::Args),
}

fn run(Program { command, global }: Program) -> anyhow::Result<ExitCode> {
    if let Some(threads) = global.threads {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads.into())
            .build_global()
            .context("--threads: cannot start that many")?;
    }
    match command {
        Command::Audit(args) => audit::run(args, &global),
        Command::List(args) => list::run(args, &global),
        Command::Explain(args) => explain::run(args, &global),
        Command::Plot(args) => plot::run(args, &global),
        Command::New(args) => new::run(args, &global),
        Command::Check(args) => check::run(args, &global),
        Command::Solve(args) => solve::run(args, &global),
        Command::Distance(args) => distance::run(args, &global),
        Command::Verify(args) => verify::run(args, &global),
        Command::Reproduce(args) => reproduce::run(args, &global),
        Command::Completions(args) => completions::run(args, Program::command(), &global),
    }
}

fn main() -> ExitCode {
    run(Program::parse()).unwrap_or_else(|error| {
        output::warn(&format!("error: {error:#}"));
        ExitCode::from(2)
    })
}
