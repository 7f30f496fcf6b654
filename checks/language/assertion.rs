//! What a claim file asserts, as data: relations, with their variables, definitions and hypotheses.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::OnceLock;

use super::terms::{Binder, Signature, Sort};
use super::variable::Variable;
use crate::expr::Builtin;
use crate::expr::syntax::{Comparison, Form, Phrase, Syntax};
use crate::number::Ratio;
use crate::problem::Norm;
use crate::problem::continuous::Domain;

/// Some claimed relations in one setting, in which every name is known and of the right sort.
#[derive(Clone)]
pub struct Assertion {
    pub id: String,
    /// The norms, for each of which it is asserted.
    pub norms: Vec<Norm>,
    /// The entries of `domain`, of which a vector is one: their names, ranges and lengths, and those that are fixed.
    pub coordinates: Vec<String>,
    pub domain: Domain,
    pub lengths: Vec<Option<Syntax>>,
    /// The entries that range over a simplex, whose coordinates sum to 1.
    pub simplices: Vec<usize>,
    pub fixed: Vec<usize>,
    /// The factors by which moves in some entries count, the prices of changing others, and what cuts the domain.
    pub scales: Vec<(usize, Syntax)>,
    pub prices: Vec<(usize, Syntax)>,
    pub support: Vec<Comparison>,
    pub variables: Vec<Variable>,
    pub definitions: Vec<Definition>,
    pub constants: Vec<Constant>,
    pub hypotheses: Vec<Comparison>,
    /// The claimed relations, each with the name of its part.
    pub lines: Vec<(String, Comparison)>,
    pub names: BTreeMap<String, (Symbol, Range<usize>)>,
    /// For each name that a binder introduces, and then for each sample, its sort.
    pub bound_sorts: Vec<Sort>,
    /// The numbers written in the file, near which a claim tends to change its behavior.
    pub written_numbers: Vec<Ratio>,
    /// Relations between numbers at whose boundary a term changes its formula, as `abs(a - b)` does.
    pub breakpoints: Vec<Comparison>,
    /// Whether it has an exponential or a wave, which the solvers cannot follow far out.
    pub is_transcendental: bool,
}

/// What a name stands for, by its index among its kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Symbol {
    Coordinate(usize),
    Variable(usize),
    Definition(usize),
    Constant(usize),
    Bound(usize),
}

/// An entry of `[let]`.
#[derive(Clone)]
pub struct Definition {
    pub name: String,
    pub term: Syntax,
    /// If it is a sample, its index after the bound names.
    pub sample: Option<usize>,
    /// The bound names and samples that it mentions, a bit each.
    pub free: OnceLock<u64>,
    pub is_vector: OnceLock<bool>,
}

/// An entry of `[exists]`.
#[derive(Clone)]
pub struct Constant {
    pub name: String,
    /// The names on which it may depend.
    pub depends_on: Vec<Syntax>,
}

impl Assertion {
    pub fn symbol(&self, name: &str) -> Option<Symbol> {
        self.names.get(name).map(|(symbol, _)| *symbol)
    }

    /// The built-in term that a call names. The file's own names hide those that the language gained later.
    pub fn term(&self, name: &str) -> Option<&'static Signature> {
        Signature::named(name).filter(|term| !term.can_be_hidden() || self.symbol(name).is_none())
    }

    /// The built-in term that this is a call of.
    pub fn binder(&self, term: &Syntax) -> Option<Binder> {
        if let Form::Call(name, _) = &term.form { self.term(name).map(|term| term.binder) } else { None }
    }

    /// The file's own name that a term is, or is a call of.
    pub fn symbol_of(&self, term: &Syntax) -> Option<Symbol> {
        match &term.form {
            Form::Call(name, _) if Builtin::named(name).is_some() || self.term(name).is_some() => None,
            Form::Name(name) | Form::Call(name, _) => self.symbol(name),
            _ => None,
        }
    }

    /// What a name is defined as, through any further names. A sample keeps its name.
    pub fn resolved<'a>(&'a self, term: &'a Syntax) -> &'a Syntax {
        match (&term.form, self.symbol_of(term)) {
            (Form::Name(_), Some(Symbol::Definition(index))) if self.definitions[index].sample.is_none() => {
                self.resolved(&self.definitions[index].term)
            }
            _ => term,
        }
    }

    /// Whether a term is an optimum.
    pub fn calls_a_solver(&self, term: &Syntax) -> bool {
        use Binder::{Envelope, Lipschitz, Maximum, Minimum, Smoothness, Wasserstein, Worst};
        let range = term.children().first().and_then(|binding| binding.children().get(1));
        range.is_some_and(is_continuum)
            || matches!(
                self.binder(term),
                Some(Worst | Envelope | Wasserstein | Maximum | Minimum | Lipschitz | Smoothness)
            )
    }

    /// The sides of the relations, the definitions, and the ranges that hold terms.
    pub fn written(&self) -> impl Iterator<Item = &Syntax> {
        let sides = self.relations().flat_map(|relation| [&relation.left, &relation.right]);
        let ranges = self.variables.iter().filter_map(|variable| variable.values.terms());
        sides.chain(self.definitions.iter().map(|entry| &entry.term)).chain(ranges).chain(self.geometry())
    }

    /// The terms that make the domain and its distance.
    pub fn geometry(&self) -> impl Iterator<Item = &Syntax> + Clone {
        let factors = self.scales.iter().chain(&self.prices).map(|(_, term)| term);
        self.lengths.iter().flatten().chain(factors).chain(self.support.iter().flat_map(|cut| [&cut.left, &cut.right]))
    }

    /// Every term within some terms and the definitions that they use, each after its own parts.
    pub fn subterms<'a>(&'a self, terms: impl IntoIterator<Item = &'a Syntax>) -> Vec<&'a Syntax> {
        fn visit<'a>(assertion: &'a Assertion, term: &'a Syntax, opened: &mut [bool], found: &mut Vec<&'a Syntax>) {
            term.children().iter().for_each(|child| visit(assertion, child, opened, found));
            if let Some(Symbol::Definition(index)) = assertion.symbol_of(term)
                && !std::mem::replace(&mut opened[index], true)
            {
                visit(assertion, &assertion.definitions[index].term, opened, found);
            }
            found.push(term);
        }
        let (mut opened, mut found) = (vec![false; self.definitions.len()], Vec::new());
        terms.into_iter().for_each(|term| visit(self, term, &mut opened, &mut found));
        found
    }

    /// The hypotheses, then the claimed relations.
    pub fn relations(&self) -> impl Iterator<Item = &Comparison> {
        self.hypotheses.iter().chain(self.lines.iter().map(|(_, relation)| relation))
    }

    /// Whether a term is estimated, and not enclosed.
    pub fn is_estimate(&self, term: &Syntax) -> bool {
        matches!(self.binder(term), Some(Binder::Limit | Binder::Exponent | Binder::Normal)) || self.is_uniform(term)
    }

    /// Whether a term is the name of the uniform law.
    pub fn is_uniform(&self, term: &Syntax) -> bool {
        matches!(&term.form, Form::Name(name) if name.eq_ignore_ascii_case("uniform") && self.symbol(name).is_none())
    }

    /// Whether a term of a checked file is a vector.
    pub fn is_vector(&self, term: &Syntax) -> bool {
        match (&term.form, self.symbol_of(term)) {
            (Form::Negation(_) | Form::Operation(..), _) => term.children().iter().any(|part| self.is_vector(part)),
            (Form::Name(_), Some(symbol)) => self.names_a_vector(symbol),
            _ => false,
        }
    }

    pub fn names_a_vector(&self, symbol: Symbol) -> bool {
        match symbol {
            Symbol::Coordinate(entry) => self.lengths[entry].is_some(),
            Symbol::Variable(index) => self.variables[index].values.sort() == Sort::Vector,
            Symbol::Bound(index) => self.bound_sorts[index] == Sort::Vector,
            Symbol::Definition(index) => {
                *self.definitions[index].is_vector.get_or_init(|| self.is_vector(&self.definitions[index].term))
            }
            Symbol::Constant(_) => false,
        }
    }
}

/// Whether a range has a continuum of members, which cannot be gone through.
pub fn is_continuum(range: &Syntax) -> bool {
    match &range.form {
        Form::Phrase(Phrase::Vectors, parts) => is_continuum(&parts[0]),
        form => matches!(form, Form::Phrase(Phrase::Interval(_) | Phrase::Simplex | Phrase::Ball, _)),
    }
}
