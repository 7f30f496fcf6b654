//! Rigorous bounds on a function, less a penalty for moving, over a whole domain.
//!
//! The solvers and the verifier of the continuous problems share this module. A function is split
//! along its kinks into smooth pieces. A piece is bounded exactly where it is affine or quadratic,
//! by weak duality and subdivision otherwise, and by its growth far away.

mod contour;
mod defined;
mod exact;
mod formula;
mod growth;
mod kinks;
mod landscape;
mod linear;
mod outside;
mod patch;
mod penalty;
mod pieces;
mod polynomial;
mod projection;
mod quadratic;
mod refine;
mod relaxation;
mod simplex;
mod slice;
mod slopes;
mod tape;
mod terrain;

pub use defined::Undefined;
pub(crate) use kinks::{Kink, find_kink, is_kink};
pub(crate) use landscape::{Landscape, Peak, Ray, Spot};
pub(crate) use penalty::{Penalty, norm_of};
pub(crate) use polynomial::along;
pub use refine::Shortfall;
pub(crate) use refine::{Aim, Goal};
pub(crate) use slopes::Survey;
pub(crate) use tape::value_at;
pub(crate) use terrain::{Atlas, Obstacle, Terrain};
