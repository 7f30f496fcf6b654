//! Which hypotheses a supported line needs, and which of a vacuous one's conflict.

use itertools::Itertools;
use rand_pcg::Pcg64;

use super::line::Line;
use super::shapes::Shaper;
use crate::checks::replay::refutation::witness;
use crate::checks::search::course::search;
use crate::checks::stream::Streams;
use crate::checks::{Inline, Outcome, Settings, Tally, Verdict};

pub fn review(line: &Line, tally: &Tally, settings: &Settings) -> Outcome<String> {
    Ok(match tally.verdict() {
        Verdict::Supported => {
            let needs = line.hypotheses.iter().map(|hypothesis| need(line, *hypothesis, settings));
            needs.collect::<Outcome<Vec<_>>>()?.join(" ")
        }
        Verdict::Vacuous => conflict(line, Streams::new(settings.seed, &line.assertion.id).get(0)),
        Verdict::Undecided if tally.tested == 0 => "Some term was undefined on every instance.".to_owned(),
        _ => String::new(),
    })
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

/// Names a set of hypotheses that no instance was found to meet, of which each proper subset was met.
pub fn conflict(line: &Line, rng: Pcg64) -> String {
    const DRAFTS: u64 = 200;
    let work = line.work / 3 / line.hypotheses.len().max(1) as u64;
    let is_met = |hypotheses: &[usize]| {
        let weaker = line.assuming(hypotheses.to_vec(), work);
        let mut shaper = Shaper::new(&weaker, rng.clone());
        (0..DRAFTS).any(|index| {
            let draft = (shaper.work < work).then(|| shaper.draft(index)).flatten().map(|draft| shaper.mend(draft));
            draft.is_some_and(|draft| shaper.first_unmet(&draft).is_none())
        })
    };
    let conflicting = line.hypotheses.iter().fold(line.hypotheses.clone(), |kept, hypothesis| {
        Some(without(&kept, *hypothesis)).filter(|fewer| !is_met(fewer)).unwrap_or(kept)
    });
    let named = conflicting.iter().map(|index| format!("`{}`", line.assertion.hypotheses[*index])).join(" and ");
    let start = "No instance was found that meets the hypotheses";
    match conflicting.len() {
        0 => format!("{start}."),
        1 => format!("{start}: {named} was never proved, even alone."),
        _ => format!("{start}: {named} conflict, though without any one of them the others were met."),
    }
}
