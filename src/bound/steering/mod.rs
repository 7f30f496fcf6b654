//! Choices that make a bound quick or tight: where to cut a box, and which points and multipliers to try.
//!
//! Nothing here can make a bound false, because no number from here is ever taken as a bound. The two parts of
//! a box cover it wherever it is cut, and a box that is left whole keeps the bound that it has. A proposed point
//! is evaluated afresh, and a proposed multiplier enters an inequality that holds for every multiplier. So a fault
//! here costs work or width, and at worst a true certificate is rejected.

pub(crate) mod directions;
pub(crate) mod parabola;
pub(crate) mod pivoting;
pub(crate) mod pricing;
pub(crate) mod projection;
pub(crate) mod proposal;
pub(crate) mod subdivision;
