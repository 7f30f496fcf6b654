//! The report that `audit --out` and `check --out` write.

use std::path::Path;

use anyhow::Result;
use serde::Serialize;
use wasserproof::checks::{Audit, Claim, ClaimReport, Kind, Settings};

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
    output::write_file(&folder.join("report.json"), serde_json::to_string_pretty(&Json::new(audit, reports))?)?;
    for report in reports {
        for part in report.parts.iter().filter(|part| part.heading.kind != Kind::Mutant) {
            if let Some(refutation) = &part.refutation {
                let name = plot::file_stem(&report.id, &part.heading.name) + ".json";
                let text = serde_json::to_string_pretty(&refutation.counterexample)?;
                output::write_file(&folder.join("counterexamples").join(name), text)?;
            }
        }
    }
    plot::write_all(audit, claims, &folder.join("plots"), Format::Svg)?;
    Ok(())
}
