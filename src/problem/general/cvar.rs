//! The worst case of the mean of a loss's upper tail.

use serde::{Deserialize, Serialize};

use super::General;
use crate::expr::Expr;
use crate::number::{Ratio, Real};
use crate::problem::Distribution;
use crate::problem::continuous::ContinuousProblem;

/// The largest conditional value at risk of a loss, plus the mean of another function, over a Wasserstein ball.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CvarProblem {
    /// The ball, and the loss whose tail is taken.
    pub worst: General<ContinuousProblem>,
    /// The share of the mass that makes up the tail: above 0, and at most 1.
    pub share: Ratio,
    /// The function whose mean is added, with the same indicators; 0 for the tail alone.
    pub plus: Expr,
}

impl CvarProblem {
    /// Says what is malformed.
    pub(crate) fn validate(&self) -> Result<(), String> {
        if !self.share.is_positive() || self.share > 1 {
            return Err(format!("the share of a tail must be above 0 and at most 1, but is {}", self.share));
        }
        self.worst.task().validate()?;
        self.worst.extras.admit(&self.plus, &self.worst.base.domain)
    }

    /// The worst case of `plus + relu(loss − threshold) / share`, for a valid problem.
    ///
    /// With the threshold added it is an upper bound, and the least of these is the value (Rockafellar and Uryasev).
    pub(crate) fn excess(&self, threshold: &Ratio) -> General<ContinuousProblem> {
        let mut excess = self.worst.clone();
        excess.base.loss = &self.plus + (&self.worst.base.loss - threshold).relu() * (1 / &self.share);
        excess
    }

    /// A function of the coordinates and the indicators, at a point of the domain.
    pub(crate) fn at(&self, function: &Expr, point: &[Ratio]) -> Real {
        self.worst.extras.resolved(function, point).map_or_else(Real::undefined, |function| function.at(point))
    }

    /// The objective of one distribution on the domain.
    pub(crate) fn objective(&self, law: &Distribution) -> Real {
        law.mean(|point| self.at(&self.plus, point))
            + law.cvar(|point| self.at(&self.worst.base.loss, point), &self.share)
    }
}
