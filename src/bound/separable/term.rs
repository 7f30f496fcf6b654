//! One term of a separable function, and its inner problem.

use std::cell::OnceCell;
use std::rc::Rc;

use super::segment::Segment;
use super::univariate::Univariate;
use crate::bound::curved::branch_and_bound::{Aim, Goal};
use crate::bound::enclosure::tape::{Tape, value_at};
use crate::bound::inner::piecewise::Piecewise;
use crate::bound::inner::prepare::Obstacle;
use crate::bound::inner::problem::InnerProblem;
use crate::bound::region::penalty::Penalty;
use crate::bound::region::slice::Slice;
use crate::expr::Expr;
use crate::number::{Interval, Ratio, Real};
use crate::problem::Order;

/// The most work spent on a term's rate of growth.
const GROWTH_WORK: u64 = 20_000;

pub struct Term {
    /// Its variables, among those of the sum.
    pub variables: Vec<usize>,
    /// The term as a function of its own variables.
    pub function: Expr,
    pub piecewise: Rc<Piecewise>,
    pub(super) table: Option<Univariate>,
    growth: OnceCell<f64>,
    tape: OnceCell<Tape>,
}

impl Term {
    /// A function of the coordinates, on a slice that moves only its own.
    pub fn new(function: &Expr, slice: Slice, variables: Vec<usize>, work: &mut u64) -> Result<Term, Obstacle> {
        let piecewise = Piecewise::new(function, slice, work)?;
        let function = piecewise.slice.restrict(function);
        let table = Univariate::new(&function, &piecewise.slice, work);
        Ok(Term { variables, function, piecewise, table, growth: OnceCell::new(), tape: OnceCell::new() })
    }

    /// Its own entries of a vector with one for each variable of the sum.
    pub fn own(&self, vector: &[Ratio]) -> Vec<Ratio> {
        self.variables.iter().map(|&variable| vector[variable].clone()).collect()
    }

    /// Whether it may grow faster than a power of the length, of at least 1.
    pub fn may_outgrow(&self, order: &Ratio) -> bool {
        let is_tame = self.piecewise.is_piecewise_affine() || (self.table.is_some() && *order >= 2);
        !is_tame && !self.piecewise.slice.is_bounded()
    }

    /// The value at a point of the sum's slice.
    pub fn at(&self, point: &[Ratio]) -> Real {
        match &self.table {
            Some(table) => table.at(&point[self.variables[0]]).into(),
            None => value_at(&self.function, &self.own(point)),
        }
    }

    fn tape(&self) -> &Tape {
        self.tape.get_or_init(|| Tape::new(&self.function))
    }

    /// For a term of one variable, segments that bound the gains of the moves with lengths between two others.
    pub(super) fn segments_between(
        &self,
        inner: &InnerProblem,
        from: f64,
        to: f64,
        work: &mut u64,
    ) -> Option<Vec<Segment>> {
        let [origin] = &inner.origin[..] else { return None };
        let room = self.piecewise.slice.walls[0].seen_from(origin);
        let segment = |(sign, room): (f64, f64)| {
            let lengths = Some(Interval::new(from, to.min(room))).filter(|lengths| lengths.is_defined())?;
            let middle = lengths.midpoint();
            let model = self.tape().model(&[Interval::from(origin) + sign * middle], &[(lengths - middle) * sign]);
            let (rate, slope) = (model.slope[0] * sign, model.slope[0].midpoint() * sign);
            let constant = model.offset - Interval::from(&inner.level) + (rate - slope) * (lengths - middle)
                - Interval::point(slope) * middle;
            let gain = if constant.is_bounded() { [constant.upper(), slope, 0.0] } else { [f64::INFINITY, 0.0, 0.0] };
            Some(Segment { variable: self.variables[0], sign, from, to: lengths.upper(), gain })
        };
        *work += 2 + self.tape().steps.len() as u64 / 4;
        Some([(1.0, room.upper()), (-1.0, -room.lower())].into_iter().filter_map(segment).collect())
    }

    /// The inner problem around a point in its own variables, unless the value there is out of range.
    ///
    /// Its level is at most that value, so its bounds hold for the true gain as well.
    pub fn around(&self, origin: Vec<Ratio>, penalty: &Penalty) -> Option<InnerProblem> {
        let level = match self.piecewise.pieces.iter().all(|piece| piece.value.polynomial.is_some()) {
            true => self.function.at(&origin).lower().finite()?.clone(),
            false => Ratio::from_f64(self.tape().range(|j| (&origin[j]).into()).lower())?,
        };
        Some(InnerProblem::new(self.piecewise.clone(), origin, level, penalty, false))
    }

    /// A guess, from a little above, at the gain for each unit of length far away. No bound relies on it.
    ///
    /// It depends on the penalty's norm and radius, which a term's caller never changes.
    pub fn growth(&self, penalty: &Penalty) -> f64 {
        let (slice, far) = (&self.piecewise.slice, 1e15 * (1.0 + penalty.unit()));
        let estimate = || {
            let cap = penalty.with(Order::INFINITE, &Ratio::from_f64(far)?);
            let inner = self.around(slice.clamp(vec![Ratio::ZERO; slice.dimension()]), &cap)?;
            let goal = Goal::new(Aim::Within { absolute: 0.0, relative: 1e-12, base: 0.0 }, GROWTH_WORK);
            Some(inner.supremum(&cap, goal, &mut 0).bound.to_f64() / far * (1.0 + 1e-11))
        };
        *self.growth.get_or_init(|| if slice.is_bounded() { 0.0 } else { estimate().unwrap_or(f64::INFINITY) })
    }
}
