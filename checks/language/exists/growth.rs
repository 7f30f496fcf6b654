//! Whether the sizes that constants need along a sequence are evidence that no constants serve all of it.
//!
//! A sequence is measured in bits: after b bits, a distance has been multiplied or divided by 2^b. A bounded size can
//! rise for a long while, until the sequence passes a scale that the file's numbers or the instance's set. So a rise
//! counts only if it does not slow, and only well beyond those scales.

use super::values::{Size, excess};
use crate::checks::Comparison;
use crate::checks::language::heights::{height, log2};
use crate::checks::language::line::Line;
use crate::checks::search::draft::Draft;
use crate::number::{Extended, Real};

/// The most bits that a sequence goes.
pub const FARTHEST: f64 = 32_768.0;
/// The shares of a sequence's length at which it is judged. Two are not dyadic, so that a wave cannot keep in step.
pub const STAGES: [f64; 8] = [1.0 / 32.0, 1.0 / 16.0, 0.125, 0.25, 0.5, 0.74, 0.87, 1.0];

/// The heights of the numbers at which a size might level off.
#[derive(Clone, Copy, Debug)]
pub struct Scales {
    /// The largest in the file, the ends of its ranges included.
    pub written: f64,
    /// The largest in the instance, and the sum of the largest in each variable.
    pub largest: f64,
    pub total: f64,
    /// The largest in a variable that occurs in an exponent.
    pub exponent: f64,
}

impl Scales {
    pub fn of(draft: &Draft, written: f64, in_exponents: &[String]) -> Scales {
        let tallest = |name: &str| {
            let values = draft.0.iter().filter(|slot| slot.path.top() == name).filter_map(|slot| slot.rational());
            values.map(|value| height(&value)).fold(0.0, f64::max)
        };
        let ends = draft.0.iter().flat_map(|slot| [slot.end(false), slot.end(true)]).flatten();
        Scales {
            written: ends.map(height).fold(written, f64::max),
            largest: draft.names().map(tallest).fold(0.0, f64::max),
            total: draft.names().map(tallest).sum(),
            exponent: in_exponents.iter().map(|name| tallest(name)).fold(0.0, f64::max),
        }
    }
}

/// The variables that occur in an exponent, so that a moderate value of one can set a huge scale.
pub fn exponent_names(line: &Line) -> Vec<String> {
    let (variables, _) = line.assertion.inputs(line.exponents());
    let named =
        line.assertion.variables.iter().enumerate().filter(|(index, all)| all.is_order || variables.contains(index));
    named.map(|(_, variable)| variable.name.clone()).collect()
}

/// How a sequence speaks against a line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trend {
    /// The size grows like a power, or the violation that a threshold must cut off grows or keeps its sign.
    Power,
    /// The size grows like a logarithm, or the logarithm of one.
    Logarithm,
    /// The violation that a threshold must cut off has a positive limit.
    Level,
}

impl Trend {
    /// The bits after which the trend is trusted. A scale may be a product of a few of the instance's numbers.
    pub fn trusted_from(self, scales: Scales) -> f64 {
        let Scales { written, largest, total, exponent } = scales;
        let bits = match self {
            Trend::Power => 3.0 * largest + written + 10.0,
            Trend::Logarithm => 8.0 * libm::exp2(written.max(3.0 * largest)),
            Trend::Level => total.max(written) + 4.0,
        };
        bits.max(4.0 * libm::exp2(exponent))
    }
}

/// The trend of the sizes at the [`STAGES`] of a sequence of some length, if they rise without slowing.
pub fn trend(sizes: &[Size; 8], bits: f64) -> Option<Trend> {
    const ERROR: f64 = 0.004;
    let [.., eighth, quarter, half, earlier, later, last] = sizes.map(|size| size.fails);
    let blur = |count: usize| sizes.iter().rev().take(count).map(|size| size.serves - size.fails).fold(0.0, f64::max);
    let (rise, rise_before) = (last - later, later - earlier);
    // A sequence that was cut short must rise steeply, since a bounded wave can rise a few times too.
    let least_rise = if bits < FARTHEST { (bits / 128.0).max(0.25) } else { 2.0 };
    if rise_before >= least_rise.max(4.0 * blur(3)) && rise >= 0.95 * rise_before - blur(3) {
        return Some(Trend::Power);
    }
    let doublings = [quarter - eighth, half - quarter, last - half];
    let gains =
        [(eighth, quarter), (quarter, half), (half, last)].map(|(a, b)| libm::exp2(b - last) - libm::exp2(a - last));
    let is_logarithmic = blur(5) < 0.02
        && sizes.windows(2).all(|pair| pair[0].fails < pair[1].fails)
        && doublings[2] > 0.05
        && rise >= 0.15 * doublings[2]
        && gains.windows(2).all(|pair| pair[1] >= 0.95 * pair[0])
        // A small power that will overtake a logarithm shows first as a slowing that speeds up.
        && doublings[1] - doublings[2] <= (doublings[0] - doublings[1]).max(0.0) + ERROR;
    is_logarithmic.then_some(Trend::Logarithm)
}

/// The trend of a violation at fixed constants over the later stages, unless it may be on its way to ending.
///
/// A threshold must shrink for as long as the relation fails, so its size says nothing of when that will be.
pub fn persistence(sides: &[Comparison; 3], scales: Scales) -> Option<Trend> {
    let bounds = |value: Real| {
        let end = |end: &Extended| end.finite().filter(|end| end.is_positive()).map(log2);
        end(value.lower()).zip(end(value.upper()))
    };
    let relative = |sides: &Comparison| excess(sides) / sides.left.abs().min(sides.right.abs());
    if excess(&sides[2]).is_infinite() {
        return Some(Trend::Level);
    }
    let (absolute, relative) = (sides.each_ref().map(excess).map(bounds), sides.each_ref().map(relative).map(bounds));
    let is_level = |logarithms: &[Option<(f64, f64)>; 3]| {
        let [Some(first), Some(second), Some(third)] = *logarithms else { return false };
        let (change, blur) = ((third.0 - second.0).abs(), third.1 - third.0 + second.1 - second.0 + 1e-11);
        change + blur < 0.1 && change <= blur.max((second.0 - first.0).abs() / 4.0)
    };
    if is_level(&absolute) || is_level(&relative) {
        return Some(Trend::Level);
    }
    let [_, before, last] = if relative[2].is_some() { relative } else { absolute };
    let last = last?;
    let has_passed_every_scale = last.1 < -Trend::Power.trusted_from(scales);
    (before.is_none_or(|before| last.0 > before.1) || has_passed_every_scale).then_some(Trend::Power)
}
