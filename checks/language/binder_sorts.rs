//! The sorts of the terms that do not take a fixed list of arguments: binders, events, samples and built distributions.

use super::assertion::Symbol;
use super::scope::binding;
use super::terms::{Binder, Signature, Sort};
use super::typing::Checker;
use super::variable::Values;
use crate::expr::Fault;
use crate::expr::syntax::{Form, Phrase, Syntax};

impl Checker<'_> {
    /// The sort of such a term; none for any other.
    pub fn irregular(&mut self, signature: &Signature, call: &Syntax) -> Result<Option<Sort>, Fault> {
        let (assertion, arguments) = (self.assertion, call.children());
        let miswritten = || Fault::arguments(call, signature.name, signature.parameters);
        let in_domain = |count: usize| match assertion.coordinates.len() {
            0 => Err(assertion.missing_domain(&call.head())),
            dimension if dimension == count => Ok(()),
            _ => Err(miswritten().hint(format!("give one term for each of {}", assertion.coordinates.join(", ")))),
        };
        Ok(Some(match (signature.binder, arguments) {
            (binder @ (Binder::Infimum | Binder::Supremum | Binder::Sum | Binder::Argmin | Binder::Argmax), _) => {
                let (Some((_, range)), [_, body]) = (binding(&arguments[0]), arguments) else {
                    let example = format!(
                        "as in {}(i in 1..n, TERM); over the domain, write maximum(f) or minimum(f)",
                        signature.name
                    );
                    return Err(miswritten().hint(example));
                };
                self.over_range(binder, call, range, body)?
            }
            (Binder::Indicator, [event]) => self.event(event)?,
            (Binder::Probability, [event]) if self.event(event)? == Sort::Function => {
                return Err(Fault::new(&event.span, "this event mentions a coordinate, so it needs a distribution")
                    .hint("write prob(EVENT, P)"));
            }
            (Binder::Probability, [event]) => self.averaged(call, event)?,
            (Binder::Probability, [event, law]) => {
                self.event(event)?;
                self.expect(law, Sort::Distribution).map(|_| Sort::Number)?
            }
            (Binder::Expectation, [term]) => self.expect(term, Sort::Number).and_then(|_| self.averaged(call, term))?,
            (Binder::Expectation, _) => return Err(miswritten().hint("under a distribution, write mean(f, P)")),
            (Binder::Indicator | Binder::Probability, _) => return Err(miswritten()),
            (Binder::Sample, _) if !assertion.definitions.iter().any(|entry| std::ptr::eq(&entry.term, call)) => {
                return Err(Fault::new(&call.span, "a sample needs a name of its own")
                    .hint("put S = \"sample(P, n)\" under [let]"));
            }
            (Binder::Rademacher, [_, sample])
                if self.expect(sample, Sort::Distribution).is_ok() && !self.has_draws(sample) =>
            {
                return Err(Fault::new(&sample.span, "this distribution has no draws to give signs to")
                    .hint("use a sample(P, n), or a variable over \"empirical(n)\""));
            }
            (Binder::Dirac, coordinates) => {
                in_domain(coordinates.len())?;
                coordinates.iter().try_for_each(|term| self.expect(term, Sort::Number).map(drop))?;
                Sort::Distribution
            }
            (Binder::Pushforward, [law, maps @ ..]) => {
                in_domain(maps.len())?;
                maps.iter().try_for_each(|map| self.expect(map, Sort::Function).map(drop))?;
                self.expect(law, Sort::Distribution)?
            }
            _ => return Ok(None),
        }))
    }

    /// The sort of a range's members.
    pub fn range(&mut self, range: &Syntax) -> Result<Sort, Fault> {
        match &range.form {
            Form::Phrase(_, terms) => terms.iter().try_fold(Sort::Number, |_, term| self.expect(term, Sort::Number)),
            _ => self.expect(range, Sort::Class).map(|_| Sort::Function),
        }
    }

    fn over_range(&mut self, binder: Binder, call: &Syntax, range: &Syntax, body: &Syntax) -> Result<Sort, Fault> {
        let (members, is_interval) = (self.range(range)?, matches!(range.form, Form::Phrase(Phrase::Interval(_), _)));
        match (binder, self.expect(body, Sort::Function)?) {
            (Binder::Sum | Binder::Argmin | Binder::Argmax, _) if is_interval => {
                Err(Fault::new(&range.span, "this range must be finite").hint("write whole numbers such as 1..n, a set such as {0, 1/2}, or a class"))
            }
            (Binder::Argmin | Binder::Argmax, _) => self.expect(body, Sort::Number).map(|_| members),
            (_, Sort::Function) if is_interval => Err(Fault::new(&call.span, "over an interval the term must be a number, but this one mentions a coordinate")
                .hint("bind the coordinates inside it, as in mean(f, P); for the dual's inner supremum write envelope(f, lam, k)")),
            (_, sort) => Ok(sort),
        }
    }

    /// A function if the event mentions a coordinate, and else a number.
    fn event(&mut self, event: &Syntax) -> Result<Sort, Fault> {
        match &event.form {
            Form::Phrase(Phrase::Compare(_) | Phrase::Unequal, sides) => self.combined(sides),
            Form::Phrase(Phrase::And | Phrase::Or | Phrase::Not, parts) => {
                parts.iter().try_fold(Sort::Number, |sort, part| Ok(sort.max(self.event(part)?)))
            }
            _ => Err(Fault::new(&event.span, "this is a term, where an event belongs")
                .hint("compare two terms, as in f > 0")),
        }
    }

    /// An average over no sample at all is a slip.
    fn averaged(&self, call: &Syntax, argument: &Syntax) -> Result<Sort, Fault> {
        match self.assertion.free(argument) & self.assertion.samples() {
            0 => Err(Fault::new(&call.span, "this averages over samples, but mentions none that is still random")
                .hint("define one under [let], as in S = \"sample(P, n)\"; for a plain event write indicator(EVENT)")),
            _ => Ok(Sort::Number),
        }
    }

    fn has_draws(&self, law: &Syntax) -> bool {
        match self.assertion.symbol_of(self.assertion.resolved(law)) {
            Some(Symbol::Variable(index)) => matches!(self.assertion.variables[index].values, Values::Empirical(_)),
            symbol => symbol.is_some(),
        }
    }
}
