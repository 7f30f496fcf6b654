//! The prover. Nothing here is trusted: what it finds goes to the checker.
//!
//! `strategy` refutes each case of a statement, and a `derivation` records how. A `branch` splits on the `signs` that
//! it cannot tell. `numbers` closes it by `eliminate` and by the products of `cone`, with the squares that `gram`
//! proposes and the weights that `weights` solves for. `orders` takes logarithms instead, and `project` closes what
//! that gives. `points` cut short what is hopeless, and `family` looks for a refutation.

mod algebra;
mod branch;
mod cone;
mod derivation;
mod eliminate;
mod family;
mod gram;
mod interior;
mod numbers;
mod orders;
mod points;
mod project;
mod signs;
mod strategy;
mod weights;

pub use family::diverging;
pub use strategy::prove;
