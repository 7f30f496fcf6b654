//! Regression functions of known smoothness, in the unit Hölder ball of Definition 3.1.
//!
//! A smoother target would be approximated faster than any rate under test, so these are series of
//! cosines in which every octave of frequencies contributes equally to the Hölder norm.

use std::f64::consts::TAU;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

/// The function `amplitude · cos(frequency · x + phase)`.
#[derive(Clone, Copy, Debug)]
pub struct Wave<const D: usize> {
    /// Its height.
    pub amplitude: f64,
    /// Its angular frequency along each coordinate.
    pub frequency: [f64; D],
    /// Its phase at the origin.
    pub phase: f64,
}

impl<const D: usize> Wave<D> {
    fn angle(&self, x: [f64; D]) -> f64 {
        self.frequency.iter().zip(x).fold(self.phase, |angle, (frequency, x)| angle + frequency * x)
    }

    /// How fast the angle can change along a move of unit length in the maximum norm.
    fn speed(&self) -> f64 {
        self.frequency.iter().map(|frequency| frequency.abs()).sum()
    }
}

/// The frequencies `lowest · 2^(j / per_octave)` of a series, for `j` below `per_octave · octaves`.
#[derive(Clone, Copy, Debug)]
pub struct Spectrum {
    /// The lowest angular frequency.
    pub lowest: f64,
    /// How many waves an octave has.
    pub per_octave: u32,
    /// How many octaves there are. The highest should be far beyond what any fit resolves.
    pub octaves: u32,
}

/// A finite sum of waves in `D` variables.
#[derive(Clone, Debug)]
pub struct Target<const D: usize> {
    /// Its terms.
    pub waves: Vec<Wave<D>>,
}

impl<const D: usize> Target<D> {
    /// The series `Σ ω^-α cos(ω u·x + phase)` over a spectrum, scaled to a Hölder norm of at most 1.
    ///
    /// The phases and the unit vectors `u` are fixed by `variant` alone. Unless `α` is an integer, the
    /// scale converges as the octaves grow, and the infinite series has no greater smoothness.
    pub fn series(smoothness: f64, spectrum: Spectrum, variant: u64) -> Target<D> {
        let mut rng = Pcg64::seed_from_u64(variant);
        let wave = |j: u32| {
            let length = spectrum.lowest * libm::exp2(f64::from(j) / f64::from(spectrum.per_octave));
            let direction: [f64; D] = std::array::from_fn(|_| rng.random_range(-1.0..1.0));
            let norm = direction.iter().map(|u| u * u).sum::<f64>().sqrt();
            let frequency = direction.map(|u| length * u / norm);
            Wave { amplitude: libm::pow(length, -smoothness), frequency, phase: rng.random_range(0.0..TAU) }
        };
        let target = Target { waves: (0..spectrum.per_octave * spectrum.octaves).map(wave).collect() };
        target.scaled(1.0 / target.holder_bound(smoothness))
    }

    /// This function times a factor.
    pub fn scaled(&self, factor: f64) -> Target<D> {
        Target { waves: self.waves.iter().map(|wave| Wave { amplitude: factor * wave.amplitude, ..*wave }).collect() }
    }

    /// The value at a point.
    pub fn value(&self, x: [f64; D]) -> f64 {
        self.waves.iter().map(|wave| wave.amplitude * libm::cos(wave.angle(x))).sum()
    }

    /// The gradient at a point.
    pub fn gradient(&self, x: [f64; D]) -> [f64; D] {
        self.waves.iter().fold([0.0; D], |sum, wave| {
            let slope = -wave.amplitude * libm::sin(wave.angle(x));
            std::array::from_fn(|i| sum[i] + slope * wave.frequency[i])
        })
    }

    /// A bound on every derivative of this order. At order 1 it bounds the Lipschitz constant in the maximum norm.
    pub fn derivative_bound(&self, order: u32) -> f64 {
        self.waves.iter().map(|wave| wave.amplitude.abs() * libm::pow(wave.speed(), order.into())).sum()
    }

    /// A bound on the Hölder norm of smoothness `α = r + β`, over the whole space.
    ///
    /// Over a distance `h`, the `r`-th derivative of a wave of speed `ω` changes by at most
    /// `ω^r min(2, ωh)` times its amplitude. Their sum over `h^β` is largest at some `h = 2/ω`.
    pub fn holder_bound(&self, smoothness: f64) -> f64 {
        let whole = smoothness.ceil() - 1.0;
        let tops: Vec<(f64, f64)> = self
            .waves
            .iter()
            .map(|wave| (wave.speed(), wave.amplitude.abs() * libm::pow(wave.speed(), whole)))
            .collect();
        let quotient = |h: f64| {
            tops.iter().map(|(speed, top)| top * (speed * h).min(2.0)).sum::<f64>() / libm::pow(h, smoothness - whole)
        };
        let quotients = tops.iter().map(|(speed, _)| quotient(2.0 / speed));
        quotients.chain((0..=whole as u32).map(|order| self.derivative_bound(order))).fold(0.0, f64::max)
    }
}
