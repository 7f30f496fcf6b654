//! The sorts of the terms that do not take a fixed list of arguments: binders, events, samples, vectors and built distributions.

use super::assertion::{Symbol, is_continuum};
use super::scope::binding;
use super::terms::{Binder, Signature, Sort};
use super::typing::Checker;
use super::variable::Values;
use crate::expr::Fault;
use crate::expr::syntax::{Form, Operator, Phrase, Syntax};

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
        let bound_as = |phrase: Phrase| {
            let is_so = matches!(arguments[0].form, Form::Phrase(written, _) if written == phrase);
            binding(&arguments[0]).filter(|_| is_so).map(|(_, range)| range)
        };
        Ok(Some(match (signature.binder, arguments) {
            (Binder::Limit, [_, body]) if let Some(target) = bound_as(Phrase::Tends) => {
                self.expect(target, Sort::Number).and_then(|_| self.expect(body, Sort::Number))?
            }
            (Binder::Exponent, [_, body])
                if let Some(range) = bound_as(Phrase::In)
                    && matches!(range.form, Form::Phrase(Phrase::Whole | Phrase::Interval(_), _)) =>
            {
                self.range(range).and_then(|_| self.expect(body, Sort::Number))?
            }
            (Binder::Limit, _) => return Err(miswritten().hint("as in limit(r -> 0, TERM) or limit(n -> inf, TERM)")),
            (Binder::Exponent, _) => return Err(miswritten().hint("as in exponent(n in 64..1024, TERM)")),
            (Binder::Dot, [first, second]) => self.entries(first)?.max(self.entries(second)?),
            (Binder::Norm | Binder::DualNorm, [vector]) => self.entries(vector)?,
            (Binder::Norm, [vector, order]) => self.expect(order, Sort::Number).and_then(|_| self.entries(vector))?,
            (Binder::Dot | Binder::Norm | Binder::DualNorm, _) => return Err(miswritten()),
            (binder @ (Binder::Infimum | Binder::Supremum | Binder::Sum | Binder::Argmin | Binder::Argmax), _) => {
                let (Some(range), [_, body]) = (bound_as(Phrase::In), arguments) else {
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
                self.expect(law, Sort::Density).map(|_| Sort::Number)?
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
                self.point(coordinates, Sort::Number)?;
                Sort::Distribution
            }
            (Binder::Pushforward, [law, maps @ ..]) => {
                in_domain(maps.len())?;
                self.point(maps, Sort::Function)?;
                self.expect(law, Sort::Distribution)?
            }
            _ => return Ok(None),
        }))
    }

    /// The sort of a range's members.
    pub fn range(&mut self, range: &Syntax) -> Result<Sort, Fault> {
        match &range.form {
            Form::Phrase(Phrase::Vectors | Phrase::Simplex, parts) => {
                parts[..parts.len() - 1].iter().try_for_each(|entries| self.range(entries).map(drop))?;
                self.expect(&parts[parts.len() - 1], Sort::Number).map(|_| Sort::Vector)
            }
            Form::Phrase(Phrase::Ball, parts) => {
                self.check_labels("ball", &range.span)?;
                parts[1..].iter().try_for_each(|number| self.expect(number, Sort::Number).map(drop))?;
                self.expect(&parts[0], Sort::Distribution)
            }
            Form::Phrase(_, terms) => terms.iter().try_fold(Sort::Number, |_, term| self.expect(term, Sort::Number)),
            _ => self.expect(range, Sort::Class).map(|_| Sort::Function),
        }
    }

    fn over_range(&mut self, binder: Binder, call: &Syntax, range: &Syntax, body: &Syntax) -> Result<Sort, Fault> {
        let (members, is_interval) = (self.range(range)?, is_continuum(range));
        match (binder, self.expect(body, Sort::Function)?) {
            (Binder::Sum | Binder::Argmin | Binder::Argmax, _) if is_interval => {
                Err(Fault::new(&range.span, "this range must be finite").hint("write whole numbers such as 1..n, a set such as {0, 1/2}, or a class"))
            }
            (Binder::Argmin | Binder::Argmax, _) if members == Sort::Vector => {
                Err(Fault::new(&range.span, "the best of some vectors is no term").hint("take inf or sup over them"))
            }
            (Binder::Argmin | Binder::Argmax, _) => self.expect(body, Sort::Number).map(|_| members),
            (_, Sort::Function) if is_interval => Err(Fault::new(&call.span, "over this range the term must be a number, but this one mentions a coordinate")
                .hint("bind the coordinates inside it, as in mean(f, P); for the dual's inner supremum write envelope(f, lam, k)")),
            (_, sort) => Ok(sort),
        }
    }

    /// The sort of a vector's entries.
    fn entries(&mut self, vector: &Syntax) -> Result<Sort, Fault> {
        Ok(self.expect(vector, Sort::VectorField)?.entries().unwrap_or(Sort::Number))
    }

    /// The sort of the coordinates of a point, which has a term for each entry of the domain.
    pub fn point(&mut self, terms: &[Syntax], wanted: Sort) -> Result<Sort, Fault> {
        let of_vector = if wanted == Sort::Number { Sort::Vector } else { Sort::VectorField };
        terms.iter().zip(&self.assertion.lengths).try_fold(Sort::Number, |sort, (term, length)| {
            let found = self.expect(term, if length.is_some() { of_vector } else { wanted })?;
            Ok(sort.max(found.entries().unwrap_or(found)))
        })
    }

    /// The sort of a number, a negation or an operation. Vectors have sums and multiples.
    pub fn arithmetic(&mut self, term: &Syntax) -> Result<Sort, Fault> {
        let (mut entries, mut vectors) = (Sort::Number, Vec::new());
        for part in term.children() {
            let sort = self.sort(part)?;
            entries = entries.max(Self::require(part, sort.entries().unwrap_or(sort), Sort::Function)?);
            vectors.push(sort.entries().is_some());
        }
        match (&term.form, &vectors[..]) {
            _ if !vectors.contains(&true) => Ok(entries),
            (Form::Negation(_), _)
            | (Form::Operation(Operator::Plus | Operator::Minus, _), [true, true])
            | (Form::Operation(Operator::Times | Operator::Over, _), [true, false])
            | (Form::Operation(Operator::Times, _), [false, true]) => {
                Ok(if entries == Sort::Number { Sort::Vector } else { Sort::VectorField })
            }
            _ => Err(Fault::new(&term.span, "vectors can only be added, subtracted and multiplied by a number")
                .hint("write dot(v, w) for an inner product, norm(v)^2 for a square, and v[i] for an entry")),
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
