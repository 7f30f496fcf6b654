//! Rigorous bounds on a function, less a penalty for moving, over a whole domain.
//!
//! The solvers and the verifier of the continuous problems share this module. A function is split
//! along its kinks into smooth pieces. A piece is bounded exactly where it is affine or quadratic,
//! by weak duality and subdivision otherwise, and by its growth far away.

mod algebra;
mod curved;
mod enclosure;
mod inner;
mod lipschitz;
mod pieces;
mod polyhedron;
mod region;
mod steering;

pub(crate) use algebra::polynomial::along;
pub use curved::branch_and_bound::Shortfall;
pub(crate) use curved::branch_and_bound::{Aim, Goal};
pub(crate) use enclosure::tape::value_at;
pub use inner::defined::Undefined;
pub(crate) use inner::piecewise::Piecewise;
pub(crate) use inner::prepare::{Obstacle, PiecewiseCache};
pub(crate) use inner::problem::{InnerProblem, Supremum};
pub(crate) use lipschitz::kinks::{Kink, find_kink, is_kink};
pub(crate) use lipschitz::objectives::Objectives;
pub(crate) use region::moves::{Maximizer, Ray};
pub(crate) use region::penalty::{Penalty, norm_of};
