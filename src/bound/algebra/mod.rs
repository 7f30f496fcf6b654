//! Exact algebra: polynomials, quadratics, and the structure found in an expression.

pub(crate) mod formula;
pub(crate) mod polynomial;
pub(crate) mod quadratic;
pub(crate) mod simplex;
