//! The limits on a certificate. The verifier applies them, and nothing that passes one is written.

use super::rejection::Rejection;
pub use crate::number::MAX_STORED_DIGITS;

/// The most bytes in a stored certificate or counterexample.
pub const MAX_BYTES: usize = 256 << 20;

/// The most binary digits that a proof may ask for.
pub const MAX_PRECISION: usize = 4096;

pub(super) fn check_precision(precision: usize) -> Result<(), Rejection> {
    Rejection::unless(precision <= MAX_PRECISION, "precision", || {
        format!("the precision is above the limit of {MAX_PRECISION} bits")
    })
}
