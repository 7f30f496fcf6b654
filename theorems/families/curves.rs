//! Worst cases along a range of radii, for slopes and plots.

use crate::checks::prelude::*;
use crate::problem::continuous::ContinuousProblem;
use crate::solve::solver::{Accuracy, Solvable};

/// The radii `2^-first` down to `2^-last`, in increasing order.
pub fn radii(first: isize, last: isize) -> impl Iterator<Item = Ratio> + Clone {
    (first..=last).rev().map(|halvings| Ratio::dyadic(1, -halvings))
}

/// The gain of a problem at each radius, enclosed to a relative tolerance.
pub fn gains(
    problem: &ContinuousProblem,
    radii: impl Iterator<Item = Ratio>,
    tolerance: f64,
) -> Outcome<Vec<(Ratio, Real)>> {
    let nominal = problem.sample.mean(|point| problem.loss.at(point));
    let accuracy = Accuracy { tolerance, ..Accuracy::CONTINUOUS };
    let at = |radius: Ratio| {
        let worst = ContinuousProblem { radius: radius.clone(), ..problem.clone() }.enclose(&accuracy)?.value;
        Ok((radius, worst - &nominal))
    };
    radii.map(at).collect()
}

/// Enclosures as plotted values with their bands.
pub fn banded(curve: &[(Ratio, Real)]) -> impl Iterator<Item = Sample> {
    curve.iter().map(|(x, y)| Sample { band: Some(y.to_f64_bounds()), ..(x.to_f64(), y.to_f64()).into() })
}

/// Judges the log-log slope of a curve of enclosures, which must be narrow enough to fit.
pub fn slope_of(curve: &[(Ratio, Real)], rate: Rate) -> Measurement {
    let points: Vec<(f64, f64)> = curve.iter().map(|(x, y)| (x.to_f64(), y.to_f64())).collect();
    let narrow = curve.iter().all(|(_, y)| y.width() <= 0.01 * y.to_f64());
    let measurement = rate.judge(&SlopeFit::of_points(&points), Evidence::Interval, curve.len());
    measurement.provided(narrow, "An enclosure is wider than 1% of its value.")
}
