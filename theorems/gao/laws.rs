//! Laws with a proved constant in the transportation-information inequality `W_p(Q, P)² ≤ τ H(Q‖P)`.
//!
//! T_p(τ) implies T_p at every larger constant and every lower order, so an irrational constant is
//! rounded up to a short fraction. A finite law with two points or more satisfies no T_p for p > 1.

use itertools::Itertools;

use super::inequalities::positive;
use crate::checks::prelude::*;
use crate::theorems::families::classes::ClassTable;
use crate::theorems::families::tables::listed;

/// A finitely supported law in a normed space.
#[derive(Clone, Debug)]
pub struct FiniteLaw {
    pub distribution: Distribution,
    pub norm: Norm,
}

impl FiniteLaw {
    /// The law under a class.
    pub fn of(table: &ClassTable) -> FiniteLaw {
        FiniteLaw { distribution: table.law.clone(), norm: table.norm }
    }

    /// Points of the line, with relative weights.
    pub fn on_line(points: &[Ratio], weights: Vec<Ratio>) -> Outcome<FiniteLaw> {
        FiniteLaw::new(points.iter().map(|point| vec![point.clone()]).collect(), weights, Norm::Max)
    }

    /// Relative weights on the unit vectors, any two of which are at distance 1 in the maximum norm.
    pub fn on_unit_vectors(weights: Vec<Ratio>) -> Outcome<FiniteLaw> {
        let unit = |axis: usize| (0..weights.len()).map(|other| i64::from(other == axis).into()).collect();
        FiniteLaw::new((0..weights.len()).map(unit).collect(), weights, Norm::Max)
    }

    /// Any points, with relative weights.
    pub fn new(points: Vec<Point>, weights: Vec<Ratio>, norm: Norm) -> Outcome<FiniteLaw> {
        Ok(FiniteLaw { distribution: Distribution::new(points, weights).map_err(Stop::broken)?, norm })
    }

    /// Shows the law in a counterexample, with its masses.
    pub fn show(&self, case: &mut Case) {
        let masses = listed(self.distribution.points(), self.distribution.weights());
        case.show("the law P", format_args!("{masses}, in the {} norm", self.norm));
    }

    /// The distance between two points.
    pub fn distance(&self, from: &Point, to: &Point) -> Real {
        Ground::new(self.norm, Order::ONE).distance(from, to)
    }

    /// The diameter of the support.
    pub fn diameter(&self) -> Real {
        let support = self.distribution.atoms().map(|(point, _)| point).collect_vec();
        Real::largest(support.iter().array_combinations().map(|[from, to]| self.distance(from, to))).max(0)
    }

    /// A positive constant of T₁, which is sharp on two points.
    pub fn t1(&self, case: &mut Case) -> Outcome<Ratio> {
        let (tau, fact) = self.t1_constant()?;
        case.require("the law has two points or more", positive(&tau))?;
        case.cite(fact);
        case.show("τ", &tau);
        Ok(tau)
    }

    /// That constant, or 0 for a law on one point, with the fact that gives it.
    pub fn t1_constant(&self) -> Outcome<(Ratio, Fact)> {
        let heaviest = self.distribution.weights().iter().max().cloned().unwrap_or_default();
        let (factor, fact) = if ratio(1, 2) < heaviest && heaviest < 1 {
            ((2 * &heaviest - 1) / Real::from(&heaviest / (1 - &heaviest)).ln(), Fact::REFINED_PINSKER)
        } else {
            (ratio(1, 2).into(), Fact::PINSKER)
        };
        Ok((rounded_up(&(self.diameter().square() * factor))?, fact))
    }

    /// Some functions by their values at the points, for samples of one size.
    pub fn class(&self, rows: Vec<Vec<Ratio>>, size: usize) -> ClassTable {
        ClassTable { law: self.distribution.clone(), norm: self.norm, rows, size }
    }
}

/// The sharp constant of T_p, `1 ≤ p ≤ 2`, for a Gaussian law whose coordinates are independent with this
/// standard deviation, in the Euclidean norm.
pub fn gaussian_t2(case: &mut Case, deviation: &Ratio) -> Outcome<Ratio> {
    case.require("the Gaussian law is not degenerate", positive(deviation))?;
    case.cite(Fact::TALAGRAND);
    let tau = 2 * deviation.pow(2);
    case.show("τ", &tau);
    Ok(tau)
}

/// A constant of T_p, `1 ≤ p ≤ 2`, for the uniform law on a cube of any dimension, in the Euclidean norm.
pub fn cube_t2(case: &mut Case, side: &Ratio) -> Outcome<Ratio> {
    case.require("the cube is not a point", positive(side))?;
    case.cite(Fact::TALAGRAND_ON_A_CUBE);
    // 333/106 < π.
    let tau = side.pow(2) * ratio(106, 333);
    case.show("τ", &tau);
    Ok(tau)
}

/// A positive number itself if it is rational, and otherwise a short fraction within a millionth above it.
pub fn rounded_up(value: &Real) -> Outcome<Ratio> {
    let upper = value.upper().finite().ok_or_else(|| Stop::broken("a constant is not finite"))?;
    let above = || Ratio::simplest_between(upper, &(upper * ratio(1_000_001, 1_000_000)));
    Ok(value.exact().cloned().unwrap_or_else(above))
}
