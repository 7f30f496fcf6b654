//! The neighbors of an instance, among which the search climbs toward a violation.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64;
use serde_json::Value;

use crate::checks::case::draw::{Drawer, Style};
use crate::checks::case::instance::{Instance, Variable};
use crate::number::{Range, Ratio, ratio};

/// An instance that differs in one variable; none if no variable can change.
pub(crate) fn neighbor(instance: &Instance, rng: &mut Pcg64) -> Option<Value> {
    let is_free = |variable: &Variable| !matches!(variable, Variable::List { least, most, .. } if least == most);
    let free: Vec<_> = instance.slots.iter().filter(|slot| is_free(&slot.variable)).collect();
    let slot = *free.choose(rng)?;
    Some(match &slot.variable {
        Variable::Number { range, hints, .. } if rng.random_ratio(1, 4) => {
            instance.with(slot, Drawer::new(Style::Hard, rng.clone()).number(range, hints))
        }
        Variable::Number { value, range, .. } => instance.with(slot, nudged(value, range, rng)),
        Variable::Integer { value, least, most } => {
            let steps = [value + 1, value.saturating_sub(1), value * 2, value / 2];
            instance.with(slot, steps.choose(rng)?.clamp(least, most))
        }
        Variable::Choice { labels, .. } => instance.with(slot, labels.choose(rng)?),
        Variable::List { length, least, most } => {
            let index = rng.random_range(0..*length.max(&1));
            let grow = length == least || length < most && rng.random();
            instance.edited(slot, |list| match list.as_array_mut() {
                // An item with no variables given takes the simplest ones.
                Some(items) if grow => {
                    items.push(items.get(index).cloned().unwrap_or(Value::Object(Default::default())))
                }
                Some(items) => drop(items.remove(index)),
                None => {}
            })
        }
    })
}

/// A simple number a step away, the step being anything from the value's own size to a 64th of it.
fn nudged(value: &Ratio, range: &Range, rng: &mut Pcg64) -> Ratio {
    let size = if value.is_zero() || rng.random_ratio(1, 4) { Ratio::ONE } else { value.abs() };
    let step = size * Ratio::dyadic(if rng.random() { 1 } else { -1 }, rng.random_range(-6..=1_i32) as isize);
    let moved = Ratio::simplest_between(&(value + &step * ratio(3, 4)), &(value + &step * ratio(5, 4)));
    let end = if step.is_negative() { range.lower() } else { range.upper() };
    match end.finite() {
        Some(end) if !range.contains(&moved) && range.contains(end) => end.clone(),
        Some(end) if !range.contains(&moved) => (value + 3 * end) / 4,
        _ => moved,
    }
}
