//! Interval bounds on a smooth function, on a box and far away.
//!
//! A `tape` lists the function's steps. On a box they give an affine `model` and a `gradient`, and far away its
//! `growth` or a few `linear` bounds. `smooth` offers all of these for the moves from one origin.

pub(crate) mod gradient;
pub(crate) mod growth;
pub(crate) mod linear;
pub(crate) mod model;
pub(crate) mod smooth;
pub(crate) mod tape;
