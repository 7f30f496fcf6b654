//! Finitely supported probability distributions.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::number::{Extended, Ratio, Real};

/// A point, by its coordinates.
pub type Point = Vec<Ratio>;

/// Why points and weights do not make a distribution.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DistributionError {
    /// There is no point.
    #[error("a distribution needs at least one point")]
    Empty,
    /// There are more points than weights, or fewer.
    #[error("there are {points} points but {weights} weights")]
    Count {
        /// The number of points.
        points: usize,
        /// The number of weights.
        weights: usize,
    },
    /// The point at this index has another number of coordinates than the first.
    #[error("point {} has another number of coordinates than the first", .0 + 1)]
    Ragged(usize),
    /// The weight at this index is negative.
    #[error("weight {} is negative", .0 + 1)]
    Negative(usize),
    /// No point has any mass.
    #[error("all the weights are zero")]
    Massless,
}

/// Points of one dimension, with nonnegative weights that sum to 1. Points may repeat.
///
/// ```
/// use wasserproof::number::ratio;
/// use wasserproof::transport::Distribution;
///
/// let points = vec![vec![ratio(0, 1)], vec![ratio(2, 1)]];
/// let law = Distribution::new(points, vec![3.into(), 1.into()])?;
/// assert_eq!(law.mean(|point| point[0].clone()), ratio(1, 2).into());
/// # Ok::<(), wasserproof::transport::DistributionError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Distribution {
    points: Vec<Point>,
    weights: Vec<Ratio>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Unchecked {
    points: Vec<Point>,
    weights: Vec<Ratio>,
}

impl TryFrom<Unchecked> for Distribution {
    type Error = DistributionError;

    fn try_from(stored: Unchecked) -> Result<Distribution, DistributionError> {
        Distribution::new(stored.points, stored.weights)
    }
}

impl Distribution {
    /// Points with relative weights, which are divided by their sum.
    pub fn new(points: Vec<Point>, mut weights: Vec<Ratio>) -> Result<Distribution, DistributionError> {
        let dimension = points.first().ok_or(DistributionError::Empty)?.len();
        if points.len() != weights.len() {
            return Err(DistributionError::Count { points: points.len(), weights: weights.len() });
        }
        if let Some(index) = points.iter().position(|point| point.len() != dimension) {
            return Err(DistributionError::Ragged(index));
        }
        if let Some(index) = weights.iter().position(Ratio::is_negative) {
            return Err(DistributionError::Negative(index));
        }
        let total: Ratio = weights.iter().sum();
        if total.is_zero() {
            return Err(DistributionError::Massless);
        }
        if total != 1 {
            weights.iter_mut().for_each(|weight| *weight /= &total);
        }
        Ok(Distribution { points, weights })
    }

    /// Points of equal weight.
    pub fn uniform(points: Vec<Point>) -> Result<Distribution, DistributionError> {
        let weights = vec![Ratio::ONE; points.len()];
        Distribution::new(points, weights)
    }

    /// All the mass at one point.
    pub fn dirac(point: Point) -> Distribution {
        Distribution { points: vec![point], weights: vec![Ratio::ONE] }
    }

    /// The points, those of weight 0 included.
    pub fn points(&self) -> &[Point] {
        &self.points
    }

    /// The points alone.
    pub fn into_points(self) -> Vec<Point> {
        self.points
    }

    /// The weights, in the order of the points.
    pub fn weights(&self) -> &[Ratio] {
        &self.weights
    }

    /// The number of coordinates.
    pub fn dimension(&self) -> usize {
        self.points[0].len()
    }

    /// The points of positive weight, with their weights.
    pub fn atoms(&self) -> impl Iterator<Item = (&Point, &Ratio)> {
        self.points.iter().zip(&self.weights).filter(|(_, weight)| !weight.is_zero())
    }

    /// The expectation of a function.
    pub fn mean<T: Into<Real>>(&self, mut function: impl FnMut(&Point) -> T) -> Real {
        self.atoms().map(|(point, weight)| function(point).into() * weight).sum()
    }

    /// The mean of the largest share of a function's values, for a share above 0 and at most 1. An atom may be split.
    pub fn cvar<T: Into<Real>>(&self, mut function: impl FnMut(&Point) -> T, share: &Ratio) -> Real {
        let values: Vec<(Real, &Ratio)> =
            self.atoms().map(|(point, weight)| (function(point).into(), weight)).collect();
        // It grows with each value, so either end comes from the values' ends.
        let tail = |end: fn(&Real) -> &Extended| {
            let (mut left, mut sum) = (share.clone(), Real::ZERO);
            for (value, weight) in values.iter().sorted_by(|a, b| end(&b.0).cmp(end(&a.0))) {
                let mass = left.clone().min((*weight).clone());
                if mass.is_positive() {
                    sum += &(Real::from(end(value).clone()) * &mass);
                    left -= &mass;
                }
            }
            end(&(sum / share)).clone()
        };
        let is_defined = values.iter().all(|(value, _)| value.is_defined());
        if is_defined { Real::between(tail(Real::lower), tail(Real::upper)) } else { Real::undefined() }
    }
}
