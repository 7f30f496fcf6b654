//! Checking a stored certificate or counterexample.

use std::fmt;

use itertools::Itertools;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Value, json};

use super::error::Error;
use super::input::Input;
use crate::certificate::{MAX_BYTES, Rejection, Verified, from_json, verify_json};
use crate::checks::claim_file::ClaimFile;
use crate::checks::{Counterexample, Heading, Inline, Refutation, math};
use crate::theorems;

/// What became of one file. It displays as the command's text, and serializes as its JSON.
#[derive(Clone, Debug)]
pub struct Verification {
    /// The file's name.
    pub file: String,
    /// What it establishes, or the rule that it breaks.
    pub outcome: Result<Established, Rejection>,
}

/// What an accepted file establishes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Established {
    /// An enclosure of a problem's value.
    Value(Verified),
    /// That a part of a claim is false.
    Refutation {
        /// The part.
        part: Box<Heading>,
        /// Its counterexample, replayed.
        refutation: Box<Refutation>,
        /// The claim file that it carries, as that was understood.
        echo: Option<String>,
        /// Whether the file has an `explanation` that is not the one recomputed.
        is_reworded: bool,
    },
}

/// Checks a certificate or a counterexample. A file that is no JSON object is an error; any other is accepted or
/// rejected.
///
/// No instance, distribution or multiplier is searched for. A proof on a continuous domain states its upper bounds,
/// and checking them reruns the solver's subdivision of the domain.
///
/// ```
/// use wasserproof::{Input, verify};
///
/// let text = r#"{"format": 1, "claim": "gao/lemma-4", "part": "shells",
///                "instance": {"K": "3", "variation over r": "3/16"}, "certificates": []}"#;
/// assert!(verify(&Input::text("shells.json", text))?.is_accepted());
/// assert!(!verify(&Input::text("altered.json", text.replace("3/16", "2")))?.is_accepted());
/// # Ok::<(), wasserproof::Error>(())
/// ```
pub fn verify(input: &Input) -> Result<Verification, Error> {
    #[derive(Deserialize)]
    #[serde(expecting = "a certificate or a counterexample")]
    struct Head {
        instance: Option<IgnoredAny>,
    }
    let (file, text) = (input.name(), input.read(MAX_BYTES as u64 >> 20)?);
    let head: Head = serde_json::from_str(&text)
        .map_err(|error| Error::new(error).within("it is not a JSON object").within(&file))?;
    let outcome = if head.instance.is_some() { replay(&text) } else { verify_json(&text).map(Established::Value) };
    Ok(Verification { file, outcome })
}

fn replay(text: &str) -> Result<Established, Rejection> {
    let stored: Counterexample = from_json(text)?;
    let file = stored.claim_file.as_ref().map(|text| ClaimFile::parse(&stored.claim, text));
    let file = file.transpose().map_err(|error| Rejection::new("claim", format!("its claim file, at {error}")))?;
    let built_in = || theorems::claims().into_iter().find(|claim| claim.id == stored.claim);
    let claim = file.as_ref().map(ClaimFile::claim).or_else(built_in);
    let claim = claim.ok_or_else(|| Rejection::new("claim", format!("no claim is called `{}`", stored.claim)))?;
    let explanation = stored.explanation.clone();
    let refutation = claim.replay(stored)?;
    Ok(Established::Refutation {
        part: claim.find(&refutation.counterexample.part).expect("the part was replayed").heading.clone().into(),
        is_reworded: !explanation.is_empty() && explanation != refutation.counterexample.explanation,
        refutation: refutation.into(),
        echo: file.map(|file| file.to_string()),
    })
}

impl Verification {
    /// Whether the file establishes what it says.
    pub fn is_accepted(&self) -> bool {
        self.outcome.is_ok()
    }
}

impl Established {
    fn json(&self) -> Value {
        match self {
            Established::Value(Verified { kind, result }) => {
                json!({ "kind": kind, "lower": result.lower(), "upper": result.upper() })
            }
            Established::Refutation { part, refutation, .. } => {
                let stored = &refutation.counterexample;
                let mut fields = json!({
                    "claim": stored.claim, "part": part.name, "kind": part.kind, "statement": stored.statement,
                    "replay": refutation.replay, "refutation": refutation,
                });
                stored.claim_file.iter().for_each(|text| fields["claim_file"] = json!(text));
                fields
            }
        }
    }
}

impl fmt::Display for Established {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (part, stored, echo, is_reworded) = match self {
            Established::Value(Verified { kind, result }) => {
                return write!(f, "The value of this {kind} problem is {result:.12}.");
            }
            Established::Refutation { part, refutation, echo, is_reworded } => {
                (part, &refutation.counterexample, echo, is_reworded)
            }
        };
        let owner = if echo.is_some() { "that claim file" } else { &stored.claim };
        let opening = [
            format!(
                "It refutes the {} \"{}\" of {owner}: {}",
                part.kind,
                part.name,
                stored.statement.iter().format("")
            ),
            format!("Instance: {}.", Inline(&stored.instance)),
        ];
        let reworded = "The file's own `explanation` differs from this one, which was recomputed; rely on this one.";
        let lines =
            opening.iter().chain(&stored.explanation).map(String::as_str).chain(is_reworded.then_some(reworded));
        let options = textwrap::Options::new(98).subsequent_indent("  ");
        let lines = lines
            .map(|line| textwrap::fill(&if echo.is_some() { line.into() } else { math::to_plain(line) }, &options));
        // A file that carries its own claim may give it any id, so what it refutes is spelled out.
        echo.iter().map(|echo| format!("It carries the claim file {echo}")).chain(lines).format("\n").fmt(f)
    }
}

impl fmt::Display for Verification {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (word, words) = match &self.outcome {
            Ok(established) => ("accepted", established.to_string()),
            Err(rejection) => ("REJECTED", rejection.to_string()),
        };
        // What a file says stays text, and stays indented below the verdict on it.
        let words = words.replace(|letter: char| letter.is_control() && letter != '\n', " ");
        write!(f, "{}: {word}\n{}", self.file, textwrap::indent(&words, "  "))
    }
}

impl Serialize for Verification {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let file = &self.file;
        let fields = match &self.outcome {
            Ok(established) => json!({ "file": file, "accepted": true, "established": established.json() }),
            Err(Rejection { rule, detail }) => {
                json!({ "file": file, "accepted": false, "rule": rule, "reason": detail })
            }
        };
        fields.serialize(serializer)
    }
}
