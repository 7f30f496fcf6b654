//! The worst case of order 2, for a loss with a Lipschitz derivative.
//!
//! Strong duality bounds it from above. An explicit sample in the ball bounds it from below, and the
//! least risk on that sample bounds the least worst case from below.

use super::expansion::{Expansion, Observation};
use super::newton::{Smoothed, least_risk, least_squares, risk};
use super::worst_case::{Bracket, Fit, FitError, WorstCase};

const MAX_ROUNDS: usize = 12;
/// The gap at which the alternation stops, as a share of what the ball adds to the risk.
const TOLERANCE: f64 = 1e-3;

impl WorstCase {
    /// Minimizes the worst-case risk of order 2 over the space of `member`, by fitting in turn to the
    /// adversary's best reply. The gap grows with the radius, and closes as the radius vanishes.
    pub fn minimize_order_two<const D: usize, F: Expansion<D>>(
        &self,
        member: &F,
        sample: &[Observation<D>],
    ) -> Result<Fit<F>, FitError> {
        self.curvature()?;
        let loss = Smoothed { loss: self.loss, width: 0.0 };
        let start = least_squares(member, sample).and_then(|start| least_risk(loss, start, sample));
        let (mut function, nominal) = start.ok_or(FitError::Undetermined)?;
        let (upper, mut moved) = self.reply(&function, sample)?;
        let mut best = Fit { function: function.clone(), least: Bracket { lower: nominal, upper } };
        for round in 0..MAX_ROUNDS {
            let (fitted, lower) = least_risk(loss, function.clone(), &moved).ok_or(FitError::Undetermined)?;
            let share = 2.0 / (round as f64 + 2.0);
            let between = function.coefficients().iter().zip(fitted.coefficients()).map(|(a, b)| a + share * (b - a));
            function = function.with_coefficients(between.collect());
            let upper;
            (upper, moved) = self.reply(&function, sample)?;
            best.least.lower = best.least.lower.max(lower);
            if upper < best.least.upper {
                (best.function, best.least.upper) = (function.clone(), upper);
            }
            if best.least.width() <= TOLERANCE * (best.least.upper - nominal) {
                break;
            }
        }
        Ok(best)
    }

    /// The worst-case risk of order 2 of one function.
    pub fn of_order_two<const D: usize>(
        &self,
        function: &impl Expansion<D>,
        sample: &[Observation<D>],
    ) -> Result<Bracket, FitError> {
        let (upper, moved) = self.reply(function, sample)?;
        Ok(Bracket { lower: risk(self.loss, function, &moved), upper })
    }

    /// The curvature of the loss, if the method applies.
    fn curvature(&self) -> Result<f64, FitError> {
        self.require_radius()?;
        self.loss.curvature().ok_or(FitError::Needs("a loss with a Lipschitz derivative"))
    }

    /// An upper bound on the worst case, and the sample moved in the way that is worst to first order.
    ///
    /// Moving a point by `r` adds at most `B r` to its absolute residual, so at most `|ℓ'| B r + C B² r²/2`
    /// to its loss, with `C` the curvature of the loss. Less `γ r²`, that is at most `(ℓ' B)² / (4γ - 2 C B²)`.
    fn reply<const D: usize>(
        &self,
        function: &impl Expansion<D>,
        sample: &[Observation<D>],
    ) -> Result<(f64, Vec<Observation<D>>), FitError> {
        let curvature = self.curvature()?;
        let (steepest, bend, count) =
            (1.0 + function.lipschitz_bound(), function.curvature_bound(), sample.len() as f64);
        let (mut nominal, mut squares) = (0.0, 0.0);
        let mut local = Vec::with_capacity(sample.len());
        for &(x, y) in sample {
            let (residual, gradient) = (y - function.at(x), function.gradient(x));
            let (slope, steepness) = (self.loss.slope(residual), gradient.iter().fold(1.0, |sum, g| sum + g.abs()));
            nominal += self.loss.value(residual);
            squares += slope * slope * steepness * steepness;
            local.push((slope, steepness, gradient));
        }
        let variation = (squares / count).sqrt().max(1e-9 * self.radius);
        let multiplier = (curvature * steepest * steepest + variation / self.radius) / 2.0;
        let mut gains = 0.0;
        let mut moved = sample.to_vec();
        for ((x, y), (slope, steepness, gradient)) in moved.iter_mut().zip(local) {
            // No move longer than twice this gains anything, which limits how much the gradient can change.
            let half_reach = self.radius * slope.abs() * steepest / variation;
            let rise = steepest.min(steepness + bend * half_reach);
            gains += slope * slope * rise * rise / (4.0 * multiplier - 2.0 * curvature * rise * rise);
            let shift = self.radius * slope * steepness / variation;
            *y += shift;
            for i in 0..D {
                x[i] = (x[i] - shift * gradient[i].signum()).clamp(0.0, 1.0);
            }
        }
        Ok(((nominal + gains) / count + multiplier * self.radius * self.radius, moved))
    }
}
