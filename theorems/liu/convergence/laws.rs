//! Finite laws of a covariate and a response, and their worst cases.

use itertools::Itertools;

use crate::checks::prelude::*;
use crate::expr::Expr;
use crate::problem::continuous::{ContinuousProblem, Domain, Range as Side};
use crate::theorems::families::written;

/// The covariate, as a formula.
pub fn covariate() -> Expr {
    Expr::coordinate(0)
}

/// The residual `y - f(x)` of a function of the covariate.
pub fn residual(function: &Expr) -> Expr {
    Expr::coordinate(1) - function
}

/// The steepest ramp from 0 of this height that has smoothness 1/2, proved to lie in the Hölder ball.
///
/// Between two pieces of a piecewise linear `f`, `√|a - b| - |f(a) - f(b)|` is concave in `a` and `b`, and so is least
/// at a pair of knots.
pub fn ramp(case: &mut Case, height: &Ratio) -> Outcome<Expr> {
    let function = (covariate() / height).clamp(0, height);
    let knots = [Ratio::ZERO, height.pow(2), Ratio::ONE].map(|x| (function.at(std::slice::from_ref(&x)), x));
    let pairs = knots.iter().array_combinations().map(|[(u, a), (v, b)]| (u - v).pow(2) - (a - b).abs());
    let heights = knots.iter().map(|(value, _)| value.abs() - 1);
    case.require("the ramp is in the Hölder ball", at_most(Real::largest(pairs.chain(heights)), 0))?;
    Ok(function)
}

/// The least absolute risk that any function has under a law. At each covariate a median of the responses attains it.
pub fn least_absolute_risk(law: &Distribution) -> Ratio {
    let by_covariate = law.atoms().into_group_map_by(|(point, _)| point[0].clone());
    let least = |atoms: &Vec<(&Point, &Ratio)>| {
        let risk = |value: &Ratio| atoms.iter().map(|(point, mass)| (&point[1] - value).abs() * *mass).sum::<Ratio>();
        atoms.iter().map(|(point, _)| risk(&point[1])).min()
    };
    by_covariate.values().filter_map(least).sum()
}

/// The image of a law whose atoms move to these points, proved by that coupling to lie within a radius of it.
pub fn moved(
    case: &mut Case,
    law: &Distribution,
    to: Vec<Point>,
    order: Order,
    radius: &Ratio,
) -> Outcome<Distribution> {
    let ground = Ground::new(Norm::Max, order);
    let cost: Real = law.atoms().zip(&to).map(|((from, mass), to)| ground.cost(from, to) * mass).sum();
    case.require("the moved law is within δ of P", at_most(cost, ground.budget(radius)))?;
    Distribution::new(to, law.weights().to_vec()).map_err(Stop::broken)
}

/// A covariate in the unit interval, and a response.
pub fn point(case: &mut Case) -> Outcome<Point> {
    Ok(vec![case.number("x", "[0, 1]")?, case.number("y", "[-8, 8]")?])
}

/// The worst-case problem on the unit interval times the line, in the maximum norm.
pub fn problem(loss: &Expr, law: &Distribution, order: &Order, radius: &Ratio) -> ContinuousProblem {
    ContinuousProblem {
        loss: loss.clone(),
        sample: law.clone(),
        domain: Domain::new(vec![Side::between(0, 1), Side::LINE]),
        ground: Ground::new(Norm::Max, order.clone()),
        radius: radius.clone(),
    }
}

/// The same problem for an adversary who cannot move responses.
pub fn with_fixed_responses(problem: &ContinuousProblem) -> ContinuousProblem {
    ContinuousProblem { ground: Ground { fixed: vec![1], ..problem.ground.clone() }, ..problem.clone() }
}

/// A law, and another in a ball around it.
pub struct Shift {
    pub nominal: Distribution,
    pub shifted: Distribution,
    pub order: Order,
    /// At least the cost of the coupling that pairs their atoms, so at least their distance.
    pub radius: Ratio,
}

impl Shift {
    /// Up to three atoms, each with the place to which it moves.
    pub fn read(case: &mut Case, orders: &[Order], point: fn(&mut Case) -> Outcome<Point>) -> Outcome<Shift> {
        let order = case.choice("k", orders)?;
        let pairs = case
            .distribution("moves", 1..=3, |case| Ok([case.group("from", point)?, case.group("to", point)?].concat()))?;
        let marginal = |start: usize| {
            let points = pairs.points().iter().map(|pair| pair[start..start + 2].to_vec()).collect();
            Distribution::new(points, pairs.weights().to_vec()).map_err(Stop::broken)
        };
        let ground = Ground::new(Norm::Max, order.clone());
        let distance = pairs.mean(|pair| ground.cost(&pair[..2], &pair[2..])).pow(1 / order.exponent());
        let radius = match (distance.exact(), distance.upper().finite()) {
            (Some(exact), _) => exact.clone(),
            (_, upper) => upper.ok_or_else(|| Stop::broken("an infinite distance"))?.round_up(16),
        };
        case.require("the radius is positive", Comparison::new(&radius, Relation::Above, 0))?;
        let (nominal, shifted) = (marginal(0)?, marginal(2)?);
        case.show("P", written(&nominal));
        case.show("the shifted law", written(&shifted));
        case.show("δ", &radius);
        Ok(Shift { nominal, shifted, order, radius })
    }
}
