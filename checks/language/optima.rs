//! The terms that are optima over the domain, as problems for the solvers.

use itertools::Itertools;

use super::evaluate::{Evaluated, Evaluator, Halt, MAX_NOTED, NO_FORMULA, Slot, undefined, unknown};
use super::space::Space;
use super::terms::Binder;
use crate::expr::syntax::Syntax;
use crate::expr::{Binary, Expr, Node, Unary};
use crate::number::{Ratio, Real};
use crate::problem::continuous::{ContinuousProblem, Envelope, Lipschitz, Maximum, Range, Smoothness};
use crate::problem::distance::DistanceProblem;
use crate::problem::general::{Embedding, Extras, General, Metric};
use crate::problem::{Distribution, Ground, Norm, Order};

const NO_CUTS: &str = "no solver takes it with this `support` or `price`. Try a formula in its place";
const ON_THE_BOX: &str = "under `support` its upper bound is that of the whole box. Try a claim with some slack";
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

impl Evaluator<'_, '_> {
    pub fn gradient_norm(&self, slot: Expr) -> Expr {
        if self.dual_norm() == Norm::L2 { slot.abs().sqrt() } else { slot.abs() }
    }

    fn ground(&self, order: &Order) -> Ground {
        Ground { norm: self.space.norm, order: order.clone(), fixed: self.space.fixed.clone() }
    }

    pub fn order(&mut self, syntax: &Syntax) -> Evaluated<Order> {
        let order = self.number(syntax)?;
        if order.lower() != order.upper() {
            return Err(self.out_of_reach("its order is not rational. Try a rational one"));
        }
        Order::new(order.lower().clone()).map_err(|error| undefined(&error.to_string()))
    }

    pub fn nonnegative(&mut self, syntax: &Syntax) -> Evaluated<Real> {
        Some(self.number(syntax)?)
            .filter(|value| Real::ZERO.is_at_most(value))
            .ok_or_else(|| undefined("a radius or multiplier is negative"))
    }

    pub fn margin(&mut self, law: &Syntax) -> Evaluated<Expr> {
        let space = self.space;
        let ((_, domain, scaled), unmoving) = (space.extras.rescaled(&0.into(), &space.domain), space.unmoving());
        let points = self.law(law)?.points().iter().map(|point| space.extras.metric.scaled(point)).collect_vec();
        let mut margin = Real::smallest(points.iter().map(|point| domain.margin(point, &unmoving)));
        // The distance to a half-space's boundary is the slack over the dual norm of the slope.
        for cut in &scaled.cuts {
            let slope: Option<Vec<Ratio>> =
                space.moving().map(|axis| cut.derivative(axis).as_constant().cloned()).collect();
            let slope = slope.ok_or_else(|| self.out_of_reach(NO_CUTS))?;
            if !slope.iter().all(Ratio::is_zero) {
                let slack = Real::smallest(points.iter().map(|point| -cut.at(point)));
                margin = margin.min(slack / space.norm.dual().of(slope));
            }
        }
        self.term(margin)
    }

    pub fn wasserstein(&mut self, arguments: &[Syntax]) -> Evaluated<Expr> {
        let (first, second, order) = (self.law(&arguments[0])?, self.law(&arguments[1])?, self.order(&arguments[2])?);
        let points = first.points().iter().chain(second.points());
        let embedding = Embedding::new(&self.space.extras.metric, &self.ground(&order), points);
        let embedding = embedding.map_err(|cause| self.out_of_reach(format!("{cause}. Try another norm")))?;
        let [first, second] = [first, second].map(|law| embedding.distribution(law));
        let cost = self.optimum(DistanceProblem { first, second, ground: embedding.ground })?.max(0);
        self.degenerate |= self.is_outermost() && cost == Real::ZERO;
        Ok(self.term(cost)?.abs().pow(1 / order.exponent()))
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
        let value = if let Some((loss, extras)) = self.for_solver(&core) {
            let (domain, ground) = (self.space.domain.clone(), self.ground(&order));
            let problem = ContinuousProblem { loss, sample, domain, ground, radius: Ratio::ZERO };
            self.across(&radius, Real::INFINITY, |evaluator, radius| {
                let (base, points) = (ContinuousProblem { radius, ..problem.clone() }, problem.sample.points());
                if extras == Extras::default() {
                    evaluator.show_moves(call, &base, points);
                    return evaluator.optimum(base);
                }
                let general = General { base, extras: extras.clone() };
                evaluator.show_moves(call, &general, points);
                evaluator.optimum(general)
            })?
        } else {
            self.ensure_defined(&core)?;
            nominal.hull(&Real::INFINITY)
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
        let (function, extras) = self.for_solver(function).ok_or_else(|| self.out_of_reach(NO_FORMULA))?;
        let (domain, ground) = (self.space.domain.clone(), self.ground(order));
        let own = extras.resolved(&function, point).map_or_else(unknown, |function| function.at(point));
        let problem = Envelope { function, point: point.to_vec(), domain, ground, multiplier: Ratio::ZERO };
        self.across(multiplier, own, |evaluator, multiplier| match (Envelope { multiplier, ..problem.clone() }) {
            base if extras == Extras::default() => evaluator.optimum(base),
            base => evaluator.optimum(General { base, extras: extras.clone() }),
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
    pub fn over_domain(&mut self, binder: Binder, function: &Expr) -> Evaluated<Expr> {
        let bare = self.slots_of(function).next().map(|(index, slot)| (Expr::coordinate(index), slot.clone()));
        match (binder, bare) {
            (Binder::Maximum, Some((slot, Slot::Gradient(inner))))
                if *function == self.gradient_norm(slot.clone()) && self.space.extras.metric.prices.is_empty() =>
            {
                return self.over_domain(Binder::Lipschitz, &inner);
            }
            // An envelope lies between its function and that function's maximum.
            (Binder::Maximum, Some((slot, Slot::Envelope { function: inner, .. }))) if *function == slot => {
                return self.over_domain(binder, &inner);
            }
            _ => {}
        }
        let Peeled { factor, core, shift } = self.peel(function)?;
        let value = match self.for_solver(&core) {
            Some((function, extras)) if binder == Binder::Maximum => self.maximum(function, extras)?,
            Some((function, extras)) if extras.events.is_empty() && extras.cuts.is_empty() => {
                self.steepness(binder, &function)?
            }
            // On a cut domain a function is no steeper than on the whole box.
            Some((function, extras)) if extras.events.is_empty() && function.is_total() => {
                let least = if binder == Binder::Lipschitz { self.probed(binder, &core)? } else { Real::ZERO };
                let most = self.steepness(binder, &function)?;
                self.obstacle = Some(ON_THE_BOX.to_owned());
                Real::ZERO.hull(&most).max(least.min(&most))
            }
            _ => self.probed(binder, &core)?,
        };
        let scaled = factor * self.term(value)?;
        Ok(if binder == Binder::Maximum { scaled + shift } else { scaled })
    }

    fn maximum(&mut self, function: Expr, extras: Extras) -> Evaluated<Real> {
        let domain = self.space.domain.clone();
        if extras.cuts.is_empty() && extras.events.is_empty() {
            return self.optimum(Maximum { function, domain });
        }
        // It is an envelope in which every move is free, from any point of the domain.
        let point = self.space.grid().into_iter().next();
        let point =
            point.ok_or_else(|| self.out_of_reach("no simple point of its support was found. Try a narrower box"))?;
        let labels = domain.ranges.iter().positions(|range| matches!(range, Range::Labels(_)));
        let metric = Metric { scales: Vec::new(), prices: labels.map(|axis| (axis, Ratio::ONE)).collect() };
        let base =
            Envelope { function, point, domain, ground: Ground::new(Norm::L1, Order::ONE), multiplier: Ratio::ZERO };
        self.optimum(General { base, extras: Extras { metric, ..extras } })
    }

    /// The Lipschitz constant or the smoothness. Distances add up along a path, so each change of label counts apart.
    fn steepness(&mut self, binder: Binder, function: &Expr) -> Evaluated<Real> {
        let Space { extras, domain, norm, .. } = self.space;
        if binder == Binder::Smoothness && !extras.metric.prices.is_empty() {
            return Err(self.out_of_reach(NO_CUTS));
        }
        let (scaled, within, _) = match extras.metric.scales.is_empty() {
            true => (function.clone(), domain.clone(), Extras::default()),
            false => extras.rescaled(function, domain),
        };
        let (norm, fixed) = (*norm, self.space.unmoving());
        let mut steepest = match binder {
            Binder::Lipschitz => self.optimum(Lipschitz { function: scaled, domain: within, norm, fixed })?,
            _ => self.optimum(Smoothness { function: scaled, domain: within, norm, fixed })?,
        };
        for (axis, price) in &extras.metric.prices {
            let Range::Labels(labels) = &domain.ranges[*axis] else { continue };
            let labelled = |label: &Ratio| {
                let value = |other: usize| if other == *axis { label.into() } else { Expr::coordinate(other) };
                function.substitute(&(0..domain.dimension()).map(value).collect_vec())
            };
            for pair in labels.iter().permutations(2) {
                let change = Maximum { function: labelled(pair[0]) - labelled(pair[1]), domain: domain.clone() };
                steepest = steepest.max(self.optimum(change)? / price);
            }
        }
        Ok(steepest.max(0))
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
                Real::largest(
                    pairs.map(|[(from, a), (to, b)]| (a - b).abs() / self.space.extras.metric.cost(&ground, from, to)),
                )
                .max(0)
            }
            _ => return Err(Halt::OutOfReach),
        };
        let slot = self.slots_of(function).find(|(index, _)| *function == Expr::coordinate(*index));
        let upper = match slot.map(|(_, slot)| slot.clone()) {
            // An envelope is no steeper than its function, nor at order 1 than its multiplier.
            Some(Slot::Envelope { function, multiplier, order })
                if binder == Binder::Lipschitz && self.space.extras.metric.prices.is_empty() =>
            {
                let steepest = self.over_domain(binder, &function)?;
                self.value(&steepest).min(if order == Order::ONE { multiplier } else { Real::INFINITY })
            }
            _ => Real::INFINITY,
        };
        Ok(if lower.is_defined() { Real::between(lower.lower().clone(), upper.upper().clone()) } else { lower })
    }
}
