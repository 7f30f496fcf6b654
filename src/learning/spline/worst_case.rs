//! The empirical worst-case risk of a regression function, and what a minimization of it returns.

use super::loss::Loss;
use super::uniform::Spline;

/// The largest mean loss over a Wasserstein ball around a sample. Covariates move within the unit interval, and a move
/// costs its length in the maximum norm.
///
/// ```
/// use wasserproof::spline::{Ball, Degree, Loss, Response, Site, Spline, WorstCase};
///
/// let site = |x: f64| {
///     let responses = [-2.0, -0.1, 0.1, 2.0].map(|noise| Response { y: x * x + noise, spread: 0.0, weight: 0.01 });
///     Site { x, responses: responses.into() }
/// };
/// let sample: Vec<_> = (0..25).map(|i| site(f64::from(i) / 24.0)).collect();
/// let huber = WorstCase { loss: Loss::Huber(1.0), ball: Ball::OrderOne, radius: 0.002 };
/// let fit = huber.minimize(&Spline::zero(Degree::Linear, 4), 2.0, &sample, 1e-9)?;
/// assert!(fit.least.width() < 1e-8 && fit.function.network().kappa() <= 2.0);
/// # Ok::<(), wasserproof::spline::FitError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct WorstCase {
    /// The loss.
    pub loss: Loss<f64>,
    /// The order of the ball, and where responses may go.
    pub ball: Ball,
    /// The radius of the ball; positive.
    pub radius: f64,
}

/// A kind of Wasserstein ball.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ball {
    /// Order 1, with responses on the line. It needs a Lipschitz loss and a piecewise linear function.
    OrderOne,
    /// Order 2, with responses on the line. It needs a loss with a Lipschitz derivative.
    OrderTwo,
    /// Order 2, with responses that stay in `{-1, 1}`. It needs the quadratic loss.
    Labels,
}

/// Bounds on a value, valid up to rounding.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bracket {
    /// The lower bound.
    pub lower: f64,
    /// The upper bound.
    pub upper: f64,
}

impl Bracket {
    /// The distance between the bounds.
    pub fn width(self) -> f64 {
        self.upper - self.lower
    }
}

/// A minimizer, up to a known gap.
#[derive(Clone, Debug)]
pub struct Fit {
    /// The function found.
    pub function: Spline,
    /// The least value within the budget. The function attains the upper end, so the width is its optimality gap.
    pub least: Bracket,
}

/// Why there is no fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FitError {
    /// The method does not cover this problem.
    #[error("this method needs {0}")]
    Needs(&'static str),
}
