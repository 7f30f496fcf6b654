//! The four classes of Section 5, each under a law that meets the hypotheses of its guarantee.

use std::array::from_fn;

use itertools::{Itertools, iproduct};
use nalgebra::{Matrix3, Vector3};
use rand::RngExt;
use rand_distr::StandardNormal;
use rand_pcg::Pcg64;

use super::experiment::Population;
use crate::checks::prelude::*;
use crate::theorems::gao::classes::guarantee::{Constants, total};
use crate::theorems::gao::localization::{corollary_5, corollary_6, theorem_3};

/// How many members of each class are drawn.
const MEMBERS: usize = 16;

/// The hinge loss of linear classifiers of norm at most 4, on the corners of a cube in five dimensions.
///
/// The label is the majority of three coordinates, flipped one time in eight.
pub struct Classifiers(OnAtoms);

impl Population for Classifiers {
    const NAME: &'static str = "linear classifiers with the hinge loss";

    fn new(rng: &mut Pcg64) -> Classifiers {
        let signed_input = |(corner, copy): (u32, u32)| -> [f64; 5] {
            let label = if ((corner & 7).count_ones() >= 2) != (copy == 0) { 1.0 } else { -1.0 };
            from_fn(|axis| label * (f64::from((corner >> axis & 1) * 2) - 1.0) / 5f64.sqrt())
        };
        let atoms = iproduct!(0..32, 0..8).map(signed_input).collect_vec();
        let members = (0..MEMBERS).map(|_| in_ball::<5>(rng, 4.0)).collect_vec();
        let losses = |theta: &[f64; 5]| atoms.iter().map(|atom| (1.0 - dot(theta, atom)).max(0.0)).collect();
        Classifiers(OnAtoms::new(members.iter().map(|theta| (losses(theta), dot(theta, theta))).collect()))
    }

    fn true_losses(&self) -> &[f64] {
        &self.0.true_losses
    }

    fn observe(&self, rng: &mut Pcg64, sums: &mut [[f64; 2]]) {
        self.0.observe(rng, sums);
    }

    /// Every input has length 1, so `C = a`, which is taken to be 8.
    fn radius(&self, size: usize) -> Option<f64> {
        let constants = Constants::new(size, ratio(9, 4), 4.into(), 4);
        let root = Real::integer(size).sqrt().recip();
        Some(total(&corollary_5::printed_slope(&constants, &Ratio::ONE, &root)).to_f64())
    }
}

/// The loss `√(16 + u²)` of linear regressions of norm at most 2, scaled by 25, with `x` standard normal in three
/// dimensions and `y = (x₁ + noise)/2`.
pub struct Regressions {
    members: Vec<[f64; 3]>,
    true_losses: Vec<f64>,
    /// The largest ratio `√(E ℓ'⁴) / E ℓ'²`.
    kurtosis: f64,
}

impl Regressions {
    const LIPSCHITZ: f64 = 25.0;

    /// The loss and its squared slope.
    fn loss(residual: f64) -> [f64; 2] {
        let square = 16.0 + residual * residual;
        [Self::LIPSCHITZ * square.sqrt(), (Self::LIPSCHITZ * residual).powi(2) / square]
    }
}

impl Population for Regressions {
    const NAME: &'static str = "linear regressions with a smooth loss";

    fn new(rng: &mut Pcg64) -> Regressions {
        let members = (0..MEMBERS).map(|_| in_ball::<3>(rng, 2.0)).collect_vec();
        let mean = |theta: &[f64; 3], of: fn([f64; 2]) -> f64| {
            let deviation = (dot(theta, theta) - theta[0] + 0.5).sqrt();
            normal_mean(|g| of(Regressions::loss(deviation * g)))
        };
        let kurtosis = |theta| mean(theta, |[_, square]| square * square).sqrt() / mean(theta, |[_, square]| square);
        Regressions {
            true_losses: members.iter().map(|theta| mean(theta, |[loss, _]| loss)).collect(),
            kurtosis: members.iter().map(kurtosis).fold(0.0, f64::max),
            members,
        }
    }

    fn true_losses(&self) -> &[f64] {
        &self.true_losses
    }

    fn observe(&self, rng: &mut Pcg64, sums: &mut [[f64; 2]]) {
        let (x, [noise]) = (normal::<3>(rng), normal(rng));
        for (theta, sums) in self.members.iter().zip(sums) {
            let [loss, square] = Regressions::loss(dot(theta, &x) - (x[0] + noise) / 2.0);
            *sums = [sums[0] + loss, sums[1] + square * (1.0 + dot(theta, theta))];
        }
    }

    /// The covariance of `(x, y)` has largest eigenvalue `(3 + √5)/4`.
    fn radius(&self, size: usize) -> Option<f64> {
        let constants = Constants::new(size, (3 + Real::from(5).sqrt()) / 2, ratio(11, 2), 0);
        let shortfall = real(self.kurtosis) * Real::from(2 * &constants.level / constants.n()).sqrt();
        shortfall.is_at_most(ratio(1, 2)).then(|| (constants.radius() * (1 + shortfall)).to_f64())
    }
}

/// The absolute values of Gaussian kernel expansions with centres −2, 0 and 2 and norm at most 64, under the uniform
/// law on 61 points of `[−3, 3]`.
pub struct Kernels {
    table: OnAtoms,
    /// The largest `ζ` with `E f'² ≥ ζ ‖f‖²` on the span of the centres.
    coercivity: f64,
}

impl Kernels {
    const NORM: i64 = 64;

    fn values(x: f64) -> Vector3<f64> {
        Vector3::new(-2.0, 0.0, 2.0).map(|centre: f64| libm::exp(-(x - centre).powi(2) / 2.0))
    }

    fn slopes(x: f64) -> Vector3<f64> {
        Vector3::new(-2.0 - x, -x, 2.0 - x).component_mul(&Kernels::values(x))
    }
}

impl Population for Kernels {
    const NAME: &'static str = "a Gaussian kernel class";

    fn new(rng: &mut Pcg64) -> Kernels {
        let grid = |steps: i32| (-3 * steps..=3 * steps).map(move |step| f64::from(step) / f64::from(steps));
        // In these coordinates the kernel norm is Euclidean.
        let gram = Matrix3::from_columns(&[-2.0, 0.0, 2.0].map(Kernels::values));
        let whiten =
            gram.cholesky().and_then(|factor| factor.l().try_inverse()).expect("the kernel is positive definite");
        let slopes = |steps| grid(steps).map(|x| whiten * Kernels::slopes(x)).collect_vec();
        let (on_atoms, on_fine_grid) = (slopes(10), slopes(100));
        let energy: Matrix3<f64> = on_atoms.iter().map(|slope| slope * slope.transpose()).sum();
        let member = |_| {
            let theta = Vector3::from(in_ball::<3>(rng, Kernels::NORM as f64));
            let steepest = on_fine_grid.iter().map(|slope| theta.dot(slope).powi(2)).fold(0.0, f64::max);
            (grid(10).map(|x| theta.dot(&(whiten * Kernels::values(x))).abs()).collect(), steepest)
        };
        Kernels {
            table: OnAtoms::new((0..MEMBERS).map(member).collect()),
            coercivity: energy.symmetric_eigenvalues().min() / on_atoms.len() as f64,
        }
    }

    fn true_losses(&self) -> &[f64] {
        &self.table.true_losses
    }

    fn observe(&self, rng: &mut Pcg64, sums: &mut [[f64; 2]]) {
        self.table.observe(rng, sums);
    }

    /// Pinsker's inequality gives `τ = 6²/2`. Here `σ = 1`, and no slope exceeds the kernel norm.
    fn radius(&self, size: usize) -> Option<f64> {
        let constants = Constants::new(size, 18, ratio(9, 2), Kernels::NORM);
        let root = 2 / (real(self.coercivity) * constants.n()).sqrt();
        Some(total(&corollary_5::printed_slope(&constants, &Ratio::ONE, &root)).to_f64())
    }
}

/// Networks with two orthonormal units and `‖W₂‖ ≤ 8` on a standard normal input in three dimensions, with label 0.
///
/// The activation is `(u + u/√(1 + u²))/2`, and the loss is `u + (√(1 + u²) − 1)/8`. Both vanish at 0.
pub struct Networks {
    members: Vec<([[f64; 3]; 2], [f64; 2])>,
    true_losses: Vec<f64>,
}

impl Networks {
    const NORM: f64 = 8.0;
    /// The greatest and least slopes of the loss, `L` and `η`.
    const SLOPES: [f64; 2] = [9.0 / 8.0, 7.0 / 8.0];

    /// The activation and its slope, which is 0.43-Lipschitz.
    fn activation(u: f64) -> [f64; 2] {
        let damping = (1.0 + u * u).sqrt().recip();
        [u * (1.0 + damping) / 2.0, (1.0 + damping * damping * damping) / 2.0]
    }

    /// The loss and its squared gradient, given the outer weights and the units' inputs.
    fn loss(outer: &[f64; 2], inputs: [f64; 2]) -> [f64; 2] {
        let ([first, first_slope], [second, second_slope]) = (Self::activation(inputs[0]), Self::activation(inputs[1]));
        let (output, gradient) =
            (outer[0] * first + outer[1] * second, [outer[0] * first_slope, outer[1] * second_slope]);
        let root = (1.0 + output * output).sqrt();
        [output + (root - 1.0) / 8.0, (1.0 + output / root / 8.0).powi(2) * dot(&gradient, &gradient)]
    }
}

impl Population for Networks {
    const NAME: &'static str = "two-layer networks";

    fn new(rng: &mut Pcg64) -> Networks {
        let member = |_| {
            let first = Vector3::from(normal::<3>(rng)).normalize();
            let second = first.cross(&Vector3::from(normal::<3>(rng))).normalize();
            ([first.into(), second.into()], in_ball::<2>(rng, Networks::NORM))
        };
        let members = (0..MEMBERS).map(member).collect_vec();
        let true_loss = |(_, outer): &(_, [f64; 2])| normal_mean(|u| normal_mean(|v| Networks::loss(outer, [u, v])[0]));
        Networks { true_losses: members.iter().map(true_loss).collect(), members }
    }

    fn true_losses(&self) -> &[f64] {
        &self.true_losses
    }

    fn observe(&self, rng: &mut Pcg64, sums: &mut [[f64; 2]]) {
        let x = normal::<3>(rng);
        for ((inner, outer), sums) in self.members.iter().zip(sums) {
            let [loss, square] = Networks::loss(outer, [dot(&inner[0], &x), dot(&inner[1], &x)]);
            *sums = [sums[0] + loss, sums[1] + square];
        }
    }

    /// `Rad(G)` is Massart's bound in the hypothesis and 0 in the radius, so both err on the strict side.
    fn radius(&self, size: usize) -> Option<f64> {
        let ([most, least], n) = (Networks::SLOPES, size as f64);
        let gradient_ratio = (most / least).powi(2) / normal_mean(|u| Networks::activation(u)[1].powi(2));
        let constants = Constants {
            smoothness: real(most * 0.43 * Networks::NORM + Networks::NORM.powi(2) / 8.0),
            ..Constants::new(size, 2, ratio(9, 2), real(most * Networks::NORM))
        };
        let massart = real(gradient_ratio / 2.0 * (2.0 * libm::log(MEMBERS as f64) / n).sqrt());
        let shortfall = corollary_6::shortfall(&constants, &real(gradient_ratio));
        // r* = 2 L² σ² d₂ / (η² ζ n), with σ² = 3 and d₂ = 2.
        let [slope, _] = theorem_3::terms(&constants, &real((12.0 * gradient_ratio / n).sqrt()));
        (&shortfall + 2 * massart).is_below(ratio(1, 2)).then(|| (total(&slope) * (1 + shortfall)).to_f64())
    }
}

/// Members with a fixed variation, under the uniform law on finitely many atoms.
struct OnAtoms {
    /// Each member's losses at the atoms, and its squared variation.
    members: Vec<(Vec<f64>, f64)>,
    true_losses: Vec<f64>,
}

impl OnAtoms {
    fn new(members: Vec<(Vec<f64>, f64)>) -> OnAtoms {
        let true_losses = members.iter().map(|(losses, _)| losses.iter().sum::<f64>() / losses.len() as f64).collect();
        OnAtoms { members, true_losses }
    }

    fn observe(&self, rng: &mut Pcg64, sums: &mut [[f64; 2]]) {
        let atom = rng.random_range(0..self.members[0].0.len() as u32) as usize;
        for ((losses, square), sums) in self.members.iter().zip(sums) {
            *sums = [sums[0] + losses[atom], sums[1] + square];
        }
    }
}

fn real(value: f64) -> Real {
    Real::between_floats(value, value)
}

fn dot<const D: usize>(left: &[f64; D], right: &[f64; D]) -> f64 {
    let mut sum = 0.0;
    for axis in 0..D {
        sum += left[axis] * right[axis];
    }
    sum
}

fn normal<const D: usize>(rng: &mut Pcg64) -> [f64; D] {
    from_fn(|_| rng.sample(StandardNormal))
}

/// A point in a uniform direction, whose length is from half of `radius` to all of it.
fn in_ball<const D: usize>(rng: &mut Pcg64, radius: f64) -> [f64; D] {
    let direction = normal::<D>(rng);
    let scale = radius * rng.random_range(0.5..1.0) / dot(&direction, &direction).sqrt();
    direction.map(|entry| entry * scale)
}

/// `E f(g)` for a standard normal `g` by the trapezoid rule, whose error falls exponentially for analytic `f`.
fn normal_mean(function: impl Fn(f64) -> f64) -> f64 {
    const STEP: f64 = 1.0 / 12.0;
    let weighted = (-84..=84).map(|step| f64::from(step) * STEP).map(|g| function(g) * libm::exp(-g * g / 2.0));
    weighted.sum::<f64>() * STEP / std::f64::consts::TAU.sqrt()
}
