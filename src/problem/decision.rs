//! The choice of a decision against the worst case.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::continuous::{ContinuousProblem, Domain, Range};
use super::general::{CvarProblem, General};
use crate::expr::Expr;
use crate::number::Ratio;

/// The most variables that a decision may have.
pub const MAX_VARIABLES: usize = 200;

/// The least, over the decisions at which the loss is defined, of the worst case of its mean or its tail.
///
/// With d coordinates and m variables, the loss and the events take variable j as their coordinate d + j, and the loss
/// takes the indicator of event i as its coordinate d + m + i. The cuts of the domain do not see the decision.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DecisionProblem {
    /// The ball and the loss.
    pub worst: General<ContinuousProblem>,
    /// The share of the mass in the tail whose mean is taken; none for the mean.
    pub share: Option<Ratio>,
    /// The interval of each variable.
    pub ranges: Domain,
    /// What a decision must meet beside them.
    pub constraints: Vec<Constraint>,
}

/// The inequality `coefficients · decision ≤ bound`. An equation is two of them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Constraint {
    /// One for each variable.
    pub coefficients: Vec<Ratio>,
    /// The right-hand side.
    pub bound: Ratio,
}

impl Constraint {
    /// The left-hand side at a decision.
    pub(crate) fn at(&self, decision: &[Ratio]) -> Ratio {
        self.coefficients.iter().zip(decision).map(|(coefficient, value)| coefficient * value).sum()
    }
}

impl DecisionProblem {
    /// Whether a decision lies in its ranges and meets every constraint.
    pub fn admits(&self, decision: &[Ratio]) -> bool {
        self.ranges.contains(decision) && self.constraints.iter().all(|row| row.at(decision) <= row.bound)
    }

    /// The worst case of the mean loss at one decision, for a valid problem.
    pub fn at(&self, decision: &[Ratio]) -> General<ContinuousProblem> {
        let (mut worst, dimension) = (self.worst.clone(), self.worst.base.domain.dimension());
        let indicators = (0..worst.extras.events.len()).map(|event| Expr::coordinate(dimension + event));
        let terms = (0..dimension).map(Expr::coordinate).chain(decision.iter().map(Expr::from));
        let terms = terms.chain(indicators).collect_vec();
        worst.base.loss = worst.base.loss.substitute(&terms);
        worst.extras.events.iter_mut().for_each(|event| *event = event.substitute(&terms));
        worst
    }

    /// The worst case of the tail at one decision, if the problem has a share.
    pub(crate) fn tail_at(&self, decision: &[Ratio]) -> Option<CvarProblem> {
        self.share.clone().map(|share| CvarProblem { worst: self.at(decision), share, plus: 0.into() })
    }

    /// The share of the mass whose losses count, which is 1 for the mean.
    pub(crate) fn counted(&self) -> Ratio {
        self.share.clone().unwrap_or(Ratio::ONE)
    }

    /// Says what is malformed.
    pub(crate) fn validate(&self) -> Result<(), String> {
        let (General { base, extras }, count) = (&self.worst, self.ranges.dimension());
        if !(1..=MAX_VARIABLES).contains(&count) {
            return Err(format!("a decision has from 1 to {MAX_VARIABLES} variables, not {count}"));
        } else if self.ranges.ranges.iter().any(|range| matches!(range, Range::Labels(_))) {
            return Err("a variable of the decision ranges over an interval, not over labels".to_owned());
        } else if self.constraints.iter().any(|row| row.coefficients.len() != count) {
            return Err("a constraint does not have one coefficient for each variable".to_owned());
        } else if !self.counted().is_positive() || self.counted() > 1 {
            return Err("the share of a tail must be above 0 and at most 1".to_owned());
        }
        self.ranges.admit(&0.into())?;
        base.domain.admit_with(&base.loss, count + extras.events.len())?;
        let mut terms = extras.events.iter().flat_map(|event| event.terms());
        terms.try_for_each(|term| base.domain.admit_with(term, count))?;
        self.at(&vec![Ratio::ZERO; count]).task().validate()
    }
}
