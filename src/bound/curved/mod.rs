//! A curved piece, less a penalty, by branch and bound.
//!
//! `piece` bounds one box, and `outside` all that lies beyond some distance. `stationary` cuts a box down to where
//! a best move can be, and `radial` reduces a round piece to one variable. `branch_and_bound` keeps a list of parts
//! that holds every best move, and divides the highest.

pub(crate) mod branch_and_bound;
pub(crate) mod outside;
pub(crate) mod piece;
pub(crate) mod radial;
pub(crate) mod stationary;
