//! The proof of a worst case: a distribution in the ball, and a multiplier with a ceiling for each atom.

use serde::{Deserialize, Serialize};

use super::{check_ceiling, level_of, malformed, off_the_domain, rate_along};
use crate::bound::{InnerProblem, Penalty, PiecewiseCache, value_at};
use crate::certificate::{Checkable, Rejection};
use crate::number::{Extended, Ratio, Real};
use crate::problem::Point;
use crate::problem::continuous::ContinuousProblem;

/// Where some of an atom's mass goes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Move {
    /// The atom's index among the sample's points.
    pub atom: usize,
    /// The destination, which is the atom itself for mass that stays.
    pub to: Point,
    /// The mass, as a share of the whole.
    pub mass: Ratio,
}

/// A ray along which ever less of an atom's mass goes ever farther, at the cost that the moves leave over.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Escape {
    /// The atom's index among the sample's points.
    pub atom: usize,
    /// A point that the atom can reach.
    pub start: Point,
    /// The ray's direction.
    pub direction: Point,
}

/// The evidence for both bounds on a worst case.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ContinuousProof {
    /// A coupling of the sample with a distribution in the ball.
    pub moves: Vec<Move>,
    /// A limit that no distribution attains.
    pub escape: Option<Escape>,
    /// The price of a unit of cost; 0 at order ∞.
    pub multiplier: Ratio,
    /// For each atom of positive weight, a bound on the loss less the priced cost of getting there; at
    /// order ∞, on the loss within the radius. Without them there is no upper bound.
    pub ceilings: Option<Vec<Ratio>>,
    /// Whether affine and quadratic pieces are to be bounded in rational arithmetic.
    pub exact: bool,
}

impl ContinuousProblem {
    /// What the moves leave of the budget, at least.
    fn leftover(&self, moves: &[Move]) -> Result<Ratio, Rejection> {
        let mut unmoved = self.sample.weights().to_vec();
        let budget = self.ground.budget(&self.radius).lower().finite().cloned().unwrap_or_default();
        let mut leftover = budget.clone();
        for Move { atom, to, mass } in moves {
            let from = self.sample.points().get(*atom).filter(|_| mass.is_positive());
            let from = from.ok_or_else(|| Rejection::new("marginal", "a move has no atom or no positive mass"))?;
            let cost = self.domain.contains(to).then(|| self.ground.cost(from, to).upper().finite().cloned()).flatten();
            let cost = cost.ok_or_else(|| {
                Rejection::new("destination", "a move leaves the domain or changes a fixed coordinate")
            })?;
            unmoved[*atom] -= mass;
            leftover = if self.ground.order.finite().is_some() {
                leftover - mass * cost
            } else {
                leftover.min(&budget - cost)
            };
        }
        Rejection::unless(unmoved.iter().all(Ratio::is_zero), "marginal", || {
            "the moves' masses are not the atoms' weights".into()
        })?;
        Rejection::unless(!leftover.is_negative(), "budget", || "the moves are not within the radius".into())?;
        Ok(leftover)
    }

    /// The lower bound that moves and an escape establish.
    pub(crate) fn attained(
        &self,
        proof: &ContinuousProof,
        cache: &mut PiecewiseCache,
        penalty: &Penalty,
    ) -> Result<Extended, Rejection> {
        let leftover = self.leftover(&proof.moves)?;
        let mut value: Real =
            proof.moves.iter().map(|step| value_at(&self.loss, &step.to) * Real::from(&step.mass)).sum();
        if let Some(Escape { atom, start, direction }) = &proof.escape {
            let has_mass = self.sample.weights().get(*atom).is_some_and(Ratio::is_positive);
            let from = self.sample.points().get(*atom).filter(|_| has_mass).ok_or_else(off_the_domain)?;
            let rate =
                rate_along(&cache.around(from, &mut 0)?.0, start, direction, penalty).ok_or_else(off_the_domain)?;
            if leftover.is_positive() {
                value += &(rate * Real::from(leftover));
            }
        }
        Ok(if value.is_defined() { value.lower().clone() } else { Extended::NegativeInfinity })
    }

    /// The upper bound that a multiplier and true ceilings give, by weak duality.
    pub(crate) fn dual_value(&self, proof: &ContinuousProof, penalty: &Penalty) -> Extended {
        let Some(ceilings) = &proof.ceilings else { return Extended::Infinity };
        let mean: Ratio = self.sample.atoms().zip(ceilings).map(|((_, weight), ceiling)| weight * ceiling).sum();
        penalty.budget.upper().finite().map_or(Extended::Infinity, |budget| (mean + budget * &proof.multiplier).into())
    }
}

impl Checkable for ContinuousProblem {
    const KIND: &'static str = "continuous-worst-case";
    type Proof = ContinuousProof;

    fn check(&self, proof: &ContinuousProof) -> Result<Real, Rejection> {
        self.validate().map_err(malformed)?;
        let (mut cache, mut work) = (PiecewiseCache::new(&self.loss, &self.domain, &self.ground.fixed), 0);
        let views =
            self.sample.atoms().map(|(point, _)| cache.around(point, &mut work)).collect::<Result<Vec<_>, _>>()?;
        if self.radius.is_zero() {
            return Ok(self.sample.mean(|point| self.loss.at(point)));
        }
        let is_price =
            !proof.multiplier.is_negative() && (self.ground.order.finite().is_some() || proof.multiplier.is_zero());
        Rejection::unless(is_price, "multiplier", || "the multiplier is negative, or is not 0 at order inf".into())?;
        let penalty = Penalty::new(&self.ground, &self.radius).times(&proof.multiplier);
        let lower = self.attained(proof, &mut cache, &penalty)?;
        if let Some(ceilings) = &proof.ceilings {
            Rejection::unless(ceilings.len() == views.len(), "ceilings", || {
                "there is not one ceiling for each atom".into()
            })?;
            for (((point, _), (piecewise, origin)), ceiling) in self.sample.atoms().zip(views).zip(ceilings) {
                let level = level_of(&self.loss.at(point)).map_err(malformed)?;
                check_ceiling(
                    &InnerProblem::new(piecewise, origin, level, &penalty, proof.exact),
                    &penalty,
                    ceiling,
                    &mut work,
                )?;
            }
        }
        Ok(Real::between(lower, self.dual_value(proof, &penalty)))
    }
}
