//! Exact algebra: polynomials, quadratics, and the structure found in an expression.
//!
//! A `formula` carries an expression with its `polynomial`, if it has one. `quadratic` and `simplex` solve the two
//! kinds of program that need no enclosure, and `ball` lists the corners of a unit ball.

pub(crate) mod ball;
pub(crate) mod estimate;
pub(crate) mod formula;
pub(crate) mod polynomial;
pub(crate) mod quadratic;
pub(crate) mod simplex;
