//! Intervals of the real line with open or closed ends.

use std::fmt;
use std::str::FromStr;

use super::{Extended, NumberError, Ratio};

/// Why a text is not a range.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RangeError {
    /// The brackets or the comma are missing.
    #[error("`{0}` is not a range; write one such as [0, 1], (0, 1] or (-inf, inf)")]
    Malformed(String),
    /// No number lies in the range.
    #[error("the range `{0}` is empty")]
    Empty(String),
    /// An end is not a number.
    #[error(transparent)]
    Number(#[from] NumberError),
}

/// The numbers between two ends, written as `[0, 1]`, `(0, 1]` or `(-inf, inf)`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Range {
    lower: Extended,
    upper: Extended,
    open: [bool; 2],
}

impl Range {
    /// The range with both ends included, unless they are infinite.
    pub fn closed(lower: impl Into<Extended>, upper: impl Into<Extended>) -> Range {
        let (lower, upper) = (lower.into(), upper.into());
        let open = [&lower, &upper].map(|end| end.finite().is_none());
        Range { lower, upper, open }
    }

    /// The same range without its lower end.
    pub fn open_below(self) -> Range {
        Range { open: [true, self.open[1]], ..self }
    }

    /// The same range without its upper end.
    pub fn open_above(self) -> Range {
        Range { open: [self.open[0], true], ..self }
    }

    /// The lower end.
    pub fn lower(&self) -> &Extended {
        &self.lower
    }

    /// The upper end.
    pub fn upper(&self) -> &Extended {
        &self.upper
    }

    /// Whether no number lies in the range.
    pub fn is_empty(&self) -> bool {
        self.lower > self.upper || self.lower == self.upper && self.open.contains(&true)
    }

    /// Whether a number lies in the range.
    pub fn contains(&self, value: &Ratio) -> bool {
        let value = Extended::from(value);
        let precedes = |a: &Extended, b: &Extended, open: bool| if open { a < b } else { a <= b };
        precedes(&self.lower, &value, self.open[0]) && precedes(&value, &self.upper, self.open[1])
    }

    /// The smallest range that contains both.
    pub fn hull(&self, other: &Range) -> Range {
        let (lower, open_below) = (&self.lower, self.open[0]).min((&other.lower, other.open[0]));
        let (upper, closed_above) = (&self.upper, !self.open[1]).max((&other.upper, !other.open[1]));
        Range { lower: lower.clone(), upper: upper.clone(), open: [open_below, !closed_above] }
    }
}

impl FromStr for Range {
    type Err = RangeError;

    fn from_str(text: &str) -> Result<Range, RangeError> {
        let text = text.trim();
        let inside = text.strip_prefix(['[', '(']).and_then(|rest| rest.strip_suffix([']', ')']));
        let ends = inside.and_then(|inside| inside.split_once(','));
        let (lower, upper) = ends.ok_or_else(|| RangeError::Malformed(text.to_owned()))?;
        let mut range = Range::closed(lower.parse::<Extended>()?, upper.parse::<Extended>()?);
        range.open[0] |= text.starts_with('(');
        range.open[1] |= text.ends_with(')');
        if range.is_empty() { Err(RangeError::Empty(text.to_owned())) } else { Ok(range) }
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (left, right) = (if self.open[0] { '(' } else { '[' }, if self.open[1] { ')' } else { ']' });
        write!(f, "{left}{}, {}{right}", self.lower, self.upper)
    }
}
