//! What it costs to move mass: a norm, an order, and the coordinates that cannot move.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::number::{Extended, NumberError, Ratio, Real, ratio};

/// Why a text is not a norm or an order.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum GroundError {
    /// The norm's name is unknown.
    #[error("unknown norm `{0}`; use l1, l2 or max")]
    Norm(String),
    /// The order is out of range.
    #[error("the order must be at least 1 and at most {max}, or inf, but is {0}", max = Order::MAX)]
    Order(Extended),
    /// The order is not a number.
    #[error(transparent)]
    Number(#[from] NumberError),
}

/// A norm on the coordinates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Norm {
    /// The sum of absolute values.
    L1,
    /// The Euclidean norm.
    #[default]
    L2,
    /// The largest absolute value.
    Max,
}

impl Norm {
    /// All three norms.
    pub const ALL: [Norm; 3] = [Norm::Max, Norm::L1, Norm::L2];

    /// The norm that measures gradients when this one measures moves.
    pub fn dual(self) -> Norm {
        match self {
            Norm::L1 => Norm::Max,
            Norm::L2 => Norm::L2,
            Norm::Max => Norm::L1,
        }
    }

    /// Its order; none for the max norm.
    pub(crate) fn order(self) -> Option<i64> {
        match self {
            Norm::L1 => Some(1),
            Norm::L2 => Some(2),
            Norm::Max => None,
        }
    }

    /// The norm of a vector.
    pub fn of(self, vector: impl IntoIterator<Item = impl Into<Real>>) -> Real {
        self.power(vector, &Ratio::ONE)
    }

    /// A power of the norm of a vector, exact whenever it is rational.
    pub fn power(self, vector: impl IntoIterator<Item = impl Into<Real>>, exponent: &Ratio) -> Real {
        let sizes = vector.into_iter().map(|entry| entry.into().abs());
        match self {
            Norm::L1 => sizes.sum::<Real>().pow(exponent),
            Norm::L2 => sizes.map(|size| size.square()).sum::<Real>().pow(exponent * ratio(1, 2)),
            Norm::Max => Real::largest(sizes).max(0).pow(exponent),
        }
    }
}

impl FromStr for Norm {
    type Err = GroundError;

    fn from_str(text: &str) -> Result<Norm, GroundError> {
        let named = Norm::ALL.into_iter().find(|norm| norm.to_string().eq_ignore_ascii_case(text.trim()));
        named.ok_or_else(|| GroundError::Norm(text.to_owned()))
    }
}

impl fmt::Display for Norm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Norm::L1 => "l1",
            Norm::L2 => "l2",
            Norm::Max => "max",
        })
    }
}

/// The order k of a Wasserstein distance: a rational from 1 to [`Order::MAX`], or infinity.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "Extended", into = "Extended")]
pub struct Order(Extended);

impl Order {
    /// The largest finite order.
    pub const MAX: i64 = 1000;
    /// Order 1.
    pub const ONE: Order = Order(Extended::Finite(Ratio::ONE));
    /// Order ∞, at which the farthest move alone counts.
    pub const INFINITE: Order = Order(Extended::Infinity);

    /// Checks that an order is in range.
    pub fn new(order: impl Into<Extended>) -> Result<Order, GroundError> {
        match order.into() {
            Extended::Infinity => Ok(Order::INFINITE),
            Extended::Finite(order) if (Ratio::ONE..=Order::MAX.into()).contains(&order) => Ok(Order(order.into())),
            other => Err(GroundError::Order(other)),
        }
    }

    /// An order written in the source, such as `Order::of(3, 2)`. Panics if it is out of range.
    pub fn of(numerator: i64, denominator: i64) -> Order {
        Order::new(ratio(numerator, denominator)).expect("an order is at least 1")
    }

    /// The order as a rational, unless it is infinite.
    pub fn finite(&self) -> Option<&Ratio> {
        self.0.finite()
    }

    /// The power to which distances are raised: the order, or 1 at order ∞.
    pub fn exponent(&self) -> &Ratio {
        static ONE: Ratio = Ratio::ONE;
        self.finite().unwrap_or(&ONE)
    }
}

impl Default for Order {
    fn default() -> Order {
        Order::ONE
    }
}

impl TryFrom<Extended> for Order {
    type Error = GroundError;

    fn try_from(order: Extended) -> Result<Order, GroundError> {
        Order::new(order)
    }
}

impl From<Order> for Extended {
    fn from(order: Order) -> Extended {
        order.0
    }
}

impl FromStr for Order {
    type Err = GroundError;

    fn from_str(text: &str) -> Result<Order, GroundError> {
        Order::new(text.parse::<Extended>()?)
    }
}

impl fmt::Display for Order {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The cost of moving mass between two points.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ground {
    /// The norm that measures a move.
    pub norm: Norm,
    /// The power to which its length is raised.
    pub order: Order,
    /// The coordinates, counted from 0, that cannot change.
    pub fixed: Vec<usize>,
}

impl Ground {
    /// A cost under which every coordinate can move.
    pub fn new(norm: Norm, order: Order) -> Ground {
        Ground { norm, order, fixed: Vec::new() }
    }

    /// Whether two points agree in every fixed coordinate.
    pub fn connects(&self, from: &[Ratio], to: &[Ratio]) -> bool {
        self.fixed.iter().all(|&axis| from.get(axis) == to.get(axis))
    }

    /// The length of a move; ∞ if it changes a fixed coordinate.
    pub fn distance(&self, from: &[Ratio], to: &[Ratio]) -> Real {
        self.distance_power(from, to, &Ratio::ONE)
    }

    /// The length of a move raised to [`Order::exponent`]; ∞ if it changes a fixed coordinate.
    pub fn cost(&self, from: &[Ratio], to: &[Ratio]) -> Real {
        self.distance_power(from, to, self.order.exponent())
    }

    /// The cost that a radius allows: the radius raised to [`Order::exponent`].
    pub fn budget(&self, radius: &Ratio) -> Real {
        Real::from(radius).pow(self.order.exponent())
    }

    fn distance_power(&self, from: &[Ratio], to: &[Ratio], exponent: &Ratio) -> Real {
        if !self.connects(from, to) {
            return Real::INFINITY;
        }
        self.norm.power(from.iter().zip(to).map(|(from, to)| to - from), exponent)
    }
}
