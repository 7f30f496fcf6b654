//! The gain of moving one variable one way, over lengths at which it is a quadratic.

use crate::bound::steering::parabola::best_argument;
use crate::number::Interval;

/// A charge of `linear · ℓ + square · ℓ²` for a move of length ℓ.
#[derive(Clone, Copy, Default)]
pub struct Price {
    pub linear: f64,
    pub square: f64,
}

impl Price {
    pub const FREE: Price = Price { linear: 0.0, square: 0.0 };

    pub fn linear(linear: f64) -> Price {
        Price { linear, square: 0.0 }
    }

    pub fn square(square: f64) -> Price {
        Price { linear: 0.0, square }
    }

    /// Roughly the charge.
    #[inline]
    pub fn at(self, length: f64) -> f64 {
        (self.linear + self.square * length) * length
    }
}

/// Moves of one variable with lengths from `from` to `to`, and a quadratic in the length.
///
/// Every move of the variable gains at most what some segment that holds its length, or a shorter one, says.
#[derive(Clone, Copy)]
pub struct Segment {
    pub variable: usize,
    /// The direction of the moves, 1 or −1.
    pub sign: f64,
    pub from: f64,
    pub to: f64,
    /// The coefficients of 1, ℓ and ℓ².
    pub gain: [f64; 3],
}

/// The upper end, and ∞ for a value that may not exist.
#[inline]
pub fn above(value: Interval) -> f64 {
    if value.is_defined() { value.upper() } else { f64::INFINITY }
}

/// The segments of each variable, which lie side by side.
pub fn by_variable(segments: &[Segment]) -> impl Iterator<Item = &[Segment]> {
    segments.chunk_by(|a, b| a.variable == b.variable)
}

impl Segment {
    /// The move that stays put.
    pub fn rest(variable: usize) -> Segment {
        Segment { variable, sign: 1.0, from: 0.0, to: 0.0, gain: [0.0; 3] }
    }

    /// The part with lengths between two others, if there is one.
    #[inline]
    pub fn between(&self, from: f64, to: f64) -> Option<Segment> {
        Some(Segment { from: self.from.max(from), to: self.to.min(to), ..*self }).filter(|part| part.from <= part.to)
    }

    /// An upper bound on the gain less a charge.
    ///
    /// As lengths are nonnegative, coefficients that are rounded up give a quadratic that is no lower.
    #[inline]
    pub fn bound(&self, price: Price) -> f64 {
        let less = |rate: f64, charge: f64| if charge == 0.0 { rate } else { above(Interval::point(rate) - charge) };
        let (constant, slope, curvature) =
            (self.gain[0], less(self.gain[1], price.linear), less(self.gain[2], price.square));
        let at = |length: f64| match length {
            0.0 => constant,
            f64::INFINITY => f64::INFINITY,
            _ if curvature == 0.0 => Interval::line_above(constant, slope, length),
            _ => Interval::line_above(constant, Interval::line_above(slope, curvature, length), length),
        };
        if slope <= 0.0 && curvature <= 0.0 {
            return at(self.from);
        }
        if curvature >= 0.0 {
            return if slope >= 0.0 { at(self.to) } else { at(self.from).max(at(self.to)) };
        }
        let vertex = Interval::point(slope) / -curvature * 0.5;
        if vertex.upper() <= self.from {
            at(self.from)
        } else if vertex.lower() >= self.to {
            at(self.to)
        } else {
            above(vertex * slope * 0.5 + constant)
        }
    }

    /// Roughly the gain at a length.
    #[inline]
    pub fn gain_at(&self, length: f64) -> f64 {
        self.gain[0] + (self.gain[1] + self.gain[2] * length) * length
    }

    /// Roughly the slope of the chord, and of the tangent in the middle.
    #[inline]
    pub fn mean_slope(&self) -> f64 {
        if self.gain[2] == 0.0 { self.gain[1] } else { self.gain[1] + self.gain[2] * (self.from + self.to) }
    }

    /// Roughly the length at which the gain less a charge is largest; ∞ if it is unbounded.
    #[inline]
    pub fn best_length(&self, price: Price) -> f64 {
        best_argument(self.gain[1] - price.linear, self.gain[2] - price.square, self.from, self.to)
    }
}
