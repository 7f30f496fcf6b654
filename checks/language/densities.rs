//! The uniform and the normal law: their draws, and means under them.
//!
//! A mean is enclosed cell by cell. Where the function is twice differentiable on a cell, the midpoint rule is
//! corrected by an enclosure of its second derivatives; elsewhere the function's own enclosure is used.

use std::collections::BinaryHeap;

use itertools::Itertools;
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_distr::StandardNormal;
use rand_pcg::Pcg64;

use super::evaluate::{Evaluated, Evaluator, NO_FORMULA, Slot, undefined};
use super::terms::Binder;
use super::value::Event;
use crate::expr::syntax::{Sign, Syntax};
use crate::expr::{Expr, Unary};
use crate::number::{Extended, Interval, Ratio, Real};
use crate::problem::Point;
use crate::problem::continuous::{Domain, Range};

/// The most cells that are split for one mean, and the relative width at which that stops sooner.
const MAX_SPLITS: usize = 1500;
const TOLERANCE: f64 = 2e-5;
/// The normal law is integrated out to the first number of deviations, and its tails are bounded out to the second.
const DEVIATIONS: f64 = 12.0;
const FARTHEST: f64 = 38.0;
/// The least error of such a mean. It is more than rounding, so that a tail probability does not tie with 0.
const LEAST_ERROR: f64 = 1e-25;
/// A draw this many deviations out, or this near an end, shows what a rare one could do.
const RARE_DEVIATIONS: i64 = 8;
const RARE_BITS: isize = 40;
/// The bits of a drawn coordinate.
const DRAW_BITS: isize = 24;

/// A law with independent coordinates.
pub enum Density {
    Uniform,
    Normal { mean: Real, deviation: Real },
}

impl Density {
    pub fn draw(&self, domain: &Domain, rng: &mut Pcg64) -> Point {
        let coordinate = |range: &Range| match (self, range) {
            (Density::Normal { mean, deviation }, _) => {
                let standard = rng.sample::<f64, _>(StandardNormal) * f64::from(1 << DRAW_BITS);
                let value = mean + deviation * Ratio::dyadic(standard as i64, -DRAW_BITS);
                value.exact().cloned().or(value.midpoint().map(|middle| middle.round_down(60))).unwrap_or_default()
            }
            (_, Range::Labels(labels)) => labels.choose(rng).cloned().unwrap_or_default(),
            _ => {
                let [lower, upper] =
                    [range.lower(), range.upper()].map(|end| end.finite().cloned().unwrap_or_default());
                (upper - &lower) * Ratio::dyadic(2 * rng.random_range(0..1_i64 << DRAW_BITS) + 1, -DRAW_BITS - 1)
                    + lower
            }
        };
        domain.ranges.iter().map(coordinate).collect()
    }

    /// A rare point: far below the others in every coordinate, or with a positive sign far above.
    pub fn extreme(&self, domain: &Domain, sign: i64) -> Point {
        let coordinate = |range: &Range| {
            let [lower, upper] = [range.lower(), range.upper()].map(|end| end.finite().cloned().unwrap_or_default());
            let inset = if let Range::Labels(_) = range {
                Ratio::ZERO
            } else {
                (&upper - &lower) * Ratio::dyadic(1, -RARE_BITS)
            };
            match self {
                Density::Normal { mean, deviation } => {
                    (mean + deviation * (RARE_DEVIATIONS * sign)).midpoint().unwrap_or_default()
                }
                Density::Uniform if sign > 0 => upper - inset,
                Density::Uniform => lower + inset,
            }
        };
        domain.ranges.iter().map(coordinate).collect()
    }
}

/// A function with its first and second derivatives, the latter by pairs of coordinates.
struct Integrand {
    function: Expr,
    slopes: Vec<Expr>,
    curvatures: Vec<([usize; 2], Expr)>,
}

impl Integrand {
    fn new(function: Expr, dimension: usize) -> Integrand {
        let slopes = (0..dimension).map(|axis| function.derivative(axis)).collect_vec();
        let pairs = (0..dimension).flat_map(|first| (first..dimension).map(move |second| [first, second]));
        let curvatures = pairs.map(|pair| (pair, slopes[pair[0]].derivative(pair[1])));
        Integrand { curvatures: curvatures.filter(|(_, term)| *term != Expr::from(0)).collect(), function, slopes }
    }

    fn size(&self) -> usize {
        self.slopes.iter().chain(self.curvatures.iter().map(|(_, term)| term)).map(Expr::size).sum::<usize>()
            + 2 * self.function.size()
    }
}

/// A box with its share of the mass, and an enclosure of the function's mean on it.
struct Cell {
    sides: Vec<Interval>,
    share: f64,
    mean: Interval,
}

impl Evaluator<'_, '_> {
    /// The law that a term names, if it has a density.
    pub fn density(&mut self, written: &Syntax) -> Evaluated<Option<Density>> {
        let law = self.assertion.resolved(written);
        let is_normal = self.assertion.binder(law) == Some(Binder::Normal);
        if !is_normal && !self.assertion.is_uniform(law) {
            return Ok(None);
        }
        self.ensure_no_replay(law)?;
        let mut ends = self.space.domain.ranges.iter().flat_map(|range| [range.lower(), range.upper()]);
        if !ends.all(|end| end.finite().is_none() == is_normal) {
            return Err(undefined("`uniform` needs a bounded domain, and `normal` the whole space"));
        } else if !self.space.extras.cuts.is_empty() {
            return Err(self.out_of_reach("a continuous law cannot be cut by `support`. Try a box"));
        } else if !is_normal {
            return Ok(Some(Density::Uniform));
        }
        let (mean, deviation) = (self.number(&law.children()[0])?, self.number(&law.children()[1])?);
        match mean.is_finite() && deviation.is_finite() && Real::ZERO.is_below(&deviation) {
            true => Ok(Some(Density::Normal { mean, deviation })),
            false => Err(undefined("a normal law needs a finite mean and a positive deviation")),
        }
    }

    /// The mean of a function.
    pub fn integral(&mut self, function: &Expr, density: &Density) -> Evaluated<Real> {
        let (function, dimension) = (self.spelled_out(function)?, self.dimension());
        let Density::Normal { mean, deviation } = density else {
            let sides = |range: &Range| match range {
                Range::Labels(labels) => labels.iter().map(Interval::from).collect_vec(),
                _ => vec![Interval::from(&Real::between(range.lower(), range.upper()))],
            };
            let boxes =
                self.space.domain.ranges.iter().map(sides).multi_cartesian_product().take(MAX_SPLITS + 1).collect_vec();
            if boxes.len() > MAX_SPLITS {
                return Err(self.out_of_reach("its domain has too many labels. Try fewer"));
            }
            return Ok(self.mean_on(&Integrand::new(function, dimension), boxes)?.into());
        };
        let (center, spread) = (Interval::from(mean), Interval::from(deviation));
        // A function whose second derivatives are constant needs no cells.
        let (plain, whole) = (
            Integrand::new(function.clone(), dimension),
            Real::between(Extended::NegativeInfinity, Extended::Infinity),
        );
        if let Some(curvatures) = self.curvatures_on(&plain, &vec![Interval::from(&whole); dimension])?
            && curvatures.iter().all(|value| value.is_bounded() && value.width() <= 1e-9 * value.magnitude())
        {
            let diagonal = plain.curvatures.iter().zip(curvatures).filter(|(([first, second], _), _)| first == second);
            let trace: Interval = diagonal.map(|(_, value)| value).sum();
            return Ok((self.on_box(&function, &vec![center; dimension])? + trace * spread.square() * 0.5).into());
        }
        let (mean, deviation) = (self.term(mean.clone())?, self.term(deviation.clone())?);
        let squares: Expr = (0..dimension).map(|axis| ((Expr::coordinate(axis) - &mean) / &deviation).square()).sum();
        let weighted = Integrand::new(function * Expr::unary(Unary::Exp, &(-squares / 2)), dimension);
        let side = center + spread * Interval::new(-DEVIATIONS, DEVIATIONS);
        let volume = (Interval::point(side.upper()) - side.lower()) / spread / std::f64::consts::TAU.sqrt();
        let value = self.mean_on(&weighted, vec![vec![side; dimension]])? * volume.powi(dimension as i32);
        // The tails are bounded slab by slab, as far out as a float can tell the density from 0.
        let (mut error, reach) = (1e-14 * value.magnitude() + LEAST_ERROR, Interval::new(-FARTHEST, FARTHEST));
        let slabs = (DEVIATIONS as i32..FARTHEST as i32).flat_map(|start| [start, -start - 1].map(f64::from));
        for (axis, start) in (0..dimension).cartesian_product(slabs.collect_vec()) {
            let mut slab = vec![center + spread * reach; dimension];
            slab[axis] = center + spread * Interval::new(start, start + 1.0);
            error += self.on_box(&weighted.function, &slab)?.magnitude() * FARTHEST.powi(dimension as i32 - 1);
        }
        match error.is_finite() {
            true => Ok((value + Interval::new(-error, error)).into()),
            false => Err(self.out_of_reach("its function is large far out in the tails. Try narrower ranges")),
        }
    }

    /// The mean of a function over boxes of equal mass.
    fn mean_on(&mut self, integrand: &Integrand, boxes: Vec<Vec<Interval>>) -> Evaluated<Interval> {
        let (count, mut cells, mut open) = (boxes.len() as f64, Vec::<Cell>::new(), BinaryHeap::new());
        let (mut pending, widths) = (boxes.iter().cloned().map(|sides| (sides, 1.0)).collect_vec(), &boxes[0]);
        let total = |cells: &[Cell]| cells.iter().map(|cell| cell.mean * cell.share).sum::<Interval>() / count;
        for split in 0..MAX_SPLITS {
            for (sides, share) in pending.drain(..) {
                let mean = self.on_cell(integrand, &sides)?;
                // The bits of a positive float are in its order.
                open.push(((share * mean.width()).abs().to_bits(), cells.len()));
                cells.push(Cell { sides, share, mean });
            }
            let is_narrow = |sum: Interval| sum.is_bounded() && sum.width() <= TOLERANCE * sum.magnitude();
            if split.is_multiple_of(16) && is_narrow(total(&cells)) || split + 1 == MAX_SPLITS {
                break;
            }
            let Some((_, widest)) = open.pop() else { break };
            let cell = &mut cells[widest];
            let axes = (0..cell.sides.len()).filter(|axis| {
                self.depends_on(&integrand.function, *axis)
                    && cell.sides[*axis].width() > 1e-13 * widths[*axis].magnitude()
            });
            let relative = |axis: &usize| cell.sides[*axis].width() / widths[*axis].width();
            let Some(axis) = axes.max_by(|a, b| relative(a).total_cmp(&relative(b))) else { break };
            let side = cell.sides[axis];
            for half in [Interval::new(side.lower(), side.midpoint()), Interval::new(side.midpoint(), side.upper())] {
                let mut sides = cell.sides.clone();
                sides[axis] = half;
                pending.push((sides, cell.share / 2.0));
            }
            (cell.share, cell.mean) = (0.0, Interval::ZERO);
        }
        // Halving in floats is not exact, so each share is a little off.
        let error = 1e-13 * cells.iter().map(|cell| cell.share * cell.mean.magnitude()).sum::<f64>();
        Some(total(&cells) + Interval::new(-error, error))
            .filter(|sum| sum.is_defined())
            .ok_or_else(|| undefined("a function may be undefined somewhere on the domain"))
    }

    /// Whether a function changes with a coordinate, be it only through an indicator.
    fn depends_on(&self, function: &Expr, axis: usize) -> bool {
        let in_event = |slot: &Slot| matches!(slot, Slot::Indicator(event) if event.sides().iter().any(|side| self.depends_on(side, axis)));
        function.uses(axis) || self.slots_of(function).any(|(_, slot)| in_event(slot))
    }

    fn on_cell(&mut self, integrand: &Integrand, sides: &[Interval]) -> Evaluated<Interval> {
        self.charge(1 + integrand.size() as u64 / 16);
        let range = self.on_box(&integrand.function, sides)?;
        let Some(curvatures) = self.curvatures_on(integrand, sides)? else { return Ok(range) };
        let middle = sides.iter().map(|side| Interval::point(side.midpoint())).collect_vec();
        let corrections = integrand.curvatures.iter().zip(curvatures).map(|(([first, second], _), value)| {
            let area = sides[*first].width() * sides[*second].width();
            if first == second { value * area / 24.0 } else { Interval::new(-1.0, 1.0) * value.width() * area / 32.0 }
        });
        let corrected = corrections.sum::<Interval>() + self.on_box(&integrand.function, &middle)?;
        Ok(corrected.intersect(range).unwrap_or(range))
    }

    /// The second derivatives on a box, if they exist there and each indicator is constant.
    fn curvatures_on(&mut self, integrand: &Integrand, sides: &[Interval]) -> Evaluated<Option<Vec<Interval>>> {
        let point = self.enclosures(&integrand.function, sides)?;
        let is_constant =
            |(index, slot): (usize, &Slot)| matches!(slot, Slot::Number(_)) || point[index].width() == 0.0;
        let is_smooth = self.slots_of(&integrand.function).all(is_constant)
            && integrand.slopes.iter().all(|slope| slope.eval(&point).is_defined());
        let curvatures = || integrand.curvatures.iter().map(|(_, term)| term.eval(&point)).collect_vec();
        Ok(is_smooth.then(curvatures).filter(|all| all.iter().all(|value| value.is_defined())))
    }

    fn on_box(&mut self, function: &Expr, sides: &[Interval]) -> Evaluated<Interval> {
        Ok(function.eval(&self.enclosures(function, sides)?))
    }

    /// The coordinates and a function's slots on a box.
    fn enclosures(&mut self, function: &Expr, sides: &[Interval]) -> Evaluated<Vec<Interval>> {
        let mut point = sides.to_vec();
        point.resize(function.dimension().max(sides.len()), Interval::ZERO);
        for (index, slot) in self.slots_of(function).map(|(index, slot)| (index, slot.clone())).collect_vec() {
            point[index] = match slot {
                Slot::Number(value) => Interval::from(&value),
                Slot::Indicator(event) => self.indicator_on(&event, sides)?,
                _ => return Err(self.out_of_reach(NO_FORMULA)),
            };
        }
        Ok(point)
    }

    /// The values of an indicator on a box.
    fn indicator_on(&mut self, event: &Event, sides: &[Interval]) -> Evaluated<Interval> {
        Ok(match event {
            Event::Not(inner) => Interval::ONE - self.indicator_on(inner, sides)?,
            Event::Join(is_either, pair) => {
                let (first, second) = (self.indicator_on(&pair[0], sides)?, self.indicator_on(&pair[1], sides)?);
                if *is_either { first.max(second) } else { first.min(second) }
            }
            Event::Compare(left, relation, right) => {
                let difference = self.on_box(&(left - right), sides)?;
                let holds = |sign: f64| match relation {
                    Sign::Less => sign < 0.0,
                    Sign::AtMost => sign <= 0.0,
                    Sign::Equal => sign == 0.0,
                    Sign::AtLeast => sign >= 0.0,
                    Sign::Greater => sign > 0.0,
                };
                let signs =
                    [difference.lower(), difference.upper()].into_iter().chain(difference.contains(0.0).then_some(0.0));
                match signs.map(holds).all_equal_value() {
                    Ok(holds) if difference.is_defined() => Interval::point(f64::from(holds)),
                    _ => Interval::new(0.0, 1.0),
                }
            }
        })
    }
}
