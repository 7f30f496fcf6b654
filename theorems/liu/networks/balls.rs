//! Covering numbers of unit balls, between a packing and a cover that lie on cubic lattices.

use crate::checks::prelude::*;

/// The radii at which the lattices are small enough to count, and fine enough to follow a ball.
pub const RADII: &str = "[1/12, 1/2]";

/// The formulas of [`covering_number`].
pub const LATTICES: &str = r"Let $j$ run over the integer vectors in $R^d$ whose entries are all even, or all odd.
    The unit ball's covering number $N(u)$ is at least the number of points $u j$ in the open ball, which can be
    spread more than $2u$ apart. It is at most the number of cubes of half-side $s$ around the points $s j$ that meet
    the open ball, where $s$ is $u$, $u/d$ or $u/\sqrt d$ in the maximum, $\ell_1$ or Euclidean norm.";

/// An enclosure of the least number of balls of this radius that cover the unit ball.
///
/// Each lattice is made of the integer vectors `j` whose entries are all even, or all odd. For the maximum
/// norm the two bounds meet.
pub fn covering_number(norm: Norm, dimension: usize, radius: &Ratio) -> Real {
    let (power, diagonal) = match norm {
        Norm::Max => (1, 1),
        Norm::L1 => (1, dimension as i64),
        Norm::L2 => (2, dimension as i64),
    };
    let count = |margin, limit: Ratio| {
        let limit = limit.ceil().to_i64().expect("the radius is not tiny");
        [0, 1].map(|parity| Lattice { norm, parity, margin, limit }.count(dimension, 0))
    };
    // The points `radius · j` of the open ball can be spread until they are more than two radii apart.
    let [even, odd] = count(0, radius.pow(-power));
    // The cubes inscribed in balls of this radius tile the space. These are the ones that meet the open ball.
    let [centered, shifted] = count(1, diagonal * radius.pow(-power));
    Real::between(Ratio::from(even.max(odd)), Ratio::from(centered.min(shifted)))
}

/// The vectors of one parity whose norm, squared if Euclidean, is below `limit` once each entry has moved
/// toward 0 by `margin`.
struct Lattice {
    norm: Norm,
    parity: i64,
    margin: i64,
    limit: i64,
}

impl Lattice {
    /// The number of ways to add `entries` more entries to a vector of this size.
    fn count(&self, entries: usize, size: i64) -> i64 {
        if entries == 0 {
            return 1;
        }
        let grown = |entry: i64| match self.norm {
            Norm::Max => size.max(entry),
            Norm::L1 => size + entry,
            Norm::L2 => size + entry * entry,
        };
        let sizes = (self.parity..).step_by(2).map(|entry| (entry, grown((entry - self.margin).max(0))));
        let inside = sizes.take_while(|(_, size)| *size < self.limit);
        inside.map(|(entry, size)| if entry == 0 { 1 } else { 2 } * self.count(entries - 1, size)).sum()
    }
}
