//! Writes a report into a folder, in place of an earlier one and of nothing else.
//!
//! A hidden file lists what was written, with checksums. A file is ours only while it still matches that list.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path};

use anyhow::{Context, Result};
use serde_json::Value;
use wasserproof::File;

use crate::output;

const LIST: &str = ".wasserproof-files.json";
const PAGES: [&str; 4] = ["index.html", "report.md", "report.tex", "report.json"];
const FOLDERS: [&str; 4] = ["counterexamples", "proofs", "lean", "plots"];

/// The checksum of each file, by its path in the folder.
type Checksums = BTreeMap<String, String>;

/// Refuses a folder that a report could not be written into.
pub fn ensure_writable(folder: &Path) -> Result<()> {
    output::ensure_writable_folder(folder)?;
    FOLDERS.iter().try_for_each(|name| output::ensure_writable_folder(&folder.join(name)))?;
    PAGES.iter().try_for_each(|name| output::ensure_writable(&folder.join(name)))
}

pub fn write(folder: &Path, files: &[File]) -> Result<()> {
    let earlier = listed(folder).unwrap_or_else(|| unlisted(folder));
    let now: Checksums = files.iter().map(|file| (file.path.clone(), checksum(&file.contents))).collect();
    // The copy of a claim file may be the only one that its reader has, so it stays.
    for (name, sum) in earlier.iter().filter(|(name, _)| !now.contains_key(*name) && !name.ends_with(".toml")) {
        if on_disk(folder, name).as_ref() == Some(sum) {
            let path = folder.join(name);
            fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
        }
    }
    for (name, sum) in &now {
        if on_disk(folder, name).is_some_and(|found| found != *sum && earlier.get(name) != Some(&found)) {
            set_aside(&folder.join(name))?;
        }
    }
    // The list comes first, so that a run that is cut short leaves no counterexample off it.
    output::write_file(&folder.join(LIST), serde_json::to_string_pretty(&now)?)?;
    files.iter().try_for_each(|file| output::write_file(&folder.join(&file.path), &file.contents))
}

fn checksum(contents: &[u8]) -> String {
    let mut crc = flate2::Crc::new();
    crc.update(contents);
    format!("{:08x}-{}", crc.sum(), contents.len())
}

/// The checksum of a plain file within the folder.
fn on_disk(folder: &Path, name: &str) -> Option<String> {
    let is_within = Path::new(name).components().all(|step| matches!(step, Component::Normal(_)));
    let path = Some(folder.join(name)).filter(|path| is_within && path.is_file())?;
    fs::read(path).ok().map(|contents| checksum(&contents))
}

fn json(path: &Path) -> Option<Value> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}

fn listed(folder: &Path) -> Option<Checksums> {
    serde_json::from_value(json(&folder.join(LIST))?).ok()
}

/// What a report that came without the list shows to be ours: its JSON and its page, which hold the counterexamples
/// and the plots whole. Its Markdown is made to be edited, so nothing vouches for that.
fn unlisted(folder: &Path) -> Checksums {
    let Some(Value::Array(claims)) = json(&folder.join("report.json")).and_then(|report| report.get("claims").cloned())
    else {
        return Checksums::new();
    };
    let parts = claims.iter().filter_map(|claim| claim["parts"].as_array()).flatten();
    let counterexamples: Vec<&Value> = parts.map(|part| &part["counterexample"]).collect();
    let page = fs::read_to_string(folder.join("index.html")).unwrap_or_default();
    // A file's name tells it from a copy that a user has kept.
    let words = |text: &str| text.replace(|letter: char| !letter.is_alphanumeric(), "");
    let is_ours = |name: &String| {
        let path = folder.join(name);
        match (json(&path), path.file_stem().and_then(|stem| stem.to_str())) {
            (Some(stored), Some(stem)) => {
                let own_name = ["claim", "part"].map(|key| stored[key].as_str().unwrap_or_default()).concat();
                counterexamples.contains(&&stored) && words(stem) == words(&own_name)
            }
            _ => fs::read_to_string(path.with_extension("svg")).is_ok_and(|svg| {
                let is_plot = path.extension().is_some_and(|ending| ending == "svg" || ending == "csv");
                let is_named = |claim: &Value| {
                    claim["id"].as_str().is_some_and(|id| words(name).starts_with(&words(&format!("plots{id}"))))
                };
                is_plot && claims.iter().any(is_named) && svg.starts_with("<svg") && page.contains(&svg)
            }),
        }
    };
    let inside = FOLDERS.iter().flat_map(|inner| {
        let entries = fs::read_dir(folder.join(inner)).into_iter().flatten().flatten();
        entries.map(move |entry| format!("{inner}/{}", entry.file_name().to_string_lossy()))
    });
    let pages = ["report.json"].into_iter().chain(page.contains("<title>Wasserproof report").then_some("index.html"));
    let names = pages.map(String::from).chain(inside.filter(is_ours));
    names.filter_map(|name| Some((name.clone(), on_disk(folder, &name)?))).collect()
}

/// Keeps a file that is in the way, and that a user wrote or edited, under a new name.
fn set_aside(path: &Path) -> Result<()> {
    let names = (1..).map(|number| path.with_added_extension(format!("kept-{number}")));
    let kept = names.into_iter().find(|name| fs::symlink_metadata(name).is_err()).expect("the names never end");
    fs::copy(path, &kept).with_context(|| format!("cannot keep {}", path.display()))?;
    output::warn(&format!("note: {} may hold your own work, so it is kept as {}", path.display(), kept.display()));
    Ok(())
}
