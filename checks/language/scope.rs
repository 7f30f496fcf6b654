//! The names that binders introduce, and the samples: where each is free, and where it may be used.

use std::ops::Range;

use itertools::Itertools;

use super::assertion::{Assertion, Symbol};
use super::terms::{Binder, Sort};
use crate::expr::Fault;
use crate::expr::syntax::{Comparison, Form, Phrase, Syntax};

/// A set of bound names and samples: bit i stands for the one with index i.
pub type Names = u64;
/// The most bound names and samples together. The last bit of a set is left for the constants of `[exists]`.
const MOST: usize = 63;

/// The name and the range of `v in RANGE`, or the name and the target of `v -> a`.
pub fn binding(term: &Syntax) -> Option<(&str, &Syntax)> {
    match (&term.form, term.children()) {
        (Form::Phrase(Phrase::In | Phrase::Tends, _), [Syntax { form: Form::Name(name), .. }, range]) => {
            Some((name, range))
        }
        _ => None,
    }
}

/// The names that are bound within some terms, with their places and sorts, in the order of the file.
fn bindings(mut pending: Vec<&Syntax>) -> Vec<(String, Range<usize>, Sort)> {
    let mut found = Vec::new();
    while let Some(term) = pending.pop() {
        pending.extend(term.children());
        let Some((name, range)) = binding(term) else { continue };
        let sort = match (&term.form, &range.form) {
            (_, Form::Phrase(Phrase::Vectors | Phrase::Simplex, _)) => Sort::Vector,
            (_, Form::Phrase(Phrase::Ball, _)) => Sort::Distribution,
            (_, Form::Phrase(..)) | (Form::Phrase(Phrase::Tends, _), _) => Sort::Number,
            _ => Sort::Function,
        };
        found.push((name.to_owned(), term.children()[0].span.clone(), sort));
    }
    found.into_iter().sorted_by_key(|(_, span, _)| span.start).collect()
}

impl Assertion {
    /// Gives an index to each name that a binder introduces, and to each sample.
    ///
    /// A definition that is inherited but unused may mention a name that only `replaced` relations bind.
    pub(super) fn declare_bound_names(&mut self, replaced: &[Comparison]) -> Result<(), Fault> {
        let inherited = bindings(replaced.iter().flat_map(|relation| [&relation.left, &relation.right]).collect());
        for (name, span, sort) in bindings(self.written().collect()) {
            let fault = |message: String| Err(Fault::new(&span, message).hint("give the binder another name"));
            match self.symbol(&name) {
                Some(Symbol::Bound(index)) if self.bound_sorts[index] == sort => {}
                Some(Symbol::Bound(_)) => {
                    return fault(format!("`{name}` stands for different kinds of thing in two binders"));
                }
                Some(_) => return fault(format!("`{name}` is declared already, but a binder introduces its own name")),
                None if Syntax::names_infinity(&name) => return fault(format!("`{name}` cannot be a name")),
                None => self.declare_bound(name, span, sort)?,
            }
        }
        for (name, span, sort) in inherited {
            if self.symbol(&name).is_none() {
                self.declare_bound(name, span, sort)?;
            }
        }
        for index in 0..self.definitions.len() {
            if self.binder(&self.definitions[index].term) == Some(Binder::Sample) {
                self.definitions[index].sample =
                    Some(self.next_bit(&self.definitions[index].term.span.clone(), Sort::Distribution)?);
            }
        }
        Ok(())
    }

    fn declare_bound(&mut self, name: String, span: Range<usize>, sort: Sort) -> Result<(), Fault> {
        let index = self.next_bit(&span, sort)?;
        self.names.insert(name, (Symbol::Bound(index), span));
        Ok(())
    }

    fn next_bit(&mut self, span: &Range<usize>, sort: Sort) -> Result<usize, Fault> {
        self.bound_sorts.push(sort);
        let index = self.bound_sorts.len() - 1;
        if index < MOST {
            Ok(index)
        } else {
            Err(Fault::new(span, format!("there may be at most {MOST} bound names and samples")))
        }
    }

    /// The index of the name that a binder such as `inf` introduces, and its range.
    pub fn bound_by<'s>(&self, call: &'s Syntax) -> Option<(usize, &'s Syntax)> {
        let (name, range) = binding(call.children().first()?)?;
        if let Some(Symbol::Bound(index)) = self.symbol(name) { Some((index, range)) } else { None }
    }

    pub fn samples(&self) -> Names {
        self.definitions.iter().filter_map(|definition| definition.sample).map(|index| 1 << index).sum()
    }

    /// Whether a call averages over the samples that it mentions.
    pub fn averages(&self, call: &Syntax) -> bool {
        matches!((self.binder(call), call.children()), (Some(Binder::Expectation | Binder::Probability), [_]))
    }

    /// The bound names and samples that a term mentions, and does not bind itself.
    pub fn free(&self, term: &Syntax) -> Names {
        if let (Some((index, range)), [_, body]) = (self.bound_by(term), term.children()) {
            return self.free(range) | self.free(body) & !(1 << index);
        }
        let own = match self.symbol_of(term) {
            Some(Symbol::Bound(index)) => 1 << index,
            Some(Symbol::Definition(index)) => {
                let definition = &self.definitions[index];
                *definition
                    .free
                    .get_or_init(|| self.free(&definition.term) | definition.sample.map_or(0, |index| 1 << index))
            }
            _ => 0,
        };
        let all = term.children().iter().fold(own, |names, child| names | self.free(child));
        if self.averages(term) { all & !self.samples() } else { all }
    }

    /// Refuses a name that is used outside its binder, or bound again inside it. The sorts must have been checked.
    pub(super) fn check_scopes(&self) -> Result<(), Fault> {
        let dependencies = self.constants.iter().flat_map(|constant| &constant.depends_on);
        let ranges = self.variables.iter().filter_map(|variable| variable.values.terms());
        for term in self
            .relations()
            .flat_map(|relation| [&relation.left, &relation.right])
            .chain(ranges)
            .chain(self.geometry())
            .chain(dependencies)
        {
            let index = self.free(term).trailing_zeros() as usize;
            let sample = self.definitions.iter().find(|definition| definition.sample == Some(index));
            if let Some(sample) = sample {
                return Err(Fault::new(
                    &term.span,
                    format!("the sample `{}` is random, but nothing averages over it here", sample.name),
                )
                .hint("put it inside prob(EVENT) or expect(TERM)"));
            } else if let Some((name, _)) = self.names.iter().find(|(_, (symbol, _))| *symbol == Symbol::Bound(index)) {
                return Err(Fault::new(&term.span, format!("`{name}` is used outside its binder"))
                    .hint("a binder's name holds only in its last argument, and in the definitions used there"));
            }
        }
        for call in self.subterms(self.written()) {
            let Some((index, _)) = self.bound_by(call) else { continue };
            let inside = self.subterms(&call.children()[1..]);
            if let Some(inner) =
                inside.iter().find(|inner| self.bound_by(inner).is_some_and(|(other, _)| other == index))
            {
                return Err(Fault::new(&inner.children()[0].span, "this name is bound already by a binder around it")
                    .hint("give one of them another name"));
            }
        }
        Ok(())
    }
}
