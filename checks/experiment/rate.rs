//! The rule by which a fitted slope supports a predicted rate, or makes it suspect.

use super::measurement::{Measurement, Slope, Support};
use crate::checks::verdict::Evidence;
use crate::stats::SlopeFit;

/// The most often that a statistical rule may accuse a true statement.
pub const FALSE_ALARM: f64 = 1e-4;

/// A predicted slope on log-log axes, with the slopes that would agree and disagree with it.
///
/// A fit supports it if its 95% interval lies within the window. It makes it suspect only if its
/// interval at level 1 − [`FALSE_ALARM`] lies wholly among the slopes that the statement excludes.
#[derive(Clone, Copy, Debug)]
pub struct Rate {
    predicted: f64,
    window: (f64, f64),
    allowed: (f64, f64),
}

impl Rate {
    /// The slope is `predicted`, to within `tolerance`.
    pub fn near(predicted: f64, tolerance: f64) -> Rate {
        Rate::within(predicted, tolerance, tolerance)
    }

    /// The slope is at most `below` under `predicted` and at most `above` over it.
    pub fn within(predicted: f64, below: f64, above: f64) -> Rate {
        let window = (predicted - below, predicted + above);
        Rate { predicted, window, allowed: window }
    }

    /// The slope is at most `predicted + tolerance`. With 0 predicted, a needed constant stays bounded.
    pub fn at_most(predicted: f64, tolerance: f64) -> Rate {
        Rate::within(predicted, f64::INFINITY, tolerance)
    }

    /// The statement is only an upper bound, up to logarithms that add `logarithms` to the slope at
    /// the sizes tried. Missing the window is then undecided, unless the slope exceeds even that.
    pub fn as_upper_bound(self, logarithms: f64) -> Rate {
        Rate { allowed: (f64::NEG_INFINITY, self.window.1.max(self.predicted + logarithms)), ..self }
    }

    /// Judges a fit that rests on `instances` computations.
    pub fn judge(&self, fit: &SlopeFit, evidence: Evidence, instances: usize) -> Measurement {
        let (low, high) = fit.interval(0.05);
        let (lowest, highest) = fit.interval(FALSE_ALARM);
        let support = if self.window.0 <= low && high <= self.window.1 {
            Support::For
        } else if highest < self.allowed.0 || lowest > self.allowed.1 {
            Support::Against
        } else {
            Support::Unclear
        };
        let slope = Slope { measured: fit.slope, low, high, predicted: self.predicted };
        Measurement { slope: Some(slope), ..Measurement::new(support, evidence, instances, "") }
    }
}
