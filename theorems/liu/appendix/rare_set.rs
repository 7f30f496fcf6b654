//! The class of all bounded functions on a rare set, whose complexities depend on how many draws fall in it.

use crate::checks::prelude::*;
use crate::stats::tails::Binomial;

const RARE_SET: &str = r"$X$ has no atom, and the class is every function of size at most $B$ that vanishes outside a
    set of probability $p$. If $N$ of the $n$ draws fall in that set, a function of norm 0 takes any values at them. So
    the complexity localized in the population's norm is $B N/n$ at every radius, and $r_n^2 = 64 M_n B p$. In the
    empirical norm it is $\min(B N/n, r \sqrt{N/n})$.";

/// The functions of size at most `height` that vanish outside a set of probability `chance`.
pub struct RareSet {
    /// The number of draws.
    pub size: usize,
    /// The probability of the set.
    pub chance: Ratio,
    /// The bound on the functions.
    pub height: Ratio,
}

impl RareSet {
    /// A set so rare that the critical radius stays below half the height.
    pub fn read(case: &mut Case, height: Ratio) -> Outcome<RareSet> {
        case.closed_form(RARE_SET);
        case.spend(2000);
        Ok(RareSet { size: case.integer("n", 1..=10_000_000)?, chance: case.number("p", "(0, 1/256]")?, height })
    }

    /// The square of the positive `r` at which the mean complexity is `r² / (64 M)`.
    pub fn squared_radius(&self, level: &Ratio) -> Ratio {
        64 * level * &self.height * &self.chance
    }

    /// The share of draws in the set below which the empirical complexity at `r` is less than `c r²`, given `r²`.
    pub fn share_for(&self, constant: &Ratio, squared_radius: &Real) -> Real {
        squared_radius * (constant / &self.height).max(constant.pow(2))
    }

    /// The probability that more than this share of the draws falls in the set.
    pub fn more_than(&self, share: &Real) -> Real {
        Binomial::new(self.size, self.chance.clone()).above(&(share * self.size as i64))
    }

    /// The probability that less than this share does.
    pub fn less_than(&self, share: &Real) -> Real {
        Binomial::new(self.size, 1 - &self.chance).above(&((1 - share) * self.size as i64))
    }
}
