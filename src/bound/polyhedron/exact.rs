//! The exact supremum of a quadratic less a penalty, on a polyhedron.
//!
//! In the l1 and max norms the best moves of all lengths lie on finitely many segments and rays, the
//! legs. At orders 1, 2 and ∞ the objective is a quadratic along each. The Euclidean norm at order 2
//! is itself a quadratic, and joins the function.

use std::cell::OnceCell;

use itertools::Itertools;

use crate::bound::algebra::polynomial::{Row, along, dot};
use crate::bound::algebra::quadratic::{Flat, Limit, Quadratic};
use crate::bound::algebra::simplex::Simplex;
use crate::bound::region::moves::{Maximizer, Ray};
use crate::bound::region::penalty::Penalty;
use crate::number::{Extended, Ratio};
use crate::problem::Norm;

/// The work that one face of a polyhedron takes.
const FACE_WORK: u64 = 12;
/// The most faces that are enumerated for one piece.
const MAX_FACES: u64 = 3000;

/// The moves `start + step · direction`, for steps from 0 to `extent`, no longer than `length + step · pace`.
struct Leg {
    start: Vec<Ratio>,
    direction: Vec<Ratio>,
    extent: Option<Ratio>,
    length: Ratio,
    pace: Ratio,
    /// The coefficients of the function in the step.
    gain: [Ratio; 3],
}

/// The supremum of a program.
pub struct Optimum {
    /// It is infinite if there is a ray.
    pub bound: Extended,
    pub maximizer: Maximizer,
    pub ray: Option<Ray>,
}

/// A quadratic on the polyhedron where some rows are nonnegative.
pub struct Program {
    value: Quadratic,
    rows: Vec<Row>,
    /// A linear form that the function depends on alone.
    form: Option<Vec<Ratio>>,
    is_bounded: bool,
    /// They depend on the penalty's norm, which a program's caller never changes.
    legs: OnceCell<Vec<Leg>>,
}

fn is_folded(penalty: &Penalty, dimension: usize) -> bool {
    penalty.norm == Norm::L2 && dimension > 1
}

/// The work that a program with so many rows would take, if it can be solved.
pub fn work(penalty: &Penalty, dimension: usize, rows: usize, has_form: bool) -> Option<u64> {
    let faces = |limits: usize| {
        let (mut term, mut sum) = (1u64, 1u64);
        for size in 1..=dimension.min(limits) {
            term = term.saturating_mul((limits + 1 - size) as u64) / size as u64;
            sum = sum.saturating_add(term);
        }
        (sum <= MAX_FACES).then(|| sum * FACE_WORK)
    };
    let order = penalty.order.exponent();
    if is_folded(penalty, dimension) {
        faces(rows + 2 * dimension).filter(|_| *order == 2 && !penalty.has_toll()).and(faces(rows)).map(|work| 8 * work)
    } else if *order != 1 && *order != 2 {
        None
    } else if has_form {
        Some(((rows + dimension + 2) * (dimension + 1) * (dimension + 1)) as u64)
    } else {
        faces(rows + if penalty.norm == Norm::L1 { 1 << dimension.min(20) } else { 2 * dimension })
    }
}

/// The least and the largest value of a linear form on a polyhedron that is not empty.
pub fn extent(rows: &[Row], form: &[Ratio]) -> [Option<Ratio>; 2] {
    [-1, 1].map(|sign: i64| {
        let mut simplex =
            Simplex::start(&rows.concat(), &form.iter().map(|rate| rate * sign).collect_vec(), Norm::L1).ok()?;
        while let Some(edge) = simplex.edge() {
            simplex.advance(&edge).then_some(())?;
        }
        Some(simplex.gain() * sign)
    })
}

impl Leg {
    fn new(value: &Quadratic, line: [Vec<Ratio>; 2], extent: Option<Ratio>, length: Ratio, pace: Ratio) -> Leg {
        let [start, direction] = line;
        Leg { gain: value.on_line(&start, &direction), start, direction, extent, length, pace }
    }

    /// The best step and its surplus, and whether the surplus is in fact unbounded. Ties go to the shortest.
    fn best(&self, penalty: &Penalty) -> Option<(Ratio, Ratio, bool)> {
        let (mut extent, [mut constant, mut slope, mut curvature]) = (self.extent.clone(), self.gain.clone());
        let (price, pace) = (&penalty.multiplier, &self.pace);
        if penalty.is_cap() {
            let room = Some(&penalty.radius - &self.length).filter(|room| !room.is_negative())?;
            extent = extent.into_iter().chain(pace.is_positive().then(|| room / pace)).min();
        } else if *penalty.order.exponent() == 1 {
            (constant, slope) = (constant - price * &self.length, slope - price * pace);
        } else {
            let (charge, on_toll) = (price * &self.length, price * &penalty.toll);
            (constant, slope) =
                (constant - (&charge + 2 * &on_toll) * &self.length, slope - 2 * (charge + on_toll) * pace);
            curvature -= &(price * pace * pace);
        }
        let step = if curvature.is_negative() {
            extent.into_iter().fold((&slope / (-2 * &curvature)).max(Ratio::ZERO), Ratio::min)
        } else if let Some(extent) = extent {
            if (&slope + &curvature * &extent).is_positive() { extent } else { Ratio::ZERO }
        } else {
            return Some((Ratio::ZERO, constant, curvature.is_positive() || slope.is_positive()));
        };
        let surplus = if step.is_zero() { constant } else { constant + (slope + curvature * &step) * &step };
        Some((step, surplus, false))
    }

    /// The gain for each unit of cost, far along a ray.
    fn rate(&self, order: &Ratio) -> Extended {
        match &self.gain {
            [_, _, curvature] if *order == 2 => (curvature / (&self.pace * &self.pace)).into(),
            [_, _, curvature] if curvature.is_positive() => Extended::Infinity,
            [_, slope, _] => (slope / &self.pace).into(),
        }
    }
}

impl Program {
    pub fn new(value: Quadratic, rows: Vec<Row>, form: Option<Vec<Ratio>>, is_bounded: bool) -> Program {
        Program { value, rows, form, is_bounded, legs: OnceCell::new() }
    }

    /// The legs along which a linear form grows fastest.
    fn path(&self, form: &[Ratio], norm: Norm, legs: &mut Vec<Leg>) -> Option<(Vec<Ratio>, Ratio)> {
        let mut simplex = Simplex::start(&self.rows.concat(), form, norm).ok()?;
        let first = (simplex.point(), simplex.length().clone());
        while let Some(edge) = simplex.edge() {
            if edge.extent().is_none_or(Ratio::is_positive) {
                let (line, length) = ([simplex.point(), simplex.direction(&edge)], simplex.length().clone());
                legs.push(Leg::new(&self.value, line, edge.extent().cloned(), length, edge.length.clone()));
            }
            if !simplex.advance(&edge) {
                break;
            }
        }
        Some(first)
    }

    /// Legs that reach each value of the form, by a shortest move; only its larger values if the function is the form.
    fn paths(&self, form: &[Ratio], norm: Norm) -> Vec<Leg> {
        let mut legs = Vec::new();
        if let Some((start, length)) = self.path(form, norm, &mut legs) {
            let falling = (!self.value.matrix.is_empty()).then(|| form.iter().map(|rate| -rate).collect_vec());
            let end =
                falling.and_then(|form| self.path(&form, norm, &mut legs)).map_or_else(|| start.clone(), |end| end.0);
            let direction = along(&end, &-Ratio::ONE, &start);
            legs.push(Leg::new(&self.value, [start, direction], Some(Ratio::ONE), length, Ratio::ZERO));
        }
        legs
    }

    /// Among the maximizers on a polytope, one on a smallest face is the only stationary point of that face.
    /// With a ball of radius t in a norm, each face gives a leg in t; without one, a point.
    fn stationary_legs(&self, value: &Quadratic, ball: Option<Norm>, work: &mut u64) -> Vec<Leg> {
        let dimension = value.dimension();
        let facets: Vec<Vec<i64>> = match ball {
            None => Vec::new(),
            Some(Norm::L1) => (0..dimension).map(|_| [-1, 1]).multi_cartesian_product().collect(),
            Some(_) => {
                let facet = |(axis, sign)| (0..dimension).map(|j| if j == axis { sign } else { 0 }).collect();
                (0..dimension).cartesian_product([-1, 1]).map(facet).collect()
            }
        };
        let facet =
            |normal: Vec<i64>| Limit { row: [0].into_iter().chain(normal).map(Ratio::from).collect(), reach: 1.into() };
        let rows = self.rows.iter().map(|row| Limit { row: row.clone(), reach: Ratio::ZERO });
        let (limits, mut legs) = (facets.into_iter().map(facet).chain(rows).collect_vec(), Vec::new());
        Flat::whole(dimension).faces(&limits, &mut |face| {
            *work += FACE_WORK;
            let Some(line) = value.summit(face) else { return };
            if let Some((from, to)) = feasible_lengths(&line, &limits) {
                let start = along(&line.start, &from, &line.direction);
                let extent = if ball.is_some() { to.map(|to| to - &from) } else { Some(Ratio::ZERO) };
                legs.push(Leg::new(value, [start, line.direction], extent, from, Ratio::ONE));
            }
        });
        legs
    }

    /// The supremum of the function less the penalty; none if no move is allowed.
    pub fn supremum(&self, penalty: &Penalty, work: &mut u64) -> Option<Optimum> {
        if is_folded(penalty, self.value.dimension()) {
            return self.folded_supremum(penalty, work);
        }
        let norm = if penalty.norm == Norm::L2 || self.value.dimension() == 0 { Norm::L1 } else { penalty.norm };
        let legs = self.legs.get_or_init(|| match &self.form {
            Some(form) => self.paths(form, norm),
            None => self.stationary_legs(&self.value, (!(self.is_bounded && penalty.is_none())).then_some(norm), work),
        });
        *work += 2 + 2 * legs.len() as u64;
        highest(legs, penalty)
    }

    fn folded_supremum(&self, penalty: &Penalty, work: &mut u64) -> Option<Optimum> {
        let value = self.value.less_square(&penalty.multiplier);
        let is_attained = self.is_bounded || value.summit(&Flat::whole(value.dimension())).is_some();
        let mut optimum =
            highest(&self.stationary_legs(&value, (!is_attained).then_some(Norm::Max), work), &Penalty::none())?;
        optimum.maximizer.cost = dot(&optimum.maximizer.offset, &optimum.maximizer.offset);
        optimum.maximizer.gain += &(&penalty.multiplier * &optimum.maximizer.cost);
        if let Some(ray) = &mut optimum.ray {
            let [_, _, curvature] = self.value.on_line(&ray.start, &ray.direction);
            ray.rate = (curvature / dot(&ray.direction, &ray.direction)).into();
        }
        Some(optimum)
    }
}

/// The interval of the t ≥ 0 at which a line meets all the limits.
fn feasible_lengths(line: &Flat, limits: &[Limit]) -> Option<(Ratio, Option<Ratio>)> {
    let (mut from, mut to) = (Ratio::ZERO, None::<Ratio>);
    for (constant, rate) in limits.iter().map(|limit| limit.on(line)) {
        match (constant.is_negative(), rate.is_positive()) {
            (true, false) => return None,
            (true, true) => from = from.max(-constant / rate),
            (false, _) if rate.is_negative() => to = to.into_iter().chain([-constant / rate]).min(),
            (false, _) => {}
        }
    }
    to.as_ref().is_none_or(|to| from <= *to).then_some((from, to))
}

fn highest(legs: &[Leg], penalty: &Penalty) -> Option<Optimum> {
    let (order, bests) = (penalty.order.exponent(), legs.iter().filter_map(|leg| Some((leg, leg.best(penalty)?))));
    let bests = bests.collect_vec();
    let endless = bests.iter().filter(|(_, best)| best.2).map(|(leg, _)| (leg, leg.rate(order)));
    let ray = endless.max_by(|a, b| a.1.cmp(&b.1));
    let ray = ray.map(|(leg, rate)| Ray { start: leg.start.clone(), direction: leg.direction.clone(), rate });
    let tops = bests.iter().max_set_by_key(|(_, best)| &best.1);
    let lengths =
        tops.into_iter().map(|(leg, (step, surplus, _))| (&leg.length + &leg.pace * step, leg, step, surplus));
    let (length, leg, step, surplus) = lengths.min_by(|a, b| a.0.cmp(&b.0))?;
    let cost = if *order == 2 { (&length + 2 * &penalty.toll) * &length } else { length };
    let gain = surplus + &penalty.multiplier * &cost;
    let maximizer =
        Maximizer { offset: along(&leg.start, step, &leg.direction), cost, gain, piece: None, branch: None };
    Some(Optimum { bound: if ray.is_some() { Extended::Infinity } else { surplus.into() }, maximizer, ray })
}
