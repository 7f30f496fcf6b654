//! A curved piece, less a penalty, by branch and bound.

pub(crate) mod branch_and_bound;
pub(crate) mod outside;
pub(crate) mod piece;
