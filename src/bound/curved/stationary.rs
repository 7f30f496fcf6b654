//! Cuts a box down to the moves that meet the first-order conditions of a maximum.
//!
//! On the moves up to any distance, the gain less the penalty has a maximum. It is at rest, or at that distance,
//! where the bound on the outside holds, or else at a move u ≠ 0 that is also the best for the gain's tangent there.
//! Such a move has a price ν ≥ 0 for which the gradient g is ν times a subgradient of the norm at u, plus a push
//! against the walls that u touches. The price is the penalty's derivative at ‖u‖; at order ∞ it is 0 unless ‖u‖ is
//! the radius. Where the gradient varies little, these conditions shrink all the sides of a box at once.

use itertools::Itertools;

use super::piece::CurvedPiece;
use crate::bound::enclosure::gradient::Scale;
use crate::bound::enclosure::tape::{known, reciprocal};
use crate::bound::region::penalty::{Penalty, norm_of};
use crate::number::{Interval, Ratio};
use crate::problem::Norm;

/// Enclosures of one coordinate of the move, of the gradient, and of the two walls.
#[derive(Clone, Copy)]
struct Axis {
    change: Interval,
    rate: Interval,
    walls: [Interval; 2],
}

fn up_to(end: f64) -> Interval {
    Interval::new(0.0, end)
}

fn at_least(end: f64) -> Interval {
    Interval::new(end, f64::INFINITY)
}

impl Axis {
    /// Whether no wall stops the move from following the gradient.
    fn is_free(&self) -> bool {
        (self.rate.upper() <= 0.0 || self.change.upper() < self.walls[1].lower())
            && (self.rate.lower() >= 0.0 || self.change.lower() > self.walls[0].upper())
    }

    /// Keeps the changes that go as far as some target, unless a wall stops them.
    fn aim(&mut self, target: Interval) -> Option<()> {
        self.change = self.change.intersect(known(target).max(self.walls[0]).min(self.walls[1]))?;
        Some(())
    }

    /// The same for a distance in the direction of the gradient, if that is known.
    fn follow(&mut self, distance: Interval) -> Option<()> {
        if self.rate.contains(0.0) { Some(()) } else { self.aim(distance * self.rate.lower().signum()) }
    }

    /// Keeps the changes of some sizes.
    fn limit(&mut self, size: Interval) -> Option<()> {
        self.change =
            [size, -size].into_iter().filter_map(|side| self.change.intersect(side)).reduce(Interval::hull)?;
        Some(())
    }
}

/// Enclosures of the move's length and of its price, given the ranges of its coordinates.
fn length_and_price(axes: &[Axis], penalty: &Penalty) -> Option<(Interval, Interval)> {
    let length = norm_of(penalty.norm, axes.iter().map(|axis| axis.change));
    let steepness = |counts: &dyn Fn(&Axis) -> bool| {
        norm_of(penalty.norm.dual(), axes.iter().filter(|axis| counts(axis)).map(|axis| axis.rate))
    };
    // Only the coordinates that make up the norm bear the price; in l1, each that moves bears all of it.
    let highest = match penalty.norm {
        Norm::L1 => {
            let moved = axes.iter().filter(|axis| !axis.change.contains(0.0));
            moved.map(|axis| axis.rate.magnitude()).fold(steepness(&|_| true).upper(), f64::min)
        }
        Norm::L2 => steepness(&|_| true).upper(),
        Norm::Max => steepness(&|axis| axis.change.magnitude() >= length.lower()).upper(),
    };
    let price = up_to(highest).intersect(at_least(steepness(&Axis::is_free).lower()))?;
    let Some(order) = penalty.order.finite() else {
        let radius = Interval::from(&penalty.radius);
        return Some((length.intersect(if price.lower() > 0.0 { radius } else { up_to(radius.upper()) })?, price));
    };
    let (factor, power) = (Interval::from(&(order * &penalty.multiplier)), order - 1);
    let price = price.intersect(known(factor * length.pow(&power)))?;
    if power.is_zero() || factor.contains(0.0) {
        return Some((length, price));
    }
    Some((length.intersect(known((price / factor).pow(&(1 / power))))?, price))
}

/// In the Euclidean norm each change is its rate over μ = ν/‖u‖, up to the walls.
fn follow_gradient(axes: &mut [Axis], length: Interval, price: Interval, penalty: &Penalty) -> Option<()> {
    let mut stiffness = match penalty.order.finite() {
        None => known(price / Interval::from(&penalty.radius)),
        Some(order) => {
            let power = if *order == 2 { Interval::ONE } else { length.powf((&(order - 2)).into()) };
            known(Interval::from(&(order * &penalty.multiplier)) * power)
        }
    };
    let (free, held): (Vec<Axis>, Vec<Axis>) = axes.iter().partition(|axis| axis.is_free());
    let square = |axes: &[Axis]| axes.iter().map(|axis| axis.change.square()).sum::<Interval>();
    let free_length = square(&free).intersect(length.square() - square(&held))?.sqrt();
    if free_length.lower() > 0.0 {
        stiffness = stiffness.intersect(known(norm_of(Norm::L2, free.iter().map(|axis| axis.rate)) / free_length))?;
    }
    // With no stiffness and no rate, a coordinate can be anywhere.
    let mut decided = axes.iter_mut().filter(|axis| stiffness.lower() > 0.0 || !axis.rate.contains(0.0));
    decided.try_for_each(|axis| axis.aim(axis.rate * reciprocal(stiffness)))
}

/// Keeps the changes that leave the others what is missing of the length.
fn share_length(axes: &mut [Axis], length: Interval, norm: Norm) -> Option<()> {
    let part = |size: Interval| if norm == Norm::L2 { size.square() } else { size.abs() };
    for index in 0..axes.len() {
        let others = axes.iter().enumerate().filter(|(other, _)| *other != index).map(|(_, axis)| part(axis.change));
        let own = (part(length) - others.sum::<Interval>()).intersect(at_least(0.0))?;
        axes[index].limit(if norm == Norm::L2 { own.sqrt() } else { own })?;
    }
    Some(())
}

fn contract(axes: &mut [Axis], penalty: &Penalty) -> Option<()> {
    let (length, price) = length_and_price(axes, penalty)?;
    for axis in axes.iter_mut() {
        // A rate above the price is borne by a wall.
        axis.follow(at_least(if axis.rate.abs().lower() > price.upper() { f64::INFINITY } else { 0.0 }))?;
        match penalty.norm {
            Norm::L1 if axis.rate.magnitude() < price.lower() => axis.limit(Interval::ZERO)?,
            Norm::Max => {
                axis.limit(up_to(length.upper()))?;
                axis.follow(if penalty.is_cap() { (&penalty.radius).into() } else { length })?;
            }
            _ => {}
        }
    }
    if penalty.norm == Norm::L2 {
        follow_gradient(axes, length, price, penalty)?;
    }
    if penalty.norm == Norm::Max { Some(()) } else { share_length(axes, length, penalty.norm) }
}

impl CurvedPiece {
    /// A box that holds each move of this one, other than staying put, that can be the best; none if there is none.
    pub fn stationary_part(&self, cell: &[Interval], penalty: &Penalty, work: &mut u64) -> Option<Vec<Interval>> {
        // The conditions here are those of a plain power.
        let Some(walls) = self.walls.as_ref().filter(|_| !penalty.has_toll()) else { return Some(cell.to_vec()) };
        *work += 1 + self.value.work() / 2;
        // With no multiplier to compare it with, the size of the gradient does not matter.
        let scale = if penalty.multiplier == Ratio::ZERO { Scale::Any } else { Scale::Exact };
        let Some(gradient) = self.value.gradient(cell, scale) else { return Some(cell.to_vec()) };
        let axis = |((&change, rate), &walls)| Axis { change, rate, walls };
        let mut axes = cell.iter().zip(gradient).zip(walls).map(axis).collect_vec();
        contract(&mut axes, penalty)?;
        Some(axes.iter().map(|axis| axis.change).collect())
    }

    /// An upper bound on the gain of staying put, which is above 0 where the level was rounded down.
    pub fn gain_at_rest(&self, enough: f64, work: &mut u64) -> f64 {
        let rest = vec![Interval::ZERO; self.root.len()];
        let rough = self.value.at(&rest).upper();
        if rough <= enough { rough } else { self.value.precisely_at(&rest, work).map_or(rough, Interval::upper) }
    }
}
