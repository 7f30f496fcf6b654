//! Replaying a stored instance. This module alone constructs a refutation.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::certificate::{FORMAT, Rejection};
use crate::checks::case::comparison::{Judgement, Relation};
use crate::checks::case::fact::Fact;
use crate::checks::case::instance::leaves;
use crate::checks::case::oracle::FINE;
use crate::checks::case::oracle::Source;
use crate::checks::case::property::{Property, evaluate};
use crate::checks::case::stop::{Outcome, Stop};
use crate::checks::claim::builder::{Check, Claim};
use crate::number::Real;
use crate::solve::solver::Accuracy;

/// A counterexample as it is stored. It proves nothing until it is replayed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Counterexample {
    /// The version of this format.
    pub format: u32,
    /// The claim's id.
    pub claim: String,
    /// The name of the part that fails.
    pub part: String,
    /// The text of the claim file, if the claim came from one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub claim_file: Option<String>,
    /// The value of every variable.
    pub instance: Value,
    /// A certificate for each optimum that the two sides use.
    pub certificates: Vec<Value>,
}

/// A counterexample that has been replayed: every hypothesis proved, the relation certainly false.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Refutation {
    /// What was replayed.
    #[serde(skip)]
    pub counterexample: Counterexample,
    /// The left side.
    pub left: Real,
    /// The relation that was claimed, and is false.
    pub relation: Relation,
    /// The right side.
    pub right: Real,
    /// What the two sides are.
    pub names: [String; 2],
    /// Intermediate values, by name.
    pub values: Vec<(String, String)>,
    /// The hypotheses that were checked, beyond the variables' ranges.
    pub hypotheses: Vec<String>,
    /// The textbook facts that were cited.
    pub facts: Vec<Fact>,
}

impl Claim {
    /// Replays a stored counterexample to one of this claim's parts.
    pub fn replay(&self, stored: Counterexample) -> Result<Refutation, Rejection> {
        match self.find(&stored.part).map(|part| &part.check) {
            Some(Check::Search(for_all)) if stored.claim == self.id => replay(&*for_all.property, stored),
            _ => Err(Rejection::new(
                "part",
                format!("`{}` has no part `{}` that an instance can refute", stored.claim, stored.part),
            )),
        }
    }
}

/// Recomputes both sides from the stored instance and certificates, with no search and no solver.
pub(crate) fn replay(property: &dyn Property, stored: Counterexample) -> Result<Refutation, Rejection> {
    Rejection::unless(stored.format == FORMAT, "format", || {
        format!("format {} is not the known format {FORMAT}", stored.format)
    })?;
    let (trial, _) = evaluate(property, &stored.instance, None, Source::Stored(&stored.certificates));
    let trial = trial.map_err(|stop| match stop {
        Stop::Unmet(_) => Rejection::new("hypothesis", stop),
        Stop::Undefined(_) => Rejection::new("defined", stop),
        Stop::Malformed(_) | Stop::Broken(_) => Rejection::new("instance", stop),
    })?;
    Rejection::unless(leaves(&stored.instance) == leaves(&trial.instance.tree), "variables", || {
        "the instance has values that the claim does not read".to_owned()
    })?;
    let (sides, notes) = (trial.comparison, trial.notes);
    Rejection::unless(trial.judgement == Judgement::Violated, "violation", || {
        format!("{} {} {} is not certainly false", sides.left, sides.relation, sides.right)
    })?;
    Ok(Refutation {
        counterexample: stored,
        left: sides.left,
        relation: sides.relation,
        right: sides.right,
        names: sides.names,
        values: notes.shown,
        hypotheses: notes.hypotheses,
        facts: notes.facts,
    })
}

/// Certifies the optima of a violation that a search found, and replays it.
pub(crate) fn refute(property: &dyn Property, mut found: Counterexample) -> Outcome<Refutation> {
    let accuracy = Accuracy { budget: 10 * FINE.budget, ..FINE };
    let (trial, oracle) = evaluate(property, &found.instance, None, Source::Certifier(accuracy));
    let certificates = oracle.certificates;
    trial?;
    found.certificates = certificates;
    replay(property, found).map_err(|rejection| Stop::broken(format!("a violation did not replay: {rejection}")))
}
