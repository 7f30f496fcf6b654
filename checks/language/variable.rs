//! The variables of `[forall]`, and what each ranges over.

use itertools::Itertools;

use super::document::Entry;
use super::family::Family;
use super::terms::Sort;
use crate::expr::Fault;
use crate::expr::syntax::{Form, Phrase, Syntax};
use crate::number::{Extended, Range};

/// The most atoms in a distribution, and the most in all but a few of those that are drawn.
pub const MAX_ATOMS: usize = 12;
pub const USUAL_ATOMS: usize = 5;
/// The most members of a class.
pub const MAX_MEMBERS: usize = 6;
/// The most entries of a vector, and draws of an empirical distribution.
pub const MAX_LENGTH: usize = 64;
/// The largest finite Wasserstein order that is searched in a range without an upper end.
const LARGEST_ORDER: i64 = 10;

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub values: Values,
    /// Whether it is the order of a Wasserstein distance or of a norm somewhere.
    pub is_order: bool,
}

#[derive(Clone)]
pub enum Values {
    /// The range, and whether it was written as closed at infinity.
    Interval(Range, bool),
    Set(Vec<Extended>),
    /// Whole numbers, or an interval with a term for an end.
    Between(Syntax),
    /// A power of an interval or of a set, or a simplex.
    Vectors(Syntax),
    Distributions,
    /// Distributions of this many equally weighted draws.
    Empirical(Syntax),
    Functions(Family),
    Class(Family),
}

impl Values {
    pub fn parse(entry: &Entry) -> Result<Values, Fault> {
        const FORMS: &str = "write an interval such as \"(0, 1]\", whole numbers such as \"1..20\" or a set such as \"{1, 2, 5/2}\", in quotes";
        let text = entry.text("(0, 1]").map_err(|fault| fault.hint(FORMS))?.trim();
        let is_literal = |end: &Syntax| end.to_string().parse::<Extended>().is_ok();
        let range = entry.parsed(Syntax::parse_range);
        match range.as_ref().map(|range| (range, &range.form)) {
            Ok((range, Form::Phrase(Phrase::Whole, _))) => return Ok(Values::Between(range.clone())),
            Ok((range, Form::Phrase(Phrase::Vectors | Phrase::Simplex, _))) => {
                return Ok(Values::Vectors(range.clone()));
            }
            Ok((_, Form::Phrase(Phrase::Ball, _))) => {
                return Err(entry
                    .fault("a ball stands only after `in`, as in sup(Q in ball(P, r, 1), TERM)")
                    .hint("here write Q = \"distribution\", and assume = [\"wasserstein(Q, P, 1) <= r\"]"));
            }
            Ok((range, Form::Phrase(Phrase::Interval(_), ends)))
                if text.parse::<Range>().is_err() && !ends.iter().all(is_literal) =>
            {
                return Ok(Values::Between(range.clone()));
            }
            Ok((_, Form::Call(name, draws))) if name.eq_ignore_ascii_case("empirical") && draws.len() == 1 => {
                return Ok(Values::Empirical(draws[0].clone()));
            }
            Err(fault) if text.contains("..") && !text.starts_with('{') => return Err(fault.clone()),
            _ => {}
        }
        if let Some(members) = text.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) {
            let members: Result<Vec<Extended>, _> = members.split(',').map(str::parse).collect();
            let members = members.map_err(|error| entry.fault(error.to_string()).hint(FORMS))?;
            return Ok(Values::Set(members.into_iter().unique().collect()));
        } else if text.starts_with(['[', '(']) {
            let range = text.parse::<Range>().map_err(|error| entry.fault(error.to_string()).hint(FORMS))?;
            let to_infinity = text.ends_with(']') && *range.upper() == Extended::Infinity;
            return Ok(Values::Interval(range, to_infinity));
        }
        let word = text.to_lowercase().replace([' ', '_', '–', '−'], "-");
        let class =
            word.strip_prefix("class-of-").and_then(|word| Family::NAMED.iter().find(|(name, _)| *name == word));
        if let Some((_, family)) = class {
            return Ok(Values::Class(*family));
        }
        let functions = Family::NAMED.map(|(name, family)| (name, Values::Functions(family)));
        let named: Vec<_> = [("distribution", Values::Distributions)].into_iter().chain(functions).collect();
        let fault = entry.fault(format!("`{}` cannot range over `{text}`", entry.key));
        match named.iter().find(|(name, _)| *name == word) {
            Some((_, values)) => Ok(values.clone()),
            None if ["real", "positive", "r"].contains(&&*word) || !word.starts_with(char::is_alphabetic) => {
                Err(fault.hint(FORMS))
            }
            None => {
                Err(fault.suggest(&word, named.iter().map(|(name, _)| *name).chain(["empirical(n)", "class of any"])))
            }
        }
    }

    pub fn sort(&self) -> Sort {
        match self {
            Values::Interval(..) | Values::Set(_) | Values::Between(_) => Sort::Number,
            Values::Distributions | Values::Empirical(_) => Sort::Distribution,
            Values::Vectors(_) => Sort::Vector,
            Values::Functions(_) => Sort::Function,
            Values::Class(_) => Sort::Class,
        }
    }

    /// The range or the length, where that is written with terms.
    pub fn terms(&self) -> Option<&Syntax> {
        if let Values::Between(terms) | Values::Vectors(terms) | Values::Empirical(terms) = self {
            Some(terms)
        } else {
            None
        }
    }
}

impl Variable {
    /// The finite values that are searched, if it ranges over an interval.
    pub fn range(&self) -> Option<Range> {
        let Values::Interval(range, _) = &self.values else { return None };
        let largest = Extended::from(LARGEST_ORDER);
        let Some(lower) = range.lower().finite().filter(|lower| **lower < LARGEST_ORDER) else {
            return Some(range.clone());
        };
        Some(match Range::closed(lower, largest.clone()) {
            _ if !self.is_order || *range.upper() <= largest => range.clone(),
            capped if range.contains(lower) => capped,
            capped => capped.open_below(),
        })
    }

    /// Whether it is an order whose interval includes ∞.
    pub fn may_be_infinite(&self) -> bool {
        self.is_order && matches!(self.values, Values::Interval(_, true))
    }

    /// The key that says whether such an order is ∞.
    pub fn finiteness(&self) -> String {
        format!("{} is", self.name)
    }

    pub fn describe(&self, dimension: usize) -> String {
        let name = &self.name;
        match &self.values {
            Values::Interval(range, _) => {
                let infinity = if self.may_be_infinite() { " or inf" } else { "" };
                let searched = self.range().filter(|searched| searched != range);
                let searched = searched.map(|range| format!(", searched up to {}", range.upper())).unwrap_or_default();
                format!("{name} in {range}{infinity}{searched}")
            }
            Values::Set(members) => format!("{name} in {{{}}}", members.iter().format(", ")),
            Values::Between(range) | Values::Vectors(range) => format!("{name} in {range}"),
            Values::Empirical(draws) => format!("{name}, a distribution of {draws} equally weighted draws"),
            Values::Class(family) => {
                format!("{name}, a class, searched up to {MAX_MEMBERS} members, each {}", family.describe(dimension))
            }
            Values::Distributions => format!("{name}, a distribution, searched up to {MAX_ATOMS} atoms"),
            Values::Functions(family) => format!("{name}, {}", family.describe(dimension)),
        }
    }
}
