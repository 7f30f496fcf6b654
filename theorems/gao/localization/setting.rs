//! The common shape of the guarantees of Section 4.2.
//!
//! Each says that, outside a number of events of probability `e^(−t)`, every `f` of a class has
//! `E f − E_n f ≤ slope · V(f) + remainder`. The variation `V` is the Lipschitz norm at order 1, and the root
//! mean square of the gradient at order 2.

use std::fmt;

use super::gaussian::{Ball, Paraboloids, Ripples};
use super::subsets::Subsets;
use super::table::Table;
use crate::checks::prelude::*;

/// A class of losses, under a law and at a sample size.
pub trait Class {
    /// Its Rademacher average over all samples.
    fn average(&self) -> Real;

    /// A number `c` such that the average localized at any level `r` is at most `c √r`. That function is
    /// sub-root, and its fixed point is `c²`.
    fn local_average(&self) -> Real;

    /// The probability that some member has `E f − E_n f > slope · V(f) + remainder`, for nonnegative terms.
    fn failure(&self, slope: &Real, remainder: &Real) -> Real;

    /// The same for `ℓ ∘ f` against `V(f)`, with a 1-Lipschitz `ℓ` that the class reads from the case.
    fn composed_failure(&self, _case: &mut Case, slope: &Real, remainder: &Real) -> Outcome<Real> {
        Ok(self.failure(slope, remainder))
    }
}

/// The numbers from which a guarantee is built.
#[derive(Clone, Debug)]
pub struct Constants {
    /// The sample size `n`.
    pub size: usize,
    /// The constant `τ` of the law's transportation-information inequality.
    pub tau: Real,
    /// The level `t`.
    pub level: Ratio,
    /// A bound `κ` on the variation of the members.
    pub kappa: Real,
    /// A Lipschitz constant `ħ` of their gradients, at order 2.
    pub smoothness: Real,
    /// The Rademacher average of their normalized squared gradients, the class `G`, at order 2.
    pub gradient_average: Real,
}

impl Constants {
    /// Constants whose terms of order 2 are 0.
    pub fn new(size: usize, tau: impl Into<Real>, level: Ratio, kappa: impl Into<Real>) -> Constants {
        let (tau, kappa) = (tau.into(), kappa.into());
        Constants { size, tau, level, kappa, smoothness: Real::ZERO, gradient_average: Real::ZERO }
    }

    /// Reads the level from the case.
    pub fn read(case: &mut Case, size: usize, tau: impl Into<Real>, kappa: impl Into<Real>) -> Outcome<Constants> {
        let constants = Constants::new(size, tau, case.number("t", "(0, 40]")?, kappa);
        case.show("τ", &constants.tau);
        case.show("κ", &constants.kappa);
        Ok(constants)
    }

    /// The sample size.
    pub fn n(&self) -> Ratio {
        Ratio::integer(self.size)
    }

    /// `√(τt/n)`.
    pub fn radius(&self) -> Real {
        (&self.tau * &self.level / self.n()).sqrt()
    }

    /// `κ √(τtn)`, whose logarithm counts the shells.
    pub fn span(&self) -> Real {
        (self.kappa.square() * &self.tau * &self.level * self.n()).sqrt()
    }

    /// `ħτt`.
    pub fn curvature(&self) -> Real {
        &self.smoothness * &self.tau * &self.level
    }

    /// `1 + 2 Rad(G)`.
    pub fn inflation(&self) -> Real {
        1 + 2 * &self.gradient_average
    }
}

/// What a statement promises.
#[derive(Clone, Debug)]
pub struct Guarantee {
    /// The factor on a member's variation, which is the radius of the robust loss.
    pub slope: Real,
    /// The term that all members share.
    pub remainder: Real,
    /// It may fail with this many times the probability `e^(−t)`.
    pub events: Real,
}

impl Guarantee {
    /// The probability with which it may fail at level `t`.
    pub fn allowed(&self, level: &Ratio) -> Real {
        &self.events * Real::from(-level).exp()
    }

    /// Compares the probability that it fails with the probability allowed.
    pub fn against(&self, case: &mut Case, level: &Ratio, failure: Real) -> Comparison {
        case.show("factor on the variation", &self.slope);
        case.show("remainder", &self.remainder);
        case.show("multiple of exp(−t) allowed", &self.events);
        probability_at_most(failure, self.allowed(level)).named("the chance of failure", "the chance allowed")
    }
}

/// A kind of law and class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Table,
    Subsets,
    Ball,
    Paraboloids,
    Ripples,
}

/// The families that satisfy T₁ and Assumption 1(I).
pub const ORDER_1: &[Family] = &[Family::Table, Family::Ball, Family::Subsets];
/// The families that satisfy T₂ and Assumption 2.
pub const ORDER_2: &[Family] = &[Family::Ball, Family::Paraboloids];

/// How the families of [`ORDER_1`] are described in a claim's method.
pub const ORDER_1_METHOD: &str = r"
    The chance that some member of the class breaks the bound is computed on three families. A table is up to three
    functions on up to three points of the line, with every sample and every sign enumerated. A ball is all linear
    functions of norm at most $B$ under $N(0, s^2 I_d)$, where the chance is a chi-square tail. Subsets are the
    functions $-\kappa 1_S$ under the uniform law on points at mutual distance 1, where it follows from the number of
    distinct draws.";
/// How the families of [`ORDER_2`] are described in a claim's method.
pub const ORDER_2_METHOD: &str = r"
    The law is $N(0, s^2 I)$ on the whole space, since no finite law with two points satisfies $T_2$. A ball is all
    linear functions of norm at most $B$. Paraboloids are $-\hbar \|z\|^2/2$ on each of one or two blocks of $d$
    coordinates. The chance that some member breaks the bound comes from chi-square tails, and the Rademacher averages
    of $F$ and $G$ have closed forms.";

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Family::Table => "table",
            Family::Subsets => "subsets",
            Family::Ball => "ball",
            Family::Paraboloids => "paraboloids",
            Family::Ripples => "ripples",
        })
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
    pub peak: Real,
    complexity_share: Ratio,
}

impl Setting {
    /// A setting in which no bound on the gradients' peaks is known.
    pub fn new(class: impl Class + 'static, constants: Constants) -> Setting {
        Setting { class: Box::new(class), constants, peak: Real::INFINITY, complexity_share: Ratio::ONE }
    }

    /// Reads a setting from one of some families.
    pub fn read(case: &mut Case, families: &[Family], change: Change) -> Outcome<Setting> {
        let setting = match case.choice("family", families)? {
            Family::Table => Table::setting(case),
            Family::Subsets => Subsets::setting(case),
            Family::Ball => Ball::setting(case),
            Family::Paraboloids => Paraboloids::setting(case),
            Family::Ripples => Ripples::setting(case),
        };
        Ok(setting?.changed(change))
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
        case.show("Rad(F)", &average);
        average
    }

    /// The root of a fixed point `r*` that Assumption 3 allows. A larger one is allowed too, and can give the
    /// smaller bound, so the case may add an `excess`.
    pub fn root(&self, case: &mut Case) -> Outcome<Real> {
        let root = self.class.local_average() * &self.complexity_share + case.number("excess", "[0, 1/4]")?;
        case.show("r*", root.square());
        Ok(root)
    }

    /// Tests a guarantee.
    pub fn test(&self, case: &mut Case, guarantee: &Guarantee) -> Comparison {
        guarantee.against(case, &self.constants.level, self.class.failure(&guarantee.slope, &guarantee.remainder))
    }
}

/// The statement that a guarantee holds in every setting of some families.
pub fn holds(
    families: &'static [Family],
    change: Change,
    guarantee: impl Fn(&mut Case, &Setting) -> Outcome<Guarantee> + Send + Sync + 'static,
) -> ForAll {
    let evaluate = move |case: &mut Case| {
        let setting = Setting::read(case, families, change)?;
        let guarantee = guarantee(case, &setting)?;
        Ok(setting.test(case, &guarantee))
    };
    for_all(evaluate)
}
