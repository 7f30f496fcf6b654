//! Laws of the data, with the full support that the paper assumes.

use itertools::Itertools;

use super::regression::{Regression, STEEPEST, Space};
use crate::checks::prelude::*;
use crate::number::Extended;
use crate::problem::continuous::ContinuousProblem;
use crate::theorems::families::{gain, written};

/// The name of the gain, as the paper writes it.
pub const GAIN: &str = "R_{P,k}(f; δ) − R_P(f)";

/// The work of one search in this section, whose worst cases are costly.
pub const WORK: u64 = 150_000;

/// What is wrong with the lower bounds of Lemmas 2.4 and 2.5 on the cube.
pub const BOUNDARY: &str = "The lower bounds on the worst case fail if the covariates cannot leave the cube";

const ON_THE_GRAPH: &str = r"Where $Y = f(X)$ the loss is 0, and so is the gradient of a smooth loss. So the part of
    $P$ on which $X$ is uniform adds nothing to the mean of either.";
const MIDPOINTS: &str = r"The part of $P$ on which $X$ is uniform and $Y = f(X)$, of mass $s$, is replaced by equal
    atoms on the graph of $f$ over the midpoints of $c^d$ equal cells. That keeps $R_P(f)$, and moves $P$ by at most
    $\eta = s^{1/k} \max(1, \Lambda)/(2c)$ in $W_k$, where $\Lambda$ bounds $\|\nabla f\|_1$ on the cube. By the
    triangle inequality, $R_{P,k}(f;\delta)$ lies between the finite law's worst cases at the radii
    $\max(\delta - \eta, 0)$ and $\delta + \eta$.";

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
            case.show("P", written(&atoms));
            return Ok(Law { atoms, share: Ratio::ZERO, cells: 0 });
        }
        let share = case.choice("uniform share", &[ratio(1, 1_000_000), ratio(1, 100), Ratio::ONE])?;
        let cells = if model.covariates() == 1 && share > ratio(1, 1000) { 8 } else { 1 };
        let law = Law { atoms, share, cells };
        let atoms = law.atoms().map(|(point, mass)| format!("{mass} at ({})", point.iter().format(", ")));
        let uniform = format!("{} with X uniform on the cube and Y = f(X)", law.share);
        case.show("P", atoms.chain([uniform]).format(", "));
        case.closed_form(ON_THE_GRAPH);
        Ok(law)
    }

    /// The uniform share alone, in one covariate.
    pub fn on_the_graph(cells: i64) -> Law {
        Law { atoms: Distribution::dirac(vec![Ratio::ZERO; 2]), share: Ratio::ONE, cells }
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

    /// The mass of the atoms within a distance of a point.
    pub fn mass_near(&self, point: &Point, distance: &Ratio) -> Ratio {
        let is_near = |atom: &Point| atom.iter().zip(point).all(|(a, b)| (a - b).abs() <= *distance);
        self.atoms().filter(|(atom, _)| is_near(atom)).map(|(_, mass)| mass).sum()
    }

    /// A point of the support: the first atom, or the graph's point over it if the atoms have no mass.
    pub fn support_point(&self, model: &Regression) -> Outcome<Point> {
        let first = &self.atoms.points()[0];
        if self.share == 1 { on_graph(model, first[..model.covariates()].to_vec()) } else { Ok(first.clone()) }
    }

    /// The worst-case risk less the mean loss, enclosed as [`MIDPOINTS`] says.
    pub fn gain(&self, case: &mut Case, model: &Regression, order: &Order, radius: &Ratio) -> Outcome<Real> {
        self.gain_within(case, model, order, radius, model.steepest(Space::Cube))
    }

    /// The same, given a bound on `‖∇f‖₁` on the cube.
    pub fn gain_within(
        &self,
        case: &mut Case,
        model: &Regression,
        order: &Order,
        radius: &Ratio,
        steepest: Real,
    ) -> Outcome<Real> {
        case.show("k and δ", format_args!("{order} and {radius}"));
        let sample = self.finite(model)?;
        let at = |case: &mut Case, radius: Ratio| {
            let (loss, domain) = (model.composed.clone(), model.space.domain(model.covariates()));
            let ground = Ground::new(Norm::Max, order.clone());
            gain(case, &ContinuousProblem { loss, sample: sample.clone(), domain, ground, radius })
        };
        if self.share.is_zero() {
            return at(case, radius.clone());
        }
        let distance = Real::from(&self.share).pow(1 / order.exponent()) * steepest.max(1) / (2 * self.cells);
        let distance = distance.upper().finite().ok_or_else(|| Stop::broken("the midpoints are infinitely far"))?;
        let distance = if distance.size() > 64 { distance.round_up(16) } else { distance.clone() };
        case.closed_form(MIDPOINTS);
        case.closed_form(STEEPEST);
        case.show("s, c and η", format_args!("{}, {} and {}", self.share, self.cells, Real::from(&distance)));
        Ok(at(case, (radius - &distance).max(Ratio::ZERO))?.hull(&at(case, radius + distance)?))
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

/// The claim that a gain is at least the bound of this name.
///
/// No gain is negative, so a bound up to 0 says nothing and needs no solver. The gain is a term, since shrinking it
/// shows how much larger the bound's leading term could be before the test noticed.
pub fn gain_at_least(
    case: &mut Case,
    name: &str,
    bound: Real,
    gain: impl FnOnce(&mut Case) -> Outcome<Real>,
) -> Outcome<Comparison> {
    let says_nothing = bound.is_at_most(0);
    let gain = if says_nothing {
        Real::between(0, Extended::Infinity)
    } else {
        gain(case).map(|gain| case.term(GAIN, gain))?
    };
    Ok(at_least(gain, bound).trivial_if(says_nothing).named(GAIN, name))
}
