//! Where a move may go, and what it is charged.

pub(crate) mod penalty;
pub(crate) mod slice;
