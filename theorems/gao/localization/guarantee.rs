//! The common shape of the guarantees of Section 4.2.
//!
//! Each says that, outside a number of events of probability `e^(−t)`, every `f` of a class has
//! `E f − E_n f ≤ slope · V(f) + remainder`. The variation `V` is the Lipschitz norm at order 1, and the root
//! mean square of the gradient at order 2.

use crate::checks::prelude::*;
use crate::theorems::gao::inequalities::{FAILURE, class_term};

/// What the statements mean by `Rad`.
pub const RADEMACHER: &str = r"$\mathrm{Rad}$ stands for the mean Rademacher complexity $E_\otimes \mathcal{R}_n$.";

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
}

/// The summands of a bound, each with its formula.
pub type Summands = Vec<(&'static str, Real)>;

/// How the slope enters a statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Penalty {
    /// As the factor on a variation, which is written thus.
    Variation(&'static str),
    /// As the radius of the regularizer.
    Regularizer,
}

impl Penalty {
    /// The factor on the Lipschitz norm.
    pub const LIPSCHITZ: Penalty = Penalty::Variation("‖f‖");
}

/// The number of events of probability `e^(−t)` on which a guarantee may fail.
#[derive(Clone, Debug)]
pub struct Events {
    /// The number as the statement writes it; empty for 1.
    pub formula: String,
    pub count: Real,
}

impl Events {
    /// Their probability, as the statement writes it.
    pub fn name(&self) -> String {
        format!("{} e^(−t)", self.formula).trim_start().to_owned()
    }

    /// Their probability at level `t`.
    pub fn probability(&self, level: &Ratio) -> Real {
        &self.count * Real::from(-level).exp()
    }
}

/// What a statement promises.
#[derive(Clone, Debug)]
pub struct Guarantee {
    /// The factor on a member's variation, which is the radius of the robust loss.
    pub slope: Summands,
    pub penalty: Penalty,
    /// The term that all members share.
    pub remainder: Summands,
    pub events: Events,
}

impl Guarantee {
    /// One bound for all the members, which may fail with probability `e^(−t)`.
    pub fn uniform(remainder: Summands) -> Guarantee {
        let events = Events { formula: String::new(), count: Real::ONE };
        Guarantee { slope: Vec::new(), penalty: Penalty::LIPSCHITZ, remainder, events }
    }

    /// The whole slope.
    pub fn radius(&self) -> Real {
        self.slope.iter().map(|(_, value)| value.clone()).sum()
    }

    /// The summands of the slope, each named as a term of the bound.
    pub fn slope_terms(&self) -> impl Iterator<Item = (String, &Real)> {
        self.slope.iter().map(|(formula, value)| match self.penalty {
            Penalty::Variation(variation) => (format!("{formula} · {variation}"), value),
            Penalty::Regularizer => (format!("{formula} in the radius"), value),
        })
    }

    /// The slope and the remainder, with their summands named as terms of the event.
    pub fn bound(&self, case: &mut Case, constants: &Constants) -> (Real, Real) {
        let on_class = |(name, value): (String, &Real)| class_term(case, &name, &(value * &constants.kappa)) * value;
        let slope: Real = self.slope_terms().map(on_class).sum();
        let remainder: Real = self.remainder.iter().map(|(name, value)| case.event_term(name, value)).sum();
        let name = "the bound on the gap";
        match self.penalty {
            _ if self.slope.is_empty() => case.show(name, &remainder),
            Penalty::Variation(variation) => case.show(name, format_args!("{slope} · {variation} + {remainder}")),
            Penalty::Regularizer => case.show(name, format_args!("R({slope}; f) + {remainder}")),
        }
        (slope, remainder)
    }

    /// Compares the probability that its [`Guarantee::bound`] fails with the probability that it allows.
    pub fn against(&self, case: &mut Case, constants: &Constants, failure: Real) -> Comparison {
        if !self.events.formula.is_empty() {
            case.show(&self.events.formula, &self.events.count);
        }
        probability_at_most(failure, self.events.probability(&constants.level)).named(FAILURE, self.events.name())
    }
}
