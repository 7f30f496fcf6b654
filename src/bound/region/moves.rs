//! Moves and rays, as offsets from the point that they start at.

use crate::number::{Extended, Ratio};

/// A move. Its cost and gain are exact if its piece was bounded exactly, and otherwise rough.
#[derive(Clone, Debug)]
pub struct Maximizer {
    pub offset: Vec<Ratio>,
    pub cost: Ratio,
    pub gain: Ratio,
    /// The piece in which floats found it.
    pub piece: Option<usize>,
    /// The branch that it enters, if the loss has branches. The offset is then in that branch's variables.
    pub branch: Option<usize>,
}

impl Maximizer {
    /// The move that stays put.
    pub fn rest(dimension: usize) -> Maximizer {
        Maximizer {
            offset: vec![Ratio::ZERO; dimension],
            cost: Ratio::ZERO,
            gain: Ratio::ZERO,
            piece: None,
            branch: None,
        }
    }
}

/// The moves `start + t · direction`, which gain `rate` for each unit of cost as t grows.
#[derive(Clone, Debug)]
pub struct Ray {
    pub start: Vec<Ratio>,
    pub direction: Vec<Ratio>,
    pub rate: Extended,
}
