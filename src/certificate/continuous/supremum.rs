//! The proof of a supremum: a point or a ray below it, and a ceiling above it.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::rules::{check_ceiling, lower_end, malformed, off_the_domain, out_of_reach, rate_along};
use crate::bound::level_of;
use crate::bound::{
    InnerProblem, Kink, Objectives, Obstacle, Penalty, Piecewise, PiecewiseCache, find_kink, is_kink, value_at,
};
use crate::certificate::{Checkable, Rejection};
use crate::expr::Expr;
use crate::number::{Extended, Ratio, Real};
use crate::problem::continuous::{Domain, Envelope, Lipschitz, Maximum, Range, Smoothness};
use crate::problem::general::Metric;
use crate::problem::{Norm, Point};

/// The evidence for both bounds on a maximum, an envelope or a Lipschitz constant.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SupremumProof {
    /// A point at which the quantity is large, or the gradient jumps.
    pub point: Point,
    /// A direction from the point in which the quantity grows without bound.
    pub direction: Option<Point>,
    /// An upper bound; on the square, for a Lipschitz constant in the Euclidean norm of several coordinates.
    pub ceiling: Extended,
    /// Whether affine and quadratic pieces are to be bounded in rational arithmetic.
    pub exact: bool,
}

impl SupremumProof {
    /// The proof with its point and direction in a metric's scaled coordinates.
    pub(crate) fn scaled(&self, metric: &Metric) -> SupremumProof {
        let direction = self.direction.as_ref().map(|direction| metric.scaled(direction));
        SupremumProof { point: metric.scaled(&self.point), direction, ..self.clone() }
    }

    /// The ceiling, unless it is infinite.
    pub(super) fn finite_ceiling(&self) -> Result<Option<&Ratio>, Rejection> {
        Rejection::unless(self.ceiling != Extended::NegativeInfinity, "ceiling", || "the ceiling is -inf".into())?;
        Ok(self.ceiling.finite())
    }
}

/// A problem that is the supremum of some piecewise functions, less a penalty for the move from a point.
pub(crate) trait HasObjectives {
    fn objectives(&self, work: &mut u64) -> Result<Objectives, Obstacle>;

    /// The function itself, if the objectives are its values and not a derivative's.
    fn function(&self) -> Option<&Expr> {
        None
    }

    /// The point from which moves are charged, if they are.
    fn source(&self) -> Option<&Point> {
        None
    }

    fn penalty(&self) -> Penalty {
        Penalty::none()
    }

    /// Whether the function less the penalty is unbounded along a ray, although the two grow at one rate.
    fn outruns_its_charge(&self, _start: &[Ratio], _direction: &[Ratio]) -> bool {
        false
    }

    fn inner(&self, piecewise: &Rc<Piecewise>, penalty: &Penalty, exact: bool) -> Result<InnerProblem, String> {
        let slice = &piecewise.slice;
        let origin = self.source().and_then(|point| slice.locate(point));
        let origin = origin.unwrap_or_else(|| slice.clamp(vec![Ratio::ZERO; slice.dimension()]));
        let value = self.function().map_or(Real::ZERO, |function| function.at(&slice.embed(origin.clone())));
        Ok(InnerProblem::new(piecewise.clone(), origin, level_of(&value)?, penalty, exact))
    }

    /// The lower bound that a proof's point and direction establish.
    fn attained(
        &self,
        objectives: &Objectives,
        proof: &SupremumProof,
        penalty: &Penalty,
    ) -> Result<Extended, Rejection> {
        let SupremumProof { point, direction, .. } = proof;
        if direction.is_none()
            && objectives.splits.iter().any(|split| split.slice.locate(point).is_some_and(|at| is_kink(split, &at)))
        {
            return Ok(Extended::Infinity);
        }
        let place = objectives.functions.iter().find_map(|piecewise| Some((piecewise, piecewise.slice.locate(point)?)));
        let (piecewise, variables) = place.ok_or_else(out_of_reach)?;
        if let Some(direction) = direction {
            let rate = rate_along(piecewise, point, direction, penalty).ok_or_else(off_the_domain)?;
            let changes = piecewise.slice.locate_direction(direction).ok_or_else(off_the_domain)?;
            let is_endless = || piecewise.rate(&variables, &changes, &Ratio::ZERO) == Extended::Infinity;
            let is_infinite = Real::from(&penalty.multiplier).is_below(rate)
                || (penalty.multiplier.is_zero() && is_endless())
                || self.outruns_its_charge(point, direction);
            return Ok(if is_infinite { Extended::Infinity } else { Extended::NegativeInfinity });
        }
        let Some(function) = self.function() else { return Ok(piecewise.at_least(&variables)) };
        let offset = self.source().into_iter().flatten().zip(point).map(|(from, to)| to - from);
        let value = value_at(function, point)
            - penalty.norm.power(offset, penalty.order.exponent()) * Real::from(&penalty.multiplier);
        Ok(lower_end(value))
    }

    fn check_supremum(&self, proof: &SupremumProof) -> Result<Real, Rejection> {
        let mut work = 0;
        let objectives = self.objectives(&mut work)?;
        let penalty = self.penalty();
        let lower = self.attained(&objectives, proof, &penalty)?;
        if let Some(ceiling) = proof.finite_ceiling()? {
            let is_smooth = objectives.splits.iter().all(|split| matches!(find_kink(split), Kink::Nowhere));
            Rejection::unless(is_smooth, "kink", || "the ceiling is finite, but the gradient may jump".into())?;
            for (index, piecewise) in objectives.functions.iter().enumerate() {
                if objectives.shortcut(index).0 <= proof.ceiling {
                    continue;
                }
                let inner = self.inner(piecewise, &penalty, proof.exact).map_err(malformed)?;
                check_ceiling(&inner, &penalty, ceiling, &mut work)?;
            }
        }
        Ok(objectives.quantity(Real::between(lower, proof.ceiling.clone())))
    }
}

impl HasObjectives for Maximum {
    fn objectives(&self, work: &mut u64) -> Result<Objectives, Obstacle> {
        self.domain.admit(&self.function)?;
        Objectives::of_values(&self.function, &self.domain, work)
    }

    fn function(&self) -> Option<&Expr> {
        Some(&self.function)
    }
}

impl HasObjectives for Envelope {
    fn objectives(&self, work: &mut u64) -> Result<Objectives, Obstacle> {
        self.validate()?;
        Ok(Objectives::of_functions(vec![
            PiecewiseCache::new(&self.function, &self.domain, &self.ground.fixed).around(&self.point, work)?.0,
        ]))
    }

    fn function(&self) -> Option<&Expr> {
        Some(&self.function)
    }

    fn source(&self) -> Option<&Point> {
        Some(&self.point)
    }

    fn outruns_its_charge(&self, start: &[Ratio], direction: &[Ratio]) -> bool {
        let line: Vec<Expr> = start.iter().zip(direction).map(|(from, by)| Expr::coordinate(0) * by + from).collect();
        let (sizes, order) =
            (line.iter().zip(&self.point).map(|(to, from)| (to - from).abs()), self.ground.order.exponent());
        let cost = match self.ground.norm {
            Norm::L1 => sizes.sum::<Expr>().pow(order),
            Norm::L2 if line.len() > 1 => sizes.map(|size| size.square()).sum::<Expr>().pow(order / 2),
            _ => sizes.fold(Expr::from(0), |longest, size| longest.max(size)).pow(order),
        };
        let (surplus, ray) =
            (self.function.substitute(&line) - cost * &self.multiplier, Range::between(0, Extended::Infinity));
        let piecewise = PiecewiseCache::new(&surplus, &Domain::new(vec![ray]), &[]).around(&[Ratio::ZERO], &mut 0);
        piecewise
            .is_ok_and(|(piecewise, start)| piecewise.rate(&start, &[Ratio::ONE], &Ratio::ZERO) == Extended::Infinity)
    }

    fn penalty(&self) -> Penalty {
        if self.multiplier.is_zero() {
            Penalty::none()
        } else {
            Penalty::new(&self.ground, &Ratio::ONE).times(&self.multiplier)
        }
    }
}

impl HasObjectives for Lipschitz {
    fn objectives(&self, work: &mut u64) -> Result<Objectives, Obstacle> {
        self.domain.admit_derivative(&self.function, &self.fixed)?;
        Objectives::of_slopes(&self.function, &self.domain, self.norm, &self.fixed, work)
    }
}

impl HasObjectives for Smoothness {
    fn objectives(&self, work: &mut u64) -> Result<Objectives, Obstacle> {
        self.domain.admit_derivative(&self.function, &self.fixed)?;
        Objectives::of_curvatures(&self.function, &self.domain, self.norm, &self.fixed, work)
    }
}

macro_rules! checkable {
    ($($problem:ty => $kind:literal),*) => {$(
        impl Checkable for $problem {
            const KIND: &'static str = $kind;
            type Proof = SupremumProof;

            fn check(&self, proof: &SupremumProof) -> Result<Real, Rejection> {
                self.check_supremum(proof)
            }
        }
    )*};
}

checkable!(Maximum => "maximum", Envelope => "envelope", Lipschitz => "lipschitz", Smoothness => "smoothness");
