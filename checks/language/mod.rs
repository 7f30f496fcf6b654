//! Claims that a user writes as a TOML file.
//!
//! A [`ClaimFile`] is read and checked once. Each of its relations then becomes a statement of a
//! [`Claim`], which is searched, shrunk and replayed like one written in Rust.

// From text to a checked file.
mod document;
mod echo;
mod family;
mod read;
mod terms;
mod typing;
mod variable;

// From an instance to the two sides of a relation.
mod account;
mod binders;
mod evaluate;
mod functions;
mod line;
mod sides;

// Choosing instances.
mod dial;
mod explore;
mod mend;
mod shapes;
mod step;

// What is said beyond a counterexample.
mod constants;
mod growth;
mod hypotheses;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use self::line::Line;
use self::variable::Variable;
use super::claim::builder::{Check, Claim, measured};
use crate::expr::ParseError;
use crate::expr::syntax::{Comparison, Syntax};
use crate::number::Ratio;
use crate::problem::Norm;
use crate::problem::continuous::Domain;

/// The most bytes in a claim file.
pub const MAX_BYTES: usize = 100_000;

/// The work of one file's searches at quick effort, in the units of [`crate::solve::solver::Accuracy::budget`].
const WORK: u64 = 5_000_000;

/// A claim file in which every name is known, used, and of the right sort.
///
/// It displays as the claim that was understood.
///
/// ```
/// use wasserproof::checks::claim_file::ClaimFile;
/// use wasserproof::checks::{Audit, Settings, Verdict};
///
/// let text = r#"
///     domain = { x = "[0, 1]" }
///     claim = "var(x, P) <= 0.24"
///     forall = { P = "distribution" }
/// "#;
/// let claim = ClaimFile::parse("variance", text)?.claim();
/// assert_eq!(Audit::new(Settings::default()).test(&claim).verdict, Verdict::Refuted);
/// # Ok::<(), wasserproof::expr::ParseError>(())
/// ```
#[derive(Clone)]
pub struct ClaimFile {
    id: String,
    text: String,
    title: String,
    source: Option<String>,
    norm: Norm,
    coordinates: Vec<String>,
    domain: Domain,
    fixed: Vec<usize>,
    variables: Vec<Variable>,
    definitions: Vec<Definition>,
    constants: Vec<Constant>,
    hypotheses: Vec<Comparison>,
    /// The claimed relations, each with the name of its part.
    lines: Vec<(String, Comparison)>,
    names: BTreeMap<String, (Symbol, Range<usize>)>,
    /// The numbers written in the file, near which a claim tends to change its behavior.
    landmarks: Vec<Ratio>,
    /// Relations between numbers at whose boundary a term changes its formula, as `abs(a - b)` does.
    seams: Vec<Comparison>,
    /// Whether it has an exponential or a wave, which the solvers cannot follow far out.
    is_transcendental: bool,
}

/// What a name stands for, by its index among its kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Symbol {
    Coordinate(usize),
    Variable(usize),
    Definition(usize),
    Constant(usize),
}

/// An entry of `[let]`.
#[derive(Clone)]
struct Definition {
    name: String,
    term: Syntax,
}

/// An entry of `[exists]`.
#[derive(Clone)]
struct Constant {
    name: String,
    /// The names on which it may depend.
    depends_on: Vec<Syntax>,
}

impl ClaimFile {
    /// Reads and checks a claim file. `id` names the claim, and is usually the file's stem.
    pub fn parse(id: &str, text: &str) -> Result<ClaimFile, ParseError> {
        let text = document::straighten(text);
        read::read(id, &text).map_err(|fault| fault.within(&text))
    }

    /// The claim, with one statement for each relation.
    pub fn claim(&self) -> Claim {
        self.claim_within(WORK)
    }

    /// The same claim with another budget at quick effort, in the units of [`crate::solve::solver::Accuracy::budget`].
    pub fn claim_within(&self, work: u64) -> Claim {
        let file = Arc::new(self.clone());
        let work = work / self.lines.len() as u64;
        let mut claim = Claim::new(&self.id, &self.title).method(&self.method());
        for (index, (name, relation)) in self.lines.iter().enumerate() {
            let line = Line::new(&file, index, (0..self.hypotheses.len()).collect(), work);
            let check = match line.constants.is_empty() {
                true => Check::from(line.search()),
                false => measured(move |lab| growth::measure(&line, lab)),
            };
            claim = claim.statement(name, &relation.to_string(), check);
        }
        claim.file = Some(self.text.clone());
        claim
    }

    fn symbol(&self, name: &str) -> Option<Symbol> {
        self.names.get(name).map(|(symbol, _)| *symbol)
    }

    /// The hypotheses, then the claimed relations.
    fn relations(&self) -> impl Iterator<Item = &Comparison> {
        self.hypotheses.iter().chain(self.lines.iter().map(|(_, relation)| relation))
    }

    /// The coordinates that mass can move along.
    fn moving(&self) -> impl Iterator<Item = usize> {
        (0..self.coordinates.len()).filter(|axis| !self.fixed.contains(axis))
    }
}
