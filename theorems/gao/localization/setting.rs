//! A class of losses under a law, with the constants that a guarantee takes from it.

use super::guarantee::{Constants, Guarantee};
use crate::checks::prelude::*;

const FIXED_POINT: &str = r"With that $\gamma$ and the instance's excess $e$, $\psi_n(r) = (\gamma + e) \sqrt{r}$ is a
    sub-root bound on the localized average, and its fixed point is $r_* = (\gamma + e)^2$.";

/// A class of losses, under a law and at a sample size.
pub trait Class {
    /// Its Rademacher average over all samples.
    fn average(&self) -> Real;

    /// The formula that [`Class::average`] trusts, unless it enumerates.
    fn average_formula(&self) -> Option<&'static str>;

    /// A number `γ` such that the average localized at any level `r` is at most `γ √r`. That function is
    /// sub-root, and its fixed point is `γ²`.
    fn local_average(&self) -> Real;

    /// The formula for `γ` that [`Class::local_average`] trusts.
    fn local_average_formula(&self) -> &'static str;

    /// The probability that some member has `E f − E_n f > slope · V(f) + remainder`, for nonnegative terms.
    fn failure(&self, slope: &Real, remainder: &Real) -> Real;

    /// The same for `ℓ ∘ f` against `V(f)`, with a 1-Lipschitz `ℓ` that the class reads from the case.
    fn composed_failure(&self, case: &mut Case, slope: &Real, remainder: &Real) -> Outcome<Real> {
        case.show("ℓ(u)", "L u");
        Ok(self.failure(slope, remainder))
    }
}

/// What a mutant gets wrong.
#[derive(Clone, Copy, Debug)]
pub enum Change {
    /// Nothing.
    None,
    /// It takes this fraction of `τ`.
    Tau(i64, i64),
    /// It takes this fraction of the Rademacher average, or of `√r*`.
    Complexity(i64, i64),
    /// It leaves out `ħ`.
    Flat,
}

/// A class with its constants.
pub struct Setting {
    pub class: Box<dyn Class>,
    pub constants: Constants,
    /// The square of a bound on a member's gradient at any point over its root mean square.
    pub gradient_ratio: Real,
    complexity_share: Ratio,
}

impl Setting {
    /// A setting in which the gradients have no known bound at each point.
    pub fn new(class: impl Class + 'static, constants: Constants) -> Setting {
        Setting { class: Box::new(class), constants, gradient_ratio: Real::INFINITY, complexity_share: Ratio::ONE }
    }

    /// The setting as a mutant sees it.
    pub fn changed(mut self, change: Change) -> Setting {
        match change {
            Change::None => {}
            Change::Tau(top, bottom) => self.constants.tau *= ratio(top, bottom),
            Change::Complexity(top, bottom) => self.complexity_share = ratio(top, bottom),
            Change::Flat => self.constants.smoothness = Real::ZERO,
        }
        self
    }

    /// The Rademacher average of the class.
    pub fn average(&self, case: &mut Case) -> Real {
        let average = self.class.average() * &self.complexity_share;
        self.class.average_formula().into_iter().for_each(|formula| case.closed_form(formula));
        case.show("Rad(F)", &average);
        average
    }

    /// The root of a fixed point `r*` that Assumption 3 allows. A larger one is allowed too, and can give the
    /// smaller bound, so the case may add an `excess`.
    pub fn root(&self, case: &mut Case) -> Outcome<Real> {
        let root = self.class.local_average() * &self.complexity_share + case.number("excess", "[0, 1/4]")?;
        case.closed_form(self.class.local_average_formula());
        case.closed_form(FIXED_POINT);
        case.show("r*", root.square());
        Ok(root)
    }

    /// Tests a guarantee.
    pub fn test(&self, case: &mut Case, guarantee: &Guarantee) -> Comparison {
        let (slope, remainder) = guarantee.bound(case, &self.constants);
        guarantee.against(case, &self.constants, self.class.failure(&slope, &remainder))
    }
}
