//! The size of a problem's loss, by which a width is judged, so that multiplying the loss changes nothing.

use itertools::Itertools;

use crate::bound::{Atom, Penalty, norm_of};
use crate::number::{Interval, Ratio, Real};
use crate::problem::continuous::ContinuousProblem;
use crate::problem::general::Task;

/// The share of the loss's size that rounding errors may take, and of its variation if no move is known to gain.
const ROUNDING: f64 = 1e-14;
/// The share of the loss's variation below which a search seeks no relative accuracy.
const LEAST_GAIN: f64 = 1e-24;
/// The most atoms around which the variation is measured.
const PROBED_ATOMS: usize = 4;

pub struct Scale {
    /// The mean absolute loss of the sample.
    size: Real,
    /// The least change of the loss, apart from 0, that a move of one radius along an axis is seen to make.
    ///
    /// At a finite order, where some mass can go any distance, longer moves are tried while none is seen, and
    /// their change is taken for each radius of their length.
    variation: f64,
}

/// The least change, apart from 0, in moves of some length along the axes.
fn least_change(problem: Task, atoms: &[Atom], length: f64) -> Option<f64> {
    let changes = atoms.iter().step_by(atoms.len().div_ceil(PROBED_ATOMS)).flat_map(|atom| {
        let mut point = problem.sample.points()[atom.index].iter().map(Interval::from).collect_vec();
        let loss = problem.loss_near(&problem.sample.points()[atom.index]);
        let (here, slice) = (loss.eval(&point), atom.loss.slice());
        slice.axes().zip(slice.ranges()).flat_map(|axis| [(axis, -length), (axis, length)]).map(
            move |((axis, range), by)| {
                let from = point[axis];
                point[axis] = (from + by).max(range.lower().into()).min(range.upper().into());
                let change = (loss.eval(&point) - here).abs().lower();
                point[axis] = from;
                change
            },
        )
    });
    changes.filter(|&change| change > 0.0 && change < f64::MAX / 2.0).min_by(f64::total_cmp)
}

impl Scale {
    pub fn new(problem: Task, atoms: &[Atom]) -> Scale {
        let tries = if problem.ground.order.finite().is_some() { 12 } else { 1 };
        let radius = problem.radius.to_f64();
        let mut lengths = (0..tries).map(|step| libm::scalbn(radius, step * (step + 3) / 2));
        Scale {
            size: atoms.iter().map(|atom| atom.value.abs() * &atom.weight).sum(),
            variation: lengths
                .find_map(|length| Some(least_change(problem, atoms, length)? * (radius / length)))
                .unwrap_or(0.0),
        }
    }

    /// The gain below which a search seeks no relative accuracy.
    pub fn least_gain(&self) -> f64 {
        let known = if self.variation > 0.0 { self.variation } else { self.size.to_f64().min(f64::MAX) };
        (LEAST_GAIN * known).max(1e-290)
    }

    /// Whether an enclosure of the gain is within a tolerance. Widths are compared exactly, as floats could underflow.
    pub fn is_narrow(&self, gain: &Real, tolerance: f64) -> bool {
        let Some((lower, upper)) = gain.lower().finite().zip(gain.upper().finite()) else { return gain.is_infinite() };
        let exact = |value: f64| Ratio::from_f64(value).unwrap_or_default();
        let share = if lower.is_zero() { exact(ROUNDING) * exact(self.variation) } else { exact(tolerance) * lower };
        Real::from(upper - lower).is_at_most(&self.size * exact(ROUNDING) + share)
    }

    /// The multiplier that would be right if the loss were affine near each atom.
    pub fn first_multiplier(&self, problem: Task, penalty: &Penalty) -> Ratio {
        let ContinuousProblem { sample, ground, .. } = problem.base;
        let Some(order) = ground.order.finite().map(Ratio::to_f64) else { return Ratio::ZERO };
        let (radius, count) = (problem.radius.to_f64(), sample.points().len());
        let steepness = |point: &[Ratio]| {
            let (loss, point) = (problem.loss_near(point), point.iter().map(Ratio::to_f64).collect_vec());
            let rate = |axis: usize| {
                let (mut moved, step) = (point.clone(), radius.min(1e-3).max(1e-7 * point[axis].abs().max(1.0)));
                moved[axis] += step;
                ((loss.eval(&moved) - loss.eval(&point)) / step).into()
            };
            let moving = (0..point.len()).filter(|axis| !ground.fixed.contains(axis));
            norm_of(ground.norm.dual(), moving.map(rate)).upper()
        };
        let atoms = sample.atoms().step_by(count.div_ceil(16));
        let slopes =
            atoms.map(|(point, weight)| (steepness(point), weight.to_f64())).filter(|atom| atom.0 > 0.0).collect_vec();
        let (steepest, dual) = (slopes.iter().map(|atom| atom.0).fold(0.0, f64::max), order / (order - 1.0));
        let moment: f64 = slopes.iter().map(|(slope, weight)| weight * libm::pow(slope / steepest, dual)).sum();
        let slope = steepest * libm::pow(moment * count.div_ceil(16) as f64, 1.0 / dual);
        let worth =
            [slope * radius / order, self.variation].into_iter().filter_map(Ratio::from_f64).find(Ratio::is_positive);
        let worth = worth.unwrap_or_else(|| problem.radius.clone());
        worth / penalty.budget.upper().finite().unwrap_or(&Ratio::ONE)
    }
}
