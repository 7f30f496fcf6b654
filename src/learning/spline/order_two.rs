//! The worst case of order 2, for a loss with a Lipschitz derivative.
//!
//! To first order, each point moves in proportion to the gradient of its loss. The fit minimizes the risk after those
//! moves, and the moved sample bounds the least worst case from below. Strong duality bounds it from above.

use super::interior::{Prices, Program};
use super::loss::Loss;
use super::sample::{Site, Tangent};
use super::uniform::Spline;

pub(super) struct OrderTwo<'a> {
    pub loss: Loss<f64>,
    /// The largest curvature of the loss.
    pub curvature: f64,
    pub radius: f64,
    /// Whether a response is a label, which can flip but not slide.
    pub labels: bool,
    pub sample: &'a [Site],
}

impl OrderTwo<'_> {
    /// How fast a move can change a residual, where the function has this slope.
    fn rate(&self, slope: f64) -> f64 {
        f64::from(!self.labels) + slope.abs()
    }

    /// The root mean square of the gradient of the loss, given the fitted value and the slope at each site.
    fn variation(&self, values: &[f64], slopes: &[f64]) -> f64 {
        let squares = self.sample.iter().zip(values).zip(slopes).map(|((site, fitted), &slope)| {
            let sum: f64 = site.responses.iter().map(|it| it.weight * self.loss.slope(it.y - fitted).powi(2)).sum();
            sum * self.rate(slope).powi(2)
        });
        squares.sum::<f64>().sqrt().max(1e-9 * self.radius)
    }

    fn values_and_slopes(&self, function: &Spline) -> (Vec<f64>, Vec<f64>) {
        self.sample.iter().map(|site| (function.value(site.x), function.slope(site.x))).unzip()
    }

    /// Moving a point by `r` adds at most `B r` to its absolute residual, so at most `|ℓ'| B r + C B² r²/2` to its
    /// loss, with `C` the curvature beyond it. Less `γ r²`, that is at most `(ℓ' B)² / (4γ - 2 C B²)`.
    pub fn upper_bound(&self, function: &Spline) -> f64 {
        let (values, slopes) = self.values_and_slopes(function);
        let (fastest, mut first_order) =
            (self.rate(function.lipschitz()), self.variation(&values, &slopes) / self.radius);
        if self.labels {
            // A flip costs `4γ`, and must gain nothing wherever the covariate goes.
            let height = function.value(0.0).abs() + function.lipschitz();
            first_order = first_order.max(((1.0 + height).powi(2) - (1.0 - height).max(0.0).powi(2)) / 2.0);
        }
        let multiplier = (self.curvature * fastest * fastest + first_order) / 2.0;
        let mut total = multiplier * self.radius * self.radius;
        for (site, fitted) in self.sample.iter().zip(values) {
            for response in &site.responses {
                let [value, slope, curvature] = self.loss.averaged(response.y - fitted, 0.0);
                // No longer move gains anything.
                let reach = 2.0 * slope.abs() * fastest / first_order;
                let rate = self.rate(function.steepest_between((site.x - reach).max(0.0), (site.x + reach).min(1.0)));
                let gain = (slope * rate).powi(2) / (4.0 * multiplier - 2.0 * curvature * rate * rate);
                total += response.weight * (value + gain);
            }
        }
        total
    }

    /// The fit, and a tangent below the worst case there.
    pub fn minimize(&self, program: Program, tolerance: f64) -> (Spline, Tangent) {
        let space = program.space;
        let slopes = self.sample.iter().map(|site| space.slope_row(site.x)).collect();
        let rows: Vec<_> = self.sample.iter().map(|site| space.value_row(site.x)).collect();
        let (function, multipliers) = Program { slopes, ..program }.minimize(tolerance, |function, bounds, system| {
            let values: Vec<f64> = rows.iter().map(|row| row.times(function.coefficients())).collect();
            let scale = self.radius / self.variation(&values, bounds);
            let price = |index: usize| {
                let (rate, mut pull, mut curvature, mut bend) = (self.rate(bounds[index]), 0.0, 0.0, 0.0);
                for response in &self.sample[index].responses {
                    let residual = response.y - values[index];
                    let stride = scale * self.loss.slope(residual);
                    let moved = self.loss.averaged(residual + stride * rate * rate, 0.0);
                    pull += response.weight * moved[1];
                    curvature += response.weight * moved[2];
                    bend += response.weight * moved[1] * stride;
                }
                system.add(&rows[index], curvature, pull);
                [bend * rate, bend]
            };
            Prices::Each((0..rows.len()).map(price).collect())
        });
        let tangent = self.reply(&function, &multipliers);
        (function, tangent)
    }

    /// The tangent of the risk on the moved sample. Where the function is flat, the multipliers say how far to move the
    /// covariate, so that no tilt would help.
    fn reply(&self, function: &Spline, multipliers: &[[f64; 2]]) -> Tangent {
        let (values, slopes) = self.values_and_slopes(function);
        let (scale, mut tangent) = (self.radius / self.variation(&values, &slopes), Tangent::default());
        for (index, (site, [up, down])) in self.sample.iter().zip(multipliers).enumerate() {
            for response in &site.responses {
                let length = scale * self.loss.slope(response.y - values[index]) * self.rate(slopes[index]);
                let x = (site.x - length * (up - down) / (up + down)).clamp(0.0, 1.0);
                let residual = response.y + self.rate(0.0) * length - function.value(x);
                tangent.value += response.weight * self.loss.value(residual);
                tangent.pulls.push((x, -response.weight * self.loss.slope(residual)));
            }
        }
        tangent
    }
}
