//! The `verify` command.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use itertools::Itertools;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use wasserproof::certificate::{Rejection, verify_json};
use wasserproof::checks::claim_file::ClaimFile;
use wasserproof::checks::{Counterexample, Inline, math};
use wasserproof::theorems;

use crate::global::Global;
use crate::{input, output};

/// The largest file that is read.
const MAX_MEGABYTES: u64 = 256;

/// Check certificates and counterexamples, with no search and no solver
///
/// The exit code is 0 if every file is accepted, and 1 if one is rejected.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wasserproof verify certificate.json
  wasserproof verify report/counterexamples/*.json")]
pub struct Args {
    /// Files written by --certificate, or by --out under counterexamples/
    #[arg(required = true, value_name = "FILE.json")]
    files: Vec<PathBuf>,
}

/// What an accepted file establishes, in words and as JSON fields.
struct Accepted(String, Value);

pub fn run(args: Args, global: &Global) -> Result<ExitCode> {
    let check = |path: &PathBuf| verify(path).with_context(|| path.display().to_string());
    let outcomes: Vec<_> = args.files.iter().map(check).try_collect()?;
    let accepted = outcomes.iter().all(Result::is_ok);
    let files = args.files.iter().map(|path| path.display().to_string()).zip(outcomes);
    if global.json {
        let described = files.map(|(file, outcome)| match outcome {
            Ok(Accepted(_, established)) => json!({ "file": file, "accepted": true, "established": established }),
            Err(Rejection { rule, detail }) => {
                json!({ "file": file, "accepted": false, "rule": rule, "reason": detail })
            }
        });
        output::print_json(&json!({ "accepted": accepted, "files": described.collect_vec() }))?;
    } else {
        let mut lines = files.map(|(file, outcome)| match outcome {
            Ok(Accepted(words, _)) => format!("{file}: accepted\n{}", textwrap::indent(&words, "  ")),
            Err(rejection) => format!("{file}: REJECTED\n  {rejection}"),
        });
        output::print(&lines.join("\n"))?;
    }
    Ok(ExitCode::from(u8::from(!accepted)))
}

/// A file that is no JSON object is bad input. Any other is accepted or rejected.
fn verify(path: &Path) -> Result<Result<Accepted, Rejection>> {
    #[derive(Deserialize)]
    #[serde(expecting = "a certificate or a counterexample")]
    struct Head {
        instance: Option<IgnoredAny>,
    }
    let text = input::read_text(path, MAX_MEGABYTES)?;
    let head: Head = serde_json::from_str(&text).context("it is not a JSON object")?;
    Ok(if head.instance.is_some() { counterexample(&text) } else { certificate(&text) })
}

fn certificate(text: &str) -> Result<Accepted, Rejection> {
    let verified = verify_json(text)?;
    let (kind, result) = (verified.kind, verified.result);
    let established = json!({ "kind": kind, "lower": result.lower(), "upper": result.upper() });
    Ok(Accepted(format!("The value of this {kind} problem is {result:.12}."), established))
}

fn counterexample(text: &str) -> Result<Accepted, Rejection> {
    let stored: Counterexample = serde_json::from_str(text).map_err(|error| Rejection::new("shape", error))?;
    let file = stored.claim_file.as_ref().map(|text| ClaimFile::parse(&stored.claim, text));
    let file = file.transpose().map_err(|error| Rejection::new("claim", format!("its claim file, at {error}")))?;
    let built_in = || theorems::claims().into_iter().find(|claim| claim.id == stored.claim);
    let claim = file.as_ref().map(ClaimFile::claim).or_else(built_in);
    let claim = claim.ok_or_else(|| Rejection::new("claim", format!("no claim is called `{}`", stored.claim)))?;
    let refutation = claim.replay(stored)?;
    let Counterexample { part, instance, .. } = &refutation.counterexample;
    let heading = &claim.find(part).expect("the part was replayed").heading;
    let owner = if file.is_some() { "that claim file" } else { &claim.id };
    let mut lines = vec![format!("It refutes the {} \"{part}\" of {owner}.", heading.kind)];
    lines.extend(heading.reading.iter().map(|reading| format!("Reading: {reading}.")));
    lines.push(format!("At {}, {}.", Inline(instance), refutation.sentence()));
    lines.extend(refutation.facts.iter().map(|fact| format!("It cites {}.", fact.name)));
    // A file that carries its own claim may give it any id, so what it refutes is spelled out.
    let carried = file.iter().map(|file| format!("It carries the claim file {file}"));
    let words = carried.chain(lines.iter().map(|line| textwrap::fill(&math::to_plain(line), 98))).join("\n");
    let mut established = json!({ "claim": claim.id, "part": part, "kind": heading.kind, "refutation": refutation });
    if let Some(text) = &claim.file {
        established["claim_file"] = json!(text);
    }
    Ok(Accepted(words, established))
}
