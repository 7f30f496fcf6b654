//! What the fits ask of a family of functions.

use crate::learning::network::Network;

/// A covariate in the unit cube, and its response.
pub type Observation<const D: usize> = ([f64; D], f64);

/// A member `Σ c φ(x)` of a linear space of networks on the unit cube of dimension `D`.
pub trait Expansion<const D: usize>: Clone + Send + Sync {
    /// The coefficients `c`.
    fn coefficients(&self) -> &[f64];

    /// The member of the same space with other coefficients.
    fn with_coefficients(&self, coefficients: Vec<f64>) -> Self;

    /// The value at a point.
    fn at(&self, x: [f64; D]) -> f64;

    /// The gradient at a point.
    fn gradient(&self, x: [f64; D]) -> [f64; D];

    /// A bound on the Lipschitz constant on the cube, in the maximum norm.
    fn lipschitz_bound(&self) -> f64;

    /// A bound on the Lipschitz constant of the gradient, measured in the l1 norm; infinite with kinks.
    fn curvature_bound(&self) -> f64;

    /// The same function as a network.
    fn to_network(&self) -> Network<f64>;

    /// Solves `(Σ weight · φφᵀ) s = Σ pull · φ` for rows `(x, weight, pull)`, if it has one solution.
    /// Returns `s`, and its product with the right side.
    fn regress(&self, rows: impl Iterator<Item = ([f64; D], f64, f64)>) -> Option<(Vec<f64>, f64)>;
}

/// The inner product, as far as both vectors go.
pub(super) fn dot(first: &[f64], second: &[f64]) -> f64 {
    first.iter().zip(second).map(|(a, b)| a * b).sum()
}
