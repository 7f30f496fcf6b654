//! The report that `audit --out` and `check --out` write.

mod graph;
mod html;

use std::path::Path;

use anyhow::Result;
use serde::Serialize;
use wasserproof::checks::{Audit, Claim, ClaimReport, Digest, Kind, PartReport, Settings};
use wasserproof::theorems::PAPERS;

use crate::draw::Format;
use crate::{output, plot};

/// The results of a run, as `--json` prints them and `report.json` keeps them.
#[derive(Serialize)]
pub struct Json<'a> {
    version: &'static str,
    #[serde(flatten)]
    settings: Settings,
    claims: &'a [ClaimReport],
}

impl<'a> Json<'a> {
    pub fn new(audit: &Audit, claims: &'a [ClaimReport]) -> Json<'a> {
        Json { version: env!("CARGO_PKG_VERSION"), settings: audit.settings(), claims }
    }
}

/// Writes the report on `claims`, whose results are `reports`, into a folder.
pub fn write(folder: &Path, audit: &Audit, claims: &[&Claim], reports: &[ClaimReport]) -> Result<()> {
    let digest = Digest { reports, papers: &PAPERS, settings: audit.settings() };
    output::write_file(&folder.join("report.json"), serde_json::to_string_pretty(&Json::new(audit, reports))?)?;
    output::write_file(&folder.join("report.md"), digest.markdown())?;
    for report in reports {
        for part in report.parts.iter().filter(|part| part.heading.kind != Kind::Mutant) {
            if let Some(refutation) = &part.refutation {
                let text = serde_json::to_string_pretty(&refutation.counterexample)?;
                output::write_file(&folder.join(counterexample_path(report, part)), text)?;
            }
        }
    }
    let plots = plot::compute(audit, claims)?;
    plot::write_all(claims, &plots, &folder.join("plots"), Format::Svg)?;
    let index = folder.join("index.html");
    output::write_file(&index, html::page(&digest, claims, &plots)?)?;
    output::warn(&format!("The report is {}", index.display()));
    Ok(())
}

/// Where a part's counterexample is kept, within the report's folder.
fn counterexample_path(report: &ClaimReport, part: &PartReport) -> String {
    format!("counterexamples/{}.json", plot::file_stem(&report.id, &part.heading.name))
}
