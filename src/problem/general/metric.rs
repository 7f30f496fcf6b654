//! Distances in which some coordinates count more, and a change of label has a price.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::number::{Ratio, Real};
use crate::problem::Ground;

/// What turns a ground norm into the distance ‖s · Δx‖ + Σ κ · 1{y ≠ y′}. The default changes nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Metric {
    /// Coordinates, each with the positive factor s by which its change counts inside the norm.
    pub scales: Vec<(usize, Ratio)>,
    /// Labels, each with the positive price κ of any change. They are left out of the norm.
    pub prices: Vec<(usize, Ratio)>,
}

impl Metric {
    /// The factor by which a coordinate counts.
    pub fn scale(&self, axis: usize) -> Ratio {
        self.scales.iter().find(|scale| scale.0 == axis).map_or(Ratio::ONE, |scale| scale.1.clone())
    }

    /// Whether a coordinate is a priced label.
    pub fn is_priced(&self, axis: usize) -> bool {
        self.prices.iter().any(|price| price.0 == axis)
    }

    /// The sum of the prices of the labels in which two points differ.
    pub fn toll(&self, from: &[Ratio], to: &[Ratio]) -> Ratio {
        self.prices.iter().filter(|(axis, _)| from.get(*axis) != to.get(*axis)).map(|(_, price)| price).sum()
    }

    /// The whole distance of a move raised to the order; ∞ if it changes a fixed coordinate.
    pub fn cost(&self, ground: &Ground, from: &[Ratio], to: &[Ratio]) -> Real {
        if *self == Metric::default() || !ground.connects(from, to) {
            return ground.cost(from, to);
        }
        let changes = from.iter().zip(to).enumerate().filter(|(axis, _)| !self.is_priced(*axis));
        let changes = changes.map(|(axis, (from, to))| (to - from) * self.scale(axis));
        match self.toll(from, to) {
            toll if toll.is_zero() => ground.norm.power(changes, ground.order.exponent()),
            toll => (ground.norm.of(changes) + toll).pow(ground.order.exponent()),
        }
    }

    /// Says what is malformed, beside a ground cost on so many coordinates.
    pub(crate) fn validate(&self, ground: &Ground, dimension: usize) -> Result<(), String> {
        let entries = || self.scales.iter().chain(&self.prices);
        let fault = if entries().any(|(axis, _)| *axis >= dimension) {
            "a scaled or priced coordinate is not in the domain"
        } else if entries().any(|(_, value)| !value.is_positive()) {
            "a scale or a price must be positive"
        } else if !entries().map(|(axis, _)| axis).all_unique() {
            "a coordinate has more than one scale or price"
        } else if ground.fixed.iter().any(|&axis| self.is_priced(axis)) {
            "a priced label can move, so it cannot be fixed too"
        } else {
            return Ok(());
        };
        Err(fault.to_owned())
    }
}
