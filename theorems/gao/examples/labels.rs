//! Random labels beside a concentrated input, which a hypothesis on the input alone does not exclude.

use crate::checks::prelude::*;
use crate::stats::tails::Binomial;
use crate::theorems::gao::laws::cube_t2;

/// Why the labels break an example, for its finding.
pub const CAUSE: &str = r"
    Only the law of $x$ is assumed to concentrate, while the result invoked needs the law of $(x, y)$ to. At an
    infinite cost for moving $y$, that forces $y$ to be constant; otherwise nothing in the bound pays for the noise of
    the labels.";

/// An input that is uniform on `[1 − width, 1 + width]`, and an independent fair label.
pub struct Labels {
    pub width: Ratio,
    /// The constant of T₂, and so of T₁, for the input alone.
    pub tau: Ratio,
    pub size: usize,
}

impl Labels {
    /// Reads the law and the sample size.
    pub fn read(case: &mut Case) -> Outcome<Labels> {
        let width = case.number("w", "(0, 1]")?;
        Ok(Labels { tau: cube_t2(case, &(2 * &width))?, width, size: case.integer("n", 1..=1_000_000)? })
    }

    /// `E x²`.
    pub fn second_moment(&self) -> Ratio {
        1 + self.width.pow(2) / 3
    }

    /// Encloses the chance that `E f − E_n f > bound`, for a loss whose values at `x = 1` under the two labels are
    /// `spread` apart, and that is linear in `x` with a slope of size `slope`.
    pub fn failure(&self, spread: &Ratio, slope: &Ratio, bound: &Real) -> Real {
        let wiggle = slope * &self.width;
        let share = (bound + Real::between(-&wiggle, wiggle)) / spread + ratio(1, 2);
        Binomial::new(self.size, ratio(1, 2)).above(&(share * self.size as i64))
    }
}
