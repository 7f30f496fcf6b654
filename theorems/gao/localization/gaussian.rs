//! Classes under a Gaussian law, whose suprema and Rademacher averages have closed forms.

use super::setting::{Class, Constants, Setting};
use crate::checks::prelude::*;
use crate::stats::tails::{ChiSquare, chi_mean};
use crate::theorems::gao::laws::gaussian_t2;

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
        let mut setting = Setting::new(class, Constants { smoothness: ratio(1, 1000).into(), ..constants });
        setting.peak = Real::ONE;
        Ok(setting)
    }

    fn standard_error(&self) -> Real {
        &self.deviation / Real::integer(self.size).sqrt()
    }
}

impl Class for Ball {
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
        let (ball, slope) = (Ball::read(case)?, case.number("M", "[0, 10000]")?);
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
        let (tau, peak) = (gaussian_t2(case, &Ratio::ONE)?, Ripples::mean_square_slope().recip());
        let constants = Constants {
            smoothness: (&height).into(),
            // Members of G lie between 0 and the peak, and half of the signs are positive on average.
            gradient_average: Real::ZERO.hull(&(&peak / 2)),
            ..Constants::read(case, size, tau, Ripples::mean_square_slope().sqrt() * &height)?
        };
        let ripples = Ripples { height };
        case.show("dimension", size + 1);
        case.show("E f − E_n f at a direction orthogonal to the sample", ripples.mean());
        let mut setting = Setting::new(ripples, constants);
        setting.peak = peak;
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
    fn average(&self) -> Real {
        Real::between(0, &self.height)
    }

    /// A member over its variation lies between 0 and `2/√(E sin²)`.
    fn local_average(&self) -> Real {
        Ripples::mean_square_slope().sqrt().recip()
    }

    fn failure(&self, _slope: &Real, remainder: &Real) -> Real {
        if remainder.is_below(self.mean()) { Real::ONE } else { Real::between(0, 1) }
    }
}
