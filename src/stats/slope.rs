//! Means and log-log slopes, with confidence intervals.

use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::statistics::Statistics;

/// A mean of independent repetitions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The sample mean.
    pub mean: f64,
    /// Its standard error.
    pub error: f64,
    /// The number of repetitions.
    pub count: usize,
}

impl Estimate {
    /// The mean of at least two values; with fewer, its error is NaN.
    pub fn of(values: &[f64]) -> Estimate {
        let count = values.len();
        Estimate { mean: values.mean(), error: values.std_dev() / (count as f64).sqrt(), count }
    }

    /// Student's interval, which misses the true mean with probability `miss`.
    pub fn interval(&self, miss: f64) -> (f64, f64) {
        student_interval(self.mean, self.error, self.count as f64 - 1.0, miss)
    }
}

/// The least-squares slope of `ln y` against `ln x`.
///
/// With too few points, or a value that is not positive, its interval is NaN, which no rule accepts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SlopeFit {
    /// The fitted slope.
    pub slope: f64,
    /// Its standard error.
    pub error: f64,
    /// The degrees of freedom of that error.
    pub freedom: f64,
}

impl SlopeFit {
    /// Fits at least three `(x, y)` points. The error comes from their scatter about the line.
    pub fn of_points(points: &[(f64, f64)]) -> SlopeFit {
        let (xs, ys): (Vec<f64>, Vec<f64>) = points.iter().map(|(x, y)| (libm::log(*x), libm::log(*y))).unzip();
        let weights = slope_weights(&xs);
        let slope: f64 = weights.iter().zip(&ys).map(|(weight, y)| weight * y).sum();
        let residuals = xs.iter().zip(&ys).map(|(x, y)| y - slope * x);
        let freedom = points.len() as f64 - 2.0;
        let variance = residuals.variance() * (freedom + 1.0) / freedom;
        SlopeFit {
            slope,
            error: (variance * weights.iter().map(|weight| weight * weight).sum::<f64>()).sqrt(),
            freedom,
        }
    }

    /// Fits independent Monte Carlo means. The error comes from theirs, by the delta method, with the
    /// Welch–Satterthwaite degrees of freedom.
    pub fn of_estimates(estimates: &[(f64, Estimate)]) -> SlopeFit {
        let means: Vec<(f64, f64)> = estimates.iter().map(|(x, estimate)| (*x, estimate.mean)).collect();
        let xs: Vec<f64> = means.iter().map(|(x, _)| libm::log(*x)).collect();
        let (mut variance, mut spread) = (0.0, 0.0);
        for (weight, (_, estimate)) in slope_weights(&xs).iter().zip(estimates) {
            let share = (weight * estimate.error / estimate.mean).powi(2);
            variance += share;
            spread += share * share / (estimate.count as f64 - 1.0);
        }
        SlopeFit {
            slope: SlopeFit::of_points(&means).slope,
            error: variance.sqrt(),
            freedom: variance * variance / spread,
        }
    }

    /// Student's interval, which misses the true slope with probability `miss`.
    pub fn interval(&self, miss: f64) -> (f64, f64) {
        student_interval(self.slope, self.error, self.freedom, miss)
    }
}

/// The least-squares slope is the sum of the `y`s with these weights.
fn slope_weights(xs: &[f64]) -> Vec<f64> {
    let center = xs.mean();
    let spread: f64 = xs.iter().map(|x| (x - center).powi(2)).sum();
    xs.iter().map(|x| (x - center) / spread).collect()
}

fn student_interval(center: f64, error: f64, freedom: f64, miss: f64) -> (f64, f64) {
    let quantile = StudentsT::new(0.0, 1.0, freedom).map_or(f64::NAN, |law| law.inverse_cdf(1.0 - miss / 2.0));
    let half_width = if error == 0.0 { 0.0 } else { quantile * error };
    (center - half_width, center + half_width)
}
