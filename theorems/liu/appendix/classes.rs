//! Function classes whose Rademacher averages are known exactly.

use crate::checks::prelude::*;
use crate::stats::rademacher;

/// A few functions, by their values on a few points, with a law on those points.
pub struct Tabulated {
    pub chances: Vec<Ratio>,
    pub members: Vec<Vec<Ratio>>,
}

impl Tabulated {
    /// Up to `most` points and as many functions, with values from −1 to 1.
    pub fn read(case: &mut Case, most: usize) -> Outcome<Tabulated> {
        let points = case.integer("points", 1..=most)?;
        let weights = case.vector("weights", points, "[1/100, 100]")?;
        let total: Ratio = weights.iter().sum();
        let members = case.list("class", 1..=most, |case| case.vector("f", points, "[-1, 1]"))?;
        Ok(Tabulated { chances: weights.iter().map(|weight| weight / &total).collect(), members })
    }

    /// The mean of a member's square.
    pub fn second_moment(&self, member: &[Ratio]) -> Ratio {
        member.iter().zip(&self.chances).map(|(value, chance)| value * value * chance).sum()
    }
}

/// The constant functions from 0 to `cap`, seen through `size` draws. No sample matters to them.
pub struct Constants {
    pub cap: Ratio,
    /// The mean of `|σ_1 + … + σ_n| / n`.
    pub signs: Real,
}

impl Constants {
    pub fn new(cap: Ratio, size: usize) -> Constants {
        Constants { cap, signs: rademacher::of_two_signs(size) }
    }

    /// The Rademacher complexity localized to a radius, in either norm.
    pub fn localized(&self, radius: &Real) -> Real {
        radius.min(&self.cap) * &self.signs
    }

    /// The positive `r` at which that complexity is `r² / (64 M)`.
    pub fn critical_radius(&self, bound: &Ratio) -> Real {
        let uncapped = 64 * bound * &self.signs;
        (&uncapped * &self.cap).sqrt().min(uncapped)
    }
}
