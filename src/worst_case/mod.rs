//! The worst-case risk: the largest mean loss of any distribution in a Wasserstein ball.

pub mod continuous;
pub mod finite;
pub mod lp;
