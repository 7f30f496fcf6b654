//! Ranges on one instance, and the binders over those with finitely many members.

use itertools::Itertools;

use super::assertion::Symbol;
use super::evaluate::{Evaluated, Evaluator, Halt, undefined, unknown};
use super::terms::Binder;
use super::value::{Bound, Value};
use crate::checks::Stop;
use crate::expr::syntax::{Form, Phrase, Syntax};
use crate::expr::{Expr, Scope};
use crate::number::{Extended, Range, Ratio, Real};

/// The most whole numbers that one binder goes through.
pub const MAX_MEMBERS: i64 = 5_000;
/// Up to this many members a number stays a formula, which keeps it exact. Beyond, its enclosure is summed up.
const AS_FORMULA: usize = 24;
/// The bits kept of an irrational end.
const END_BITS: usize = 40;

/// A range whose ends may be known only as enclosures.
pub struct Ends {
    /// Every number in it belongs to the range.
    pub inner: Range,
    /// It holds every number that belongs to the range.
    pub outer: Range,
}

impl<'a> Evaluator<'a, '_> {
    /// The index of the name that a binder introduces, and its range.
    pub fn bound_by<'s>(&self, call: &'s Syntax) -> Evaluated<(usize, &'s Syntax)> {
        Ok(self.assertion.bound_by(call).ok_or_else(|| Stop::broken("a binder has no range"))?)
    }

    /// The ends of an interval or of some whole numbers.
    pub fn ends(&mut self, range: &Syntax) -> Evaluated<Ends> {
        let (lower, upper) = (self.number(&range.children()[0])?, self.number(&range.children()[1])?);
        let closed = if let Form::Phrase(Phrase::Interval(closed), _) = range.form { closed } else { [true; 2] };
        let is_whole = matches!(range.form, Form::Phrase(Phrase::Whole, _));
        let (lower, upper) = if is_whole { (lower.ceil(), upper.floor()) } else { (lower, upper) };
        let end = |end: &Real, is_up: bool| match if is_up { end.upper() } else { end.lower() } {
            Extended::Finite(value) if end.exact().is_none() && !is_whole => {
                if is_up { value.round_up(END_BITS) } else { value.round_down(END_BITS) }.into()
            }
            other => other.clone(),
        };
        let between = |is_inner: bool| {
            let range = Range::closed(end(&lower, is_inner), end(&upper, !is_inner));
            let range = if closed[0] { range } else { range.open_below() };
            if closed[1] { range } else { range.open_above() }
        };
        Ok(Ends { inner: between(true), outer: between(false) })
    }

    /// The members of a class.
    pub fn class(&mut self, syntax: &Syntax) -> Evaluated<Vec<Expr>> {
        let name = self.assertion.resolved(syntax);
        match self.assertion.symbol_of(name).and_then(|symbol| self.variable(symbol)) {
            Some(Value::Class(members)) => {
                let coordinates = &self.space.coordinates;
                self.show(
                    name,
                    format_args!("{{{}}}", members.iter().map(|member| member.named(coordinates)).format(", ")),
                );
                Ok(members.clone())
            }
            _ => Err(Stop::broken(format!("`{syntax}` is not a class")).into()),
        }
    }

    /// The members of a finite range, in order.
    pub fn members(&mut self, range: &Syntax) -> Evaluated<Vec<Expr>> {
        match &range.form {
            Form::Phrase(Phrase::Set, items) => {
                let mut members: Vec<(Expr, Real)> = Vec::new();
                for item in items {
                    let (member, value) = (self.lower(item)?, self.number(item)?);
                    match members.iter().find(|(_, known)| known.overlaps(&value)) {
                        None => members.push((member, value)),
                        Some((same, known))
                            if *same == member || known.lower() == value.upper() && known.upper() == value.lower() => {}
                        Some(_) => {
                            return Err(
                                self.out_of_reach("two members of its set cannot be told apart. Try rational ones")
                            );
                        }
                    }
                }
                Ok(members.into_iter().map(|(member, _)| member).collect())
            }
            Form::Phrase(..) => {
                let Ends { inner, outer } = self.ends(range)?;
                match (inner.lower().finite(), inner.upper().finite()) {
                    _ if outer.is_empty() => Ok(Vec::new()),
                    _ if inner != outer => {
                        Err(self.out_of_reach("an end of its range is too near a whole number. Try rational ends"))
                    }
                    (Some(first), Some(last)) if last - first < MAX_MEMBERS => {
                        Ok((0..).map(|step| first + step).take_while(|member| member <= last).map(Expr::from).collect())
                    }
                    (Some(_), Some(_)) => Err(Stop::too_large().into()),
                    _ => Err(self.out_of_reach(
                        "it ranges over infinitely many whole numbers. Try a range with a last value, such as 1..100",
                    )),
                }
            }
            _ => self.class(range),
        }
    }

    /// `sum`, `inf`, `sup`, `argmin` or `argmax`.
    pub fn over_range(&mut self, binder: Binder, call: &Syntax) -> Evaluated<Expr> {
        let (index, range) = self.bound_by(call)?;
        let (body, is_supremum) = (&call.children()[1], binder == Binder::Supremum);
        let members = match range.form {
            Form::Phrase(Phrase::Interval(_), _) => return self.extremum(call, index, range, is_supremum),
            Form::Phrase(Phrase::Ball, _) => return self.over_ball(call, body, if is_supremum { 1 } else { -1 }),
            Form::Phrase(Phrase::Vectors | Phrase::Simplex, _) => match self.deciding_vectors(call, is_supremum)? {
                Some(vectors) => vectors.into_iter().map(Bound::Vector).collect_vec(),
                None => return self.extremum_over_vectors(call, is_supremum),
            },
            Form::Phrase(Phrase::Whole, _)
                if matches!(binder, Binder::Infimum | Binder::Supremum)
                    && let Some(value) = self.without_last(call, if is_supremum { -1 } else { 1 })? =>
            {
                return self.term(value);
            }
            _ => self.members(range)?.into_iter().map(Bound::Term).collect_vec(),
        };
        let stays_formula = members.len() <= AS_FORMULA;
        let (mut terms, mut numbers) = (Vec::new(), Vec::new());
        for member in &members {
            let mark = self.mark();
            let term = self.with_bound(index, member.clone(), |evaluator| evaluator.lower(body))?;
            if stays_formula || !self.is_number(&term) || matches!(binder, Binder::Argmin | Binder::Argmax) {
                terms.push(term);
            } else {
                numbers.push(self.defined(&term)?);
                self.release(mark);
            }
        }
        let rest = match binder {
            Binder::Argmin | Binder::Argmax => return self.first_best(members, &terms, binder == Binder::Argmax),
            _ if numbers.is_empty() && !terms.is_empty() => None,
            Binder::Sum => Some(numbers.into_iter().sum()),
            Binder::Supremum => Some(numbers.iter().fold(-Real::INFINITY, |largest, number| largest.max(number))),
            _ => Some(numbers.iter().fold(Real::INFINITY, |least, number| least.min(number))),
        };
        terms.extend(rest.map(|rest| self.term(rest)).transpose()?);
        let joined = terms.into_iter().tree_reduce(|a, b| match binder {
            Binder::Sum => a + b,
            Binder::Supremum => a.max(b),
            _ => a.min(b),
        });
        joined.filter(Expr::is_within_limits).ok_or_else(|| Stop::too_large().into())
    }

    /// If whole numbers have a first and no last, the infimum of a term over them, or with a negative sign its supremum.
    ///
    /// Some members bound it from one side. From the other, the later ones are bounded as if they were any reals.
    fn without_last(&mut self, call: &Syntax, sign: i64) -> Evaluated<Option<Real>> {
        const FIRST: i64 = 100;
        const FAR: [isize; 5] = [10, 14, 20, 30, 60];
        let (index, range) = self.bound_by(call)?;
        let Ends { inner, outer } = self.ends(range)?;
        let Some(first) = inner.lower().finite().filter(|_| inner == outer && *inner.upper() == Extended::Infinity)
        else {
            return Ok(None);
        };
        let later = Range::closed(first + FIRST, Extended::Infinity);
        let rest =
            self.of_formula(call, sign, &[later], |names| Bound::Term(names[0].clone()))?.unwrap_or_else(unknown);
        let mut least = Real::INFINITY;
        for (count, step) in (0..FIRST).map(Ratio::from).chain(FAR.map(|bits| Ratio::dyadic(1, bits))).enumerate() {
            let (mark, is_far) = (self.mark(), count >= FIRST as usize);
            if is_far && least.is_at_most(&rest) {
                break;
            }
            match self.with_bound(index, Bound::Term((first + step).into()), |all| all.number(&call.children()[1])) {
                Ok(value) => least = least.min(value * sign),
                Err(Halt::Stop(Stop::Undefined(_) | Stop::Unmet(_))) if is_far => break,
                Err(halt) => return Err(halt),
            }
            self.release(mark);
        }
        self.obstacle = Some(
            "its range has no last value, and its later terms could not be bounded closely. Try a last value"
                .to_owned(),
        );
        Ok(Some(Real::between(least.lower().min(rest.lower()).clone(), least.upper().clone()) * sign))
    }

    /// The first member whose term is least, or largest.
    fn first_best(&mut self, mut members: Vec<Bound>, terms: &[Expr], is_largest: bool) -> Evaluated<Expr> {
        let values: Vec<Real> = terms.iter().map(|term| self.defined(term)).try_collect()?;
        let values = values.into_iter().map(|value| if is_largest { -value } else { value }).collect_vec();
        let best =
            values.iter().position_min_by_key(|value| value.upper()).ok_or_else(|| undefined("its range is empty"))?;
        let is_beaten = |other: usize| match other < best {
            true => values[best].is_below(&values[other]),
            false => terms[other] == terms[best] || values[best].is_at_most(&values[other]),
        };
        match (0..values.len()).all(is_beaten) {
            true if let Bound::Term(member) = members.swap_remove(best) => Ok(member),
            _ => Err(self.out_of_reach(
                "the enclosures of two members overlap, so it is not known which is best. Try a rational term",
            )),
        }
    }

    /// A whole number of at least 1, of things that are gone through one by one.
    pub fn count(&mut self, syntax: &Syntax) -> Evaluated<usize> {
        self.count_up_to(syntax, MAX_MEMBERS)
    }

    pub fn count_up_to(&mut self, syntax: &Syntax, most: i64) -> Evaluated<usize> {
        let count = self.number(syntax)?;
        let count = count.exact().filter(|count| count.is_integer() && count.is_positive());
        let count: &Ratio = count
            .ok_or_else(|| undefined("a length, an index or a number of draws is not a whole number from 1 up"))?;
        count
            .to_i64()
            .filter(|count| *count <= most)
            .map(|count| count as usize)
            .ok_or_else(|| Stop::too_large().into())
    }

    pub fn variable(&self, symbol: Symbol) -> Option<&'a Value> {
        if let Symbol::Variable(index) = symbol { Some(&self.values[index]) } else { None }
    }
}
