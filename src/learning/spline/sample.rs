//! Weighted samples, whose cost depends on the number of distinct observations alone.

use super::loss::Loss;
use super::uniform::Spline;

/// A share of a sample that has one response, or is spread evenly over a bin of responses.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Response {
    /// The response, or the middle of the bin.
    pub y: f64,
    /// Half the length of the bin; 0 for one response.
    pub spread: f64,
    /// Its share of the whole sample.
    pub weight: f64,
}

/// A value of the covariate, with the responses seen there. The weights of a sample's sites sum to 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Site {
    /// The covariate.
    pub x: f64,
    /// The responses.
    pub responses: Vec<Response>,
}

impl Site {
    /// The loss of a fitted value, its slope and its curvature in the residual, each summed over the responses.
    pub(super) fn risk(&self, loss: Loss<f64>, fitted: f64) -> [f64; 3] {
        self.responses.iter().fold([0.0; 3], |[value, slope, curvature], response| {
            let (weight, at) = (response.weight, loss.averaged(response.y - fitted, response.spread));
            [value + weight * at[0], slope + weight * at[1], curvature + weight * at[2]]
        })
    }
}

/// An affine function of `g` that lies below its worst-case risk: `value + Σ pull · (g(x) - f(x))`, around some `f`.
#[derive(Default)]
pub(super) struct Tangent {
    pub value: f64,
    /// The points `x`, each with its pull.
    pub pulls: Vec<(f64, f64)>,
}

impl Tangent {
    /// The tangent of the plain risk on a sample.
    pub fn of_risk(loss: Loss<f64>, function: &Spline, sample: &[Site]) -> Tangent {
        let mut tangent = Tangent::default();
        for site in sample {
            let [value, slope, _] = site.risk(loss, function.value(site.x));
            tangent.value += value;
            tangent.pulls.push((site.x, -slope));
        }
        tangent
    }

    /// Its least value over the networks on the cells of `function` whose norm is within a budget. They are the convex
    /// hull of single units, so one of those attains it.
    pub fn least_within(&self, function: &Spline, budget: f64) -> f64 {
        let sum = |of: &dyn Fn(f64) -> f64| self.pulls.iter().map(|&(x, pull)| pull * of(x)).sum::<f64>();
        let order = function.degree() as i32;
        let along = |(inner, bias): (f64, f64)| {
            let powers = self.pulls.iter().map(|&(x, pull)| {
                let output = (inner * x + bias).max(0.0);
                pull * if order == 1 { output } else { output * output }
            });
            powers.sum::<f64>().abs()
        };
        let steepest = function.units().iter().map(|unit| (unit.inner, unit.bias)).map(along).fold(0.0, f64::max);
        self.value - sum(&|x| function.value(x)) - budget / f64::from(order) * steepest
    }
}
