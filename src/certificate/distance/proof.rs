//! What a proof of a transport cost holds.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::number::Ratio;

/// The evidence for both bounds of a [`DistanceProblem`](crate::problem::distance::DistanceProblem).
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Proof {
    /// A coupling of the two distributions; empty if there is none of finite cost. Beside [`Bound::Monotone`], an
    /// empty one stands for the coupling that pairs off the mass in sorted order.
    pub coupling: Vec<Shipment>,
    /// Why no coupling is cheaper.
    pub bound: Bound,
    /// The binary digits to which irrational costs are enclosed.
    pub precision: usize,
}

/// The mass that a coupling moves between two points, which are counted from 0.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shipment {
    /// A point of the first distribution.
    pub from: usize,
    /// A point of the second.
    pub to: usize,
    /// How much moves.
    pub mass: Ratio,
}

/// A reason for a lower bound.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Bound {
    /// No cost is negative.
    Zero,
    /// At most one coordinate moves and no two shipments cross, which is optimal for a convex cost.
    Monotone,
    /// At a finite order: `u_i + v_j ≤ c_ij` for all atoms, so every coupling costs at least `E u + E v`.
    Potentials {
        /// The potential u of each point of the first distribution.
        first: Vec<Ratio>,
        /// The potential v of each point of the second.
        second: Vec<Ratio>,
    },
    /// The set `first` outweighs the set `second`, so some of its mass must go to another atom.
    Cut {
        /// Points of the first distribution.
        first: BTreeSet<usize>,
        /// Points of the second.
        second: BTreeSet<usize>,
    },
}
