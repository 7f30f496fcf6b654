//! The search for the price at which some terms together ask for as much of a resource as is worth buying.
//!
//! This minimizes a convex function of one variable, by cutting planes.

use std::rc::Rc;

use crate::bound::region::penalty::Penalty;

/// The most prices that one search tries.
const MAX_PRICES: usize = 48;

/// What the terms choose at one price.
pub struct Demand<T> {
    pub price: f64,
    /// How much of the resource they use.
    pub size: f64,
    pub gain: f64,
    /// Roughly the most that any choice gains, less the price of its size.
    pub surplus: f64,
    pub choice: T,
}

/// The end of a search.
pub struct Balance<T> {
    /// The demand at the price with the lowest bound.
    pub best: Rc<Demand<T>>,
    /// The nearest demands that ask for too little and for too much.
    pub sides: [Option<Rc<Demand<T>>>; 2],
    /// The size of the best mixture of the two.
    pub size: f64,
    /// That mixture's gain less its charge, below which no price takes the bound.
    pub relaxed: f64,
}

/// Searches from a first price. The resource costs `charge`, and there is at most `largest` of it.
///
/// The search ends at a bound of `enough`, or when `is_near(bound, relaxed)`.
pub fn balance<T>(
    first: f64,
    (charge, largest): (&Penalty, f64),
    enough: f64,
    is_near: impl Fn(f64, f64) -> bool,
    mut demand: impl FnMut(f64) -> Demand<T>,
) -> Balance<T> {
    let supply = |price: f64| charge.length_at(price).min(largest);
    let profit = |price: f64| price * supply(price) - charge.charge(supply(price));
    let bound = |demand: &Demand<T>| demand.surplus + profit(demand.price);
    let mut last = Rc::new(demand(first));
    let mut found = Balance { best: last.clone(), sides: [None, None], size: 0.0, relaxed: f64::NEG_INFINITY };
    let (mut factor, mut lowest) = (1.02f64, f64::INFINITY);
    for _ in 0..MAX_PRICES {
        if bound(&last) < bound(&found.best) {
            found.best = last.clone();
        }
        if last.surplus < f64::INFINITY {
            lowest = lowest.min(last.gain - last.price * last.size + profit(last.price));
        }
        found.sides[usize::from(last.size > supply(last.price))] = Some(last.clone());
        factor *= factor;
        let next = match &found.sides {
            [Some(cheap), Some(dear)] if cheap.size < dear.size => {
                let slope = ((dear.gain - cheap.gain) / (dear.size - cheap.size)).max(0.0);
                found.size = supply(slope).max(cheap.size).min(dear.size);
                found.relaxed = cheap.gain + slope * (found.size - cheap.size) - charge.charge(found.size);
                // A slope that is a rate of growth gives a finite bound only from above.
                let margin = if dear.surplus < f64::INFINITY { 1.0 } else { 1.0 + 1e-9 };
                if found.size == supply(slope) { slope * margin } else { charge.price_at(found.size) }
            }
            [Some(cheap), dear] => {
                (found.size, found.relaxed) = (cheap.size, cheap.gain - charge.charge(cheap.size));
                let lower = if factor > 1e30 { 0.0 } else { last.price / factor };
                let marginal = if charge.is_cap() { 0.0 } else { charge.price_at(cheap.size) };
                if dear.is_some() { marginal } else { lower.max(marginal) }
            }
            _ => last.price * factor,
        };
        let is_settled = lowest.is_finite() && is_near(lowest, found.relaxed);
        if bound(&found.best) <= enough || is_settled || next == last.price || !next.is_finite() {
            break;
        }
        last = Rc::new(demand(next));
    }
    found
}
