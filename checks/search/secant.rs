//! Roots and roundings that keep fractions short.

use crate::number::Ratio;

/// The most steps toward one root.
const STEPS: usize = 10;

/// A simple fraction within `slack` of a value.
fn simple_near(value: &Ratio, slack: &Ratio) -> Ratio {
    if slack.is_zero() { value.clone() } else { Ratio::simplest_between(&(value - slack), &(value + slack)) }
}

/// A number as it is if it is short, and otherwise to about five digits.
pub(crate) fn shortened(value: &Ratio) -> Ratio {
    if value.size() <= 40 { value.clone() } else { simple_near(value, &(value.abs() / 100_000)) }
}

/// The secant method in rationals, from two starting points. It is exact in one step on an affine function.
///
/// `residual` gives `None` where it is undefined, and zero to end the search.
pub(crate) fn secant(starts: [Ratio; 2], mut residual: impl FnMut(&Ratio) -> Option<Ratio>) -> Option<Ratio> {
    const SHORT: usize = 72;
    let [mut last, mut next] = starts;
    let mut last_residual = residual(&last)?;
    for _ in 0..STEPS {
        if last_residual.is_zero() {
            break;
        }
        let Some(value) = residual(&next).filter(|value| *value != last_residual) else {
            next = (&last * 3 + next) / 4;
            continue;
        };
        let step = &value * (&last - &next) / (&value - &last_residual);
        let root = &next + &step;
        (last, last_residual) = (next, value);
        next = if root.size() <= SHORT { root } else { simple_near(&root, &(step / 1000)) };
    }
    Some(last)
}
