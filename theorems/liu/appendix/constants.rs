//! The class of the constant functions, whose localized complexities do not depend on the sample.

use crate::checks::prelude::*;
use crate::stats::rademacher;

/// The formula of [`rademacher::of_two_signs`].
pub const MEAN_OF_SIGNS: &str = r"The mean of $n$ independent fair signs has the mean size
    $\mu_n = (2j)!/(4^j (j!)^2)$, where $j = \lfloor n/2 \rfloor$. For large $n$ it is enclosed by
    $(4j + 3)/(2j + 1)^2 \le \pi \mu_n^2 \le 4/(4j + 1)$.";

const CONSTANTS: &str = r"For the class of the constants from 0 to $C$, the empirical and the population's
    Rademacher complexity, localized to a radius $r$, are both $\min(r, C)\, \mu_n$ on every sample. So the critical
    radius, at which that is $r^2/(64 M_n)$, is $r_n = \min(64 M_n \mu_n, \sqrt{64 M_n \mu_n C})$.";

/// The constant functions from 0 to `cap`, seen through some draws.
pub struct Constants {
    /// The largest constant.
    pub cap: Ratio,
    /// The mean of `|σ_1 + … + σ_n| / n`.
    pub signs: Real,
}

impl Constants {
    /// The class, whose formulas the case then trusts.
    pub fn new(case: &mut Case, cap: Ratio, size: usize) -> Constants {
        case.closed_form(MEAN_OF_SIGNS);
        case.closed_form(CONSTANTS);
        Constants { cap, signs: rademacher::of_two_signs(size) }
    }

    /// The Rademacher complexity localized to a radius, in either norm.
    pub fn localized(&self, radius: &Real) -> Real {
        radius.min(&self.cap) * &self.signs
    }

    /// The positive `r` at which that complexity is `r² / (64 M)`.
    pub fn critical_radius(&self, level: &Ratio) -> Real {
        let uncapped = 64 * level * &self.signs;
        (&uncapped * &self.cap).sqrt().min(uncapped)
    }
}
