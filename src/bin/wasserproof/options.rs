//! What the commands that test claims share: their options, their progress bar and their output.

use std::path::Path;

use anyhow::Result;
use console::Style;
use wasserproof::{Effort, Progress, ReportOptions, Run, RunOptions, Verdict};

use crate::global::Global;
use crate::{output, report_folder};

/// The options of every command that tests claims.
#[derive(clap::Args)]
pub struct Options {
    /// How much work to spend
    #[arg(long, value_enum, default_value_t)]
    effort: Effort,
    /// The seed of the random instances; verdicts do not depend on it
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

impl Options {
    /// Does some work under these options, behind a progress bar.
    pub fn apply<T>(&self, work: impl FnOnce(&RunOptions) -> T) -> T {
        with_progress(|progress| work(&RunOptions { seed: self.seed, effort: self.effort, progress }))
    }

    /// Tests claims, prints the results, and writes the report if there is a folder for it.
    pub fn test(
        &self,
        out: Option<&Path>,
        global: &Global,
        work: impl FnOnce(&RunOptions) -> Result<Run, wasserproof::Error>,
    ) -> Result<Run> {
        out.map(report_folder::ensure_writable).transpose()?;
        let run = self.apply(work)?;
        if global.json { output::print_json(&run) } else { output::print(&run.painted(&paint)) }?;
        if let Some(folder) = out {
            let files =
                with_progress(|progress| wasserproof::report(&run, &ReportOptions { progress, ..Default::default() }))?;
            report_folder::write(folder, &files)?;
            output::warn(&format!("The report is {}", folder.join(&files[0].path).display()));
        }
        Ok(run)
    }
}

fn with_progress<T>(work: impl FnOnce(Option<Progress>) -> T) -> T {
    let bar = output::progress(0);
    work(Some(&|done, total, claim| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
        bar.set_message(claim.to_owned());
    }))
}

/// A verdict in its color, if standard output takes colors.
fn paint(verdict: Verdict, word: &str) -> String {
    let style = match verdict {
        Verdict::Supported => Style::new().green(),
        Verdict::Vacuous | Verdict::Undecided => Style::new().dim(),
        Verdict::Suspect | Verdict::Ambiguous => Style::new().yellow(),
        Verdict::Refuted => Style::new().red().bold(),
    };
    style.apply_to(word).to_string()
}

/// Reports the faults of the checks themselves, and says whether there is any.
pub fn report_faults(run: &Run) -> bool {
    let faults = run.faults();
    faults.iter().for_each(|fault| output::warn(&format!("error: {fault}")));
    !faults.is_empty()
}

/// Ids as the library takes them.
pub fn borrowed(ids: &[String]) -> Vec<&str> {
    ids.iter().map(String::as_str).collect()
}
