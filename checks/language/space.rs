//! The domain of one instance, in which each vector is spelled out as its coordinates.

use std::ops::Range as Axes;

use itertools::Itertools;

use crate::checks::case::instance::Role;
use crate::checks::{Case, Outcome, at_most};
use crate::number::{Extended, Range, Ratio, ratio};
use crate::problem::continuous::{Domain, Range as Coordinate};
use crate::problem::general::Extras;
use crate::problem::{Norm, Point};

/// The most coordinates of a domain, once its vectors are spelled out.
pub const MAX_AXES: usize = 16;
/// The hypothesis that each atom must meet.
pub const IN_SUPPORT: &str = "each atom is in the support";
/// The most points of a grid.
const GRID_POINTS: usize = 64;

#[derive(Clone)]
pub struct Space {
    pub norm: Norm,
    pub coordinates: Vec<String>,
    pub domain: Domain,
    pub fixed: Vec<usize>,
    /// The scales, prices and cuts. It has no events.
    pub extras: Extras,
    /// The coordinates that each entry of the file's `domain` stands for.
    pub entries: Vec<Axes<usize>>,
}

impl Space {
    /// A space with no coordinate yet.
    pub fn new(norm: Norm) -> Space {
        let (domain, extras) = (Domain::new(Vec::new()), Extras::default());
        Space { norm, coordinates: Vec::new(), domain, fixed: Vec::new(), extras, entries: Vec::new() }
    }

    /// Adds a coordinate, or a vector of so many.
    pub fn push(&mut self, name: &str, range: &Coordinate, length: Option<usize>, is_fixed: bool) {
        let start = self.coordinates.len();
        match length {
            Some(length) => self.coordinates.extend((1..=length).map(|index| format!("{name}[{index}]"))),
            None => self.coordinates.push(name.to_owned()),
        }
        let axes = start..self.coordinates.len();
        self.domain.ranges.resize(axes.end, range.clone());
        self.fixed.extend(axes.clone().filter(|_| is_fixed));
        self.entries.push(axes);
    }

    /// The coordinates that mass can move along.
    pub fn moving(&self) -> impl Iterator<Item = usize> {
        (0..self.coordinates.len()).filter(|axis| !self.fixed.contains(axis) && !self.extras.metric.is_priced(*axis))
    }

    /// The other coordinates, which are fixed or priced.
    pub fn unmoving(&self) -> Vec<usize> {
        (0..self.coordinates.len()).filter(|axis| !self.moving().contains(axis)).collect()
    }

    pub fn contains(&self, point: &[Ratio]) -> bool {
        point.len() == self.coordinates.len() && self.domain.contains(point) && self.extras.keeps(point)
    }

    /// Stops unless some atoms meet every cut.
    pub fn require_support(&self, case: &mut Case, atoms: &[(Point, Ratio)]) -> Outcome<()> {
        let mut pairs = atoms.iter().cartesian_product(&self.extras.cuts);
        pairs.try_for_each(|((point, _), cut)| case.require(IN_SUPPORT, at_most(cut.at(point), 0)))
    }

    /// A small grid in the domain.
    pub fn grid(&self) -> Vec<Point> {
        let count = [7, 3, 2][self.coordinates.len().clamp(1, 3) - 1];
        let along = |range: &Coordinate| -> Vec<Ratio> {
            let shares = (0..count).map(|index| ratio(index, count - 1));
            match (range, range.lower(), range.upper()) {
                (Coordinate::Labels(labels), ..) => labels.iter().take(count as usize).cloned().collect(),
                (_, Extended::Finite(lower), Extended::Finite(upper)) => {
                    shares.map(|share| &lower + (&upper - &lower) * share).dedup().collect()
                }
                (_, Extended::Finite(lower), _) => shares.map(|share| &lower + 6 * share).collect(),
                (_, _, Extended::Finite(upper)) => shares.map(|share| &upper - 6 * share).collect(),
                _ => shares.map(|share| 6 * share - 3).collect(),
            }
        };
        self.domain
            .ranges
            .iter()
            .map(along)
            .multi_cartesian_product()
            .take(64 * GRID_POINTS)
            .filter(|point| self.extras.keeps(point))
            .take(GRID_POINTS)
            .collect()
    }

    pub fn read_point(&self, case: &mut Case, hints: &[Ratio]) -> Outcome<Point> {
        let coordinate = |(axis, (name, range)): (usize, (&String, &Coordinate))| {
            case.with_role(if self.fixed.contains(&axis) { Role::Fixed } else { Role::Plain }, |case| match range {
                Coordinate::Labels(labels) => case.choice(name, labels),
                _ => case.number_near(name, Range::closed(range.lower(), range.upper()), hints),
            })
        };
        self.coordinates.iter().zip(&self.domain.ranges).enumerate().map(coordinate).collect()
    }
}
