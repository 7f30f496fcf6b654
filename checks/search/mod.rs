//! The one search for a counterexample, for claims in Rust and claim files alike.
//!
//! `course` runs rounds of new instances, each followed by a climb from the tightest. Its instances come from a
//! `proposer`, which changes a `draft` by a `perturbation` or into one of the hard `shapes`, and which will `satisfy`
//! an unmet hypothesis by the `secant` method. The `tester` evaluates them and counts the work. A violation goes to
//! `shrink`. Otherwise the `tally` gives the verdict, `needed` says what the search would have noticed, and
//! `undecided` says what kept it from a verdict.

pub(crate) mod course;
pub(crate) mod draft;
pub(crate) mod needed;
pub(crate) mod perturbation;
pub(crate) mod proposer;
mod satisfy;
pub(crate) mod secant;
mod shapes;
mod shrink;
pub(crate) mod tally;
pub(crate) mod tester;
pub(crate) mod undecided;
