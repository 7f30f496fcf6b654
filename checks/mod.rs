//! How a claim is tested.
//!
//! A [`Claim`] has parts. A part is tested either by a search for a counterexample ([`for_all`]),
//! whose instances come from a [`Case`], or by an experiment ([`measured`]), which runs in a [`Lab`].
//! An [`Audit`] runs claims and gives a [`ClaimReport`] for each. Only a replayed [`Counterexample`]
//! refutes.

// What a claim is made of.
mod case;
mod claim;
mod comparison;
mod divergence;
mod fact;
mod paper;
mod property;
mod stop;

// The search for a counterexample, and its replay.
mod climb;
mod cross_check;
mod draw;
mod instance;
mod oracle;
mod prober;
mod replay;
mod search;
mod shrink;
mod stream;
mod tally;

// Experiments.
mod lab;
mod measurement;
pub mod plot;
mod rate;

// Running claims, and their results.
mod audit;
mod digest;
mod examine;
mod gaps;
mod markdown;
pub mod math;
mod report;
mod settings;
mod text;
mod verdict;

pub mod claim_file;

pub use audit::Audit;
pub use case::{Case, ToRange};
pub use claim::{Check, Claim, Experiment, Finding, Heading, Part, Use, measured, out_of_reach};
pub use comparison::{Comparison, Judgement, Relation, TIE_WIDTH, at_least, at_most, equal, probability_at_most};
pub use digest::Digest;
pub use divergence::{PowerLaw, bounded_on_family};
pub use fact::Fact;
pub use instance::Inline;
pub use lab::Lab;
pub use measurement::{Measurement, Slope, Support};
pub use paper::Paper;
pub use property::{ForAll, Property, for_all};
pub use rate::{FALSE_ALARM, Rate};
pub use replay::{Counterexample, Refutation};
pub use report::{ClaimReport, Gap, PartReport};
pub use settings::{Effort, Settings};
pub use stop::{Outcome, Stop};
pub use tally::Tally;
pub use text::{counted, two_digits};
pub use verdict::{Evidence, Kind, Verdict, Weight};

/// What a theorem file needs.
pub mod prelude {
    pub use serde_json::json;

    pub use super::plot::{Axis, Mark, Panel, Plot, Sample};
    pub use super::{
        Case, Check, Claim, Comparison, Evidence, Fact, ForAll, Lab, Measurement, Outcome, PowerLaw, Rate, Relation,
        Stop, Support, Weight, at_least, at_most, bounded_on_family, equal, for_all, measured, out_of_reach,
        probability_at_most, two_digits,
    };
    pub use crate::number::{Range, Ratio, Real, ratio};
    pub use crate::stats::SlopeFit;
    pub use crate::transport::{Distribution, Ground, Norm, Order, Point};
}
