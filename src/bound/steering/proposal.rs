//! A move and multipliers, as floats propose them.

use crate::bound::region::penalty::Penalty;

/// What a float solver found. None of it is trusted.
pub struct Proposal {
    /// The best move. If there is none, the multipliers are meant to show that no move is allowed.
    pub point: Option<Vec<f64>>,
    /// One for each constraint.
    pub multipliers: Vec<f64>,
}

impl Proposal {
    /// How far to follow a ray that pays forever, so that its start no longer matters.
    pub fn far(start: f64, penalty: &Penalty) -> f64 {
        1e12 * (1.0 + start + penalty.unit())
    }
}
