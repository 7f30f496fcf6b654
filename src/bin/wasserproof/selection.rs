//! Choosing claims by id, and the options of a run.

use anyhow::{Result, bail};
use wasserproof::checks::{Audit, Claim, ClaimReport, Effort, Settings};

use crate::output;

/// The options of every command that tests claims.
#[derive(clap::Args)]
pub struct RunOptions {
    /// How much work to spend
    #[arg(long, value_enum, default_value_t)]
    effort: Effort,
    /// The seed of the random instances; verdicts do not depend on it
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

impl RunOptions {
    pub fn settings(&self) -> Settings {
        Settings { seed: self.seed, effort: self.effort }
    }
}

/// The claims that some ids or papers name, in the papers' order; all of them if none is named.
pub fn select<'a>(claims: &'a [Claim], names: &[String]) -> Result<Vec<&'a Claim>> {
    let names_claim = |name: &str, claim: &Claim| {
        let name = name.trim().trim_end_matches('/');
        claim.id.eq_ignore_ascii_case(name)
            || claim.id.split('/').next().is_some_and(|paper| paper.eq_ignore_ascii_case(name))
    };
    if let Some(unknown) = names.iter().find(|name| !claims.iter().any(|claim| names_claim(name, claim))) {
        bail!("no claim or paper is called `{unknown}`; {}", advice(claims, unknown));
    }
    Ok(claims.iter().filter(|claim| names.is_empty() || names.iter().any(|name| names_claim(name, claim))).collect())
}

/// The one claim with this id.
pub fn find<'a>(claims: &'a [Claim], id: &str) -> Result<&'a Claim> {
    match select(claims, &[id.to_owned()])?[..] {
        [claim] => Ok(claim),
        _ => bail!("`{id}` is a paper, not a claim; `wasserproof list {id}` shows its claims"),
    }
}

/// Tests claims behind a progress bar.
pub fn run(audit: &Audit, chosen: &[&Claim], known: &[Claim]) -> Vec<ClaimReport> {
    let bar = output::progress(Audit::parts_to_test(chosen, known));
    audit.run(chosen, known, &|claim| {
        bar.set_message(claim.id.clone());
        bar.inc(1);
    })
}

fn advice(claims: &[Claim], unknown: &str) -> String {
    let unknown = unknown.to_lowercase();
    let spellings = claims.iter().flat_map(|claim| {
        let (paper, name) = claim.id.split_once('/').unwrap_or_default();
        [(claim.id.as_str(), claim.id.as_str()), (name, &claim.id), (paper, paper)]
    });
    let scored = spellings.map(|(spelling, meant)| (strsim::normalized_damerau_levenshtein(spelling, &unknown), meant));
    match scored.rev().max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((likeness, meant)) if likeness >= 0.5 => format!("did you mean `{meant}`?"),
        _ => "`wasserproof list` shows them all".to_owned(),
    }
}
