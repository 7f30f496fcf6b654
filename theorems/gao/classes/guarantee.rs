//! The common shape of the guarantees.
//!
//! Each says that, outside a number of events of probability `e^(−t)`, the gap `E f − E_n f` of every member of a class
//! is at most a penalty and a remainder. The penalty is a slope times a variation, or a regularizer at that radius.

use crate::checks::prelude::*;
use crate::theorems::gao::inequalities::{class_term, union_fails_at_most};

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

    /// `ħτt/n`.
    pub fn curvature(&self) -> Real {
        &self.smoothness * &self.tau * &self.level / self.n()
    }
}

/// The summands of a bound, each with its formula.
pub type Summands = Vec<(&'static str, Real)>;

/// The whole of some summands.
pub fn total(summands: &Summands) -> Real {
    summands.iter().map(|(_, value)| value.clone()).sum()
}

/// How the slope enters a statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Penalty {
    /// Not at all.
    None,
    /// As the factor on the Lipschitz norm.
    Lipschitz,
    /// As the factor on `√(1 + ‖f‖²)`, the Lipschitz norm of a residual `f(x) − y` in both `x` and `y`.
    Residual,
    /// As the factor on the root mean square of the gradient under the law.
    Gradient,
    /// As the factor on that on the sample.
    SampleGradient,
    /// As the radius of the regularizer around the sample.
    RobustLoss,
    /// As the radius of the regularizer of `−f` around the law.
    TrueRegularizer,
}

impl Penalty {
    /// The variation that it multiplies, as the statements write it.
    fn variation(self, norm: &str) -> Option<String> {
        match self {
            Penalty::Lipschitz => Some(norm.to_owned()),
            Penalty::Residual => Some(format!("√(1 + {norm}²)")),
            Penalty::Gradient => Some("V(f)".to_owned()),
            Penalty::SampleGradient => Some("Vₙ(f)".to_owned()),
            Penalty::None | Penalty::RobustLoss | Penalty::TrueRegularizer => None,
        }
    }
}

/// The number of events of probability `e^(−t)` on which a guarantee may fail.
#[derive(Clone, Debug)]
pub struct Events {
    /// The number as the statement writes it; empty for 1.
    pub formula: String,
    pub count: Real,
}

impl Events {
    pub fn new(formula: &str, count: impl Into<Real>) -> Events {
        Events { formula: formula.to_owned(), count: count.into() }
    }

    pub fn one() -> Events {
        Events::new("", 1)
    }

    /// The count of shells `⌈log₂ x⌉`, given a span `x` and how it is written.
    pub fn shells(formula: &str, span: &Real) -> Events {
        Events::new(&format!("⌈log₂({formula})⌉"), span.log2().ceil())
    }

    /// So many events more.
    pub fn plus(self, more: i64) -> Events {
        Events::new(&format!("({} + {more})", self.formula), self.count + more)
    }

    /// No fewer than none.
    pub fn or_none(self) -> Events {
        Events::new(&format!("max(0, {})", self.formula), self.count.max(0))
    }
}

/// What a statement promises.
#[derive(Clone, Debug)]
pub struct Guarantee {
    /// The factor on a member's variation, or the radius of its regularizer.
    pub slope: Summands,
    pub penalty: Penalty,
    /// The least variation that is charged for, with its formula.
    pub floor: Option<(&'static str, Real)>,
    /// The term that all members share.
    pub remainder: Summands,
    pub events: Events,
    /// How the statement writes a member's Lipschitz norm.
    pub norm: &'static str,
}

/// The gap that a guarantee allows on one instance.
#[derive(Clone, Debug)]
pub struct Bound {
    pub penalty: Penalty,
    pub slope: Real,
    pub floor: Real,
    pub remainder: Real,
}

impl Bound {
    /// The gap allowed for a member with this variation. Its ratio to the variation does not grow with it.
    pub fn at(&self, variation: &Real) -> Real {
        match self.penalty {
            Penalty::None => self.remainder.clone(),
            _ => &self.slope * variation.max(&self.floor) + &self.remainder,
        }
    }

    /// The bound on the gaps of `f`, given this one on those of `factor · f`.
    pub fn over(self, factor: &Ratio) -> Bound {
        Bound { slope: self.slope / factor, remainder: self.remainder / factor, ..self }
    }
}

impl Guarantee {
    pub fn new(slope: Summands, penalty: Penalty, remainder: Summands, events: Events) -> Guarantee {
        Guarantee { slope, penalty, floor: None, remainder, events, norm: "‖f‖" }
    }

    /// One bound for all the members, which may fail with probability `e^(−t)`.
    pub fn uniform(remainder: Summands) -> Guarantee {
        Guarantee::new(Vec::new(), Penalty::None, remainder, Events::one())
    }

    /// The slope times the larger of a variation and a floor, with no remainder.
    pub fn floored(slope: Summands, penalty: Penalty, floor: (&'static str, Real), events: Events) -> Guarantee {
        Guarantee { floor: Some(floor), ..Guarantee::new(slope, penalty, Vec::new(), events) }
    }

    /// The bound, with each summand and any floor named as a term of the event.
    pub fn bound(&self, case: &mut Case, constants: &Constants) -> Bound {
        let variation = self.penalty.variation(self.norm).map(|variation| match &self.floor {
            Some((floor, _)) => format!("max({variation}, {floor})"),
            None => variation,
        });
        let summand = |(formula, value): &(&str, Real)| {
            let name = match &variation {
                Some(variation) => format!("{formula} · {variation}"),
                None => format!("{formula} in the radius"),
            };
            class_term(case, &name, &(value * &constants.kappa)) * value
        };
        let slope: Real = self.slope.iter().map(summand).sum();
        let floor = self.floor.iter().map(|(name, value)| case.event_term(&format!("the floor {name}"), value)).sum();
        let remainder: Real = self.remainder.iter().map(|(name, value)| case.event_term(name, value)).sum();
        let name = "the bound on the gap";
        match variation {
            _ if self.penalty == Penalty::None => case.show(name, &remainder),
            Some(variation) => case.show(name, format_args!("{slope} · {variation} + {remainder}")),
            None => case.show(name, format_args!("R({slope}; f) + {remainder}")),
        }
        Bound { penalty: self.penalty, slope, floor, remainder }
    }

    /// Compares the probability that its [`Guarantee::bound`] fails with the probability that it allows.
    pub fn against(&self, case: &mut Case, constants: &Constants, failure: Real) -> Comparison {
        let Events { formula, count } = &self.events;
        if !formula.is_empty() {
            case.show(formula, count);
        }
        union_fails_at_most(failure, format!("{formula} e^(−t)").trim_start(), count, &constants.level)
    }
}
