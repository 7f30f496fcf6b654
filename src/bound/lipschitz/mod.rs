//! Maxima and Lipschitz constants, as suprema of piecewise functions.

pub(crate) mod kinks;
pub(crate) mod objectives;
