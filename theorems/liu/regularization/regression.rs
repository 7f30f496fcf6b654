//! The paper's losses of a shallow network, on either reading of its space.

use std::fmt;

use itertools::Itertools;
use serde_json::Value;

use crate::checks::prelude::*;
use crate::expr::Expr;
use crate::learning::network::Network;
use crate::problem::continuous::{Domain, Lipschitz, Range as Side};
use crate::theorems::families::{gradient_norm, linear};

/// The formula of [`Regression::steepest`].
pub const STEEPEST: &str = r"For $f(x) = \theta \cdot x + \sum_j a_j \sigma_m(w_j \cdot x + b_j)$, a bound on
    $\|\nabla f\|_1$ is $\Lambda = \|\theta\|_1 + \sum_j |a_j| \|w_j\|_1$ at $m = 1$. At $m = 2$ it is
    $\Lambda = \|\theta\|_1 + 2 \sum_j |a_j| \|w_j\|_1 (\|w_j\|_1 + |b_j|)$ on the cube, and infinite on the whole
    space if $f$ has a unit.";

/// The formula of [`Regression::modulus`], which refers to [`STEEPEST`].
pub const MODULUS: &str = r"For $f(x) = \theta \cdot x + \sum_j a_j \sigma_2(w_j \cdot x + b_j)$, let
    $\Gamma = 1 + \|\nabla f(x)\|_1$ and $S = 2 \sum_j |a_j| \|w_j\|_1^2$. The hypothesis on $\nabla \ell$ holds at
    the exponent 1 with $H(z) = S + \Gamma (\Gamma + \sqrt S)$ for Huber's loss with threshold 1, and with
    $H(z) = 2 \Gamma^2$ for the quadratic loss of a linear $f$. For Huber's loss at an exponent $q < 1$ it holds with
    $H(z)^q (2 + 2\Lambda)^{1-q}$, where $\Lambda$ bounds $\|\nabla f\|_1$ on the space. Where $X$ is uniform,
    $\Gamma$ is replaced by its bound on the cube.";

/// The formula of [`Regression::growth_at_infinity`].
pub const GROWTH: &str = r"Along a ray of direction $(u, v)$ with $\|(u, v)\|_\infty = 1$, the quotient of condition
    (i) tends to $\ell(v - f_\infty(u))$. Here $f_\infty$ is the ReLU network $f$ without its biases, and Huber's
    loss counts as the absolute loss. The upper limit is at least the largest such value with $v = \pm 1$ and each
    $u_i = \pm 1$, or $u = 0$ on the cube.";

/// The paper never defines the space in which mass moves. These are its two fair readings.
#[derive(Clone, Copy, PartialEq)]
pub enum Space {
    /// Every coordinate is free, as the proofs of Section 2 assume.
    Whole,
    /// The covariates stay in the unit cube, as in Section 3.
    Cube,
}

impl Space {
    /// Both readings.
    pub const BOTH: [Space; 2] = [Space::Whole, Space::Cube];

    /// The reading in words.
    pub fn reading(self) -> &'static str {
        match self {
            Space::Whole => "Z is the whole space",
            Space::Cube => "Z is the unit cube times the line",
        }
    }

    /// The space for so many covariates and one response.
    pub fn domain(self, covariates: usize) -> Domain {
        let side = if self == Space::Cube { Side::between(0, 1) } else { Side::LINE };
        Domain::new([vec![side; covariates], vec![Side::LINE]].concat())
    }
}

impl fmt::Display for Space {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Space::Whole { "whole" } else { "cube" })
    }
}

/// A loss of the residual.
#[derive(Clone, Copy, PartialEq)]
pub enum Loss {
    /// The absolute value.
    Absolute,
    /// Huber's, with threshold 1.
    Huber,
    /// The check loss of the quantile 1/4.
    Check,
    /// The square.
    Quadratic,
}

impl Loss {
    /// Those with a bounded slope.
    pub const LIPSCHITZ: [Loss; 3] = [Loss::Absolute, Loss::Huber, Loss::Check];

    /// The loss at a residual.
    pub fn of(self, residual: &Expr) -> Expr {
        match self {
            Loss::Absolute => residual.abs(),
            Loss::Huber => residual.huber(1),
            Loss::Check => residual.pinball(ratio(1, 4)),
            Loss::Quadratic => residual.square(),
        }
    }
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["absolute", "huber", "check", "quadratic"][*self as usize])
    }
}

/// A unit's `w`, `b` and `a`.
type Unit = (Vec<Ratio>, Ratio, Ratio);

/// A loss of `y − f(x)`, where `f(x) = θ·x + Σ a σ_m(w·x + b)`.
pub struct Regression {
    /// Where mass may move.
    pub space: Space,
    /// The loss of the residual.
    pub loss: Loss,
    activation: u32,
    slope: Vec<Ratio>,
    units: Vec<Unit>,
    /// The function `f`.
    pub regressor: Expr,
    /// The loss as a function of `(x, y)`.
    pub composed: Expr,
}

impl Regression {
    /// The model with these weights, whose units have the order `activation`.
    pub fn new(space: Space, loss: Loss, activation: u32, slope: Vec<Ratio>, units: Vec<Unit>) -> Outcome<Regression> {
        let regressor = linear(&slope) + network(activation, &units)?;
        let composed = loss.of(&(Expr::coordinate(slope.len()) - &regressor));
        Ok(Regression { space, loss, activation, slope, units, regressor, composed })
    }

    /// One or two covariates, and up to three units of order `activation`; none under the quadratic loss.
    pub fn read(case: &mut Case, spaces: &[Space], losses: &[Loss], activation: u32) -> Outcome<Regression> {
        let (space, loss) = (case.choice("space", spaces)?, case.choice("loss", losses)?);
        let covariates = case.integer("d", 1..=2)?;
        let slope = case.vector("theta", covariates, "[-4, 4]")?;
        let most = if loss == Loss::Quadratic { 0 } else { 5 - 2 * covariates };
        let units = case.list("units", 0..=most, |case| {
            Ok((case.vector("w", covariates, "[-2, 2]")?, case.number("b", "[-2, 2]")?, case.number("a", "[-4, 4]")?))
        })?;
        let model = Regression::new(space, loss, activation, slope, units)?;
        let names = [&["x1", "x2"][..covariates], &["y"]].concat();
        case.show("the space", format_args!("{}, in the max norm", space.reading()));
        case.show("f(x)", model.regressor.named(&names));
        case.show("ℓ(z; f)", model.composed.named(&names));
        Ok(model)
    }

    /// The number of covariates.
    pub fn covariates(&self) -> usize {
        self.slope.len()
    }

    /// A point with covariates in the unit cube.
    pub fn point(&self, case: &mut Case) -> Outcome<Point> {
        Ok([case.vector("x", self.covariates(), "[0, 1]")?, vec![case.number("y", "(-inf, inf)")?]].concat())
    }

    /// The Lipschitz constant of the composed loss, in the max norm.
    pub fn lipschitz(&self, case: &mut Case) -> Outcome<Real> {
        let domain = self.space.domain(self.covariates());
        case.optimum(&Lipschitz { function: self.composed.clone(), domain, norm: Norm::Max, fixed: Vec::new() })
    }

    /// The l1 norm of the composed loss's gradient.
    pub fn gradient_norm(&self, point: &[Ratio]) -> Real {
        gradient_norm(&self.composed, point, Norm::Max)
    }

    /// The rate at which a Lipschitz loss of a ReLU network grows along the best diagonal ray of the space.
    pub fn growth_at_infinity(&self) -> Outcome<Real> {
        let unbiased = self.units.iter().map(|(w, _, a)| (w.clone(), Ratio::ZERO, a.clone())).collect_vec();
        let residual = Expr::coordinate(self.covariates()) - linear(&self.slope) - network(1, &unbiased)?;
        let recession = if self.loss == Loss::Huber { Loss::Absolute } else { self.loss }.of(&residual);
        let steps: &[i64] = if self.space == Space::Whole { &[-1, 1] } else { &[0] };
        let rays = (0..self.covariates()).map(|_| steps).chain([&[-1, 1][..]]).multi_cartesian_product();
        Ok(Real::largest(rays.map(|ray| recession.at(&ray.into_iter().map(|step| (*step).into()).collect_vec()))))
    }

    /// An `H` with `‖∇ℓ(z') − ∇ℓ(z)‖₁ ≤ H ‖z' − z‖^q` for every `z'`, for a smooth loss of a network of order 2.
    ///
    /// Write `G = 1 + ‖∇f(x)‖₁`, `S` for a Lipschitz constant of `∇f`, and `t = ‖z' − z‖`. The residual moves
    /// by at most `G t + S t²/2`, so Huber's derivative moves by at most `min(2, G t + S t²/2) ≤ (G + √S) t`,
    /// and the gradient by at most `(S + G (G + √S)) t`. For a linear `f` this is the least constant. For
    /// `q < 1` it is interpolated with the gradient's oscillation, which is infinite for the quadratic loss.
    pub fn modulus(&self, point: &[Ratio], exponent: &Ratio) -> Real {
        self.modulus_where(gradient_norm(&self.regressor, point, Norm::Max), exponent)
    }

    /// Such an `H` that serves at every point over the cube.
    pub fn largest_modulus(&self, exponent: &Ratio) -> Real {
        self.modulus_where(self.steepest(Space::Cube), exponent)
    }

    fn modulus_where(&self, slope: Real, exponent: &Ratio) -> Real {
        let steepness = 1 + slope;
        let curvature: Real = self.units.iter().map(|(w, _, a)| 2 * a.abs() * Norm::L1.of(w).square()).sum();
        let (lipschitz, oscillation) = match self.loss {
            Loss::Huber => {
                (&curvature + &steepness * (&steepness + curvature.sqrt()), 2 * (1 + self.steepest(self.space)))
            }
            Loss::Quadratic => (2 * steepness.square(), Real::INFINITY),
            Loss::Absolute | Loss::Check => return Real::INFINITY,
        };
        lipschitz.pow(exponent) * oscillation.pow(1 - exponent)
    }

    /// An upper bound of `‖∇f‖₁` on a space.
    pub fn steepest(&self, space: Space) -> Real {
        let unit = |(w, b, a): &Unit| match (self.activation, space) {
            (1, _) => a.abs() * Norm::L1.of(w),
            (_, Space::Cube) => 2 * a.abs() * Norm::L1.of(w) * (Norm::L1.of(w) + b.abs()),
            (_, Space::Whole) => Real::INFINITY,
        };
        Norm::L1.of(&self.slope) + self.units.iter().map(unit).sum::<Real>()
    }

    /// The distance from a point to the boundary of the space.
    pub fn margin(&self, point: &[Ratio]) -> Real {
        self.space.domain(self.covariates()).margin(point, &[]).into()
    }
}

fn network(activation: u32, units: &[Unit]) -> Outcome<Expr> {
    let Some((weights, ..)) = units.first() else { return Ok(0.into()) };
    let inputs = (0..weights.len()).map(Expr::coordinate).collect_vec();
    Ok(Network::shallow(activation, units.to_vec()).map_err(Stop::broken)?.forward(&inputs))
}

/// Huber's loss of `y − x` with an atom on the cube's edge, from which `x` cannot grow.
pub fn atom_on_the_edge() -> Value {
    json!({
        "loss": "huber", "d": 1, "theta": [1], "units": [], "P": [{ "x": [1], "y": -1, "weight": 1 }],
        "uniform share": "1/100", "radius": "1/8",
    })
}

/// Huber's loss of a smooth step, with an atom at its steepest point, where the gain is `3δ − δ²`.
pub fn atom_at_the_steepest_point() -> Value {
    let unit = |b: &str, a: i64| json!({ "w": [1], "b": b, "a": a });
    json!({
        "loss": "huber", "d": 1, "theta": [0], "units": [unit("1/2", 1), unit("-1/2", -2), unit("-3/2", 1)],
        "P": [{ "x": ["1/2"], "y": 5, "weight": 1 }], "radius": "1/8",
    })
}
