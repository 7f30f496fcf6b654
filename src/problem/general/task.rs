//! A worst case as the solver and the verifier see it, whether it is plain or general.

use std::ops::Deref;

use itertools::Itertools;

use super::{Extras, General, Metric};
use crate::expr::Expr;
use crate::number::{Ratio, Real};
use crate::problem::Distribution;
use crate::problem::continuous::{ContinuousProblem, Envelope};

static NO_EXTRAS: Extras =
    Extras { metric: Metric { scales: Vec::new(), prices: Vec::new() }, cuts: Vec::new(), events: Vec::new() };

/// A borrowed worst case. Bounds are sought only for one that has no scales.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub base: &'a ContinuousProblem,
    pub extras: &'a Extras,
}

impl Deref for Task<'_> {
    type Target = ContinuousProblem;

    fn deref(&self) -> &ContinuousProblem {
        self.base
    }
}

impl ContinuousProblem {
    pub(crate) fn task(&self) -> Task<'_> {
        Task { base: self, extras: &NO_EXTRAS }
    }
}

impl General<ContinuousProblem> {
    pub(crate) fn task(&self) -> Task<'_> {
        Task { base: &self.base, extras: &self.extras }
    }
}

impl General<Envelope> {
    /// The worst case of radius 1 whose only inner problem this is, unless it is malformed.
    pub(crate) fn as_worst_case(&self) -> Result<General<ContinuousProblem>, String> {
        let Envelope { function, point, domain, ground, .. } = self.base.clone();
        let base = ContinuousProblem {
            loss: function,
            sample: Distribution::dirac(point),
            domain,
            ground,
            radius: Ratio::ONE,
        };
        let problem = General { base, extras: self.extras.clone() };
        problem.task().validate()?;
        self.base.validate_charge().map(|()| problem)
    }
}

impl Task<'_> {
    /// Whether it has no price, cut or event.
    pub fn is_plain(&self) -> bool {
        self.extras.is_only_scaled()
    }

    /// Says what is malformed.
    pub fn validate(&self) -> Result<(), String> {
        self.extras.admit(&self.loss, &self.domain)?;
        self.validate_ball()?;
        self.extras.validate(&self.domain, &self.ground)?;
        match self.sample.points().iter().find(|point| !self.extras.keeps(point)) {
            Some(point) => Err(format!("the point ({}) is cut off from the domain", point.iter().join(", "))),
            None => Ok(()),
        }
    }

    /// Whether a point is in the domain, and meets its cuts.
    pub fn contains(&self, point: &[Ratio]) -> bool {
        self.domain.contains(point) && self.extras.keeps(point)
    }

    pub fn cost(&self, from: &[Ratio], to: &[Ratio]) -> Real {
        self.extras.metric.cost(&self.ground, from, to)
    }

    /// The loss with its indicators at their values at a point; if they cannot be decided, an undefined one.
    pub fn loss_near(&self, point: &[Ratio]) -> Expr {
        self.extras.resolved(&self.loss, point).unwrap_or_else(|| Expr::from(-1).ln())
    }
}
