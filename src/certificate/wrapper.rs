//! The wrapper that every certificate has: a format, a problem, a result and a proof.

use std::fmt::Debug;

use serde::de::{self, DeserializeOwned};
use serde::{Deserialize, Deserializer, Serialize};

use super::limits::MAX_BYTES;
use super::read::from_json;
use super::rejection::Rejection;
use super::tagged::Tagged;
use super::write::{Spelling, Unstorable, to_line};
use crate::number::{Extended, Real};

/// The version of the stored formats of certificates and counterexamples.
pub const FORMAT: u32 = 1;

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

    /// A proof that establishes as much, without the parts that the verifier can work out; none if it has no such part.
    fn abridged(_proof: &Self::Proof) -> Option<Self::Proof> {
        None
    }
}

/// A problem, an enclosure of its optimal value, and a proof of it.
///
/// It is read strictly, from any source: a key that would be ignored is an error, at any depth.
#[derive(Clone, Debug, Serialize)]
#[serde(bound = "", transparent)]
pub struct Certificate<P: Checkable>(Parts<Tagged<P>, P::Proof>);

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(expecting = "a certificate")]
struct Parts<Problem, Proof> {
    format: u32,
    problem: Problem,
    result: Bounds,
    proof: Proof,
}

impl<'de, P: Checkable> Deserialize<'de> for Certificate<P> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut unknown = None;
        let parts = serde_ignored::deserialize(deserializer, |path| {
            unknown.get_or_insert_with(|| path.to_string());
        })?;
        unknown.map_or(Ok(Certificate(parts)), |path| Err(de::Error::custom(format!("unknown field `{path}`"))))
    }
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
        let problem = Tagged { kind: P::KIND.to_owned(), data: problem };
        Ok(Certificate(Parts { format: FORMAT, problem, result, proof }))
    }

    /// The problem.
    pub fn problem(&self) -> &P {
        &self.0.problem.data
    }

    /// The proof.
    pub fn proof(&self) -> &P::Proof {
        &self.0.proof
    }

    /// The enclosure that the certificate states. Only [`Certificate::verify`] checks it.
    pub fn result(&self) -> Real {
        Real::between(self.0.result.lower.clone(), self.0.result.upper.clone())
    }

    /// The stated enclosure, if the proof establishes it.
    pub fn verify(&self) -> Result<Real, Rejection> {
        let (format, kind) = (self.0.format, &self.0.problem.kind);
        Rejection::unless(format == FORMAT, "format", || format!("format {format} is not the known format {FORMAT}"))?;
        Rejection::unless(kind == P::KIND, "kind", || format!("the problem is a `{kind}`, not a `{}`", P::KIND))?;
        let (stated, proved) = (self.result(), self.problem().check(&self.0.proof)?);
        Rejection::unless(stated.contains(&proved), "result", || {
            format!("the stated result is {stated:.17}, but the proof establishes only {proved:.17}")
        })?;
        Ok(stated)
    }

    /// The certificate as a line of JSON that [`verify_json`](super::verify_json) can read, or the limit in the way.
    pub fn to_json(&self) -> Result<String, Unstorable> {
        self.to_json_within(MAX_BYTES)
    }

    /// The same, in at most so many bytes.
    ///
    /// Numbers are fractions and the proof is whole, if that fits. Otherwise numbers are decimals where those are
    /// shorter, and the proof is [abridged](Checkable::abridged).
    pub fn to_json_within(&self, max_bytes: usize) -> Result<String, Unstorable> {
        let (Parts { format, problem, result, proof }, max_bytes) = (&self.0, max_bytes.min(MAX_BYTES));
        let write = |proof: &P::Proof, spelling| {
            to_line(&Parts { format: *format, problem, result: result.clone(), proof }, spelling, max_bytes)
        };
        let text = match write(proof, Spelling::Fractions) {
            Err(Unstorable::TooLarge(_)) => write(P::abridged(proof).as_ref().unwrap_or(proof), Spelling::Shortest),
            written => written,
        }?;
        // The verifier's own reader applies every other limit, so the two cannot disagree.
        let stored: Certificate<P> = from_json(&text)?;
        if stored.problem() != self.problem() {
            stored.verify()?;
        }
        Ok(text)
    }
}
