//! Minimizing a worst-case risk over the splines within a norm budget.

use super::interior::Program;
use super::loss::Loss;
use super::order_one::OrderOne;
use super::order_two::OrderTwo;
use super::sample::{Response, Site};
use super::uniform::{Degree, Spline};
use super::worst_case::{Ball, Bracket, Fit, FitError, WorstCase};

/// The method for a ball.
enum Method<'a> {
    One(OrderOne<'a>),
    Two(OrderTwo<'a>),
}

impl WorstCase {
    /// Minimizes the worst-case risk over the splines on the cells of `space` whose network has a norm of at most
    /// `budget`. The search stops within about `tolerance` of its goal, and the bracket is valid wherever it stops.
    ///
    /// At order 1 the gap closes if enough responses lie on a steepest straight arm of the loss. At order 2 it is of
    /// the order of the squared radius times the budget.
    pub fn minimize(&self, space: &Spline, budget: f64, sample: &[Site], tolerance: f64) -> Result<Fit, FitError> {
        let method = self.method(space, sample)?;
        require(budget > 0.0 && budget.is_finite(), "a positive budget")?;
        let has_kinks = self.loss.curvature().is_none() && responses(sample).any(|it| it.spread == 0.0);
        require(!has_kinks, "binned responses under the check loss")?;
        let risk: f64 = sample.iter().map(|site| site.risk(self.loss, 0.0)[0]).sum();
        let program = Program { space, budget, slopes: Vec::new(), scale: 1e-3 * risk + self.radius };
        let (function, tangent) = match &method {
            Method::One(method) => method.minimize(program, tolerance),
            Method::Two(method) => method.minimize(program, tolerance),
        };
        let lower = tangent.least_within(&function, budget);
        Ok(Fit { least: Bracket { lower, upper: self.at_most(&function, sample)? }, function })
    }

    /// An upper bound on the worst-case risk of one function.
    pub fn at_most(&self, function: &Spline, sample: &[Site]) -> Result<f64, FitError> {
        Ok(match self.method(function, sample)? {
            Method::One(method) => method.upper_bound(function),
            Method::Two(method) => method.upper_bound(function),
        })
    }

    fn method<'a>(&self, space: &Spline, sample: &'a [Site]) -> Result<Method<'a>, FitError> {
        let WorstCase { loss, ball, radius } = *self;
        let end = space.knot(space.cells());
        require(radius > 0.0 && radius.is_finite(), "a positive radius")?;
        let on_cells = sample.iter().all(|site| (0.0..=end).contains(&site.x));
        require(on_cells && end > 0.0 && end <= 1.0, "covariates on the cells, and cells in the unit interval")?;
        let finite = responses(sample).all(|it| (it.y + it.spread).is_finite() && it.spread >= 0.0 && it.weight >= 0.0);
        let total: f64 = responses(sample).map(|it| it.weight).sum();
        require(finite && (total - 1.0).abs() < 1e-9, "finite responses whose weights sum to 1")?;
        if ball == Ball::OrderOne {
            require(space.degree() == Degree::Linear, "a piecewise linear function")?;
            let steepest = loss.lipschitz().ok_or(FitError::Needs("a Lipschitz loss"))?;
            return Ok(Method::One(OrderOne { loss, steepest, radius, sample }));
        }
        let curvature = loss.curvature().ok_or(FitError::Needs("a loss with a Lipschitz derivative"))?;
        let labels = ball == Ball::Labels;
        require(responses(sample).all(|it| it.spread == 0.0), "responses without bins at order 2")?;
        require(
            !labels || loss == Loss::Quadratic && responses(sample).all(|it| it.y.abs() == 1.0),
            "labels ±1 under the quadratic loss",
        )?;
        Ok(Method::Two(OrderTwo { loss, curvature, radius, labels, sample }))
    }
}

fn responses(sample: &[Site]) -> impl Iterator<Item = &Response> {
    sample.iter().flat_map(|site| &site.responses)
}

fn require(holds: bool, what: &'static str) -> Result<(), FitError> {
    if holds { Ok(()) } else { Err(FitError::Needs(what)) }
}
