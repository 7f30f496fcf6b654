//! Finished runs on disk, one file each, so that work survives a kill and can be shared out.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};
use std::{fs, io};

use anyhow::{Context, Result, ensure};
use flate2::Crc;
use indicatif::{HumanDuration, ProgressBar};
use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use wasserproof::checks::counted;
use wasserproof::theorems::liu::experiments::{Mnist, Outcome, Run, Table};

use crate::output;

const FORMAT: u32 = 1;

/// How often progress is written to a log, where no bar can be drawn.
const LOG_INTERVAL: Duration = Duration::from_secs(30);

/// The saved runs of one table.
pub struct Store<'a> {
    folder: PathBuf,
    mnist: &'a Mnist,
    /// A checksum of the digits.
    digits: u32,
}

/// A run's file. It is reused only if its `settings` are the very ones asked for.
#[derive(Serialize, Deserialize)]
struct Saved {
    format: u32,
    settings: Value,
    outcome: Outcome,
}

/// Through text, so that an `f32` keeps its short decimal.
pub fn to_json(value: &impl Serialize) -> Result<Value> {
    Ok(serde_json::from_str(&serde_json::to_string(value)?)?)
}

impl<'a> Store<'a> {
    pub fn open(out: &Path, table: Table, mnist: &'a Mnist) -> Result<Self> {
        let folder = out.join("runs").join(table.to_string());
        fs::create_dir_all(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
        let mut checksum = Crc::new();
        for part in [&mnist.training, &mnist.test] {
            checksum.update(&(part.len() as u64).to_le_bytes());
            for digit in part {
                checksum.update(&digit.pixels);
                checksum.update(&[digit.label]);
            }
        }
        Ok(Self { folder, mnist, digits: checksum.sum() })
    }

    /// The outcome of each run: read if it was saved, and otherwise computed and saved.
    pub fn complete(&self, runs: &[Run]) -> Result<Vec<Outcome>> {
        let mut outcomes: Vec<Option<Outcome>> = runs.iter().map(|run| self.load(run)).try_collect()?;
        let missing = outcomes.iter_mut().zip(runs).filter(|(outcome, _)| outcome.is_none()).collect_vec();
        if missing.len() < runs.len() {
            let saved = runs.len() - missing.len();
            output::warn(&format!("Found {saved} of {} in {}.", counted(runs.len(), "run"), self.folder.display()));
        }
        let progress = Progress::new(missing.len());
        // Bridged, so that the runs start in order and the first repetitions finish first.
        missing.into_iter().par_bridge().try_for_each(|(outcome, run)| {
            *outcome = Some(self.execute(run)?);
            progress.advance();
            anyhow::Ok(())
        })?;
        Ok(outcomes.into_iter().flatten().collect())
    }

    fn execute(&self, run: &Run) -> Result<Outcome> {
        let (path, settings) = self.place(run)?;
        let outcome = run.execute(self.mnist).with_context(|| format!("the run {} failed", name(run)))?;
        let saved = Saved { format: FORMAT, settings, outcome };
        output::write_file(&path, serde_json::to_string_pretty(&saved)? + "\n")?;
        Ok(saved.outcome)
    }

    fn load(&self, run: &Run) -> Result<Option<Outcome>> {
        let (path, settings) = self.place(run)?;
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            bytes => bytes.with_context(|| format!("cannot read {}", path.display()))?,
        };
        let parse = || {
            let saved: Saved = serde_json::from_slice(&bytes)?;
            ensure!(saved.format == FORMAT && saved.settings == settings, "it has other settings");
            ensure!(saved.outcome.scores.len() == run.cell.task.test_sets().len(), "it lacks a test set");
            Ok(saved.outcome)
        };
        let warn = |cause: &_| output::warn(&format!("warning: {} is run again: {cause}", path.display()));
        Ok(parse().inspect_err(warn).ok())
    }

    /// A run's file and all that decides its outcome. The name holds a checksum of that, so that
    /// runs with other settings are kept side by side.
    fn place(&self, run: &Run) -> Result<(PathBuf, Value)> {
        let settings = json!({
            "version": env!("CARGO_PKG_VERSION"),
            "revision": Run::REVISION,
            "digits": self.digits,
            "run": to_json(run)?,
        });
        let mut checksum = Crc::new();
        checksum.update(settings.to_string().as_bytes());
        Ok((self.folder.join(format!("{}-{:08x}.json", name(run), checksum.sum())), settings))
    }
}

fn name(Run { cell, repetition, .. }: &Run) -> String {
    format!("{}-{}-{}-{}", cell.choice.replace(' ', "-"), cell.task.name(), cell.shift, repetition + 1)
}

/// A bar on a terminal, and an occasional line elsewhere.
struct Progress {
    bar: ProgressBar,
    runs: usize,
    last_line: Mutex<Instant>,
}

impl Progress {
    fn new(runs: usize) -> Self {
        let bar = output::progress(runs).with_message("runs");
        Self { bar, runs, last_line: Mutex::new(Instant::now()) }
    }

    fn advance(&self) {
        self.bar.inc(1);
        let Ok(mut last_line) = self.last_line.lock() else { return };
        if self.bar.is_hidden() && last_line.elapsed() >= LOG_INTERVAL {
            *last_line = Instant::now();
            let (done, runs) = (self.bar.position(), self.runs);
            let left = self.bar.elapsed().mul_f64(runs as f64 / done as f64 - 1.0);
            output::warn(&format!("{done}/{runs} runs, {} left", HumanDuration(left)));
        }
    }
}
