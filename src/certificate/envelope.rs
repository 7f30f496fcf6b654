//! What every certificate has: a format, a problem, a result and a proof.

use std::fmt::Debug;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::number::{Extended, Real};

/// The version of the stored formats of certificates and counterexamples.
pub const FORMAT: u32 = 1;

/// Why a proof does not establish its result.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{detail} (rule `{rule}`)")]
pub struct Rejection {
    /// The name of the rule that is broken.
    pub rule: &'static str,
    /// How it is broken.
    pub detail: String,
}

impl Rejection {
    /// A breach of a rule.
    pub fn new(rule: &'static str, detail: impl ToString) -> Rejection {
        Rejection { rule, detail: detail.to_string() }
    }

    /// Rejects by `rule` unless it `holds`.
    pub fn unless(holds: bool, rule: &'static str, detail: impl FnOnce() -> String) -> Result<(), Rejection> {
        if holds { Ok(()) } else { Err(Rejection::new(rule, detail())) }
    }
}

/// A problem whose optimal value a proof can enclose.
pub trait Checkable: Clone + Debug + PartialEq + Serialize + DeserializeOwned {
    /// The problem's `kind` in a stored certificate.
    const KIND: &'static str;

    /// The evidence for both bounds.
    type Proof: Clone + Debug + Serialize + DeserializeOwned;

    /// The enclosure of the optimal value that the proof establishes.
    ///
    /// Neither the problem nor the proof is trusted: a malformed one is rejected, never a panic.
    fn check(&self, proof: &Self::Proof) -> Result<Real, Rejection>;
}

/// A problem, an enclosure of its optimal value, and a proof of it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Certificate<P: Checkable> {
    format: u32,
    problem: Tagged<P>,
    result: Bounds,
    proof: P::Proof,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Tagged<P> {
    kind: String,
    #[serde(flatten)]
    data: P,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Bounds {
    lower: Extended,
    upper: Extended,
}

impl<P: Checkable> Certificate<P> {
    /// A certificate of exactly what the proof establishes.
    pub fn new(problem: P, proof: P::Proof) -> Result<Certificate<P>, Rejection> {
        let proved = problem.check(&proof)?;
        let result = Bounds { lower: proved.lower().clone(), upper: proved.upper().clone() };
        Ok(Certificate { format: FORMAT, problem: Tagged { kind: P::KIND.to_owned(), data: problem }, result, proof })
    }

    /// The problem.
    pub fn problem(&self) -> &P {
        &self.problem.data
    }

    /// The proof.
    pub fn proof(&self) -> &P::Proof {
        &self.proof
    }

    /// The enclosure that the certificate states. Only [`Certificate::verify`] checks it.
    pub fn result(&self) -> Real {
        Real::between(self.result.lower.clone(), self.result.upper.clone())
    }

    /// The stated enclosure, if the proof establishes it.
    pub fn verify(&self) -> Result<Real, Rejection> {
        let (format, kind) = (self.format, &self.problem.kind);
        Rejection::unless(format == FORMAT, "format", || format!("format {format} is not the known format {FORMAT}"))?;
        Rejection::unless(kind == P::KIND, "kind", || format!("the problem is a `{kind}`, not a `{}`", P::KIND))?;
        let (stated, proved) = (self.result(), self.problem().check(&self.proof)?);
        Rejection::unless(stated.contains(&proved), "result", || {
            format!("the stated result is {stated:.17}, but the proof establishes only {proved:.17}")
        })?;
        Ok(stated)
    }
}
