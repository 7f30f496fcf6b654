//! Solving a small finite version of a worst case twice: by the primal LP and by the direct dual.

use std::any::Any;

use super::stop::Outcome;
use crate::number::Real;

pub(super) fn cross_check(_problem: &dyn Any, _value: &Real) -> Outcome<bool> {
    Ok(false)
}
