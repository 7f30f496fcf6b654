//! The terms that bind the coordinates, as sums over atoms or as problems for the solvers.

use itertools::Itertools;

use super::evaluate::{Evaluated, Evaluator, Halt, NO_FORMULA, Slot, undefined};
use super::terms::Binder;
use crate::checks::Stop;
use crate::expr::syntax::Syntax;
use crate::expr::{Binary, Expr, Node, Scope, Unary};
use crate::number::{Extended, Ratio, Real};
use crate::problem::continuous::{ContinuousProblem, Envelope, Lipschitz, Maximum, Smoothness};
use crate::problem::distance::DistanceProblem;
use crate::problem::{Distribution, Ground, Norm, Order};

/// The most functions and gains that are noted for the search.
const MAX_NOTED: usize = 32;
/// The bits kept of an irrational radius or multiplier.
const PARAMETER_BITS: usize = 40;

/// A function written as `factor · core + shift`, with a positive factor.
///
/// A solver takes no enclosure inside a function, but these two pass through any supremum.
struct Peeled {
    factor: Expr,
    core: Expr,
    shift: Expr,
}

/// The distributions within a Wasserstein distance of one.
#[derive(Clone)]
pub struct Ball {
    sample: Distribution,
    radius: Real,
    order: Order,
}

/// The first value by which some weighted values have reached a share of the mass.
fn quantile<'a>(mut values: impl Iterator<Item = (&'a Extended, &'a Ratio)>, share: &Ratio) -> Real {
    let mut mass = Ratio::ZERO;
    let reached = values.find(|(_, weight)| {
        mass += *weight;
        mass >= *share
    });
    reached.map_or_else(Real::undefined, |(value, _)| value.clone().into())
}

/// The mean of the first share of the mass of some weighted values, splitting the last that it reaches.
fn first_mean<'a>(values: impl Iterator<Item = (&'a Extended, &'a Ratio)>, share: &Ratio) -> Real {
    let (mut left, mut sum) = (share.clone(), Real::ZERO);
    for (value, weight) in values {
        let taken = weight.min(&left).clone();
        if taken.is_positive() {
            sum += Real::from(value.clone()) * &taken;
        }
        left -= taken;
    }
    sum / share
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

    fn gradient_norm(&self, slot: Expr) -> Expr {
        if self.dual_norm() == Norm::L2 { slot.abs().sqrt() } else { slot.abs() }
    }

    fn ground(&self, order: &Order) -> Ground {
        Ground { norm: self.space.norm, order: order.clone(), fixed: self.space.fixed.clone() }
    }

    fn order(&mut self, syntax: &Syntax) -> Evaluated<Order> {
        let order = self.number(syntax)?;
        if order.lower() != order.upper() {
            return Err(self.out_of_reach("its order is not rational. Try a rational one"));
        }
        Order::new(order.lower().clone()).map_err(|error| undefined(&error.to_string()))
    }

    fn nonnegative(&mut self, syntax: &Syntax) -> Evaluated<Real> {
        Some(self.number(syntax)?)
            .filter(|value| Real::ZERO.is_at_most(value))
            .ok_or_else(|| undefined("a radius or multiplier is negative"))
    }

    fn margin(&mut self, law: &Syntax) -> Evaluated<Expr> {
        let space = self.space;
        let margin =
            Real::smallest(self.law(law)?.points().iter().map(|point| space.domain.margin(point, &space.fixed)));
        self.term(margin)
    }

    fn wasserstein(&mut self, arguments: &[Syntax]) -> Evaluated<Expr> {
        let (first, second, order) = (self.law(&arguments[0])?, self.law(&arguments[1])?, self.order(&arguments[2])?);
        let cost = self.optimum(DistanceProblem { first, second, ground: self.ground(&order) })?.max(0);
        self.degenerate |= self.is_outermost() && cost == Real::ZERO;
        Ok(self.term(cost)?.abs().pow(1 / order.exponent()))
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
            _ => first_mean(ascending(Real::lower).rev(), most).hull(&first_mean(ascending(Real::upper).rev(), least)),
        };
        self.term(value)
    }

    /// The ball of a distribution, a radius and an order.
    pub fn ball(&mut self, terms: &[Syntax]) -> Evaluated<Ball> {
        Ok(Ball { sample: self.law(&terms[0])?, radius: self.nonnegative(&terms[1])?, order: self.order(&terms[2])? })
    }

    pub fn worst(&mut self, function: &Expr, Ball { sample, radius, order }: Ball, call: &Syntax) -> Evaluated<Expr> {
        if radius == Real::ZERO {
            self.degenerate |= self.is_outermost();
            return self.statistic(Binder::Mean, function, &sample);
        } else if radius.is_infinite() && self.space.fixed.is_empty() {
            return self.over_domain(Binder::Maximum, function);
        } else if radius.is_infinite() {
            return Err(undefined("an infinite radius would pay for moving a fixed coordinate"));
        }
        let Peeled { factor, core, shift } = self.peel(function)?;
        let nominal = self.statistic(Binder::Mean, &core, &sample)?;
        let nominal = self.value(&nominal);
        let value = if core.dimension() > self.dimension() {
            self.ensure_defined(&core)?;
            nominal.hull(&Real::INFINITY)
        } else {
            let (domain, ground) = (self.space.domain.clone(), self.ground(&order));
            let problem = ContinuousProblem { loss: core, sample, domain, ground, radius: Ratio::ZERO };
            self.across(&radius, Real::INFINITY, |evaluator, radius| {
                let problem = ContinuousProblem { radius, ..problem.clone() };
                evaluator.show_moves(call, &problem);
                evaluator.optimum(problem)
            })?
        };
        let gain = (&value - nominal) * self.value(&factor);
        self.gains.extend((self.gains.len() < MAX_NOTED).then_some(gain));
        Ok(factor * self.term(value)? + shift)
    }

    pub fn envelope_at(
        &mut self,
        function: &Expr,
        multiplier: &Real,
        order: &Order,
        point: &[Ratio],
    ) -> Evaluated<Real> {
        if function.dimension() > self.dimension() {
            return Err(self.out_of_reach(NO_FORMULA));
        }
        let (domain, ground) = (self.space.domain.clone(), self.ground(order));
        let problem =
            Envelope { function: function.clone(), point: point.to_vec(), domain, ground, multiplier: Ratio::ZERO };
        self.across(multiplier, function.at(point), |evaluator, multiplier| {
            evaluator.optimum(Envelope { multiplier, ..problem.clone() })
        })
    }

    /// The range of a monotone optimum over an enclosure of its parameter, given a bound for it at ∞.
    fn across(
        &mut self,
        parameter: &Real,
        at_infinity: Real,
        mut solve: impl FnMut(&mut Self, Ratio) -> Evaluated<Real>,
    ) -> Evaluated<Real> {
        match (parameter.lower().finite(), parameter.upper().finite()) {
            (Some(lower), Some(upper)) if lower == upper => solve(self, lower.clone()),
            (Some(lower), upper) => {
                let low = solve(self, lower.round_down(PARAMETER_BITS))?;
                Ok(low.hull(&upper.map_or(Ok(at_infinity), |upper| solve(self, upper.round_up(PARAMETER_BITS)))?))
            }
            (None, _) => Err(self.out_of_reach("its radius or multiplier is infinite. Try a bounded range")),
        }
    }

    /// The maximum, the Lipschitz constant or the smoothness.
    fn over_domain(&mut self, binder: Binder, function: &Expr) -> Evaluated<Expr> {
        let bare = self.slots_of(function).next().map(|(index, slot)| (Expr::coordinate(index), slot.clone()));
        match (binder, bare) {
            (Binder::Maximum, Some((slot, Slot::Gradient(inner)))) if *function == self.gradient_norm(slot.clone()) => {
                return self.over_domain(Binder::Lipschitz, &inner);
            }
            // An envelope lies between its function and that function's maximum.
            (Binder::Maximum, Some((slot, Slot::Envelope { function: inner, .. }))) if *function == slot => {
                return self.over_domain(binder, &inner);
            }
            _ => {}
        }
        let Peeled { factor, core, shift } = self.peel(function)?;
        let (domain, norm, fixed) = (self.space.domain.clone(), self.space.norm, self.space.fixed.clone());
        let value = match binder {
            _ if core.dimension() > self.dimension() => self.probed(binder, &core)?,
            Binder::Lipschitz => self.optimum(Lipschitz { function: core, domain, norm, fixed })?.max(0),
            Binder::Smoothness => self.optimum(Smoothness { function: core, domain, norm, fixed })?.max(0),
            _ => self.optimum(Maximum { function: core, domain })?,
        };
        let scaled = factor * self.term(value)?;
        Ok(if binder == Binder::Maximum { scaled + shift } else { scaled })
    }

    fn peel(&mut self, function: &Expr) -> Evaluated<Peeled> {
        let (mut factor, mut core, mut shift) = (Expr::from(1), self.spelled_out(function)?, Expr::from(0));
        while core.dimension() > self.dimension() {
            core = match core.node().clone() {
                _ if self.is_number(&core) => {
                    shift = shift + &factor * core;
                    0.into()
                }
                Node::Unary(Unary::Neg, inner) => {
                    factor = -factor;
                    inner
                }
                Node::Binary(op, a, b) if self.is_number(&a) || self.is_number(&b) => {
                    let leads = self.is_number(&a);
                    let (number, rest) = if leads { (a, b) } else { (b, a) };
                    match op {
                        Binary::Add => shift = shift + &factor * number,
                        Binary::Sub if leads => (shift, factor) = (shift + &factor * number, -factor),
                        Binary::Sub => shift = shift - &factor * number,
                        Binary::Mul => factor = factor * number,
                        Binary::Div if !leads => factor = factor / number,
                        _ => break,
                    }
                    rest
                }
                _ => break,
            };
        }
        match self.value(&factor) {
            size if !size.is_finite() || !self.value(&shift).is_finite() => Err(undefined("a function is not finite")),
            size if size.is_below(0) => Ok(Peeled { factor: -factor, core: -core, shift }),
            size if Real::ZERO.is_below(&size) => Ok(Peeled { factor, core, shift }),
            _ => Err(self.out_of_reach("a factor of its function has no certain sign. Try keeping it away from 0")),
        }
    }

    /// Without a solver, only its form can show that a function is defined on the whole domain.
    fn ensure_defined(&mut self, function: &Expr) -> Evaluated<()> {
        let halt = self.out_of_reach(NO_FORMULA);
        let is_total = |slot: &Slot| match slot {
            Slot::Envelope { function, .. } => function.is_total(),
            Slot::Indicator(_) => false,
            _ => true,
        };
        let total = function.is_total() && self.slots_of(function).all(|(_, slot)| is_total(slot));
        if total { Ok(()) } else { Err(halt) }
    }

    /// Bounds for a function that no solver takes: from below by its values at a few points.
    fn probed(&mut self, binder: Binder, function: &Expr) -> Evaluated<Real> {
        self.ensure_defined(function)?;
        let mut samples = Vec::new();
        for point in self.space.grid() {
            let term = self.at(function, &point)?;
            samples.push((point, self.value(&term)));
        }
        let ground = self.ground(&Order::ONE);
        let lower = match binder {
            Binder::Maximum => Real::largest(samples.iter().map(|(_, value)| value)),
            Binder::Lipschitz => {
                let pairs =
                    samples.iter().array_combinations().filter(|[(from, _), (to, _)]| ground.connects(from, to));
                Real::largest(pairs.map(|[(from, a), (to, b)]| (a - b).abs() / ground.distance(from, to))).max(0)
            }
            _ => return Err(Halt::OutOfReach),
        };
        let slot = self.slots_of(function).find(|(index, _)| *function == Expr::coordinate(*index));
        let upper = match slot.map(|(_, slot)| slot.clone()) {
            // An envelope is no steeper than its function, nor at order 1 than its multiplier.
            Some(Slot::Envelope { function, multiplier, order }) if binder == Binder::Lipschitz => {
                let steepest = self.over_domain(binder, &function)?;
                self.value(&steepest).min(if order == Order::ONE { multiplier } else { Real::INFINITY })
            }
            _ => Real::INFINITY,
        };
        Ok(if lower.is_defined() { Real::between(lower.lower().clone(), upper.upper().clone()) } else { lower })
    }
}
