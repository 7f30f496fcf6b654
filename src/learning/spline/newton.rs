//! Damped Newton descent, and with it the least empirical risk.

use super::expansion::{Expansion, Observation};
use super::loss::Loss;

/// The stages by which a kink is approached, each five or ten times sharper than the last.
pub(super) const STAGES: usize = 4;
const MAX_STEPS: usize = 200;
/// The curvature given to the straight arms of the Huber loss, which keeps the Hessian invertible.
const ARM_CURVATURE: f64 = 1e-4;

/// A loss with two derivatives. The kink of the check loss is rounded into a hyperbola of some width.
#[derive(Clone, Copy)]
pub(super) struct Smoothed {
    pub loss: Loss<f64>,
    pub width: f64,
}

impl Smoothed {
    /// The loss at each stage. The last width is a hundredth of the statistical error of a fit like `function`.
    pub fn stages<const D: usize>(
        loss: Loss<f64>,
        function: &impl Expansion<D>,
        sample: &[Observation<D>],
    ) -> [Smoothed; STAGES] {
        let error = match loss {
            Loss::Check(_) => {
                let variance = risk(Loss::Quadratic, function, sample);
                (variance * function.coefficients().len() as f64 / sample.len() as f64).sqrt().max(1e-12)
            }
            _ => 0.0,
        };
        [10.0, 1.0, 0.1, 0.01].map(|share| Smoothed { loss, width: share * error })
    }

    /// The value, the slope and the curvature.
    #[inline]
    pub fn at(self, u: f64) -> [f64; 3] {
        match self.loss {
            Loss::Quadratic => [u * u, 2.0 * u, 2.0],
            Loss::Huber(threshold) if u.abs() <= threshold => [u * u / 2.0, u, 1.0],
            Loss::Huber(threshold) => [threshold * (u.abs() - threshold / 2.0), threshold.copysign(u), ARM_CURVATURE],
            Loss::Check(level) => {
                let root = (u * u + self.width * self.width).sqrt();
                let (tilt, half) = (level - 0.5, 0.5 / root);
                [tilt * u + root / 2.0, tilt + u * half, 4.0 * self.width * self.width * half * half * half]
            }
        }
    }

    /// The mean of `s u - ℓ*(s)`, where `s` is the smoothed slope at the residual `u`. Each term is an
    /// affine function below the loss, so where the slopes balance this bounds the least risk from below.
    fn dual_value<const D: usize>(self, function: &impl Expansion<D>, sample: &[Observation<D>]) -> f64 {
        match self.loss {
            Loss::Check(_) => mean_over(function, sample, |u| u * self.at(u)[1]),
            loss => risk(loss, function, sample),
        }
    }
}

/// An objective near a point.
pub(super) struct Local {
    pub value: f64,
    /// The Newton step.
    pub step: Vec<f64>,
    /// Twice the decrease that the quadratic model predicts of that step.
    pub decrement: f64,
}

/// Descends until the decrement is below `tolerance` times the value, or rounding stops the descent.
pub(super) fn descend<const D: usize, F: Expansion<D>>(
    start: F,
    tolerance: f64,
    objective: impl Fn(&F) -> Option<Local>,
) -> Option<(F, Local)> {
    let (mut here, mut function, mut length) = (objective(&start)?, start, 1.0);
    for _ in 0..MAX_STEPS {
        if here.decrement <= tolerance * here.value || length < 1e-9 {
            break;
        }
        let moved = function.coefficients().iter().zip(&here.step).map(|(c, step)| c + length * step);
        let trial = function.with_coefficients(moved.collect());
        match objective(&trial).filter(|there| there.value <= here.value - 0.1 * length * here.decrement) {
            Some(there) => (here, function, length) = (there, trial, (4.0 * length).min(1.0)),
            None => length /= 3.0,
        }
    }
    Some((function, here))
}

/// The minimizer of a smoothed empirical risk, and a lower bound on the least risk without smoothing.
pub(super) fn least_risk<const D: usize, F: Expansion<D>>(
    loss: Smoothed,
    start: F,
    sample: &[Observation<D>],
) -> Option<(F, f64)> {
    let (function, end) = descend(start, 1e-13, |function| local_risk(loss, function, sample))?;
    // A descent that stalled has not balanced the slopes, and proves only that a loss is nonnegative.
    let balanced = end.decrement <= 1e-10 * end.value;
    let lower = if balanced { loss.dual_value(&function, sample) - end.decrement } else { 0.0 };
    Some((function, lower))
}

/// The least-squares fit in the space of `member`.
pub(super) fn least_squares<const D: usize, F: Expansion<D>>(member: &F, sample: &[Observation<D>]) -> Option<F> {
    Some(member.with_coefficients(member.regress(sample.iter().map(|&(x, y)| (x, 1.0, y)))?.0))
}

pub(super) fn local_risk<const D: usize>(
    loss: Smoothed,
    function: &impl Expansion<D>,
    sample: &[Observation<D>],
) -> Option<Local> {
    let mut total = 0.0;
    let (step, decrement) = function.regress(sample.iter().map(|&(x, y)| {
        let [value, slope, curvature] = loss.at(y - function.at(x));
        total += value;
        (x, curvature, slope)
    }))?;
    Some(Local { value: total / sample.len() as f64, step, decrement: decrement / sample.len() as f64 })
}

/// The empirical risk.
pub(super) fn risk<const D: usize>(loss: Loss<f64>, function: &impl Expansion<D>, sample: &[Observation<D>]) -> f64 {
    mean_over(function, sample, |u| loss.value(u))
}

fn mean_over<const D: usize>(function: &impl Expansion<D>, sample: &[Observation<D>], of: impl Fn(f64) -> f64) -> f64 {
    sample.iter().map(|&(x, y)| of(y - function.at(x))).sum::<f64>() / sample.len() as f64
}
