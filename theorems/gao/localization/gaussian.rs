//! Classes under a Gaussian law, whose suprema and Rademacher averages have closed forms.

use super::guarantee::Constants;
use super::setting::{Class, Setting};
use crate::checks::prelude::*;
use crate::stats::tails::{ChiSquare, chi_mean};
use crate::theorems::gao::laws::gaussian_t2;

const BALL: &str = r"Under $N(0, s^2 I_d)$, the function $\theta \cdot z$ has the variation $\|\theta\|$, on every
    sample as under the law, and its normalized squared gradient is 1. The sample mean has length $s \chi_d/\sqrt{n}$.
    So some $\|\theta\| \le B$ has a gap above $a \|\theta\| + b$ with probability $P(\chi_d^2 > n (a + b/B)^2/s^2)$.";
const HALF_SPACE: &str = r"On $y \le 0$, with $x \sim N(0, s^2 I_d)$ and $y = 0$, a law of finite relative entropy stays
    on the boundary, so $\tau$ is that of $x$. The functions $\theta \cdot x + M y$ with $\|\theta\| = B$ have the
    variation $\kappa = \sqrt{B^2 + M^2}$ everywhere, and their normalized squared gradient is 1. Some member has a gap
    above $b$ with probability $P(\chi_d^2 > n b^2/(B s)^2)$.";
const PARABOLOIDS: &str = r"Under $N(0, s^2 I)$, the function $-\hbar \|z\|^2/2$ of a block of $d$ coordinates has the
    variation $\hbar s \sqrt{d}$, and a gap above $b$ with probability $P(\chi_{nd}^2 > n (d + 2b/(\hbar s^2)))$. Two
    blocks are independent. Put $A = 0$ for one block and $A = E \chi_{nd}\, E \chi_1/n$ for two. Then
    $\mathrm{Rad}(G) = A/d$.";
const RIPPLES: &str = r"Under $N(0, I)$ in dimension $n + 1$, each $B (1 - \cos(w \cdot z))$ with $\|w\| = 1$ has the
    mean $B (1 - e^{-1/2})$, a $B$-Lipschitz gradient, and the variation $B \sqrt{v}$, where $v = (1 - e^{-2})/2$. Its
    normalized squared gradient lies in $[0, 1/v]$, so $0 \le \mathrm{Rad}(G) \le 1/(2v)$. Some $w$ is orthogonal to the
    whole sample, on which its function and gradient vanish. So a bound with the sample's gradient norm fails surely if
    its remainder is below that mean.";

/// The linear functions of norm at most `radius`, under `N(0, deviation² I)`.
///
/// The mean of `n` draws, with or without signs, has length `deviation · χ_d / √n`. Every normalized squared
/// gradient is the constant 1, on the sample as under the law.
#[derive(Clone, Debug)]
pub struct Ball {
    pub dimension: usize,
    pub deviation: Ratio,
    radius: Ratio,
    size: usize,
}

impl Ball {
    /// Reads the class.
    pub fn read(case: &mut Case) -> Outcome<Ball> {
        let ball = Ball::read_variables(case)?;
        case.show("the law", format_args!("N(0, s² I) in dimension {}, with s = {}", ball.dimension, ball.deviation));
        case.show("the class", format_args!("θ·z for every ‖θ‖ ≤ {}", ball.radius));
        case.closed_form(BALL);
        Ok(ball)
    }

    fn read_variables(case: &mut Case) -> Outcome<Ball> {
        Ok(Ball {
            dimension: case.integer("d", 1..=400)?,
            deviation: case.number("s", "[1/10, 10]")?,
            radius: case.number("B", "[1/10, 100]")?,
            size: case.integer("n", 1..=10_000)?,
        })
    }

    /// Reads the class, with its constants.
    pub fn setting(case: &mut Case) -> Outcome<Setting> {
        Ball::read(case)?.into_setting(case)
    }

    /// Adds the constants.
    pub fn into_setting(self, case: &mut Case) -> Outcome<Setting> {
        self.linear_setting(case, self.clone(), (&self.radius).into())
    }

    /// The setting of a class of linear functions under this law. Assumption 2 asks for a positive `ħ`, and a small
    /// one makes the strongest claim.
    fn linear_setting(&self, case: &mut Case, class: impl Class + 'static, kappa: Real) -> Outcome<Setting> {
        let tau = gaussian_t2(case, &self.deviation)?;
        let constants = Constants::read(case, self.size, tau, kappa)?;
        let smoothness = Real::from(ratio(1, 1000));
        case.show("ħ, at order 2", &smoothness);
        let mut setting = Setting::new(class, Constants { smoothness, ..constants });
        setting.gradient_ratio = Real::ONE;
        Ok(setting)
    }

    fn standard_error(&self) -> Real {
        &self.deviation / Real::integer(self.size).sqrt()
    }
}

impl Class for Ball {
    fn average_formula(&self) -> Option<&'static str> {
        Some(r"For this class, $\mathrm{Rad}(F) = B s\, E \chi_d/\sqrt{n}$.")
    }

    fn local_average_formula(&self) -> &'static str {
        r"The average localized at level $r$ is at most $\gamma \sqrt{r}$, where $\gamma = s\, E \chi_d/\sqrt{n}$."
    }
    fn average(&self) -> Real {
        self.local_average() * &self.radius
    }

    fn local_average(&self) -> Real {
        self.standard_error() * chi_mean(self.dimension)
    }

    /// If any member breaks the bound, so does the one of full norm that points against the sample's mean.
    fn failure(&self, slope: &Real, remainder: &Real) -> Real {
        ChiSquare::new(self.dimension).above(&((slope + remainder / &self.radius) / self.standard_error()).square())
    }
}

/// The functions `θ·x + M y` with `‖θ‖ = B` on the half-space `y ≤ 0`, where `x` is as in a [`Ball`] and `y = 0`.
///
/// A law of finite relative entropy stays on the boundary, so `τ` is that of `x`. The gaps are the ball's, but every
/// member has the variation `κ = √(B² + M²)`.
#[derive(Clone, Debug)]
pub struct HalfSpace {
    ball: Ball,
    kappa: Real,
}

impl HalfSpace {
    /// Reads the class.
    pub fn read(case: &mut Case) -> Outcome<HalfSpace> {
        let (ball, slope) = (Ball::read_variables(case)?, case.number("M", "[0, 10000]")?);
        case.show("Z", format_args!("the pairs (x, y) with x in dimension {} and y ≤ 0", ball.dimension));
        case.show("the law", format_args!("x is N(0, s² I) with s = {}, and y = 0", ball.deviation));
        case.show("the class", format_args!("θ·x + {slope} y for every ‖θ‖ = {}", ball.radius));
        case.closed_form(HALF_SPACE);
        Ok(HalfSpace { kappa: Real::from(ball.radius.pow(2) + slope.pow(2)).sqrt(), ball })
    }

    /// Adds the constants.
    pub fn setting(&self, case: &mut Case) -> Outcome<Setting> {
        self.ball.linear_setting(case, self.clone(), self.kappa.clone())
    }

    /// `B/κ`, the share of the variation that lies along the boundary. A move off the boundary gains nothing, so
    /// the regularizer is this share of `ρκ`.
    pub fn share(&self) -> Real {
        &self.ball.radius / &self.kappa
    }
}

impl Class for HalfSpace {
    fn average_formula(&self) -> Option<&'static str> {
        self.ball.average_formula()
    }

    fn local_average_formula(&self) -> &'static str {
        r"The average localized at level $r$ is at most $\gamma \sqrt{r}$, where
          $\gamma = B s\, E \chi_d/(\kappa \sqrt{n})$."
    }
    fn average(&self) -> Real {
        self.ball.average()
    }

    fn local_average(&self) -> Real {
        self.ball.local_average() * self.share()
    }

    fn failure(&self, slope: &Real, remainder: &Real) -> Real {
        self.ball.failure(&(slope / self.share()), remainder)
    }
}

/// The functions `−curvature · ‖z‖²/2`, one on each of one or two blocks of coordinates, under `N(0, deviation² I)`.
#[derive(Clone, Debug)]
pub struct Paraboloids {
    blocks: usize,
    dimension: usize,
    deviation: Ratio,
    pub curvature: Ratio,
    size: usize,
}

impl Paraboloids {
    /// Reads a class of at most `most` members.
    pub fn read(case: &mut Case, most: usize) -> Outcome<Paraboloids> {
        Ok(Paraboloids {
            blocks: case.integer("blocks", 1..=most)?,
            dimension: case.integer("d", 1..=20)?,
            deviation: case.number("s", "[1/10, 10]")?,
            curvature: case.number("ħ", "[1/10, 100]")?,
            size: case.integer("n", 1..=500)?,
        })
    }

    /// Reads the class, with its constants.
    pub fn setting(case: &mut Case) -> Outcome<Setting> {
        Paraboloids::read(case, 2)?.into_setting(case)
    }

    /// Adds the constants.
    pub fn into_setting(self, case: &mut Case) -> Outcome<Setting> {
        case.show("the law", format_args!("N(0, s² I), with s = {}", self.deviation));
        let (curvature, blocks, dimension) = (&self.curvature, self.blocks, self.dimension);
        case.show(
            "the class",
            format_args!("−{curvature} ‖z‖²/2 on each of {blocks} blocks of {dimension} coordinates"),
        );
        case.closed_form(PARABOLOIDS);
        let tau = gaussian_t2(case, &self.deviation)?;
        let constants = Constants {
            smoothness: (&self.curvature).into(),
            gradient_average: self.average_of_squares() / self.dimension as i64,
            ..Constants::read(case, self.size, tau, self.variation())?
        };
        Ok(Setting::new(self, constants))
    }

    /// The root mean square of each member's gradient.
    fn variation(&self) -> Real {
        Real::integer(self.dimension).sqrt() * &self.curvature * &self.deviation
    }

    /// A member is `−scale` times a chi-square variable.
    fn scale(&self) -> Ratio {
        &self.curvature * self.deviation.pow(2) / 2
    }

    /// The Rademacher average of the chi-square variables. That of two functions is half the mean size of the signed
    /// sum of their difference, and `x² − y² = 2uv` for independent standard normal `u` and `v`.
    fn average_of_squares(&self) -> Real {
        if self.blocks == 1 {
            Real::ZERO
        } else {
            chi_mean(self.size * self.dimension) * chi_mean(1) / self.size as i64
        }
    }
}

impl Class for Paraboloids {
    fn average_formula(&self) -> Option<&'static str> {
        Some(r"For this class, $\mathrm{Rad}(F) = \hbar s^2 A/2$.")
    }

    fn local_average_formula(&self) -> &'static str {
        r"The average localized at level $r$ is at most $\gamma \sqrt{r}$, where
          $\gamma = s (A + \sqrt{d (d + 2)/n}/2)/(2 \sqrt{d})$."
    }
    fn average(&self) -> Real {
        self.average_of_squares() * self.scale()
    }

    /// For the members' signed sums, `max(0, S, S') ≤ S₊ + (S' − S)₊`, and `E S₊ ≤ √(E S²)/2`.
    fn local_average(&self) -> Real {
        let second_moment = Real::integer(self.dimension * (self.dimension + 2)) / self.size as i64;
        (second_moment.sqrt() / 2 + self.average_of_squares()) * self.scale() / self.variation()
    }

    fn failure(&self, slope: &Real, remainder: &Real) -> Real {
        let bound = (slope * self.variation() + remainder) / self.scale();
        let one =
            ChiSquare::new(self.size * self.dimension).above(&((bound + self.dimension as i64) * self.size as i64));
        if self.blocks == 1 { one } else { &one * (2 - &one) }
    }
}

/// The functions `height · (1 − cos(w·z))` for unit vectors `w`, under `N(0, I)` in dimension `n + 1`.
///
/// The variation is that on the sample. Some `w` is orthogonal to all `n` draws, and its function vanishes on
/// them together with its gradient.
#[derive(Clone, Debug)]
pub struct Ripples {
    height: Ratio,
}

impl Ripples {
    /// Reads the class, with its constants.
    pub fn setting(case: &mut Case) -> Outcome<Setting> {
        let (size, height) = (case.integer("n", 1..=10_000)?, case.number("B", "(0, 10000]")?);
        let (tau, gradient_ratio) = (gaussian_t2(case, &Ratio::ONE)?, Ripples::mean_square_slope().recip());
        let constants = Constants {
            smoothness: (&height).into(),
            // Members of G lie between 0 and that ratio, and half of the signs are positive on average.
            gradient_average: Real::ZERO.hull(&(&gradient_ratio / 2)),
            ..Constants::read(case, size, tau, Ripples::mean_square_slope().sqrt() * &height)?
        };
        case.show("the law", format_args!("N(0, I) in dimension {}", size + 1));
        case.show("the class", format_args!("{height} (1 − cos(w·z)) for every unit vector w"));
        case.show("ħ", &height);
        case.closed_form(RIPPLES);
        let ripples = Ripples { height };
        case.show("E f − E_n f at a direction orthogonal to the sample", ripples.mean());
        let mut setting = Setting::new(ripples, constants);
        setting.gradient_ratio = gradient_ratio;
        Ok(setting)
    }

    /// `E sin²(g)` for a standard normal `g`.
    fn mean_square_slope() -> Real {
        (1 - Real::from(-2).exp()) / 2
    }

    fn mean(&self) -> Real {
        (1 - Real::from(ratio(-1, 2)).exp()) * &self.height
    }
}

impl Class for Ripples {
    fn average_formula(&self) -> Option<&'static str> {
        Some(r"The members lie in $[0, 2B]$, so $0 \le \mathrm{Rad}(F) \le B$.")
    }

    fn local_average_formula(&self) -> &'static str {
        r"A member over its variation lies in $[0, 2/\sqrt{v}]$, so the average localized at level $r$ is at most
          $\gamma \sqrt{r}$, where $\gamma = 1/\sqrt{v}$."
    }
    fn average(&self) -> Real {
        Real::between(0, &self.height)
    }

    fn local_average(&self) -> Real {
        Ripples::mean_square_slope().sqrt().recip()
    }

    fn failure(&self, _slope: &Real, remainder: &Real) -> Real {
        if remainder.is_below(self.mean()) { Real::ONE } else { Real::between(0, 1) }
    }
}
