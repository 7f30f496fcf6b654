//! Problems on a continuous domain.
