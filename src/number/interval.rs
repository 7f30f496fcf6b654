//! Fast rigorous enclosures in `f64`.
