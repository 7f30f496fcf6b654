//! Problems on a continuous domain.

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Distribution, Ground, Norm, Point};
use crate::expr::Expr;
use crate::number::{self, Extended, NumberError, Ratio};

/// The most coordinates that a problem may have.
pub const MAX_DIMENSION: usize = 200;
/// The most combinations of labels that a domain may have.
pub const MAX_LABELINGS: usize = 4096;

/// Why a text is not a range.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RangeError {
    /// The text is not an interval, or is an empty one.
    #[error(transparent)]
    Interval(#[from] number::RangeError),
    /// A finite end is left out.
    #[error("`{0}` leaves out a finite end, but a domain is closed; use a square bracket")]
    Open(String),
    /// A label is not a number.
    #[error(transparent)]
    Number(#[from] NumberError),
}

/// The values that one coordinate can take.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Range {
    /// An interval, a half-line or the line. Its finite ends belong to it.
    Interval {
        /// The lower end.
        lower: Extended,
        /// The upper end.
        upper: Extended,
    },
    /// A finite set.
    Labels(Vec<Ratio>),
}

impl Range {
    /// The whole line.
    pub const LINE: Range = Range::Interval { lower: Extended::NegativeInfinity, upper: Extended::Infinity };

    /// The numbers between two ends.
    pub fn between(lower: impl Into<Extended>, upper: impl Into<Extended>) -> Range {
        Range::Interval { lower: lower.into(), upper: upper.into() }
    }

    /// The infimum.
    pub fn lower(&self) -> Extended {
        match self {
            Range::Interval { lower, .. } => lower.clone(),
            Range::Labels(labels) => labels.iter().min().map_or(Extended::Infinity, Extended::from),
        }
    }

    /// The supremum.
    pub fn upper(&self) -> Extended {
        match self {
            Range::Interval { upper, .. } => upper.clone(),
            Range::Labels(labels) => labels.iter().max().map_or(Extended::NegativeInfinity, Extended::from),
        }
    }

    /// Whether a number is in the range.
    pub fn contains(&self, value: &Ratio) -> bool {
        match self {
            Range::Interval { lower, upper } => (lower..=upper).contains(&&Extended::from(value)),
            Range::Labels(labels) => labels.contains(value),
        }
    }

    /// Whether both ends are finite.
    pub fn is_bounded(&self) -> bool {
        self.lower().finite().is_some() && self.upper().finite().is_some()
    }

    fn is_empty(&self) -> bool {
        let (lower, upper) = (self.lower(), self.upper());
        lower > upper || lower == Extended::Infinity || upper == Extended::NegativeInfinity
    }
}

impl FromStr for Range {
    type Err = RangeError;

    fn from_str(text: &str) -> Result<Range, RangeError> {
        let text = text.trim();
        if let Some(labels) = text.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) {
            return Ok(Range::Labels(labels.split(',').map(|label| label.trim().parse()).try_collect()?));
        }
        let interval: number::Range = text.parse()?;
        let ends = [interval.lower(), interval.upper()];
        if ends.iter().filter_map(|end| end.finite()).any(|end| !interval.contains(end)) {
            return Err(RangeError::Open(text.to_owned()));
        }
        Ok(Range::between(ends[0].clone(), ends[1].clone()))
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Range::Interval { lower, upper } => number::Range::closed(lower.clone(), upper.clone()).fmt(f),
            Range::Labels(labels) => write!(f, "{{{}}}", labels.iter().join(", ")),
        }
    }
}

impl TryFrom<String> for Range {
    type Error = RangeError;

    fn try_from(text: String) -> Result<Range, RangeError> {
        text.parse()
    }
}

impl From<Range> for String {
    fn from(range: Range) -> String {
        range.to_string()
    }
}

/// A product of ranges, one for each coordinate.
///
/// ```
/// use wasserproof::number::ratio;
/// use wasserproof::problem::continuous::Domain;
///
/// let strip = Domain::parse(&["[0, 1]", "(-inf, inf)"])?;
/// assert_eq!(strip.margin(&[ratio(3, 4), ratio(9, 1)], &[]), ratio(1, 4).into());
/// # Ok::<(), wasserproof::problem::continuous::RangeError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Domain {
    /// The coordinates' ranges.
    pub ranges: Vec<Range>,
}

impl Domain {
    /// The product of some ranges.
    pub fn new(ranges: Vec<Range>) -> Domain {
        Domain { ranges }
    }

    /// The whole space.
    pub fn whole(dimension: usize) -> Domain {
        Domain::new(vec![Range::LINE; dimension])
    }

    /// The product of ranges given as text.
    pub fn parse(texts: &[impl AsRef<str>]) -> Result<Domain, RangeError> {
        texts.iter().map(|text| text.as_ref().parse()).try_collect().map(Domain::new)
    }

    /// The number of coordinates.
    pub fn dimension(&self) -> usize {
        self.ranges.len()
    }

    /// Whether a point is in the domain.
    pub fn contains(&self, point: &[Ratio]) -> bool {
        point.len() == self.dimension() && self.ranges.iter().zip(point).all(|(range, value)| range.contains(value))
    }

    /// Whether every range is bounded.
    pub fn is_bounded(&self) -> bool {
        self.ranges.iter().all(Range::is_bounded)
    }

    /// The distance, in any of the norms, from a point to the boundary along the coordinates that are not fixed.
    pub fn margin(&self, point: &[Ratio], fixed: &[usize]) -> Extended {
        let moving = self.ranges.iter().zip(point).enumerate().filter(|(axis, _)| !fixed.contains(axis));
        let gaps = moving.flat_map(|(_, (range, value))| {
            [range.lower(), range.upper()].map(|end| end.finite().map(|end| (end - value).abs()))
        });
        gaps.flatten().min().map_or(Extended::Infinity, Extended::from)
    }

    /// Says what is wrong with the domain, or with a function on it.
    pub(crate) fn admit(&self, function: &Expr) -> Result<(), String> {
        self.admit_with(function, 0)
    }

    /// The same for a function that has so many indicators after its coordinates.
    pub(crate) fn admit_with(&self, function: &Expr, indicators: usize) -> Result<(), String> {
        let labelings = self.ranges.iter().fold(1usize, |count, range| match range {
            Range::Labels(labels) => count.saturating_mul(labels.len()),
            Range::Interval { .. } => count,
        });
        if self.dimension() > MAX_DIMENSION {
            Err(format!("a continuous domain has at most {MAX_DIMENSION} coordinates, not {}", self.dimension()))
        } else if labelings > MAX_LABELINGS {
            Err(format!("a domain has at most {MAX_LABELINGS} combinations of labels"))
        } else if let Some(range) = self.ranges.iter().find(|range| range.is_empty()) {
            Err(number::RangeError::Empty(range.to_string()).to_string())
        } else if !function.is_within_limits() {
            Err("the function is too large or too deeply nested".to_owned())
        } else if function.dimension() > self.dimension() + indicators {
            Err(format!("the function has {} coordinates, but the domain {}", function.dimension(), self.dimension()))
        } else {
            Ok(())
        }
    }

    /// Says what is wrong with a choice of fixed coordinates.
    pub(crate) fn admit_fixed(&self, fixed: &[usize]) -> Result<(), String> {
        match fixed.iter().find(|&&axis| axis >= self.dimension()) {
            Some(axis) => Err(format!("the fixed coordinate x{axis} is not in the domain")),
            None => Ok(()),
        }
    }

    /// Says what keeps a function from having derivatives along the coordinates that are not fixed.
    pub(crate) fn admit_derivative(&self, function: &Expr, fixed: &[usize]) -> Result<(), String> {
        self.admit(function)?;
        self.admit_fixed(fixed)?;
        let mut ranges = self.ranges.iter().enumerate();
        match ranges.find(|(axis, range)| matches!(range, Range::Labels(_)) && !fixed.contains(axis)) {
            Some((_, labels)) => {
                Err(format!("the coordinate with the labels {labels} must be fixed for a Lipschitz constant"))
            }
            None => Ok(()),
        }
    }

    fn admit_point(&self, point: &[Ratio]) -> Result<(), String> {
        let outside = || format!("the point ({}) is outside the domain {self}", point.iter().join(", "));
        if self.contains(point) { Ok(()) } else { Err(outside()) }
    }
}

impl fmt::Display for Domain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.ranges.iter().join(" × "))
    }
}

/// The largest mean loss of any distribution on the domain within a Wasserstein distance of the sample.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ContinuousProblem {
    /// The loss.
    pub loss: Expr,
    /// The center of the ball.
    pub sample: Distribution,
    /// Where mass may go.
    pub domain: Domain,
    /// The cost of a move.
    pub ground: Ground,
    /// The bound on the distance itself, not on its power.
    pub radius: Ratio,
}

impl ContinuousProblem {
    /// Says what is malformed, apart from the loss.
    pub(crate) fn validate_ball(&self) -> Result<(), String> {
        self.domain.admit_fixed(&self.ground.fixed)?;
        self.sample.points().iter().try_for_each(|point| self.domain.admit_point(point))?;
        if self.radius.is_negative() { Err(format!("the radius {} is negative", self.radius)) } else { Ok(()) }
    }
}

/// The supremum of a function over a domain.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Maximum {
    /// The function.
    pub function: Expr,
    /// The domain.
    pub domain: Domain,
}

/// The supremum over the domain of `function(z) − multiplier · cost(point, z)`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Envelope {
    /// The function.
    pub function: Expr,
    /// Where the move starts.
    pub point: Point,
    /// Where it may end.
    pub domain: Domain,
    /// Its cost, of a finite order.
    pub ground: Ground,
    /// The price of a unit of cost, at least 0.
    pub multiplier: Ratio,
}

impl Envelope {
    /// Says what is malformed.
    pub(crate) fn validate(&self) -> Result<(), String> {
        self.domain.admit(&self.function)?;
        self.domain.admit_fixed(&self.ground.fixed)?;
        self.domain.admit_point(&self.point)?;
        self.validate_charge()
    }

    pub(crate) fn validate_charge(&self) -> Result<(), String> {
        if self.ground.order.finite().is_none() || self.multiplier.is_negative() {
            return Err("an envelope needs a finite order and a multiplier of at least 0".to_owned());
        }
        Ok(())
    }
}

/// The least Lipschitz constant of a function on a domain.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lipschitz {
    /// The function.
    pub function: Expr,
    /// The domain.
    pub domain: Domain,
    /// The norm that measures a move.
    pub norm: Norm,
    /// The coordinates that a move keeps.
    pub fixed: Vec<usize>,
}

/// The least Lipschitz constant of a function's gradient in the moving coordinates; ∞ if it has a kink.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Smoothness {
    /// The function.
    pub function: Expr,
    /// The domain.
    pub domain: Domain,
    /// The norm that measures a move. Its dual measures the gradient.
    pub norm: Norm,
    /// The coordinates that a move keeps.
    pub fixed: Vec<usize>,
}
