//! Finished runs on disk, one file each, so that work survives a kill and can be shared out.
//!
//! A run is found by the settings in its file, whatever the file's name and whichever release wrote it. No file is
//! ever replaced or removed.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, ensure};
use flate2::Crc;
use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use wasserproof::internal::counted;
use wasserproof::theorems::liu::experiments::{Mnist, Outcome, Run, Table};

use super::progress::Progress;
use crate::output;

const FORMAT: u32 = 1;

/// The saved runs of one table.
pub struct Store<'a> {
    folder: PathBuf,
    mnist: &'a Mnist,
    /// A checksum of the digits.
    digits: u32,
}

/// A run's file.
#[derive(Serialize, Deserialize)]
struct Saved {
    format: u32,
    settings: Settings,
    outcome: Outcome,
}

/// All that decides a run's outcome. Any other key in a file, such as a `version`, is no part of it.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Settings {
    revision: u32,
    digits: u32,
    run: Value,
}

type Outcomes = HashMap<Settings, Vec<Outcome>>;

impl Settings {
    /// Without the name of the run's choice, which only labels it.
    fn key(mut self) -> Settings {
        self.run.as_object_mut().and_then(|run| run.remove("choice"));
        self
    }
}

/// Through text, so that an `f32` keeps its short decimal.
pub fn to_json(value: &impl Serialize) -> Result<Value> {
    Ok(serde_json::from_str(&serde_json::to_string(value)?)?)
}

impl<'a> Store<'a> {
    pub fn new(out: &Path, table: Table, mnist: &'a Mnist) -> Self {
        let folder = out.join("runs").join(table.to_string());
        let mut checksum = Crc::new();
        for part in [&mnist.training, &mnist.test] {
            checksum.update(&(part.len() as u64).to_le_bytes());
            for digit in part {
                checksum.update(&digit.pixels);
                checksum.update(&[digit.label]);
            }
        }
        Self { folder, mnist, digits: checksum.sum() }
    }

    /// The outcome of each run: read if it was saved, and otherwise computed and saved.
    pub fn complete(&self, runs: &[Run]) -> Result<Vec<Outcome>> {
        let (saved, damaged) = self.load()?;
        let find = |run: &Run| {
            let is_whole = |outcome: &&Outcome| outcome.scores.len() == run.cell.task.test_sets().len();
            let outcomes = saved.get(&self.settings(run)?.key());
            anyhow::Ok(outcomes.into_iter().flatten().find(is_whole).cloned())
        };
        let mut outcomes: Vec<Option<Outcome>> = runs.iter().map(find).try_collect()?;
        let missing = outcomes.iter_mut().zip(runs).filter(|(outcome, _)| outcome.is_none()).collect_vec();
        if missing.len() < runs.len() {
            let saved = runs.len() - missing.len();
            output::warn(&format!("Found {saved} of {} in {}.", counted(runs.len(), "run"), self.folder.display()));
        }
        if !missing.is_empty() {
            output::ensure_writable_folder(&self.folder)?;
            damaged.iter().for_each(|fault| output::warn(&format!("warning: {fault:#}")));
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

    fn settings(&self, run: &Run) -> Result<Settings> {
        Ok(Settings { revision: run.revision(), digits: self.digits, run: to_json(run)? })
    }

    fn execute(&self, run: &Run) -> Result<Outcome> {
        let outcome = run.execute(self.mnist).with_context(|| format!("the run {} failed", name(run)))?;
        let saved = Saved { format: FORMAT, settings: self.settings(run)?, outcome };
        // The checksum keeps apart the files of processes that save runs with other settings at the same time.
        let mut checksum = Crc::new();
        checksum.update(&serde_json::to_vec(&saved.settings)?);
        let place = |step| self.folder.join(format!("{}-{:08x}.json", name(run), checksum.sum().wrapping_add(step)));
        let path = (0..).map(place).find(|path| fs::symlink_metadata(path).is_err()).expect("some name is free");
        output::write_file(&path, serde_json::to_string_pretty(&saved)? + "\n")?;
        Ok(saved.outcome)
    }

    /// The saved outcomes by their keys, and what is wrong with each file that cannot be used.
    fn load(&self) -> Result<(Outcomes, Vec<anyhow::Error>)> {
        let paths: io::Result<Vec<PathBuf>> = match fs::read_dir(&self.folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
            entries => entries.and_then(|entries| entries.map_ok(|entry| entry.path()).collect()),
        };
        let paths = paths.with_context(|| format!("cannot read {}", self.folder.display()))?;
        let is_run = |path: &&PathBuf| path.extension().is_some_and(|extension| extension == "json") && path.is_file();
        let read = |path: &PathBuf| {
            read(path).with_context(|| format!("{} is not used, so its run is run again if needed", path.display()))
        };
        let (saved, damaged): (Vec<Saved>, _) = paths.iter().filter(is_run).sorted().map(read).partition_result();
        Ok((saved.into_iter().map(|saved| (saved.settings.key(), saved.outcome)).into_group_map(), damaged))
    }
}

fn read(path: &Path) -> Result<Saved> {
    let saved: Saved = serde_json::from_slice(&fs::read(path)?)?;
    ensure!(saved.format == FORMAT, "format {} is not the known format {FORMAT}", saved.format);
    Ok(saved)
}

fn name(Run { cell, repetition, .. }: &Run) -> String {
    format!("{}-{}-{}-{}", cell.choice.replace(' ', "-"), cell.task.name(), cell.shift, repetition + 1)
}
