//! Regression losses, in rationals or floats.

use crate::learning::network::Field;

/// A convex function of the residual `u = y - f(x)`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Loss<T> {
    /// `u²`.
    Quadratic,
    /// `u²/2` up to a positive threshold `τ`, and `τ|u| - τ²/2` beyond.
    Huber(T),
    /// `u (ρ - 1{u ≤ 0})`, for a level `ρ` between 0 and 1.
    Check(T),
}

impl<T: Field> Loss<T> {
    /// The loss of a residual.
    #[inline]
    pub fn value(&self, u: T) -> T {
        let slope = self.slope(u.clone());
        match self {
            Loss::Quadratic => u.clone() * u,
            Loss::Huber(_) => slope.clone() * (u - slope / T::from_integer(2)),
            Loss::Check(_) => slope * u,
        }
    }

    /// Its derivative; at a kink, the one from the left.
    #[inline]
    pub fn slope(&self, u: T) -> T {
        match self {
            Loss::Quadratic => u.clone() + u,
            Loss::Huber(threshold) if u > *threshold => threshold.clone(),
            Loss::Huber(threshold) => u.larger(-threshold.clone()),
            Loss::Check(level) if u > T::from_integer(0) => level.clone(),
            Loss::Check(level) => level.clone() - T::from_integer(1),
        }
    }

    /// The Lipschitz constant, if there is one.
    pub fn lipschitz(&self) -> Option<T> {
        match self {
            Loss::Quadratic => None,
            Loss::Huber(threshold) => Some(threshold.clone()),
            Loss::Check(level) => Some(level.clone().larger(T::from_integer(1) - level.clone())),
        }
    }

    /// The Lipschitz constant of the derivative, if there is one.
    pub fn curvature(&self) -> Option<T> {
        match self {
            Loss::Quadratic => Some(T::from_integer(2)),
            Loss::Huber(_) => Some(T::from_integer(1)),
            Loss::Check(_) => None,
        }
    }

    /// The mean loss of a residual that is uniform from `lower` to a larger `upper`.
    pub fn uniform_mean(&self, lower: T, upper: T) -> T {
        (self.integral(upper.clone()) - self.integral(lower.clone())) / (upper - lower)
    }

    /// The integral from 0 to `u`.
    fn integral(&self, u: T) -> T {
        let (slope, whole) = (self.slope(u.clone()), T::from_integer);
        match self {
            Loss::Quadratic => u.power(3) / whole(3),
            Loss::Huber(_) => slope.power(3) / whole(6) + slope.clone() * u.clone() * (u - slope) / whole(2),
            Loss::Check(_) => slope * u.clone() * u / whole(2),
        }
    }
}

impl Loss<f64> {
    /// The mean value, slope and curvature over the residuals within `spread` of `u`.
    #[inline]
    pub fn averaged(self, u: f64, spread: f64) -> [f64; 3] {
        if spread == 0.0 {
            let curvature = if self.is_steepest_at(u) { 0.0 } else { self.curvature().unwrap_or(0.0) };
            return [self.value(u), self.slope(u), curvature];
        }
        let (lower, upper) = (u - spread, u + spread);
        let changes = [self.value(upper) - self.value(lower), self.slope(upper) - self.slope(lower)];
        [self.uniform_mean(lower, upper), changes[0] / (2.0 * spread), changes[1] / (2.0 * spread)]
    }

    /// The share of those residuals that lie on the straight arm of this sign, if that arm is a steepest one.
    pub(super) fn share_on_arm(self, u: f64, spread: f64, sign: f64) -> f64 {
        let start = if let Loss::Huber(threshold) = self { threshold } else { 0.0 };
        if !self.is_steepest_at(sign * f64::MAX) {
            0.0
        } else if spread == 0.0 {
            f64::from(sign * u > start)
        } else {
            ((sign * u + spread - start) / (2.0 * spread)).clamp(0.0, 1.0)
        }
    }

    #[inline]
    fn is_steepest_at(self, u: f64) -> bool {
        Some(self.slope(u).abs()) == self.lipschitz()
    }
}
