//! The algebra by which each corollary follows from its theorem, in rationals.
//!
//! Every exponent of `n` is multiplied by `2(d + 2β)`, which makes the rate `4β`, the budget
//! `(d + 2m + 1 - 2α)₊`, and the radius the paper's `c`.

use crate::checks::prelude::*;

/// How [`Tuning`] turns the paper's quantities into exponents.
pub const EXPONENTS: &str = r"Quantities are compared by their exponents of $n$, times $2(d + 2\beta)$, without
    logarithms. The rate falls with the exponent $4\beta$, the radius falls with $c$, the width $N$ grows with $2d$,
    and the budget $K$ grows with $\kappa = \max(d + 2m + 1 - 2\alpha, 0)$.";
const RADIUS_TERMS: &str = r"The term $\delta K$ falls with the exponent $c - \kappa$. For $k > 1$ the three terms in
    $\delta$ fall with $c$, $c + 2\beta (1 - 1/k) - \kappa$ and $\min(k, 2)\, c - 2\kappa$.";

/// The exponent `c` of the radius that a result asks for.
pub type Requirement = fn(&Tuning, &Ratio) -> Ratio;

/// The dimension, the order of the network and the smoothness.
pub struct Tuning {
    pub dimension: Ratio,
    /// `d + 2m + 1`.
    pub twice_breakpoint: Ratio,
    pub smoothness: Ratio,
    pub beta: Ratio,
}

impl Tuning {
    /// A ball of order above 1 calls for `m ≥ 2` and `α > 1`.
    pub fn read(case: &mut Case, order_one: bool) -> Outcome<Tuning> {
        Tuning::within(case, if order_one { 1 } else { 2 }, if order_one { "(0, 30]" } else { "(1, 30]" })
    }

    pub fn within(case: &mut Case, least_order: usize, smoothness: &str) -> Outcome<Tuning> {
        let (dimension, order) = (case.integer("d", 1..=20)? as i64, case.integer("m", least_order..=6)? as i64);
        let twice_breakpoint = Ratio::from(dimension + 2 * order + 1);
        let smoothness = case.number_near("alpha", smoothness, &[&twice_breakpoint / 2])?;
        let beta = smoothness.clone().min(&twice_breakpoint / 2);
        Ok(Tuning { dimension: dimension.into(), twice_breakpoint, smoothness, beta })
    }

    pub fn rate(&self) -> Ratio {
        4 * &self.beta
    }

    pub fn budget(&self) -> Ratio {
        (&self.twice_breakpoint - 2 * &self.smoothness).max(Ratio::ZERO)
    }

    /// The three entries of the maximum in Corollary 4.5.
    pub fn entries(&self, order: &Ratio) -> [Ratio; 3] {
        [self.rate(), 2 * &self.twice_breakpoint / order, 2 * &self.beta / order + &self.twice_breakpoint]
    }

    /// The `c` of Corollaries 4.3 and 4.5.
    pub fn printed(&self, order: &Ratio) -> Ratio {
        if *order == 1 { &self.twice_breakpoint + 2 * &self.beta } else { self.without(order, None) }
    }

    /// The maximum of Corollary 4.5 without one of its entries.
    pub fn without(&self, order: &Ratio, dropped: Option<usize>) -> Ratio {
        let kept = self.entries(order).into_iter().enumerate().filter(|(index, _)| Some(*index) != dropped);
        kept.fold(Ratio::ZERO, |most, (_, entry)| most.max(entry))
    }

    /// The exponent of the slowest term in the radius of Theorem 4.2 or 4.4, at a radius of exponent `c`.
    fn slowest_term(&self, order: &Ratio, c: Ratio) -> Ratio {
        if *order == 1 {
            return c - self.budget();
        }
        let gradient = &c + 2 * &self.beta * (1 - 1 / order) - self.budget();
        let remainder = order.clone().min(2.into()) * &c - 2 * self.budget();
        c.min(gradient).min(remainder)
    }
}

/// At the required radius the slowest term in it falls exactly at the rate, for the orders in a range.
pub fn radius_terms(orders: &'static str, required: Requirement) -> ForAll {
    for_all(move |case| {
        let order = case.number_near("k", orders, &[2.into()])?;
        let tuning = Tuning::read(case, order == 1)?;
        case.closed_form(EXPONENTS);
        case.closed_form(RADIUS_TERMS);
        let slowest = tuning.slowest_term(&order, required(&tuning, &order));
        Ok(equal(slowest, tuning.rate()).named("the exponent of the slowest term", "that of the rate"))
    })
}

/// A requirement that is a little too weak.
pub fn lowered(tuning: &Tuning, order: &Ratio) -> Ratio {
    tuning.printed(order) - ratio(1, 100)
}

/// With `N` at `factor` times its printed exponent, the larger of the bias `N^(-2β/d)` and the variance `N/n`
/// falls at the rate.
pub fn balance(order_one: bool, factor: Ratio) -> ForAll {
    for_all(move |case| {
        let tuning = Tuning::read(case, order_one)?;
        case.closed_form(EXPONENTS);
        let width = &factor * 2 * &tuning.dimension;
        let bias = 2 * &tuning.beta / &tuning.dimension * &width;
        let variance = 2 * (&tuning.dimension + 2 * &tuning.beta) - width;
        Ok(equal(bias.min(variance), tuning.rate()).named("the exponent of the slower term", "that of the rate"))
    })
}
