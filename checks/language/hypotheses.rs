//! Which hypotheses a supported line needs, and which of a vacuous one's were never met together.

use itertools::Itertools;
use serde_json::Value;

use super::line::Line;
use crate::checks::case::draw::Style;
use crate::checks::replay::refutation::witness;
use crate::checks::search::course::search;
use crate::checks::search::proposer::Proposer;
use crate::checks::stream::Streams;
use crate::checks::{Inline, Outcome, Settings};

/// Says of each hypothesis whether the claim was found to fail without it.
pub fn needs(line: &Line, settings: &Settings) -> Outcome<String> {
    let needs = line.hypotheses.iter().map(|hypothesis| need(line, *hypothesis, settings));
    Ok(needs.collect::<Outcome<Vec<_>>>()?.join(" "))
}

fn without(hypotheses: &[usize], dropped: usize) -> Vec<usize> {
    hypotheses.iter().copied().filter(|other| *other != dropped).collect()
}

/// Searches again without one hypothesis. It is called needed only if a counterexample replays.
fn need(line: &Line, hypothesis: usize, settings: &Settings) -> Outcome<String> {
    let work = line.work / 3 / line.hypotheses.len() as u64;
    let weaker = line.assuming(without(&line.hypotheses, hypothesis), work);
    let text = &line.assertion.hypotheses[hypothesis];
    let Some(instance) = search(&weaker.clone().search(), &line.assertion.id, settings)?.violation else {
        return Ok(format!("`{text}` may not be needed: a shorter search without it found no counterexample."));
    };
    let witness = witness(&weaker, instance)?;
    Ok(format!("`{text}` is needed: without it the claim fails at {}.", Inline(&witness)))
}

/// Names a set of hypotheses that no instance was found to meet, and that was met without any one of them.
pub fn never_met(line: &Line, seed: u64) -> String {
    const DRAWS: usize = 200;
    let work = line.work / 3 / line.hypotheses.len().max(1) as u64;
    let is_met = |hypotheses: &[usize]| {
        let premises = line.assuming(hypotheses.to_vec(), work).premises().search();
        let mut proposer = Proposer::new(&premises, Streams::new(seed, &line.assertion.id), usize::MAX);
        (0..DRAWS).any(|index| {
            let drawer = proposer.drawer(Style::in_turn(index as u64));
            proposer.tester.work < work && proposer.test_satisfied(&Value::Null, drawer).outcome.is_ok()
        })
    };
    let unmet = line.hypotheses.iter().fold(line.hypotheses.clone(), |kept, hypothesis| {
        Some(without(&kept, *hypothesis)).filter(|fewer| !is_met(fewer)).unwrap_or(kept)
    });
    let named = unmet.iter().map(|index| format!("`{}`", line.assertion.hypotheses[*index])).join(" and ");
    let start = "No instance was found that meets the hypotheses";
    match unmet.len() {
        0 => format!("{start}."),
        1 => format!("{start}: {named} was never proved, even alone."),
        _ => format!("{start}: {named} were never met together, though without any one of them the others were."),
    }
}
