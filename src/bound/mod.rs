//! Rigorous bounds on an expression over a region.
