//! The worst case that a solver returns, by the dual or by the primal.

use std::collections::BTreeMap;

use crate::certificate::Certificate;
use crate::certificate::finite::{FiniteProof, Move};
use crate::number::{Ratio, Real};
use crate::problem::Distribution;
use crate::problem::finite::FiniteProblem;
use crate::solve::solver::{Enclosure, SolveError};

/// The solution of a [`FiniteProblem`]. Each number is exact if the costs and losses that decide it are rational.
#[derive(Clone, Debug)]
pub struct WorstCase {
    /// The largest mean loss in the ball.
    pub value: Real,
    /// The mean loss under the nominal distribution.
    pub nominal: Real,
    /// The value less the nominal mean.
    pub gain: Real,
    /// The least optimal multiplier, which is the rate at which the value grows with radiusᵏ; none at order ∞.
    /// Where costs or losses are irrational, it is that of the rounded problem that gives the upper bound.
    pub multiplier: Option<Ratio>,
    /// A coupling within the radius whose mean loss is at least the value's lower end. It splits at most one atom.
    pub coupling: Vec<Move>,
    /// Whether the vertex from the floating-point linear program fell short, and exact pivots finished it.
    /// It is always false for the dual.
    pub repaired: bool,
    pub(super) precision: usize,
    pub(super) work: u64,
}

impl WorstCase {
    /// The points to which the coupling sends mass, by their number in the domain, with that mass.
    pub fn masses(&self) -> Vec<(usize, Ratio)> {
        let mut masses: BTreeMap<usize, Ratio> = BTreeMap::new();
        self.coupling.iter().for_each(|step| *masses.entry(step.to).or_default() += &step.mass);
        masses.into_iter().collect()
    }

    /// The worst-case distribution, given the problem that was solved.
    pub fn distribution(&self, problem: &FiniteProblem) -> Distribution {
        let (points, weights) = self.masses().into_iter().map(|(to, mass)| (problem.point(to).clone(), mass)).unzip();
        Distribution::new(points, weights).expect("a coupling carries all the mass")
    }

    /// The evidence for both bounds.
    pub fn proof(&self) -> FiniteProof {
        FiniteProof { coupling: self.coupling.clone(), multiplier: self.multiplier.clone(), precision: self.precision }
    }

    /// A checked certificate, given the problem that was solved.
    pub fn certificate(&self, problem: &FiniteProblem) -> Result<Certificate<FiniteProblem>, SolveError> {
        Ok(Certificate::new(problem.clone(), self.proof())?)
    }

    /// The value, and the work that it took.
    pub fn enclosure(&self) -> Enclosure {
        Enclosure { value: self.value.clone(), work: self.work }
    }
}
