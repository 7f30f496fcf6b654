//! Lower bounds on a convex function from enclosures of it at a few points.
//!
//! Outside the stretch between two of its points, a convex function lies above the line through them. So in a gap
//! it lies above the secants that reach in from the left and from the right. It may be +∞ outside an interval.

use crate::number::{Extended, Ratio, Real};

/// A point, and an enclosure of the function there.
pub type Probe = (Ratio, Real);

/// A line through a point.
struct Line<'a> {
    at: &'a Ratio,
    height: &'a Ratio,
    slope: Ratio,
}

impl Line<'_> {
    fn value(&self, t: &Extended) -> Extended {
        match t {
            Extended::Finite(t) => (self.height + &self.slope * (t - self.at)).into(),
            _ if self.slope.is_zero() => self.height.clone().into(),
            far if self.slope.is_positive() => far.clone(),
            far => -far,
        }
    }
}

/// The steepest line that the function certainly lies above beyond the first of some probes, which lead away from a gap.
fn secant<'a>(mut probes: impl Iterator<Item = &'a Probe>) -> Option<Line<'a>> {
    let (at, value) = probes.next()?;
    let height = value.lower().finite()?;
    let rises =
        probes.filter_map(|(other, value)| Some(((height - value.upper().finite()?) / (at - other).abs(), other)));
    let (rise, other) = rises.max()?;
    Some(Line { at, height, slope: if other < at { rise } else { -rise } })
}

/// A bound on the function from `start` to `end`, where the probes before and after the gap end, and the point at
/// which the two secants cross if that is inside.
pub fn floor(before: &[Probe], after: &[Probe], start: &Extended, end: &Extended) -> (Extended, Option<Ratio>) {
    let is_infinite = |probe: Option<&Probe>| probe.is_some_and(|(_, value)| *value.lower() == Extended::Infinity);
    let is_finite = |(_, value): &Probe| *value.upper() < Extended::Infinity;
    if is_infinite(before.last()) && before.iter().any(is_finite)
        || is_infinite(after.first()) && after.iter().any(is_finite)
    {
        return (Extended::Infinity, None);
    }
    let lines = [secant(before.iter().rev()), secant(after.iter())];
    let crossing = match &lines {
        [Some(a), Some(b)] if a.slope != b.slope => {
            Some((b.height - a.height + &a.slope * a.at - &b.slope * b.at) / (&a.slope - &b.slope))
        }
        _ => None,
    };
    let crossing = crossing.filter(|t| (start..end).contains(&&Extended::from(t.clone())));
    let above =
        |t: Extended| lines.iter().flatten().map(|line| line.value(&t)).max().unwrap_or(Extended::NegativeInfinity);
    let corners = [start.clone(), end.clone()].into_iter().chain(crossing.clone().map(Extended::from));
    (corners.map(above).min().expect("a gap has ends"), crossing)
}
