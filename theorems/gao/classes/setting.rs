//! A class of losses under a law, with the constants that a guarantee takes from it.

use super::guarantee::{Bound, Constants, Guarantee, Penalty};
use crate::checks::Judgement;
use crate::checks::prelude::*;
use crate::number::Extended;

const FIXED_POINT: &str = r"Let $A$ bound the Rademacher average of 0 and the members, and $\gamma$ that of 0 and the
    members divided by their variations. Then $\min(\gamma \sqrt{r}, A)$ is a sub-root bound on the localized average,
    with the fixed point $\min(\gamma^2, A)$. Every larger number is the fixed point of a larger sub-root bound, and
    $\sqrt{r_*}$ is raised by the instance's excess.";

/// The order `p` of a guarantee, which says what the variation of a loss is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Degree {
    /// The Lipschitz norm.
    One,
    /// The root mean square of the gradient.
    Two,
}

/// A function of a threshold or of a radius.
pub type Curve = Box<dyn Fn(&Real) -> Real>;
/// The probability that some member breaks a bound.
pub type Breach = Box<dyn Fn(&mut Case, &Bound) -> Outcome<Real>>;

/// How the probability of failure is computed.
pub enum Failure {
    /// From the tail of the largest gap. If any member breaks a bound, so does the one with that gap.
    LargestGap(Curve),
    /// Member by member.
    Direct(Breach),
}

/// What the examples need to know of a class of predictors.
#[derive(Clone, Debug)]
pub struct Weights {
    /// The largest norm of a member's weights.
    pub norm: Ratio,
    /// `E ‖x‖²`.
    pub second_moment: Ratio,
}

/// What is known of a class under a law. Each number is an enclosure, which is wide where little is known.
pub struct Profile {
    pub size: usize,
    pub tau: Real,
    /// The highest level `t` that is tried.
    pub highest_level: i64,
    /// The Lipschitz norm, and the gradient's root mean square under the law, of the members that vary most.
    pub lipschitz: Real,
    pub gradient: Real,
    /// From the least such norm on the sample to that of the member with the largest gap.
    pub sample_gradient: Real,
    /// The regularizer around the sample at either order, where more is known than Lemmas 1 and 2 give.
    pub regularizer: Option<Curve>,
    /// `ħ`, which Assumption 2 asks to be positive.
    pub smoothness: Real,
    /// `Rad(G)`.
    pub gradient_average: Real,
    /// A bound `L²` on the functions of `G`.
    pub gradient_ratio: Real,
    /// The `σ` of Corollary 3.
    pub kurtosis: Real,
    /// `Rad(F)`.
    pub average: Real,
    /// A bound `A` on the Rademacher average of 0 and the members.
    pub reach: Real,
    /// A bound on that of 0 and the members over their variations, unless it is `A` over the largest variation.
    pub local_average: Option<Real>,
    /// The covering number at radius `1/n` in the supremum norm on the support, with or without the gradients.
    pub cover: Real,
    pub weights: Option<Weights>,
    pub failure: Failure,
}

/// A number of which only a lower bound is known.
pub fn from(least: impl Into<Real>) -> Real {
    Real::between(least.into().lower().clone(), Extended::Infinity)
}

impl Profile {
    /// A profile that knows nothing else.
    pub fn new(size: usize, tau: impl Into<Real>, failure: Failure) -> Profile {
        Profile {
            size,
            tau: tau.into(),
            highest_level: 40,
            lipschitz: from(0),
            gradient: from(0),
            sample_gradient: from(0),
            regularizer: None,
            smoothness: from(0),
            gradient_average: from(0),
            gradient_ratio: from(1),
            kurtosis: from(1),
            average: from(0),
            reach: from(0),
            local_average: None,
            cover: Real::INFINITY,
            weights: None,
            failure,
        }
    }

    /// The probability that some member breaks a bound.
    pub fn failure(&self, case: &mut Case, degree: Degree, bound: &Bound) -> Outcome<Real> {
        let tail = match &self.failure {
            Failure::Direct(breach) => return breach(case, bound),
            Failure::LargestGap(tail) => tail,
        };
        let regularizer = |gradient: &Real| {
            let error = &self.smoothness * bound.slope.square() / 2;
            match degree {
                Degree::One => Real::ZERO.hull(&(&bound.slope * &self.lipschitz)),
                Degree::Two => (&bound.slope * gradient + error.hull(&-&error)).max(0),
            }
        };
        Ok(tail(&match (bound.penalty, &self.regularizer) {
            (Penalty::None | Penalty::Lipschitz, _) => bound.at(&self.lipschitz),
            (Penalty::Residual, _) => bound.at(&(1 + self.lipschitz.square()).sqrt()),
            (Penalty::Gradient, _) => bound.at(&self.gradient),
            (Penalty::SampleGradient, _) => bound.at(&self.sample_gradient),
            (Penalty::RobustLoss, Some(known)) => known(&bound.slope) + &bound.remainder,
            (Penalty::RobustLoss, None) => regularizer(&self.sample_gradient) + &bound.remainder,
            (Penalty::TrueRegularizer, _) => regularizer(&self.gradient) + &bound.remainder,
        }))
    }

    /// Reads a level, and takes the constants of one order.
    pub fn at(self, case: &mut Case, degree: Degree) -> Outcome<Setting> {
        let level = case.number("t", Range::closed(0, self.highest_level).open_below())?;
        let kappa = if degree == Degree::One { &self.lipschitz } else { &self.gradient };
        case.show("κ", kappa);
        let mut constants = Constants::new(self.size, &self.tau, level, kappa);
        if degree == Degree::Two {
            case.show("ħ", &self.smoothness);
            (constants.smoothness, constants.gradient_average) =
                (self.smoothness.clone(), self.gradient_average.clone());
        }
        Ok(Setting { profile: self, degree, constants, complexity_share: Ratio::ONE })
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
    /// It leaves out `Rad(G)`.
    EvenGradients,
}

/// A class with its constants.
pub struct Setting {
    pub profile: Profile,
    pub degree: Degree,
    pub constants: Constants,
    complexity_share: Ratio,
}

impl Setting {
    /// The setting as a mutant sees it.
    pub fn changed(mut self, change: Change) -> Setting {
        match change {
            Change::None => {}
            Change::Tau(top, bottom) => self.constants.tau *= ratio(top, bottom),
            Change::Complexity(top, bottom) => self.complexity_share = ratio(top, bottom),
            Change::Flat => self.constants.smoothness = Real::ZERO,
            Change::EvenGradients => self.constants.gradient_average = Real::ZERO,
        }
        self
    }

    /// The Rademacher average of the class.
    pub fn average(&self, case: &mut Case) -> Real {
        let average = &self.profile.average * &self.complexity_share;
        case.show("Rad(F)", &average);
        average
    }

    /// The root of a fixed point `r*` that Assumption 3 allows. A larger one is allowed too, and can give the
    /// smaller bound, so the case may add an `excess`.
    pub fn root(&self, case: &mut Case) -> Outcome<Real> {
        let Profile { reach, local_average, .. } = &self.profile;
        let least = local_average.clone().unwrap_or_else(|| reach / &self.constants.kappa).min(reach.sqrt());
        let root = least * &self.complexity_share + case.number("excess", "[0, 1/4]")?;
        case.closed_form(FIXED_POINT);
        case.show("r*", root.square());
        Ok(root)
    }

    /// Tests a guarantee.
    pub fn test(&self, case: &mut Case, guarantee: &Guarantee) -> Outcome<Comparison> {
        self.test_scaled(case, guarantee, &Ratio::ONE)
    }

    /// Tests a guarantee on the members times a factor, against their own variations.
    pub fn test_scaled(&self, case: &mut Case, guarantee: &Guarantee, factor: &Ratio) -> Outcome<Comparison> {
        let bound = guarantee.bound(case, &self.constants).over(factor);
        let failure = self.profile.failure(case, self.degree, &bound)?;
        let sides = guarantee.against(case, &self.constants, failure);
        if sides.judge() == Judgement::Unresolved {
            return Err(Stop::Unmet("the family's formulas are tight enough to decide".to_owned()));
        }
        Ok(sides)
    }
}
