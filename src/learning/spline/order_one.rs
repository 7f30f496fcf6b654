//! The worst case of order 1, for a Lipschitz loss and a piecewise linear function.
//!
//! With `L` the constant of the loss, the ball adds at most `δ L (1 + Lip f)` to the risk. It adds that
//! much if the steepest cells hold enough points on the straight arms of the loss, which then slide
//! along them. So the fit minimizes the penalized risk, and the least risk on the slid sample tells how
//! near that is to the least worst case.

use super::expansion::{Expansion, Observation, dot};
use super::newton::{Local, STAGES, Smoothed, descend, least_risk, least_squares, risk};
use super::uniform::{Degree, Spline, largest};
use super::worst_case::{Bracket, Fit, FitError, WorstCase};

impl WorstCase {
    /// Minimizes the worst-case risk of order 1 over the space of `member`. The gap stays small until the
    /// radius is more than the points of the steepest cells can spend.
    pub fn minimize_order_one(&self, member: &Spline, sample: &[Observation<1>]) -> Result<Fit<Spline>, FitError> {
        let price = self.radius * self.steepest_slope(member)?;
        let solve = || {
            let mut function = least_squares(member, sample)?;
            let smoothed = Smoothed::stages(self.loss, &function, sample);
            let (last, scale) = (smoothed[STAGES - 1], function.lipschitz().max(1e-12));
            let mut shares = Vec::new();
            // Where no move of a covariate is worth its cost, the ball only adds a constant.
            if self.multiplier(&function, sample) * self.radius > price {
                for (stage, loss) in smoothed.into_iter().enumerate() {
                    let penalty = Penalty { price, softness: scale * libm::pow(0.2, stage as f64 + 1.0) };
                    let tolerance = if stage + 1 < STAGES { 1e-7 } else { 1e-11 };
                    function = descend(function, tolerance, |it| penalty.local(loss, it, sample))?.0;
                    shares = penalty.soft_maximum(&function).1.iter().map(|[up, down]| up - down).collect();
                }
            }
            let (moved, unspent) = self.slide(&function, &shares, 3.0 * last.width, sample);
            let lower = least_risk(last, function.clone(), &moved)?.1 + unspent * price;
            Some(Fit { least: Bracket { lower, upper: self.upper_bound(&function, sample) }, function })
        };
        solve().ok_or(FitError::Undetermined)
    }

    /// The worst-case risk of order 1 of one function.
    pub fn of_order_one(&self, function: &Spline, sample: &[Observation<1>]) -> Result<Bracket, FitError> {
        let (price, steepest) = (self.radius * self.steepest_slope(function)?, function.lipschitz());
        let slopes = function.differences(1);
        let cell = slopes.iter().position(|slope| slope.abs() == steepest);
        let shares: Vec<f64> =
            (0..slopes.len()).map(|j| if Some(j) == cell { slopes[j].signum() } else { 0.0 }).collect();
        let (moved, unspent) = self.slide(function, &shares, 0.0, sample);
        let lower = risk(self.loss, function, &moved) + unspent * price;
        Ok(Bracket { lower, upper: self.upper_bound(function, sample) })
    }

    /// The constant `L`, if the method applies.
    fn steepest_slope(&self, member: &Spline) -> Result<f64, FitError> {
        self.require_radius()?;
        if member.degree() != Degree::Linear {
            return Err(FitError::Needs("a piecewise linear function"));
        }
        self.loss.lipschitz().ok_or(FitError::Needs("a Lipschitz loss"))
    }

    fn upper_bound(&self, function: &Spline, sample: &[Observation<1>]) -> f64 {
        risk(self.loss, function, sample) + self.radius * self.multiplier(function, sample)
    }

    /// A price per unit of distance at which no move gains. A move of length up to 1 changes a residual at
    /// rate at most `1 + Lip f`; beyond that only the response can go on, which gains at rate at most `L`.
    fn multiplier(&self, function: &Spline, sample: &[Observation<1>]) -> f64 {
        let rate = 1.0 + function.lipschitz();
        let reach = rate + sample.iter().fold(0.0, |most, &(x, y)| (y - function.at(x)).abs().max(most));
        let near = largest(&[self.loss.slope(reach), self.loss.slope(-reach)]);
        self.loss.lipschitz().map_or(f64::INFINITY, |far| far.max(near * rate))
    }

    /// Spends a signed share of the radius in each cell, on the points that are `margin` or more out on a
    /// steepest arm of the loss. Returns the moved sample, and the share of the radius that is left: a
    /// vanishing mass sent far along the response turns that into loss at rate `L`, whatever the function.
    fn slide(
        &self,
        function: &Spline,
        shares: &[f64],
        margin: f64,
        sample: &[Observation<1>],
    ) -> (Vec<Observation<1>>, f64) {
        let (cells, steepest) = (function.cells() as f64, self.loss.lipschitz());
        let movable = sample.iter().enumerate().filter_map(|(index, &([x], y))| {
            let (cell, left) = function.locate(x);
            let (share, residual) = (shares.get(cell)?, y - function.value(x));
            let on_arm = residual.abs() > margin && Some(self.loss.slope(residual).abs()) == steepest;
            let direction = -residual.signum() * share.signum();
            let room = if direction > 0.0 { 1.0 - left } else { left } / cells;
            on_arm.then_some((index, cell, room, direction, residual.signum()))
        });
        let movable: Vec<_> = movable.collect();
        let mut rooms = vec![0.0; shares.len()];
        movable.iter().for_each(|&(_, cell, room, ..)| rooms[cell] += room);
        let budget = self.radius * sample.len() as f64;
        let (mut moved, mut spent) = (sample.to_vec(), 0.0);
        for (index, cell, room, direction, outward) in movable {
            let distance = room * (budget * shares[cell].abs() / rooms[cell]).min(1.0);
            moved[index].0[0] += direction * distance;
            moved[index].1 += outward * distance;
            spent += distance;
        }
        (moved, 1.0 - spent / budget)
    }
}

/// The penalty `price · Lip f`, with the largest slope softened to a log-sum-exp.
struct Penalty {
    price: f64,
    softness: f64,
}

impl Penalty {
    /// The softened Lipschitz constant, and the weights that it gives to each cell's slope and its negative.
    fn soft_maximum(&self, function: &Spline) -> (f64, Vec<[f64; 2]>) {
        let top = function.lipschitz();
        let weigh = |slope: &f64| [slope, &-slope].map(|slope| libm::exp((slope - top) / self.softness));
        let weights: Vec<[f64; 2]> = function.differences(1).iter().map(weigh).collect();
        let total: f64 = weights.iter().flatten().sum();
        (top + self.softness * libm::log(total), weights.iter().map(|pair| pair.map(|weight| weight / total)).collect())
    }

    /// The penalized risk. Its Hessian is banded less a matrix of rank one, which Sherman and Morrison invert.
    fn local(&self, loss: Smoothed, function: &Spline, sample: &[Observation<1>]) -> Option<Local> {
        let (count, cells, mut total) = (sample.len() as f64, function.cells() as f64, 0.0);
        let (mut matrix, mut pulls) = function.normal_equations(sample.iter().map(|&([x], y)| {
            let [value, slope, curvature] = loss.at(y - function.value(x));
            total += value;
            (x, curvature, slope)
        }));
        let (steepness, weights) = self.soft_maximum(function);
        let stiffness = count * self.price / self.softness;
        let mut gradient = vec![0.0; pulls.len()];
        for (cell, [up, down]) in weights.into_iter().enumerate() {
            matrix.add_square(cell, [-cells, cells, 0.0], stiffness * (up + down));
            gradient[cell] -= cells * (up - down);
            gradient[cell + 1] += cells * (up - down);
        }
        pulls.iter_mut().zip(&gradient).for_each(|(pull, gradient)| *pull -= count * self.price * gradient);
        let factors = matrix.factor()?;
        let (plain, along) = (factors.solve(&pulls), factors.solve(&gradient));
        let correction = stiffness * dot(&gradient, &plain) / (1.0 - stiffness * dot(&gradient, &along));
        let step: Vec<f64> = plain.iter().zip(along).map(|(plain, along)| plain + correction * along).collect();
        Some(Local { value: total / count + self.price * steepness, decrement: dot(&step, &pulls) / count, step })
    }
}
