//! The problem as it is given, and the ways in which it can be malformed.

use serde::{Deserialize, Serialize};

use crate::number::{Ratio, Real};
use crate::problem::{Distribution, Ground, Point};

/// The limit on the order times the binary digits of a coordinate or the radius, which is about the length of a cost.
pub const MAX_COST_BITS: usize = 250_000;

/// The largest mean loss of any distribution on a finite domain within a Wasserstein radius of a nominal one.
///
/// The domain is the nominal distribution's points, those of weight 0 included, together with the
/// support. Its points are numbered from 0 in that order. A point may be listed more than once,
/// always with the same loss.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FiniteProblem {
    /// The centre of the ball.
    pub nominal: Distribution,
    /// The loss at each point of the nominal distribution.
    pub nominal_losses: Vec<Real>,
    /// The other points to which mass may move.
    pub support: Vec<Point>,
    /// The loss at each point of the support.
    pub support_losses: Vec<Real>,
    /// The cost of a move.
    pub ground: Ground,
    /// The bound on the Wasserstein distance itself, not on its power.
    pub radius: Ratio,
}

/// Why a [`FiniteProblem`] is malformed. Points are given by their number in the domain.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FiniteError {
    /// A list of losses is longer or shorter than its list of points.
    #[error("every point needs exactly one loss")]
    LossCount,
    /// A point of the support has the wrong dimension.
    #[error("point {0} has another number of coordinates than the sample")]
    Ragged(usize),
    /// A fixed coordinate is beyond the dimension.
    #[error("the fixed coordinate {0} does not exist")]
    Fixed(usize),
    /// The radius is below 0.
    #[error("the radius must not be negative")]
    Radius,
    /// A loss is infinite or undefined.
    #[error("the loss at point {0} is not a finite number")]
    Loss(usize),
    /// One point is listed twice, with different losses.
    #[error("points {0} and {1} are the same point with two losses")]
    TwoLosses(usize, usize),
    /// The costs would be longer than [`MAX_COST_BITS`].
    #[error(
        "the order times the binary digits of a coordinate or the radius is above the limit of {MAX_COST_BITS}; \
         round the numbers, or lower the order"
    )]
    TooLong,
}

impl FiniteProblem {
    /// The problem whose losses are the values of a function.
    pub fn tabulate<T: Into<Real>>(
        nominal: Distribution,
        support: Vec<Point>,
        mut loss: impl FnMut(&Point) -> T,
        ground: Ground,
        radius: Ratio,
    ) -> FiniteProblem {
        let mut losses = |points: &[Point]| points.iter().map(|point| loss(point).into()).collect();
        let (nominal_losses, support_losses) = (losses(nominal.points()), losses(&support));
        FiniteProblem { nominal, nominal_losses, support, support_losses, ground, radius }
    }

    /// The number of points listed in the domain.
    pub fn size(&self) -> usize {
        self.nominal.points().len() + self.support.len()
    }

    /// A point of the domain, by its number.
    pub fn point(&self, number: usize) -> &Point {
        joined(self.nominal.points(), &self.support, number)
    }

    /// The loss at a point of the domain, by its number.
    pub fn loss(&self, number: usize) -> &Real {
        joined(&self.nominal_losses, &self.support_losses, number)
    }

    /// The lower end of a loss, in a valid problem.
    pub(crate) fn least_loss(&self, number: usize) -> &Ratio {
        self.loss(number).lower().finite().expect("a valid problem has finite losses")
    }

    /// The upper end of a loss, in a valid problem.
    pub(crate) fn greatest_loss(&self, number: usize) -> &Ratio {
        self.loss(number).upper().finite().expect("a valid problem has finite losses")
    }
}

fn joined<'a, T>(first: &'a [T], second: &'a [T], index: usize) -> &'a T {
    first.get(index).unwrap_or_else(|| &second[index - first.len()])
}
