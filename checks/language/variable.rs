//! The variables of `[forall]`, and what each ranges over.

use itertools::Itertools;

use super::document::Entry;
use super::family::Family;
use crate::expr::Fault;
use crate::number::{Extended, Range};

/// The most atoms in a distribution.
pub const MAX_ATOMS: usize = 5;
/// The largest finite Wasserstein order that is searched in a range without an upper end.
const LARGEST_ORDER: i64 = 10;

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub values: Values,
    /// Whether it is the order of a Wasserstein distance somewhere.
    pub is_order: bool,
}

#[derive(Clone)]
pub enum Values {
    /// The range, and whether it was written as closed at infinity.
    Interval(Range, bool),
    Set(Vec<Extended>),
    Distributions,
    Functions(Family),
}

impl Values {
    pub fn parse(entry: &Entry) -> Result<Values, Fault> {
        const FORMS: &str = "write an interval such as \"(0, 1]\" or a set such as \"{1, 2, 5/2}\", in quotes";
        let text = entry.text("(0, 1]").map_err(|fault| fault.hint(FORMS))?.trim();
        let unreadable =
            |cause: String| entry.fault(cause).hint("the ends are numbers; put any other bound in `assume`");
        if let Some(members) = text.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) {
            let members: Result<Vec<Extended>, _> = members.split(',').map(str::parse).collect();
            let members = members.map_err(|error| entry.fault(error.to_string()).hint(FORMS))?;
            return Ok(Values::Set(members.into_iter().unique().collect()));
        } else if text.starts_with(['[', '(']) {
            let range = text.parse::<Range>().map_err(|error| unreadable(error.to_string()))?;
            let to_infinity = text.ends_with(']') && *range.upper() == Extended::Infinity;
            return Ok(Values::Interval(range, to_infinity));
        }
        let word = text.to_lowercase().replace([' ', '_', '–', '−'], "-");
        let functions = Family::NAMED.map(|(name, family)| (name, Values::Functions(family)));
        let named: Vec<_> = [("distribution", Values::Distributions)].into_iter().chain(functions).collect();
        let fault = entry.fault(format!("`{}` cannot range over `{text}`", entry.key));
        match named.iter().find(|(name, _)| *name == word) {
            Some((_, values)) => Ok(values.clone()),
            None if ["real", "positive", "r"].contains(&&*word) || !word.starts_with(char::is_alphabetic) => {
                Err(fault.hint(FORMS))
            }
            None => Err(fault.suggest(&word, named.iter().map(|(name, _)| *name))),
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
            Values::Distributions => format!("{name}, a distribution, searched up to {MAX_ATOMS} atoms"),
            Values::Functions(family) => format!("{name}, {}", family.describe(dimension)),
        }
    }
}
