//! The names that binders introduce, and the samples: where each is free, and where it may be used.

use itertools::Itertools;

use super::assertion::{Assertion, Symbol};
use super::terms::Binder;
use crate::expr::Fault;
use crate::expr::syntax::{Form, Phrase, Syntax};

/// A set of bound names and samples: bit i stands for the one with index i.
pub type Names = u64;
/// The most bound names and samples together. The last bit of a set is left for the constants of `[exists]`.
const MOST: usize = 63;

/// The name and the range of `v in RANGE`.
pub fn binding(term: &Syntax) -> Option<(&str, &Syntax)> {
    match (&term.form, term.children()) {
        (Form::Phrase(Phrase::In, _), [Syntax { form: Form::Name(name), .. }, range]) => Some((name, range)),
        _ => None,
    }
}

impl Assertion {
    /// Gives an index to each name that a binder introduces, and to each sample.
    pub(super) fn declare_bound_names(&mut self) -> Result<(), Fault> {
        let mut pending = self.written().collect_vec();
        let mut found = Vec::new();
        while let Some(term) = pending.pop() {
            pending.extend(term.children());
            found.extend(
                binding(term)
                    .map(|(name, range)| (name.to_owned(), term.children()[0].span.clone(), range.is_phrase())),
            );
        }
        for (name, span, is_number) in found.into_iter().sorted_by_key(|(_, span, _)| span.start) {
            let fault = |message: String| Err(Fault::new(&span, message).hint("give the binder another name"));
            match self.symbol(&name) {
                Some(Symbol::Bound(index)) if self.is_bound_number[index] == is_number => {}
                Some(Symbol::Bound(_)) => {
                    return fault(format!("`{name}` is a number in one binder and a function in another"));
                }
                Some(_) => return fault(format!("`{name}` is declared already, but a binder introduces its own name")),
                None if Syntax::names_infinity(&name) => return fault(format!("`{name}` cannot be a name")),
                None => {
                    let index = self.next_bit(&span, is_number)?;
                    self.names.insert(name, (Symbol::Bound(index), span));
                }
            }
        }
        for index in 0..self.definitions.len() {
            if self.binder(&self.definitions[index].term) == Some(Binder::Sample) {
                self.definitions[index].sample =
                    Some(self.next_bit(&self.definitions[index].term.span.clone(), false)?);
            }
        }
        Ok(())
    }

    fn next_bit(&mut self, span: &std::ops::Range<usize>, is_number: bool) -> Result<usize, Fault> {
        self.is_bound_number.push(is_number);
        let index = self.is_bound_number.len() - 1;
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
        for term in
            self.relations().flat_map(|relation| [&relation.left, &relation.right]).chain(ranges).chain(dependencies)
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
