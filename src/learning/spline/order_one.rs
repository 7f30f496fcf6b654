//! The worst case of order 1, for a Lipschitz loss and a piecewise linear function.
//!
//! With `L` the constant of the loss, the ball adds at most `δ L (1 + Lip f)` to the risk. It adds that much if the
//! steepest cells hold enough responses on the straight arms of the loss, which then slide along them. So the fit
//! minimizes the penalized risk, and its multipliers tell an adversary how much to slide through each cell.

use super::interior::{Prices, Program};
use super::loss::Loss;
use super::sample::{Site, Tangent};
use super::uniform::Spline;

pub(super) struct OrderOne<'a> {
    pub loss: Loss<f64>,
    /// The constant `L`.
    pub steepest: f64,
    pub radius: f64,
    pub sample: &'a [Site],
}

impl OrderOne<'_> {
    pub fn upper_bound(&self, function: &Spline) -> f64 {
        let price = self.radius * self.steepest;
        Tangent::of_risk(self.loss, function, self.sample).value + price * (1.0 + function.lipschitz())
    }

    /// The minimizer of the upper bound, and a tangent below the worst case there.
    pub fn minimize(&self, program: Program, tolerance: f64) -> (Spline, Tangent) {
        let space = program.space;
        let middle = |cell: usize| space.knot(cell).midpoint(space.knot(cell + 1));
        let slopes = (0..space.cells()).map(|cell| space.slope_row(middle(cell))).collect();
        let rows: Vec<_> = self.sample.iter().map(|site| space.value_row(site.x)).collect();
        let (function, multipliers) = Program { slopes, ..program }.minimize(tolerance, |function, _, system| {
            for (site, row) in self.sample.iter().zip(&rows) {
                let [_, slope, curvature] = site.risk(self.loss, row.times(function.coefficients()));
                system.add(row, curvature, slope);
            }
            Prices::Steepest(self.radius * self.steepest)
        });
        let total: f64 = multipliers.iter().flatten().sum();
        let wanted: Vec<f64> = multipliers.iter().map(|[up, down]| self.radius * (up - down) / total).collect();
        // A vanishing mass sent far along the response turns what is not spent into loss at rate `L`, as sliding does.
        let mut tangent = Tangent::of_risk(self.loss, &function, self.sample);
        tangent.value += self.radius * self.steepest;
        for (cell, spent) in self.slide(&function, &wanted).into_iter().enumerate() {
            let (pull, left, right) = (self.steepest * spent / space.knot(1), space.knot(cell), space.knot(cell + 1));
            tangent.value += pull * (function.value(right) - function.value(left));
            tangent.pulls.extend([(left, -pull), (right, pull)]);
        }
        (function, tangent)
    }

    /// How much of the transport wanted in each cell the sample can supply, with the sign of the slope that it uses.
    ///
    /// In each direction, a share of what is on the right arm in a cell, and of what has reached it, goes to its far
    /// end.
    fn slide(&self, function: &Spline, wanted: &[f64]) -> Vec<f64> {
        let (cells, mut spent) = (wanted.len(), vec![0.0; wanted.len()]);
        for direction in [1.0, -1.0] {
            // The mass in each cell that gains from this direction, and its total distance to the far end, in cells.
            let mut supplies = vec![(0.0, 0.0); cells];
            for site in self.sample {
                let ((cell, left), fitted) = (function.locate(site.x), function.value(site.x));
                let arm = -direction * wanted[cell].signum();
                let on_arm =
                    site.responses.iter().map(|it| it.weight * self.loss.share_on_arm(it.y - fitted, it.spread, arm));
                let mass: f64 = on_arm.sum();
                supplies[cell].0 += mass;
                supplies[cell].1 += mass * if direction > 0.0 { 1.0 - left } else { left };
            }
            let mut arriving = 0.0_f64;
            for cell in (0..cells).map(|step| if direction > 0.0 { step } else { cells - 1 - step }) {
                let (sign, (mass, room)) = (wanted[cell].signum(), supplies[cell]);
                let carried = (sign * arriving).max(0.0);
                let capacity = (carried + room) * function.knot(1);
                let share = if capacity > 0.0 { ((wanted[cell] - spent[cell]).abs() / capacity).min(1.0) } else { 0.0 };
                spent[cell] += sign * share * capacity;
                arriving = sign * share * (carried + mass);
            }
        }
        spent
    }
}
