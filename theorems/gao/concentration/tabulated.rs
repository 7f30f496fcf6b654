//! A loss on a finite space, where every quantity of order 1 is rational.

use itertools::Itertools;

use super::finite_space::length;
use super::level::Form;
use crate::checks::prelude::*;
use crate::stats::tails::exceeds;
use crate::theorems::families::tables::{Table, listed};
use crate::theorems::gao::laws::FiniteLaw;

/// A loss f, by its value at each point of a law's space. Its gap is `E_true f − E_n f`.
pub struct Tabulated<'a> {
    pub law: &'a FiniteLaw,
    pub values: Vec<Ratio>,
}

impl Tabulated<'_> {
    pub fn draw<'a>(case: &mut Case, law: &'a FiniteLaw) -> Outcome<Tabulated<'a>> {
        let values = case.vector("f", law.distribution.points().len(), "(-inf, inf)")?;
        case.assume("the loss is not constant", !values.iter().all_equal())?;
        case.show("f", listed(law.distribution.points(), &values));
        Ok(Tabulated { law, values })
    }

    pub fn negated(&self) -> Self {
        Tabulated { law: self.law, values: self.values.iter().map(|value| -value).collect() }
    }

    pub fn lipschitz(&self) -> Real {
        let graph = self.law.distribution.points().iter().zip(&self.values);
        let slopes = graph.array_combinations().filter(|[(_, f), (_, g)]| f != g);
        Real::largest(slopes.map(|[(x, f), (y, g)]| (f - g).abs() / self.law.distance(x, y))).max(0)
    }

    /// The regularizer `R_(P,1)(ρ; f)`, by the solver.
    pub fn regularizer(&self, case: &mut Case, radius: &Ratio) -> Outcome<Real> {
        self.table().gain(case, radius)
    }

    /// The rate function `I_1(ε; f)`, from its definition.
    pub fn rate(&self, deviation: &Ratio) -> Outcome<Real> {
        self.table().dual().rate(&deviation.into())
    }

    /// A deviation of the gap, and the radius that Theorem 1 pairs with it.
    pub fn deviation(&self, case: &mut Case, form: Form) -> Outcome<(Real, Real)> {
        let mirror = self.negated();
        match form {
            Form::Tail => {
                let largest = self.mean() - self.values.iter().min().cloned().unwrap_or_default();
                let deviation = case.number("epsilon", Range::closed(0, largest).open_below())?;
                Ok(((&deviation).into(), mirror.rate(&deviation)?))
            }
            Form::Deviation => {
                let radius = length(case, "radius", self.law)?;
                Ok((mirror.regularizer(case, &radius)?, radius.into()))
            }
        }
    }

    /// The event that the gap exceeds a threshold, as a test of a sample's counts.
    pub fn gap_exceeds(&self, size: usize, threshold: &Real) -> impl Fn(&[usize]) -> Option<bool> + use<'_> {
        let least_total = (self.mean() - threshold) * Ratio::integer(size);
        move |counts| {
            let drawn = counts.iter().zip(&self.values).filter(|(count, _)| **count > 0);
            let total: Ratio = drawn.map(|(count, value)| value * Ratio::integer(*count)).sum();
            exceeds(&least_total, &total.into())
        }
    }

    /// The probability that the gap exceeds a threshold.
    pub fn gap_above(&self, size: usize, threshold: &Real) -> Real {
        self.law.sample(size).probability(self.gap_exceeds(size, threshold))
    }

    /// The loss at order 1, on the law's points, those of weight 0 included.
    fn table(&self) -> Table {
        let (sample, ground) = (self.law.distribution.clone(), Ground::new(self.law.norm, Order::ONE));
        Table { points: sample.points().to_vec(), sample, losses: self.values.clone(), ground }
    }

    fn mean(&self) -> Ratio {
        self.values.iter().zip(self.law.distribution.weights()).map(|(value, weight)| value * weight).sum()
    }
}
