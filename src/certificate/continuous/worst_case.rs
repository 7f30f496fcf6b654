//! The proof of a worst case: a distribution in the ball, and a multiplier with a ceiling for each atom.

use serde::{Deserialize, Serialize};

use super::limits::{BASE_WORK, most_work};
use super::rules::{demand_ceiling, is_ceiling_of, lower_end, malformed, off_the_domain, rate_in};
use crate::bound::{Aim, Atom, Goal, Penalty, PreparedLoss, groups_of, prepare_atoms};
use crate::certificate::{Checkable, Rejection};
use crate::number::{Extended, Ratio, Real};
use crate::problem::continuous::ContinuousProblem;
use crate::problem::general::{Metric, Task};
use crate::problem::{Distribution, Point};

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

/// How far the search went that bounded a sum term by term. It steers the verifier, and no bound relies on it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SeparableSearch {
    /// By how much the mean of the ceilings may exceed that of the suprema.
    pub absolute: Ratio,
    /// By what share of its supremum's gain a ceiling may exceed it instead.
    pub relative: Ratio,
    /// The work for each atom after which any finite bound will do.
    pub effort: u64,
    /// The most work for each atom.
    pub budget: u64,
}

impl SeparableSearch {
    /// The goal for one of so many atoms.
    pub(crate) fn goal(&self, atom: &Atom, count: usize) -> Goal {
        let absolute = self.absolute.to_f64() / (count as f64 * atom.weight.to_f64());
        let aim = Aim::Within { absolute, relative: self.relative.to_f64(), base: 0.0 };
        Goal { aim, budget: self.budget, effort: self.effort }
    }

    /// A search that goes further, for a ceiling that an earlier release reached by other steps.
    fn longer(&self) -> SeparableSearch {
        let (absolute, relative) = (&self.absolute / 64, &self.relative / 64);
        SeparableSearch { absolute, relative, effort: self.budget, budget: self.budget }
    }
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
    /// If given, the loss is bounded as a sum of terms in separate coordinates.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub separable: Option<SeparableSearch>,
    /// Whether a piecewise-affine loss is split once for all values of the fixed coordinates, not once for each.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub shared: bool,
    /// The work that the ceilings may take, if it is more than any proof gets.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub work: Option<u64>,
}

impl Move {
    /// Where some moves put the mass, if they carry any.
    pub(crate) fn distribution(moves: &[Move]) -> Option<Distribution> {
        let (points, weights) = moves.iter().map(|step| (step.to.clone(), step.mass.clone())).unzip();
        Distribution::new(points, weights).ok()
    }

    /// The move in a metric's scaled coordinates.
    pub(crate) fn scaled(&self, metric: &Metric) -> Move {
        Move { atom: self.atom, to: metric.scaled(&self.to), mass: self.mass.clone() }
    }
}

impl ContinuousProof {
    /// The proof with its points in a metric's scaled coordinates.
    pub(crate) fn scaled(&self, metric: &Metric) -> ContinuousProof {
        let escape = self.escape.as_ref().map(|Escape { atom, start, direction }| Escape {
            atom: *atom,
            start: metric.scaled(start),
            direction: metric.scaled(direction),
        });
        ContinuousProof { moves: self.moves.iter().map(|step| step.scaled(metric)).collect(), escape, ..self.clone() }
    }
}

fn find(atoms: &[Atom], index: usize) -> Option<&Atom> {
    atoms.binary_search_by_key(&index, |atom| atom.index).ok().map(|at| &atoms[at])
}

impl Task<'_> {
    /// What the moves leave of the budget, at least.
    fn leftover(&self, moves: &[Move]) -> Result<Ratio, Rejection> {
        let mut unmoved = self.sample.weights().to_vec();
        let budget = self.ground.budget(&self.radius).lower().finite().cloned().unwrap_or_default();
        let mut leftover = budget.clone();
        for Move { atom, to, mass } in moves {
            let from = self.sample.points().get(*atom).filter(|_| mass.is_positive());
            let from = from.ok_or_else(|| Rejection::new("marginal", "a move has no atom or no positive mass"))?;
            let cost = self.contains(to).then(|| self.cost(from, to).upper().finite().cloned()).flatten();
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

    /// What an escape adds to the mean loss, at least, once the moves are shown to be within the radius.
    pub(crate) fn escaped(
        &self,
        proof: &ContinuousProof,
        atoms: &[Atom],
        penalty: &Penalty,
    ) -> Result<Real, Rejection> {
        let leftover = self.leftover(&proof.moves)?;
        let Some(Escape { atom, start, direction }) = &proof.escape else { return Ok(Real::ZERO) };
        let loss = &find(atoms, *atom).ok_or_else(off_the_domain)?.loss;
        let rate = rate_in(loss.slice(), [start, direction], penalty, |from, by, order| loss.rate(from, by, order));
        let rate = rate.ok_or_else(off_the_domain)?;
        Ok(if leftover.is_positive() { rate * Real::from(leftover) } else { Real::ZERO })
    }

    /// The lower bound that moves and an escape establish.
    pub(crate) fn attained(
        &self,
        proof: &ContinuousProof,
        atoms: &[Atom],
        penalty: &Penalty,
    ) -> Result<Extended, Rejection> {
        let escaped = self.escaped(proof, atoms, penalty)?;
        let share = |step: &Move| Some(find(atoms, step.atom)?.value_at(*self, &step.to) * Real::from(&step.mass));
        let value: Real = proof.moves.iter().map(|step| share(step).unwrap_or_else(Real::undefined)).sum();
        Ok(lower_end(value + escaped))
    }

    /// The upper bound that a multiplier and true ceilings give, by weak duality.
    pub(crate) fn dual_value(&self, proof: &ContinuousProof, penalty: &Penalty) -> Extended {
        let Some(ceilings) = &proof.ceilings else { return Extended::Infinity };
        let mean: Ratio = self.sample.atoms().zip(ceilings).map(|((_, weight), ceiling)| weight * ceiling).sum();
        penalty.budget.upper().finite().map_or(Extended::Infinity, |budget| (mean + budget * &proof.multiplier).into())
    }

    /// Demands that each atom's loss, less the penalty, nowhere exceed its ceiling.
    fn check_ceilings(&self, proof: &ContinuousProof, atoms: &[Atom], penalty: &Penalty) -> Result<(), Rejection> {
        let Some(ceilings) = &proof.ceilings else { return Ok(()) };
        Rejection::unless(ceilings.len() == atoms.len(), "ceilings", || {
            "there is not one ceiling for each atom".into()
        })?;
        let (limit, most, mut work) = (proof.work.unwrap_or(0).max(BASE_WORK), most_work(self), 0);
        let search = proof.separable.clone().unwrap_or_default();
        Rejection::unless(limit.max(search.budget) <= most, "work", || {
            format!("the proof asks for more than the {most} units of work that a sample of its size gets")
        })?;
        for (atom, ceiling) in atoms.iter().zip(ceilings) {
            let level = atom.level().map_err(malformed)?;
            let holds = match &atom.loss {
                PreparedLoss::Whole(_) | PreparedLoss::Branched(_) => {
                    let inners = atom.inner_problems(&level, penalty, proof.exact);
                    is_ceiling_of(atom, &inners, penalty, ceiling, limit, &mut work)
                }
                PreparedLoss::Separable(sum) => {
                    let room = Extended::from(ceiling - level);
                    let mut reaches = |search: &SeparableSearch| {
                        let goal = search.goal(atom, atoms.len());
                        work < limit && sum.supremum(&atom.origin, penalty, goal, &mut work).bound <= room
                    };
                    reaches(&search) || reaches(&search.longer())
                }
            };
            demand_ceiling(holds, ceiling)?;
        }
        Ok(())
    }

    /// The atoms in the form that a proof asks for.
    pub(crate) fn atoms_for(&self, proof: &ContinuousProof) -> Result<Vec<Atom>, Rejection> {
        self.validate().map_err(malformed)?;
        let groups = proof.separable.as_ref().and_then(|_| groups_of(*self));
        let is_sum = |search: &SeparableSearch| {
            groups.is_some() && !search.absolute.is_negative() && !search.relative.is_negative()
        };
        Rejection::unless(proof.separable.as_ref().is_none_or(is_sum), "separable", || {
            "the loss is not a sum of terms in separate coordinates, or a width is negative".into()
        })?;
        Ok(prepare_atoms(*self, groups.as_deref(), proof.shared, &mut 0)?)
    }

    /// The enclosure that a proof establishes, given [its atoms](Task::atoms_for).
    pub(super) fn check(&self, proof: &ContinuousProof, atoms: &[Atom]) -> Result<Real, Rejection> {
        if self.radius.is_zero() {
            return Ok(atoms.iter().map(|atom| &atom.value * &atom.weight).sum());
        }
        let is_price =
            !proof.multiplier.is_negative() && (self.ground.order.finite().is_some() || proof.multiplier.is_zero());
        Rejection::unless(is_price, "multiplier", || "the multiplier is negative, or is not 0 at order inf".into())?;
        let penalty = Penalty::new(&self.ground, &self.radius).times(&proof.multiplier);
        let lower = self.attained(proof, atoms, &penalty)?;
        self.check_ceilings(proof, atoms, &penalty)?;
        Ok(Real::between(lower, self.dual_value(proof, &penalty)))
    }
}

impl Checkable for ContinuousProblem {
    const KIND: &'static str = "continuous-worst-case";
    type Proof = ContinuousProof;

    fn check(&self, proof: &ContinuousProof) -> Result<Real, Rejection> {
        self.task().check(proof, &self.task().atoms_for(proof)?)
    }
}
