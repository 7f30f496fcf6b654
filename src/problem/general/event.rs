//! Events: relations between functions of the coordinates, joined by `and`, `or` and `not`.

use serde::{Deserialize, Serialize};

use crate::expr::Expr;
use crate::expr::syntax::Sign;
use crate::number::{Ratio, Real};

/// A set of points. It is closed where it says ≤, and open where it denies that.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Event {
    /// The function is at most 0.
    Nonpositive(Expr),
    /// The event fails.
    Not(Box<Event>),
    /// All of the events hold.
    All(Vec<Event>),
    /// At least one holds.
    Any(Vec<Event>),
}

impl Event {
    /// `left ≤ right`.
    pub fn at_most(left: impl Into<Expr>, right: impl Into<Expr>) -> Event {
        Event::Nonpositive(left.into() - right)
    }

    /// `left < right`.
    pub fn less(left: impl Into<Expr>, right: impl Into<Expr>) -> Event {
        !Event::at_most(right, left)
    }

    /// `left = right`.
    pub fn equal(left: impl Into<Expr>, right: impl Into<Expr>) -> Event {
        let (left, right) = (left.into(), right.into());
        Event::All(vec![Event::at_most(&left, &right), Event::at_most(right, left)])
    }

    /// Two terms with any sign between them.
    pub(crate) fn compare(left: Expr, sign: Sign, right: Expr) -> Event {
        match sign {
            Sign::Less => Event::less(left, right),
            Sign::AtMost => Event::at_most(left, right),
            Sign::Equal => Event::equal(left, right),
            Sign::AtLeast => Event::at_most(right, left),
            Sign::Greater => Event::less(right, left),
        }
    }

    /// The indicator at a point: 0 or 1, or [0, 1] if the enclosures cannot decide. It is undefined where a term is.
    pub fn indicator(&self, point: &[Ratio]) -> Real {
        match self {
            Event::Nonpositive(term) => match term.at(point) {
                value if !value.is_defined() => value,
                value if value.is_at_most(0) => Real::ONE,
                value if (-&value).is_below(0) => Real::ZERO,
                _ => Real::ZERO.hull(&Real::ONE),
            },
            Event::Not(inner) => 1 - inner.indicator(point),
            Event::All(parts) => parts.iter().fold(Real::ONE, |all, part| all.min(part.indicator(point))),
            Event::Any(parts) => parts.iter().fold(Real::ZERO, |any, part| any.max(part.indicator(point))),
        }
    }

    /// The functions that it compares with 0.
    pub(crate) fn terms(&self) -> Vec<&Expr> {
        match self {
            Event::Nonpositive(term) => vec![term],
            Event::Not(inner) => inner.terms(),
            Event::All(parts) | Event::Any(parts) => parts.iter().flat_map(Event::terms).collect(),
        }
    }

    /// The event with each coordinate replaced by the term at its index.
    pub fn substitute(&self, coordinates: &[Expr]) -> Event {
        let each = |parts: &[Event]| parts.iter().map(|part| part.substitute(coordinates)).collect();
        match self {
            Event::Nonpositive(term) => Event::Nonpositive(term.substitute(coordinates)),
            Event::Not(inner) => !inner.substitute(coordinates),
            Event::All(parts) => Event::All(each(parts)),
            Event::Any(parts) => Event::Any(each(parts)),
        }
    }
}

impl std::ops::Not for Event {
    type Output = Event;

    fn not(self) -> Event {
        match self {
            Event::Not(inner) => *inner,
            event => Event::Not(event.into()),
        }
    }
}
