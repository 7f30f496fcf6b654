//! An affine or quadratic function, less a penalty, on a polyhedron.
//!
//! `exact` finds the supremum in rational arithmetic. `relaxation` bounds that of an affine function in
//! interval arithmetic, by weak duality, from the multipliers that `steering` proposes.

pub(crate) mod exact;
pub(crate) mod relaxation;
