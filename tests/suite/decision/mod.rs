//! The choice of a decision: known answers, brute force, the verifier's rules and the command.

mod command;
mod examples;
mod properties;
mod rules;

use wasserproof::certificate::{Certificate, from_json};
use wasserproof::problem::decision::DecisionProblem;
use wasserproof::{Risk, Sample, SolveOptions};

fn texts(entries: &[&str]) -> Vec<String> {
    entries.iter().map(ToString::to_string).collect()
}

fn options(loss: &str, radius: &str, decide: &[&str]) -> SolveOptions<'static> {
    let (loss, radius) = (Some(loss.to_owned()), radius.parse().unwrap());
    SolveOptions { loss, radius, decide: texts(decide), ..Default::default() }
}

/// The answer, whose certificate must prove as much as it says.
#[track_caller]
fn certified(sample: &Sample, options: &SolveOptions) -> Risk {
    let risk = wasserproof::solve(sample, options).unwrap();
    let certificate: Certificate<DecisionProblem> = from_json(&risk.certificate().unwrap()).unwrap();
    assert!(risk.value.contains(&certificate.verify().unwrap()), "{risk}");
    risk
}

fn decision(risk: &Risk) -> Vec<f64> {
    risk.decision.iter().flat_map(|choice| &choice.values).map(|value| value.to_f64()).collect()
}
