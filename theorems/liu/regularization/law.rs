//! Laws of the data, with the full support that the paper assumes.

use itertools::Itertools;

use super::regression::{Regression, Space};
use crate::checks::prelude::*;
use crate::number::Extended;
use crate::problem::continuous::ContinuousProblem;
use crate::theorems::families::{gain, written};

/// A law of `(X, Y)`: some atoms, and a share of mass with `X` uniform on the cube and `Y = f(X)`.
///
/// A positive share gives `X` the full support that the paper assumes. The loss is 0 on that share, and so is
/// the gradient of a smooth loss, so it adds nothing to a mean.
pub struct Law {
    atoms: Distribution,
    share: Ratio,
    /// The cells along each axis by whose midpoints the uniform share is approximated.
    cells: i64,
}

impl Law {
    /// Up to three atoms; with `full_support`, a uniform share too.
    pub fn read(case: &mut Case, model: &Regression, full_support: bool) -> Outcome<Law> {
        let atoms = case.distribution("P", 1..=3, |case| model.point(case))?;
        if !full_support {
            return Ok(Law { atoms, share: Ratio::ZERO, cells: 0 });
        }
        let share = case.choice("uniform share", &[ratio(1, 1_000_000), ratio(1, 100), Ratio::ONE])?;
        let cells = if model.covariates() == 1 && share > ratio(1, 1000) { 8 } else { 1 };
        let uniform = "with X uniform on the cube and Y = f(X)";
        let rest = format!("mass {share} {uniform}, and the rest shared as {}", written(&atoms));
        case.show("P", if share == 1 { format!("all its mass {uniform}") } else { rest });
        Ok(Law { atoms, share, cells })
    }

    /// The atoms with their masses.
    pub fn atoms(&self) -> impl Iterator<Item = (&Point, Ratio)> {
        self.atoms
            .atoms()
            .map(|(point, weight)| (point, weight * (1 - &self.share)))
            .filter(|(_, mass)| mass.is_positive())
    }

    /// The mean of a function that vanishes where `y = f(x)`.
    pub fn mean(&self, function: impl Fn(&Point) -> Real) -> Real {
        self.atoms().map(|(point, mass)| function(point) * mass).sum()
    }

    /// The mass of the uniform share.
    pub fn share(&self) -> &Ratio {
        &self.share
    }

    /// The mass at one point.
    pub fn mass_at(&self, point: &Point) -> Ratio {
        self.atoms().filter(|(atom, _)| *atom == point).map(|(_, mass)| mass).sum()
    }

    /// A point of the support: the first atom, or the graph's point over it if the atoms have no mass.
    pub fn anchor(&self, model: &Regression) -> Outcome<Point> {
        let first = &self.atoms.points()[0];
        if self.share == 1 { on_graph(model, first[..model.covariates()].to_vec()) } else { Ok(first.clone()) }
    }

    /// The worst-case risk less the mean loss.
    ///
    /// Moving the uniform share to its cells' midpoints is a move of some length `η` that keeps the mean, so
    /// by the triangle inequality the gain lies between those of the finite law at the radii `δ ∓ η`.
    pub fn gain(&self, case: &mut Case, model: &Regression, order: &Order, radius: &Ratio) -> Outcome<Real> {
        let sample = self.finite(model)?;
        let mut at = |radius: Ratio| {
            let (loss, domain) = (model.composed.clone(), model.space.domain(model.covariates()));
            let ground = Ground::new(Norm::Max, order.clone());
            gain(case, &ContinuousProblem { loss, sample: sample.clone(), domain, ground, radius })
        };
        if self.share.is_zero() {
            return at(radius.clone());
        }
        let drift =
            Real::from(&self.share).pow(1 / order.exponent()) * model.steepest(Space::Cube).max(1) / (2 * self.cells);
        let drift = drift.upper().finite().ok_or_else(|| Stop::broken("the drift is finite"))?.clone();
        let drift = if drift.size() > 64 { drift.round_up(16) } else { drift };
        Ok(at((radius - &drift).max(Ratio::ZERO))?.hull(&at(radius + drift)?))
    }

    fn finite(&self, model: &Regression) -> Outcome<Distribution> {
        let (mut points, mut weights): (Vec<_>, Vec<_>) =
            self.atoms().map(|(point, mass)| (point.clone(), mass)).unzip();
        let midpoints = (0..self.cells).map(|cell| ratio(2 * cell + 1, 2 * self.cells));
        for x in vec![midpoints; model.covariates()].into_iter().multi_cartesian_product() {
            points.push(on_graph(model, x)?);
            weights.push(&self.share / Ratio::from(self.cells).pow(model.covariates() as i64));
        }
        Distribution::new(points, weights).map_err(Stop::broken)
    }
}

fn on_graph(model: &Regression, mut x: Point) -> Outcome<Point> {
    let value = model.regressor.at(&x);
    x.push(value.exact().ok_or_else(|| Stop::broken("a network is rational"))?.clone());
    Ok(x)
}

/// Where a lower bound on the gain is tested.
#[derive(Clone, Copy, PartialEq)]
pub enum Setting {
    /// On the whole space.
    Whole,
    /// On the cube, with full support.
    Cube,
    /// On the cube, with atoms that the proof's move keeps inside it.
    Interior,
}

impl Setting {
    pub fn space(self) -> Space {
        if self == Setting::Whole { Space::Whole } else { Space::Cube }
    }
}

/// The claim that a gain is at least `bound`. No gain is negative, so a bound up to 0 says nothing and needs no solver.
pub fn gain_at_least(bound: Real, gain: impl FnOnce() -> Outcome<Real>) -> Outcome<Comparison> {
    let says_nothing = bound.is_at_most(0);
    let gain = if says_nothing { Real::between(0, Extended::Infinity) } else { gain()? };
    Ok(at_least(gain, bound).trivial_if(says_nothing).named("the gain", "its lower bound"))
}
