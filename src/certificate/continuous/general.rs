//! The proofs of general problems. Their points are in the problem's own coordinates, and are scaled here.

use serde::{Deserialize, Serialize};

use super::limits::BASE_WORK;
use super::rules::{demand_ceiling, is_ceiling_of, lower_end, malformed, off_the_domain, out_of_reach, rate_in};
use super::supremum::{HasObjectives, SupremumProof};
use super::worst_case::{ContinuousProof, Move};
use crate::bound::{Atom, Penalty, prepare_atoms};
use crate::certificate::{Checkable, Rejection};
use crate::number::{Extended, Ratio, Real};
use crate::problem::continuous::{ContinuousProblem, Envelope};
use crate::problem::general::{CvarProblem, General, Task};

impl Checkable for General<ContinuousProblem> {
    const KIND: &'static str = "general-worst-case";
    type Proof = ContinuousProof;

    fn check(&self, proof: &ContinuousProof) -> Result<Real, Rejection> {
        let (problem, proof) = (self.rescaled().map_err(malformed)?, proof.scaled(&self.extras.metric));
        problem.task().check(&proof, &problem.task().atoms_for(&proof)?)
    }
}

/// The evidence for both bounds on the worst case of a tail.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CvarProof {
    /// The t of the upper bound.
    pub threshold: Ratio,
    /// A proof about the worst case of `plus + relu(loss − t) / share`. Its ceilings, with t, give the upper bound.
    /// The tail of its moves, with its escape, gives the lower.
    pub excess: ContinuousProof,
}

impl CvarProblem {
    /// The lower bound from a proof's moves and escape, for a valid problem of positive radius.
    ///
    /// A little mass ε that is taken to a point z changes the objective by at least ε times the excess at z, less a
    /// constant times ε. So an escape adds to the objective what it adds to the mean of the excess.
    pub(crate) fn attained(&self, proof: &CvarProof) -> Result<Extended, Rejection> {
        let excess = self.excess(&proof.threshold).rescaled().map_err(malformed)?;
        let (task, scaled) = (excess.task(), proof.excess.scaled(&self.worst.extras.metric));
        let atoms = if scaled.escape.is_some() { task.atoms_for(&scaled)? } else { Vec::new() };
        let escaped = task.escaped(&scaled, &atoms, &Penalty::new(&task.ground, &task.radius))?;
        let tail = Move::distribution(&proof.excess.moves).map_or_else(Real::undefined, |law| self.objective(&law));
        Ok(lower_end(tail + escaped))
    }
}

impl Checkable for CvarProblem {
    const KIND: &'static str = "worst-case-cvar";
    type Proof = CvarProof;

    fn check(&self, proof: &CvarProof) -> Result<Real, Rejection> {
        self.validate().map_err(malformed)?;
        let upper = self.excess(&proof.threshold).check(&proof.excess)? + &proof.threshold;
        if self.worst.base.radius.is_zero() {
            return Ok(self.objective(&self.worst.base.sample));
        }
        Ok(Real::between(self.attained(proof)?, upper.upper().clone()))
    }
}

impl Task<'_> {
    /// The lower bound on an envelope at the only atom, from a proof's point and direction.
    pub(crate) fn surplus(&self, atom: &Atom, proof: &SupremumProof, penalty: &Penalty) -> Result<Extended, Rejection> {
        let SupremumProof { point, direction, .. } = proof;
        let from = &self.sample.points()[0];
        if let Some(direction) = direction {
            let is_free = penalty.multiplier.is_zero();
            let rate = rate_in(atom.loss.slice(), [point, direction], penalty, |start, by, order| {
                let is_endless = is_free && atom.loss.rate(start, by, &Ratio::ZERO) == Extended::Infinity;
                if is_endless { Extended::Infinity } else { atom.loss.rate(start, by, order) }
            });
            let is_infinite = Real::from(&penalty.multiplier).is_below(rate.ok_or_else(off_the_domain)?);
            return Ok(if is_infinite { Extended::Infinity } else { Extended::NegativeInfinity });
        }
        (self.contains(point) && self.ground.connects(from, point)).then_some(()).ok_or_else(out_of_reach)?;
        Ok(lower_end(atom.value_at(*self, point) - self.cost(from, point) * &penalty.multiplier))
    }
}

impl Checkable for General<Envelope> {
    const KIND: &'static str = "general-envelope";
    type Proof = SupremumProof;

    fn check(&self, proof: &SupremumProof) -> Result<Real, Rejection> {
        let (envelope, proof) = (self.rescaled().map_err(malformed)?, proof.scaled(&self.extras.metric));
        if envelope.extras.is_only_scaled() {
            return envelope.base.check(&proof);
        }
        let (problem, penalty) = (envelope.as_worst_case().map_err(malformed)?, envelope.base.penalty());
        let atom = prepare_atoms(problem.task(), None, false, &mut 0)?.remove(0);
        let lower = problem.task().surplus(&atom, &proof, &penalty)?;
        if let Some(ceiling) = proof.finite_ceiling()? {
            let inners = atom.inner_problems(&atom.level().map_err(malformed)?, &penalty, proof.exact);
            demand_ceiling(is_ceiling_of(&atom, &inners, &penalty, ceiling, BASE_WORK, &mut 0), ceiling)?;
        }
        Ok(Real::between(lower, proof.ceiling))
    }
}
