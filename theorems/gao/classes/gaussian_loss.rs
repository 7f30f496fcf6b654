//! Linear and quadratic losses of a Gaussian vector, whose gaps have normal and chi-square laws.

use std::fmt;

use crate::checks::prelude::*;
use crate::stats::tails::{ChiSquare, exceeds, normal_above};
use crate::theorems::gao::laws::gaussian_t2;

const LINEAR: &str = r"For $f = c z_1$ under $N(0, I)$, the gap is $N(0, c^2/n)$, the gradient has norm $c$ and is
    $\hbar$-Lipschitz for every $\hbar > 0$, $R(\rho; \pm f) = c \rho$, and $I(\varepsilon; \pm f) = \varepsilon/c$.";
const QUADRATIC: &str = r"For $f = c \|z\|^2/2$ under $N(\mu e_1, I_d)$, put $m = E \|z\|^2 = d + \mu^2$. Then
    $n E_{P_n} \|z\|^2$ is chi-square with $nd$ degrees of freedom and noncentrality $n \mu^2$. The gradient has
    $\hbar = c$, root mean square $c \sqrt{m}$ and $\sigma^2 = 1 + (2d + 4\mu^2)/m^2$. The regularizers are
    $R(\rho; \pm f) = c \rho \sqrt{m} \pm c \rho^2/2$, except that $R(\rho; -f) = cm/2$ for $\rho \ge \sqrt{m}$, and
    $I_2(\varepsilon; \pm f) = |\sqrt{m \pm 2\varepsilon/c} - \sqrt{m}|$ where the root is real.";

/// The form of a loss.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Linear,
    Convex,
    Concave,
}

impl Shape {
    pub const ALL: &[Shape] = &[Shape::Linear, Shape::Convex, Shape::Concave];
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Shape::Linear => "c·z₁",
            Shape::Convex => "c·‖z‖²/2",
            Shape::Concave => "−c·‖z‖²/2",
        })
    }
}

/// A loss f on all of Euclidean space, and a sample from `N(μ e₁, I)`. Its gap is `E_true f − E_n f`.
///
/// Any other variance is a change of scale, which `c` covers.
#[derive(Clone)]
pub struct GaussianLoss {
    pub shape: Shape,
    /// The factor `c`.
    pub scale: Ratio,
    pub dimension: usize,
    /// The length `μ` of the mean.
    pub offset: Ratio,
    pub size: usize,
}

impl GaussianLoss {
    /// A loss of one of the shapes, and the constant τ of its law.
    pub fn draw(case: &mut Case, shapes: &[Shape]) -> Outcome<(GaussianLoss, Ratio)> {
        let (shape, scale) = (case.choice("f", shapes)?, case.number("c", "(0, inf)")?);
        let (dimension, offset, most) = match shape {
            Shape::Linear => (1, Ratio::ZERO, 1_000_000),
            _ => (case.integer("d", 1..=10)?, case.number("mu", "[0, 2]")?, 300),
        };
        let loss = GaussianLoss { shape, scale, dimension, offset, size: case.integer("n", 1..=most)? };
        case.show("the law P", format_args!("N({} e₁, I) in dimension {dimension}", loss.offset));
        case.closed_form(if shape == Shape::Linear { LINEAR } else { QUADRATIC });
        Ok((loss, gaussian_t2(case, &Ratio::ONE)?))
    }

    /// The loss −f. A linear one has the same laws as f.
    pub fn negated(&self) -> GaussianLoss {
        let shape = match self.shape {
            Shape::Linear => Shape::Linear,
            Shape::Convex => Shape::Concave,
            Shape::Concave => Shape::Convex,
        };
        GaussianLoss { shape, ..self.clone() }
    }

    /// The infimum ħ of the Lipschitz constants of the gradient. A bound on the probability of a strict
    /// inequality passes to the limit, so it may stand for the positive constant of Assumption 2.
    pub fn smoothness(&self) -> Ratio {
        if self.shape == Shape::Linear { Ratio::ZERO } else { self.scale.clone() }
    }

    /// `(E‖∇f‖²)^(1/2)`.
    pub fn gradient_norm(&self) -> Real {
        let root = if self.shape == Shape::Linear { Real::ONE } else { Real::from(self.second_moment()).sqrt() };
        root * &self.scale
    }

    /// `σ² = E‖∇f‖⁴ / (E‖∇f‖²)²`.
    pub fn kurtosis(&self) -> Ratio {
        let variance = 2 * Ratio::integer(self.dimension) + 4 * self.offset.pow(2);
        if self.shape == Shape::Linear { Ratio::ONE } else { 1 + variance / self.second_moment().pow(2) }
    }

    /// The regularizer `R_(P,2)(ρ; f)`: every point moves along the gradient, in proportion to it. For a
    /// linear loss it is the same at every order.
    pub fn regularizer(&self, radius: &Real) -> Real {
        let (first, second) = (radius * self.gradient_norm(), radius.square() * self.smoothness() / 2);
        if self.shape != Shape::Concave {
            return first + second;
        }
        // At the radius (E‖z‖²)^(1/2) every point has reached the maximum.
        let (reach, largest) = (Real::from(self.second_moment()).sqrt(), self.second_moment() * &self.scale / 2);
        match exceeds(radius, &reach) {
            Some(true) => largest.into(),
            Some(false) => first - second,
            None => (first - second).hull(&largest.into()),
        }
    }

    /// The rate function `I_2(ε; f)`, for `ε` at most the largest possible rise of the loss.
    pub fn rate(&self, deviation: &Ratio) -> Real {
        let root = |rise: Ratio| Real::from(self.second_moment() + 2 * rise / &self.scale).sqrt();
        match self.shape {
            Shape::Linear => (deviation / &self.scale).into(),
            Shape::Convex => root(deviation.clone()) - root(Ratio::ZERO),
            Shape::Concave => root(Ratio::ZERO) - root(-deviation),
        }
    }

    /// The probability that the gap exceeds a threshold.
    pub fn gap_above(&self, threshold: &Real) -> Real {
        let scaled = threshold / &self.scale;
        match self.shape {
            Shape::Linear => normal_above(&(scaled * Real::integer(self.size).sqrt())),
            Shape::Convex => self.mean_square_below(&(self.second_moment() - 2 * scaled)),
            Shape::Concave => self.mean_square_above(&(self.second_moment() + 2 * scaled)),
        }
    }

    /// The probability that the gap of f or of −f exceeds its threshold. Both cannot, if those are positive.
    pub fn either_gap_above(&self, threshold: impl Fn(&GaussianLoss) -> Real) -> Real {
        [self, &self.negated()].into_iter().map(|loss| loss.gap_above(&threshold(loss))).sum()
    }

    /// `E‖z‖²`.
    pub fn second_moment(&self) -> Ratio {
        Ratio::integer(self.dimension) + self.offset.pow(2)
    }

    /// The probability that `E_n‖z‖²` is below a number.
    pub fn mean_square_below(&self, bound: &Real) -> Real {
        self.sum_of_squares().below(&(bound * Ratio::integer(self.size)))
    }

    /// The probability that `E_n‖z‖²` is above a number.
    pub fn mean_square_above(&self, bound: &Real) -> Real {
        self.sum_of_squares().above(&(bound * Ratio::integer(self.size)))
    }

    fn sum_of_squares(&self) -> ChiSquare {
        ChiSquare::noncentral(self.size * self.dimension, &(Ratio::integer(self.size) * self.offset.pow(2)))
    }
}

/// A confidence level, up to that of a probability near `10^-217`.
pub fn confidence(case: &mut Case) -> Outcome<Ratio> {
    let most = case.choice("t up to", &[10, 500])?;
    case.number("t", Range::closed(0, most).open_below())
}

/// A stored instance on which the bounds for a linear loss are nearly attained in the exponent.
pub fn far_tail() -> serde_json::Value {
    json!({ "f": Shape::Linear.to_string(), "c": 1000, "n": 1_000_000, "t up to": 500, "t": 100 })
}
