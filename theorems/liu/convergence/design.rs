//! The regression problems on which rates are measured, tuned to the sample size as the theorems ask.

use std::fmt;

use crate::learning::spline::{Degree, Loss};
use crate::theorems::liu::targets::Spectrum;

/// The quantile that the check loss estimates.
const LEVEL: f64 = 0.3;

/// A loss, with the noise that goes with it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Task {
    /// Huber's loss with a threshold at half the range of the noise, so that both of its regimes matter.
    Huber,
    /// Huber's loss with the threshold `4 M_n` of Section 5.2.
    WideHuber,
    /// The check loss.
    Check,
    /// Least squares.
    Quadratic,
    /// Least squares on labels ±1.
    Labels,
}

/// A hypothesis that a control experiment breaks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flaw {
    /// The network does not grow with the sample.
    FrozenWidth,
    /// The target has smoothness 1/2, under noise so loud that the variance alone gives the predicted slope.
    RoughTarget,
}

/// A sequence of problems of growing size. The order `m` of the network is that of the ball.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Design {
    pub task: Task,
    pub order: u32,
    pub dimension: u32,
    pub smoothness: f64,
    pub flaw: Option<Flaw>,
}

impl Design {
    /// One covariate, and targets of smoothness 3/2.
    pub const fn new(task: Task, order: u32) -> Design {
        Design { task, order, dimension: 1, smoothness: 1.5, flaw: None }
    }

    pub const fn with_smoothness(self, smoothness: f64) -> Design {
        Design { smoothness, ..self }
    }

    pub const fn in_the_plane(self) -> Design {
        Design { dimension: 2, ..self }
    }

    pub const fn with_flaw(self, flaw: Flaw) -> Design {
        Design { flaw: Some(flaw), ..self }
    }

    pub fn degree(self) -> Degree {
        if self.order == 1 { Degree::Linear } else { Degree::Quadratic }
    }

    /// The power `-2β/(d + 2β)` of the sample size.
    pub fn rate(self) -> f64 {
        -2.0 * self.beta() / (f64::from(self.dimension) + 2.0 * self.beta())
    }

    /// The power of the width to which the sample size is proportional.
    pub fn growth(self) -> f64 {
        1.0 + 2.0 * self.beta() / f64::from(self.dimension)
    }

    /// The norm budget `K` for `N` units, with constant 1.
    pub fn budget(self, units: f64) -> f64 {
        let power = (self.breakpoint() - self.smoothness) / f64::from(self.dimension);
        libm::pow(units, power).max(libm::log(units).sqrt())
    }

    /// The factor by which the radius falls between two sample sizes: the corollaries' power, and a logarithm.
    pub fn shrinkage(self, first: f64, size: f64) -> f64 {
        let (beta, twice) = (self.beta(), 2.0 * self.breakpoint());
        let c = if self.order == 1 { twice + 2.0 * beta } else { (twice + beta).max(4.0 * beta) };
        let power = c / (2.0 * f64::from(self.dimension) + 4.0 * beta);
        libm::pow(first / size, power) * libm::log(first) / libm::log(size)
    }

    /// The smoothness and the spectrum of the targets.
    pub fn targets(self) -> (f64, Spectrum) {
        let spectrum = match (self.task, self.dimension) {
            // Labels are so noisy that only waves near the first fit's resolution make the bias matter.
            (Task::Labels, _) => Spectrum { lowest: 20.0, per_octave: 4, octaves: 8 },
            (_, 1) => Spectrum { lowest: 3.0, per_octave: 4, octaves: 11 },
            _ => Spectrum { lowest: 3.0, per_octave: 8, octaves: 7 },
        };
        (if self.flaw == Some(Flaw::RoughTarget) { 0.5 } else { self.smoothness }, spectrum)
    }

    /// The loss, and the ends of a uniform noise under which each coefficient of a fit has variance `variance / n`.
    pub fn loss_and_noise(self, variance: f64, size: f64) -> (Loss<f64>, [f64; 2]) {
        let variance = if self.flaw == Some(Flaw::RoughTarget) { 400.0 * variance } else { variance };
        let symmetric = |efficiency: f64| [-1.0, 1.0].map(|side| side * (efficiency * variance).sqrt());
        match self.task {
            Task::Huber => (Loss::Huber(symmetric(1.5)[1] / 2.0), symmetric(1.5)),
            Task::WideHuber => (Loss::Huber(4.0 * truncation(size)), symmetric(3.0)),
            Task::Quadratic | Task::Labels => (Loss::Quadratic, symmetric(3.0)),
            Task::Check => {
                let length = (variance / (LEVEL * (1.0 - LEVEL))).sqrt();
                (Loss::Check(LEVEL), [-LEVEL * length, (1.0 - LEVEL) * length])
            }
        }
    }

    fn breakpoint(self) -> f64 {
        f64::from(self.dimension + 2 * self.order + 1) / 2.0
    }

    fn beta(self) -> f64 {
        self.smoothness.min(self.breakpoint())
    }
}

/// The truncation level `M_n`.
pub fn truncation(size: f64) -> f64 {
    libm::log(size)
}

impl fmt::Display for Design {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let task = match self.task {
            Task::Huber => "Huber loss",
            Task::WideHuber => "Huber loss with τ = 4 log n",
            Task::Check => "Check loss",
            Task::Quadratic => "Quadratic loss",
            Task::Labels => "Labels ±1",
        };
        write!(f, "{task}, k = m = {}, d = {}, α = {}", self.order, self.dimension, self.smoothness)
    }
}
