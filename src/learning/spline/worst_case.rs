//! The empirical worst-case risk of a regression function, and what a minimization of it returns.

use super::expansion::{Expansion, Observation};
use super::loss::Loss;
use super::newton::{Smoothed, descend, least_risk, least_squares, local_risk};

/// The largest mean loss over a Wasserstein ball around a sample. Covariates move within the unit
/// cube and responses along the line, at the cost of their distance in the maximum norm.
///
/// ```
/// use wasserproof::spline::{Degree, Loss, Spline, WorstCase};
///
/// let sample: Vec<_> = (0..200).map(|i| f64::from(i) / 200.0).map(|x| ([x], x + (999.0 * x).sin() / 9.0)).collect();
/// let median = WorstCase { loss: Loss::Check(0.5), radius: 0.002 };
/// let fit = median.minimize_order_one(&Spline::zero(Degree::Linear, 4), &sample)?;
/// assert!(fit.least.width() < 1e-5);
/// # Ok::<(), wasserproof::spline::FitError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct WorstCase {
    /// The loss.
    pub loss: Loss<f64>,
    /// The radius of the ball; positive.
    pub radius: f64,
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
pub struct Fit<F> {
    /// The function found.
    pub function: F,
    /// The least value over the whole space. The function attains the upper end, so the width is its optimality gap.
    pub least: Bracket,
}

/// Why there is no fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FitError {
    /// The sample is too small or too uneven for the space.
    #[error("the sample does not determine a fit")]
    Undetermined,
    /// The method does not cover this problem.
    #[error("this method needs {0}")]
    Needs(&'static str),
}

impl WorstCase {
    /// The minimizer of the empirical risk in the space of `member`, which ignores the radius, and a
    /// lower bound on that risk.
    pub fn minimize_nominal<const D: usize, F: Expansion<D>>(
        &self,
        member: &F,
        sample: &[Observation<D>],
    ) -> Result<(F, f64), FitError> {
        let solve = || {
            let mut function = least_squares(member, sample)?;
            let [rough @ .., last] = Smoothed::stages(self.loss, &function, sample);
            for loss in rough.into_iter().filter(|loss| loss.width > 0.0) {
                function = descend(function, 1e-6, |function| local_risk(loss, function, sample))?.0;
            }
            least_risk(last, function, sample)
        };
        solve().ok_or(FitError::Undetermined)
    }

    pub(super) fn require_radius(&self) -> Result<(), FitError> {
        if self.radius > 0.0 && self.radius.is_finite() { Ok(()) } else { Err(FitError::Needs("a positive radius")) }
    }
}
