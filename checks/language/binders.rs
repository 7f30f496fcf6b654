//! The value of each built-in term, and those that are sums over atoms.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::evaluate::{Evaluated, Evaluator, MAX_NOTED, Slot, undefined};
use super::terms::Binder;
use crate::checks::Stop;
use crate::expr::syntax::Syntax;
use crate::expr::{Expr, Scope};
use crate::number::{Extended, Ratio, Real};
use crate::problem::Distribution;

/// The first value by which some weighted values have reached a share of the mass.
fn quantile<'a>(mut values: impl Iterator<Item = (&'a Extended, &'a Ratio)>, share: &Ratio) -> Real {
    let mut mass = Ratio::ZERO;
    let reached = values.find(|(_, weight)| {
        mass += *weight;
        mass >= *share
    });
    reached.map_or_else(Real::undefined, |(value, _)| value.clone().into())
}

impl Evaluator<'_, '_> {
    pub fn bind(&mut self, binder: Binder, call: &Syntax) -> Evaluated<Expr> {
        let arguments = call.children();
        match binder {
            Binder::Margin => return self.margin(&arguments[0]),
            Binder::Wasserstein => return self.wasserstein(arguments),
            Binder::Infimum | Binder::Supremum | Binder::Sum | Binder::Argmin | Binder::Argmax => {
                return self.over_range(binder, call);
            }
            Binder::Dot | Binder::Norm | Binder::DualNorm => return self.of_vectors(binder, arguments),
            Binder::Limit => return self.limit(call),
            Binder::Exponent => return self.exponent(call),
            Binder::Indicator => return self.indicator(&arguments[0]),
            Binder::Expectation | Binder::Probability if arguments.len() == 1 => {
                return self.average(binder, &arguments[0]);
            }
            Binder::Probability => {
                let indicator = self.indicator(&arguments[0])?;
                return self.statistic_under(Binder::Mean, &indicator, &arguments[1]);
            }
            Binder::Rademacher => return self.rademacher(&arguments[0], &arguments[1]),
            Binder::Size => return Ok(Expr::from(self.class(&arguments[0])?.len() as i64)),
            Binder::KullbackLeibler | Binder::ChiSquare | Binder::TotalVariation => {
                return self.divergence(binder, &arguments[0], &arguments[1]);
            }
            Binder::Sample | Binder::Normal | Binder::Dirac | Binder::Mixture | Binder::Pushforward => {
                return Err(Stop::broken("a distribution has no value by itself").into());
            }
            _ => {}
        }
        let function = self.lower(&arguments[0])?;
        self.note_function(&function);
        match binder {
            Binder::Mean | Binder::Variance | Binder::EssentialSupremum => {
                self.statistic_under(binder, &function, &arguments[1])
            }
            Binder::Quantile | Binder::TailMean => self.tail(binder, &function, arguments),
            Binder::Worst => self.ball(&arguments[1..]).and_then(|ball| self.worst(&function, ball, call)),
            Binder::Envelope => {
                let (multiplier, order) = (self.nonnegative(&arguments[1])?, self.order(&arguments[2])?);
                if order.finite().is_none() || multiplier.is_infinite() {
                    return Err(undefined("an envelope needs a finite multiplier and order"));
                }
                let function = self.spelled_out(&function)?;
                Ok(self.slot(Slot::Envelope { function, multiplier, order }))
            }
            Binder::GradientNorm => {
                let function = self.without_envelopes(&function)?;
                let slot = self.slot(Slot::Gradient(function));
                Ok(self.gradient_norm(slot))
            }
            Binder::Minimum => Ok(-self.over_domain(Binder::Maximum, &-function)?),
            _ => self.over_domain(binder, &function),
        }
    }

    /// Notes a function whose coordinates are bound, so that the search can go to its kinks.
    pub fn note_function(&mut self, function: &Expr) {
        if self.functions.len() < MAX_NOTED && !self.functions.contains(function) {
            self.functions.push(function.clone());
        }
        self.degenerate |= self.is_outermost() && self.is_number(function);
    }

    /// A statistic under a law as it is written, which may have a density.
    pub fn statistic_under(&mut self, binder: Binder, function: &Expr, law: &Syntax) -> Evaluated<Expr> {
        let Some(density) = self.density(law)? else {
            let law = self.law(law)?;
            return self.statistic(binder, function, &law);
        };
        let mut value = self.integral(function, &density)?;
        if binder == Binder::Variance {
            let center = value.midpoint().unwrap_or_default().round_down(40);
            value = (self.integral(&(function - &center).square(), &density)? - (value - center).square()).max(0);
        }
        self.term(value)
    }

    pub fn statistic(&mut self, binder: Binder, function: &Expr, law: &Distribution) -> Evaluated<Expr> {
        let values: Vec<Expr> = law.points().iter().map(|point| self.at(function, point)).collect::<Evaluated<_>>()?;
        let mean =
            |values: &[Expr]| law.weights().iter().zip(values).map(|(weight, value)| weight * value).sum::<Expr>();
        Ok(match binder {
            Binder::EssentialSupremum => values.iter().fold(values[0].clone(), |largest, value| largest.max(value)),
            Binder::Variance => {
                let center = mean(&values);
                mean(&values.iter().map(|value| (value - &center).square()).collect_vec())
            }
            _ => mean(&values),
        })
    }

    /// A share of the mass.
    pub fn share(&mut self, syntax: &Syntax) -> Evaluated<Real> {
        Some(self.number(syntax)?)
            .filter(|share| Real::ZERO.is_below(share) && share.is_at_most(1))
            .ok_or_else(|| undefined("a share of the mass must be above 0 and at most 1"))
    }

    /// A quantile, or the mean of an upper tail. Each rises with every value, so the ends of the enclosures bound it.
    fn tail(&mut self, binder: Binder, function: &Expr, arguments: &[Syntax]) -> Evaluated<Expr> {
        let (law, share) = (self.law(&arguments[1])?, self.share(&arguments[2])?);
        let (least, most) = share.lower().finite().zip(share.upper().finite()).expect("a share is finite");
        let mut values = Vec::new();
        for point in law.points() {
            let term = self.at(function, point)?;
            values.push(
                Some(self.value(&term)).filter(Real::is_defined).ok_or_else(|| undefined("a value is undefined"))?,
            );
        }
        let ascending = |end: fn(&Real) -> &Extended| values.iter().map(end).zip(law.weights()).sorted();
        let value = match binder {
            Binder::Quantile => quantile(ascending(Real::lower), least).hull(&quantile(ascending(Real::upper), most)),
            _ => {
                let at: BTreeMap<_, _> = law.points().iter().zip(&values).collect();
                Real::between(
                    law.cvar(|point| at[point], most).lower().clone(),
                    law.cvar(|point| at[point], least).upper().clone(),
                )
            }
        };
        self.term(value)
    }
}
