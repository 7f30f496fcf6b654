//! The sequences of regression problems on which rates are measured, and the powers of `n` in the paper's bounds.

use std::fmt;

use crate::learning::spline::{Ball, Degree};

/// A loss, with the noise that goes with it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Task {
    /// Huber's loss, under symmetric noise with outliers beyond its threshold.
    Huber,
    /// Huber's loss, with outliers on one side only, so that `c₁` and `c₄` are positive.
    SkewedHuber,
    /// The check loss, under uniform noise.
    Check,
    /// Least squares, under the noise of `Huber`.
    Quadratic,
    /// Least squares on labels ±1, flipped as often as the radius covers.
    Labels,
    /// The same with one label in eight flipped, whatever the radius.
    NoisyLabels,
}

/// How the width `N` goes with the sample size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Width {
    /// As the theorems tune it, with a norm budget that binds.
    Tuned,
    /// Too slowly, so that the approximation error dominates.
    Narrow,
    /// Too fast, with a norm budget to spare, so that the stochastic error dominates.
    Wide,
}

/// Problems of growing size in one covariate, with the radius `scale · n^-decay`. The order `m` of the network is that
/// of the ball.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Design {
    pub task: Task,
    pub order: u32,
    pub smoothness: f64,
    pub width: Width,
    pub scale: f64,
    pub decay: f64,
    /// Whether the spline with the least worst case under the population is also found.
    pub with_best: bool,
}

/// The power of `n` that a bound gives for a design.
pub type Exponent = fn(Design) -> f64;

/// Huber's loss at order 1. At this scale the radius starts to show in the worst case where `δ` passes the rate.
pub const HUBER_1: Design = Design { with_best: true, ..Design::new(Task::Huber, 1, 0.05) };
/// Huber's loss at order 2.
pub const HUBER_2: Design = Design::new(Task::Huber, 2, 0.1);
/// Least squares at order 2.
pub const QUADRATIC: Design = Design::new(Task::Quadratic, 2, 0.1);
/// The check loss, at a scale at which the radius shows in the squared error from `γ = 1/2` down.
pub const CHECK: Design = Design::new(Task::Check, 1, 8.0);
/// A smoothness beyond the breakpoint at order 1, where `K` grows by no power of `n`.
pub const SMOOTH: f64 = 2.5;
/// Huber's loss at that smoothness. At this scale a shift starts to show in the risk where `δ` passes the rate.
pub const SMOOTH_HUBER: Design = Design::new(Task::Huber, 1, 0.4).with_smoothness(SMOOTH);

impl Design {
    /// Targets of smoothness 3/2, and a radius of order `1/n`, which every corollary allows.
    pub const fn new(task: Task, order: u32, scale: f64) -> Design {
        Design { task, order, smoothness: 1.5, width: Width::Tuned, scale, decay: 1.0, with_best: false }
    }

    pub const fn with_smoothness(self, smoothness: f64) -> Design {
        Design { smoothness, ..self }
    }

    /// This design with a width too small, and with one too large. The radius is too small for its terms to show.
    pub fn untuned(self) -> [Design; 2] {
        [Width::Narrow, Width::Wide].map(|width| Design { width, decay: 1.25, with_best: false, ..self })
    }

    /// This design at each exponent `γ` of the radius from 1 down to `least`, in steps of 1/8.
    pub fn down_to(self, least: f64) -> impl Iterator<Item = Design> {
        let decays = (0..=8).rev().map(|eighths| f64::from(eighths) / 8.0);
        decays.filter(move |decay| *decay >= least).map(move |decay| Design { decay, ..self })
    }

    pub fn has_labels(self) -> bool {
        matches!(self.task, Task::Labels | Task::NoisyLabels)
    }

    pub fn degree(self) -> Degree {
        if self.order == 1 { Degree::Linear } else { Degree::Quadratic }
    }

    pub fn ball(self) -> Ball {
        match self.order {
            1 => Ball::OrderOne,
            _ if self.has_labels() => Ball::Labels,
            _ => Ball::OrderTwo,
        }
    }

    pub fn radius(self, size: f64) -> f64 {
        self.scale * libm::pow(size, -self.decay)
    }

    /// The power of the width to which the sample size is proportional.
    pub fn growth(self) -> f64 {
        match self.width {
            Width::Tuned => 1.0 + 2.0 * self.beta(),
            Width::Narrow => 5.0,
            Width::Wide => 2.0,
        }
    }

    /// The power of `n` in `N^(-2β/d)`.
    pub fn approximation(self) -> f64 {
        -2.0 * self.beta() / self.growth()
    }

    /// The power of `n` in `S/n`.
    pub fn stochastic(self) -> f64 {
        1.0 / self.growth() - 1.0
    }

    /// The slower of the two, which at the tuned width is `-2β/(d + 2β)`.
    pub fn rate(self) -> f64 {
        self.approximation().max(self.stochastic())
    }

    /// The power of `n` in the whole bound of Theorem 4.2 or 4.4, apart from `c₁ + c₄²`.
    pub fn printed(self) -> f64 {
        let (radius, budget) = (-self.decay, (self.breakpoint() - self.smoothness).max(0.0) / self.growth());
        let terms = match self.order {
            1 => radius + budget,
            _ => (radius + (self.stochastic() / 4.0 + budget).max(0.0)).max(2.0 * (radius + budget)),
        };
        self.rate().max(terms)
    }

    fn breakpoint(self) -> f64 {
        f64::from(self.order + 1)
    }

    fn beta(self) -> f64 {
        self.smoothness.min(self.breakpoint())
    }
}

/// Everything but the exponent of the radius.
impl fmt::Display for Design {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let task = match self.task {
            Task::Huber => "Huber loss",
            Task::SkewedHuber => "Huber loss with skewed noise",
            Task::Check => "Check loss",
            Task::Quadratic => "Quadratic loss",
            Task::Labels => "Labels",
            Task::NoisyLabels => "Labels with one in 8 flipped",
        };
        write!(f, "{task}, k = m = {}, α = {}", self.order, self.smoothness)?;
        if self.width == Width::Tuned { Ok(()) } else { write!(f, ", n ∝ N^{}", self.growth()) }
    }
}
