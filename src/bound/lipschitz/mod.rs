//! Maxima and Lipschitz constants, as suprema of piecewise functions.
//!
//! `objectives` builds those functions. `kinks` decides whether a gradient is continuous, without which the
//! Hessians of the pieces say nothing of its Lipschitz constant.

pub(crate) mod kinks;
pub(crate) mod objectives;
