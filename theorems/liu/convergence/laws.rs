//! Finite laws of a covariate and a response, and their worst cases.

use crate::checks::prelude::*;
use crate::expr::Expr;
use crate::problem::continuous::{ContinuousProblem, Domain, Range as Side};
use crate::theorems::families::written;

const RAMP: &str = r"For $0 < h \le 1$, the ramp $\min(\max(x/h, 0), h)$ changes by at most
    $\min(u/h, h) \le \sqrt u$ over a distance $u$, so it lies in $H^{1/2}$.";

/// The covariate, as a formula.
pub fn covariate() -> Expr {
    Expr::coordinate(0)
}

/// The residual `y - f(x)` of a function of the covariate.
pub fn residual(function: &Expr) -> Expr {
    Expr::coordinate(1) - function
}

/// The steepest ramp from 0 of this height that has smoothness 1/2.
pub fn ramp(case: &mut Case, height: &Ratio) -> Expr {
    case.closed_form(RAMP);
    (covariate() / height).clamp(0, height)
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
