//! Verifying a stored certificate of any kind.

use serde::Deserialize;

use super::read::{from_json, parse};
use super::{Certificate, Checkable, Rejection};
use crate::number::Real;
use crate::problem::continuous::{ContinuousProblem, Envelope, Lipschitz, Maximum, Smoothness};
use crate::problem::decision::DecisionProblem;
use crate::problem::distance::DistanceProblem;
use crate::problem::finite::FiniteProblem;
use crate::problem::general::{CvarProblem, General};
use crate::problem::transport::TransportProblem;

/// What an accepted certificate establishes.
#[derive(Clone, Debug)]
pub struct Verified {
    /// The kind of its problem.
    pub kind: &'static str,
    /// An enclosure of the problem's optimal value.
    pub result: Real,
}

#[derive(Deserialize)]
struct Head {
    problem: Named,
}

#[derive(Deserialize)]
struct Named {
    kind: String,
}

/// Verifies the JSON text of a certificate.
pub fn verify_json(text: &str) -> Result<Verified, Rejection> {
    match parse::<Head>(text)?.problem.kind.as_str() {
        FiniteProblem::KIND => verify_as::<FiniteProblem>(text),
        DistanceProblem::KIND => verify_as::<DistanceProblem>(text),
        TransportProblem::KIND => verify_as::<TransportProblem>(text),
        ContinuousProblem::KIND => verify_as::<ContinuousProblem>(text),
        Maximum::KIND => verify_as::<Maximum>(text),
        Envelope::KIND => verify_as::<Envelope>(text),
        Lipschitz::KIND => verify_as::<Lipschitz>(text),
        Smoothness::KIND => verify_as::<Smoothness>(text),
        General::<ContinuousProblem>::KIND => verify_as::<General<ContinuousProblem>>(text),
        General::<Envelope>::KIND => verify_as::<General<Envelope>>(text),
        CvarProblem::KIND => verify_as::<CvarProblem>(text),
        DecisionProblem::KIND => verify_as::<DecisionProblem>(text),
        other => Err(Rejection::new("kind", format!("no problem is of the kind `{other}`"))),
    }
}

fn verify_as<P: Checkable>(text: &str) -> Result<Verified, Rejection> {
    Ok(Verified { kind: P::KIND, result: from_json::<Certificate<P>>(text)?.verify()? })
}
