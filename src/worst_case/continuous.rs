//! The worst case on a continuous domain.
