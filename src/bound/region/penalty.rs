//! What a move is charged: a multiple of a power of its length, or nothing within a radius.

use crate::number::{Interval, Ratio, Real};
use crate::problem::{Ground, Norm, Order};

/// The charge `multiplier · length^order`; at order ∞, no charge up to the radius and no move beyond it.
///
/// [After](Penalty::after) a toll κ it is `multiplier · ((length + κ)^order − κ^order)`. That is convex, 0 at length 0 and
/// at least the charge without a toll, but its ratio to `length^order` falls.
#[derive(Clone, Debug)]
pub struct Penalty {
    pub norm: Norm,
    pub order: Order,
    pub multiplier: Ratio,
    /// The limit at order ∞. At other orders floats measure in this unit, so that powers stay in range.
    pub radius: Ratio,
    /// The cost of a move of one radius.
    pub budget: Real,
    /// Always 0 at orders 1 and ∞.
    pub toll: Ratio,
    rough_toll: Interval,
    unit: Interval,
    /// The order; unused at order ∞.
    exponent: Interval,
    /// At most the charge for a move of one radius.
    weight: f64,
    is_none: bool,
}

impl Penalty {
    /// No charge yet, with a positive radius.
    pub fn new(ground: &Ground, radius: &Ratio) -> Penalty {
        Penalty {
            norm: ground.norm,
            order: ground.order.clone(),
            multiplier: Ratio::ZERO,
            radius: radius.clone(),
            budget: ground.budget(radius),
            toll: Ratio::ZERO,
            rough_toll: Interval::ZERO,
            unit: radius.into(),
            exponent: ground.order.exponent().into(),
            weight: 0.0,
            is_none: false,
        }
    }

    /// No charge yet, in a norm.
    pub fn free(norm: Norm) -> Penalty {
        Penalty::new(&Ground::new(norm, Order::ONE), &Ratio::ONE)
    }

    /// The penalty of a plain maximum, for which the lengths of moves never matter.
    pub fn none() -> Penalty {
        Penalty { is_none: true, ..Penalty::free(Norm::Max) }
    }

    pub fn is_none(&self) -> bool {
        self.is_none
    }

    /// No charge yet, in the same norm.
    pub fn with(&self, order: Order, radius: &Ratio) -> Penalty {
        Penalty::new(&Ground::new(self.norm, order), radius)
    }

    pub fn times(&self, multiplier: &Ratio) -> Penalty {
        let weight = (&self.budget * Real::from(multiplier)).to_f64_bounds().0;
        Penalty { multiplier: multiplier.clone(), weight, ..self.clone() }
    }

    /// What this penalty, which has no toll, adds for a length on top of a toll. At order ∞ that is below the radius.
    pub fn after(&self, toll: &Ratio) -> Penalty {
        match self.order.finite() {
            _ if toll.is_zero() => self.clone(),
            None => self.with(Order::INFINITE, &(&self.radius - toll)),
            Some(order) if *order == 1 => self.clone(),
            Some(_) => Penalty { toll: toll.clone(), rough_toll: toll.into(), ..self.clone() },
        }
    }

    pub fn has_toll(&self) -> bool {
        self.rough_toll != Interval::ZERO
    }

    /// Whether moves are limited in length, not charged.
    pub fn is_cap(&self) -> bool {
        self.order.finite().is_none()
    }

    pub fn unit(&self) -> f64 {
        self.unit.upper()
    }

    /// A lower bound on the order.
    pub fn degree(&self) -> f64 {
        self.exponent.lower()
    }

    fn power(base: Interval, exponent: Interval) -> Interval {
        match (exponent.lower(), exponent.upper()) {
            (1.0, 1.0) => base,
            (2.0, 2.0) => base.square(),
            (3.0, 3.0) => base.powi(3),
            (0.5, 0.5) => base.sqrt(),
            (1.5, 1.5) => base.sqrt() * base,
            _ => base.powf(exponent),
        }
    }

    /// A lower bound on the charge for any move at least this long.
    pub fn charge(&self, length: f64) -> f64 {
        let plain = self.charge_without_toll(length);
        if !self.has_toll() {
            return plain;
        }
        let tolled = self.weighed(self.rough_toll + length) - self.weighed(self.rough_toll);
        if tolled.is_defined() { tolled.lower().max(plain) } else { plain }
    }

    fn weighed(&self, distance: Interval) -> Interval {
        Penalty::power(distance / self.unit, self.exponent) * self.weight
    }

    /// A lower one, which is proportional to a power of the length.
    pub fn charge_without_toll(&self, length: f64) -> f64 {
        if self.is_cap() {
            return if length > self.unit() { f64::INFINITY } else { 0.0 };
        }
        self.weighed(Interval::point(length)).lower().max(0.0)
    }

    /// A length beyond which the charge is at least a given gain.
    pub fn reach(&self, gain: f64) -> f64 {
        if self.is_cap() {
            return self.unit();
        }
        let length = self.unit() * rough_power(gain / self.weight, 1.0 / self.degree()) * 1.001;
        if length.is_finite() && self.charge(length) >= gain { length } else { f64::INFINITY }
    }

    /// An upper bound on `slope · t` less the charge, over the lengths t up to `longest`.
    pub fn conjugate(&self, slope: f64, longest: f64) -> f64 {
        let (slope, lengths) = (Interval::point(slope), Interval::new(0.0, longest));
        let bound = if self.is_cap() {
            slope * lengths.min(self.unit)
        } else if self.exponent == Interval::ONE || self.weight == 0.0 {
            (slope - Interval::point(self.weight) / self.unit) * lengths
        } else {
            // The charge is above its tangent at any length; just past the best one, the tangent is the steeper.
            let best = self.distance_at(slope.upper()) * (1.0 + 1e-10) - self.rough_toll.lower();
            let touch = Interval::point(best.clamp(0.0, f64::INFINITY).min(longest));
            let distance = if self.has_toll() { touch + self.rough_toll } else { touch };
            let ratio = Penalty::power(distance / self.unit, self.exponent - 1.0) * self.weight / self.unit;
            let plain = ratio * touch * (self.exponent - 1.0) + (slope - ratio * self.exponent) * lengths;
            if self.has_toll() { plain + (self.weighed(self.rough_toll) - ratio * self.rough_toll) } else { plain }
        };
        if bound.is_defined() { bound.upper() } else { f64::INFINITY }
    }

    /// Roughly the cost of a move, in budgets.
    pub fn share(&self, length: f64) -> f64 {
        let (share, toll) =
            (|distance: f64| rough_power(distance / self.unit(), self.degree()), self.rough_toll.lower());
        if self.has_toll() { share(length + toll) - share(toll) } else { share(length) }
    }

    /// Roughly the derivative of the charge.
    pub fn price_at(&self, length: f64) -> f64 {
        let distance = length + self.rough_toll.lower();
        self.weight / self.unit() * self.degree() * rough_power(distance / self.unit(), self.degree() - 1.0)
    }

    /// Roughly the length at which the charge's derivative reaches a slope.
    pub fn length_at(&self, slope: f64) -> f64 {
        (self.distance_at(slope) - self.rough_toll.lower()).clamp(0.0, f64::INFINITY)
    }

    /// The same with the toll added, or less than the toll if the derivative starts above the slope.
    fn distance_at(&self, slope: f64) -> f64 {
        let ratio = slope * self.unit() / (self.weight * self.degree());
        match self.degree() {
            _ if self.is_cap() => self.unit(),
            _ if slope <= 0.0 => 0.0,
            1.0 => {
                if ratio > 1.0 {
                    f64::INFINITY
                } else {
                    0.0
                }
            }
            order => self.unit() * rough_power(ratio, 1.0 / (order - 1.0)),
        }
    }

    /// A slightly lower charge at order 1, whose best multipliers suit this one despite rounding.
    pub fn eased(&self, steepness: f64) -> Penalty {
        let margin = if self.degree() == 1.0 { 1e-13 * (self.weight + steepness * self.unit()) } else { 0.0 };
        Penalty { weight: (self.weight - margin).max(self.weight / 2.0), ..self.clone() }
    }
}

fn rough_power(base: f64, exponent: f64) -> f64 {
    match exponent {
        0.0 => 1.0,
        0.5 => base.sqrt(),
        1.0 => base,
        2.0 => base * base,
        _ => libm::pow(base, exponent),
    }
}

/// An enclosure of a vector's norm.
pub fn norm_of(norm: Norm, vector: impl Iterator<Item = Interval>) -> Interval {
    match norm {
        Norm::L1 => vector.map(Interval::abs).sum(),
        Norm::L2 => vector.map(Interval::square).sum::<Interval>().sqrt(),
        Norm::Max => vector.map(Interval::abs).fold(Interval::ZERO, Interval::max),
    }
}
