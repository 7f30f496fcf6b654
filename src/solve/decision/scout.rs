//! Looks in floats for destinations that beat the master's, which saves most calls of the certified solver.
//!
//! From a few starts it takes the best move for the loss's tangent, and does so again from where that ends. It may miss
//! the best destination, and it does not go where the domain is cut or the loss has indicators.

use std::collections::HashMap;

use itertools::{Itertools, izip};

use super::hessian::dot;
use super::master::Master;
use super::smooth::Smooth;
use crate::certificate::decision::form::Form;
use crate::expr::Expr;
use crate::number::{Extended, Interval, Ratio};
use crate::problem::continuous::Range;
use crate::problem::decision::DecisionProblem;
use crate::problem::{Norm, Point};

/// At order 1, how far mass goes in place of infinitely far, as a multiple of the size of the data.
const FAR: f64 = (1u64 << 32) as f64;
/// The most combinations of priced labels that are tried.
const MAX_LABELINGS: usize = 16;
/// The moves of one kind that are kept in a round could spend the budget so many times.
const SURPLUS: f64 = 4.0;

/// A coordinate that can move along an interval.
struct Axis {
    index: usize,
    scale: f64,
    ends: [f64; 2],
}

/// A destination for the master's atom of some index, in floats.
struct Find {
    index: usize,
    /// The labeling, and the axis of a move along only one.
    kind: (usize, Option<usize>),
    end: Vec<f64>,
    /// The cost in units of the budget, and by how much it beats the atom's alternatives.
    cost: f64,
    surplus: f64,
}

pub struct Scout<'a> {
    problem: &'a DecisionProblem,
    /// The loss as a function of the axes.
    form: Form<Expr>,
    axes: Vec<Axis>,
    /// The values of the priced labels, each with its coordinate.
    labelings: Vec<Vec<(usize, Ratio)>>,
    radius: f64,
    /// The order; ∞ also while there is no price yet.
    order: f64,
    /// The longest move.
    reach: f64,
    /// A gradient that was not 0, for the atoms at which the loss is flat.
    hint: Vec<f64>,
    round: usize,
}

/// One atom, with one labeling.
struct Outset<'a> {
    from: &'a [f64],
    toll: f64,
    /// The price of the whole budget, in the units of the loss.
    price: f64,
}

impl<'a> Scout<'a> {
    pub fn new(problem: &'a DecisionProblem) -> Option<Scout<'a>> {
        let (base, extras) = (&problem.worst.base, &problem.worst.extras);
        let mut coordinates = vec![None; base.domain.dimension() + problem.ranges.dimension()];
        let (mut axes, mut labels) = (Vec::new(), Vec::new());
        for (index, range) in base.domain.ranges.iter().enumerate().filter(|(at, _)| !base.ground.fixed.contains(at)) {
            match range {
                Range::Labels(values) if extras.metric.is_priced(index) => {
                    labels.push(values.iter().map(|value| (index, value.clone())).collect_vec());
                }
                Range::Labels(_) => {}
                Range::Interval { lower, upper } => {
                    coordinates[index] = Some(Form::variable(axes.len()));
                    let (scale, ends) = (extras.metric.scale(index).to_f64(), [lower.to_f64(), upper.to_f64()]);
                    axes.push(Axis { index, scale, ends });
                }
            }
        }
        (extras.cuts.is_empty() && extras.events.is_empty() && base.radius.is_positive()).then_some(())?;
        let (radius, order) = (base.radius.to_f64(), base.ground.order.finite().map_or(f64::INFINITY, Ratio::to_f64));
        let sizes = base
            .sample
            .points()
            .iter()
            .flat_map(|point| axes.iter().map(|axis| axis.scale * point[axis.index].to_f64().abs()));
        Some(Scout {
            problem,
            form: Form::new(&base.loss, &coordinates),
            labelings: labels.into_iter().multi_cartesian_product().take(MAX_LABELINGS).collect(),
            reach: if order == 1.0 { FAR * sizes.fold(radius, f64::max) } else { 2.0 * radius },
            hint: vec![1.0; axes.len()],
            axes,
            radius,
            order,
            round: 0,
        })
    }

    fn length(&self, from: &[f64], to: &[f64]) -> f64 {
        let parts = izip!(&self.axes, from, to).map(|(axis, from, to)| axis.scale * (to - from).abs());
        match self.problem.worst.base.ground.norm {
            Norm::L1 => parts.sum(),
            Norm::L2 => parts.map(|part| part * part).sum::<f64>().sqrt(),
            Norm::Max => parts.fold(0.0, f64::max),
        }
    }

    /// The cost of a move in units of the budget.
    fn cost(&self, outset: &Outset, to: &[f64]) -> f64 {
        match ((self.length(outset.from, to) + outset.toll) / self.radius, self.order) {
            (distance, f64::INFINITY) => {
                if distance <= 1.0 {
                    0.0
                } else {
                    f64::INFINITY
                }
            }
            (distance, 1.0) => distance,
            (distance, order) => libm::pow(distance, order),
        }
    }

    /// The length up to which it pays to go on, at a rate of gain.
    fn wanted(&self, outset: &Outset, rate: f64) -> f64 {
        let advantage = rate * self.radius / (outset.price * self.order);
        let distance = match self.order {
            f64::INFINITY => (1.0 - 1e-11) * self.radius,
            1.0 => {
                if advantage > 1.0 {
                    f64::INFINITY
                } else {
                    0.0
                }
            }
            order => self.radius * libm::pow(advantage, 1.0 / (order - 1.0)),
        };
        if rate > 0.0 { (distance - outset.toll).min(self.reach).max(0.0) } else { 0.0 }
    }

    /// The end of the best move for a linear loss.
    fn best_move(&self, outset: &Outset, gradient: &[f64]) -> Vec<f64> {
        let rates = izip!(&self.axes, gradient).map(|(axis, slope)| slope.abs() / axis.scale).collect_vec();
        let wall = |at: usize| self.axes[at].ends[usize::from(gradient[at] > 0.0)];
        let room = |at: usize| self.axes[at].scale * (wall(at) - outset.from[at]).abs();
        let end = |length: &dyn Fn(usize) -> f64| {
            let along = |at: usize| match length(at) {
                length if rates[at] == 0.0 || length == 0.0 => outset.from[at],
                length if length >= room(at) => wall(at),
                length => outset.from[at] + length.copysign(gradient[at]) / self.axes[at].scale,
            };
            (0..rates.len()).map(along).collect_vec()
        };
        match self.problem.worst.base.ground.norm {
            Norm::L1 => {
                let (mut lengths, mut used) = (vec![0.0; rates.len()], 0.0);
                let paying = (0..rates.len()).filter(|&at| self.wanted(outset, rates[at]) > 0.0);
                for at in paying.sorted_by(|&a, &b| rates[b].total_cmp(&rates[a])) {
                    lengths[at] = (self.wanted(outset, rates[at]) - used).max(0.0).min(room(at));
                    used += lengths[at];
                }
                end(&|at| lengths[at])
            }
            Norm::Max => {
                let (mut rate, mut length) = (rates.iter().sum::<f64>(), 0f64);
                for at in (0..rates.len()).sorted_by(|&a, &b| room(a).total_cmp(&room(b))) {
                    length = length.max(self.wanted(outset, rate).min(room(at)));
                    rate -= rates[at];
                }
                end(&|_| length)
            }
            Norm::L2 => {
                // The move is a multiple of the gradient, cut off at the walls, and gains its length over that multiple.
                let steepness = dot(&rates, &rates).sqrt().max(f64::MIN_POSITIVE);
                let mut multiple = self.wanted(outset, steepness) / steepness;
                if (0..rates.len()).any(|at| multiple * rates[at] > room(at)) {
                    let mut bracket = [self.radius / steepness / FAR, self.reach / steepness * 1e6];
                    for _ in 0..48 {
                        let middle = bracket[0].sqrt() * bracket[1].sqrt();
                        let parts = (0..rates.len()).map(|at| room(at).min(middle * rates[at]));
                        let length = parts.map(|part| part * part).sum::<f64>().sqrt();
                        bracket[usize::from(length >= self.wanted(outset, length / middle))] = middle;
                    }
                    multiple = bracket[0];
                }
                end(&|at| multiple * rates[at])
            }
        }
    }

    /// The best end that some climbs reach, with its loss less the price of getting there.
    fn climb(&mut self, loss: &mut Smooth, outset: &Outset, known: Option<&[f64]>) -> (f64, Vec<f64>) {
        let (mut best, mut seen) = ((f64::NEG_INFINITY, outset.from.to_vec()), Vec::<Vec<f64>>::new());
        let free = Outset { price: 0.0, ..*outset };
        for start in 0..4 {
            let mut end = match (start, known) {
                (0, _) => outset.from.to_vec(),
                (1, Some(known)) => known.to_vec(),
                (1, None) => continue,
                _ => self.best_move(&free, &self.hint.iter().map(|x| if start == 2 { *x } else { -x }).collect_vec()),
            };
            for _ in 0..6 {
                if seen.contains(&end) {
                    break;
                }
                let net = loss.evaluate(&end, 0.0) - outset.price * self.cost(outset, &end);
                let mut gradient = vec![0.0; end.len()];
                loss.add_gradient(1.0, &mut gradient);
                if net > best.0 {
                    best = (net, end.clone());
                }
                if !dot(&gradient, &gradient).is_normal() {
                    break;
                }
                seen.push(std::mem::replace(&mut end, self.best_move(outset, &gradient)));
                if start == 0 {
                    self.hint = gradient;
                }
            }
        }
        best
    }

    /// The length of the move on which an atom of some weight spends the whole budget.
    fn whole_budget(&self, weight: f64) -> f64 {
        self.radius * libm::pow(weight, -1.0 / self.order)
    }

    fn moving(&self, point: &[Ratio]) -> Vec<f64> {
        self.axes.iter().map(|axis| point[axis.index].to_f64()).collect()
    }

    /// The destinations that beat those of the master at its point, which must have been evaluated last.
    fn search(&mut self, master: &Master) -> Vec<Find> {
        let (worst, count) = (&self.problem.worst, master.cell.len());
        // Above order 1 there is no price until some moves are known, so the first ones go as far as they may.
        let price = if self.round == 0 && self.order > 1.0 { 0.0 } else { master.point[count] * master.share };
        let (mut finds, mut losses) = (Vec::new(), HashMap::new());
        for (index, atom) in master.atoms.iter().enumerate() {
            let point = &worst.base.sample.points()[atom.atom];
            let moved = atom.alternatives.iter().filter(|choice| choice.to.is_some());
            let known = moved
                .max_by(|a, b| a.function.value.total_cmp(&b.function.value))
                .and_then(|choice| choice.to.as_ref());
            let (from, known) = (self.moving(point), known.map(|to| self.moving(to)));
            for labeling in 0..self.labelings.len() {
                let mut held = point.clone();
                self.labelings[labeling].iter().for_each(|(axis, label)| held[*axis] = label.clone());
                let outset = Outset { from: &from, toll: worst.extras.metric.toll(point, &held).to_f64(), price };
                self.axes.iter().for_each(|axis| held[axis.index] = Ratio::ZERO);
                let loss = losses.entry(held).or_insert_with_key(|held| {
                    let values =
                        held.iter().map(Ratio::to_f64).chain(master.point[..count].iter().copied()).collect_vec();
                    Smooth::new(&self.form.map(&|factor| Interval::point(factor.eval(&values))), 1.0)
                });
                let (_, mut end) = self.climb(loss, &outset, known.as_deref());
                let axis = self.single_axis(loss, &outset, index + self.round, &mut end);
                let cost = self.cost(&outset, &end);
                let value = (loss.evaluate(&end, 0.0) - price * cost - master.point[count + 1]) / master.share;
                let surplus = value - atom.highest();
                if surplus > 1e-3 * master.blur + 1e-14 * value.abs() && surplus.is_finite() {
                    finds.push(Find { index, kind: (labeling, axis), end, cost, surplus });
                }
            }
        }
        finds
    }

    /// In the l1 norm at order 1 the optimum spreads its moves over the axes that tie. So most atoms take turns at
    /// going along just one of the axes that pay.
    fn single_axis(&self, loss: &mut Smooth, outset: &Outset, turn: usize, end: &mut Vec<f64>) -> Option<usize> {
        let is_spread = self.problem.worst.base.ground.norm == Norm::L1 && self.order == 1.0;
        (is_spread && !turn.is_multiple_of(4) && end != outset.from).then_some(())?;
        let mut gradient = vec![0.0; end.len()];
        loss.evaluate(end, 0.0);
        loss.add_gradient(1.0, &mut gradient);
        let paying =
            izip!(&self.axes, &gradient).positions(|(axis, slope)| self.wanted(outset, slope.abs() / axis.scale) > 0.0);
        let paying = paying.collect_vec();
        let axis = paying[(turn - turn / 4).checked_rem(paying.len())?];
        gradient.iter_mut().enumerate().filter(|(at, _)| *at != axis).for_each(|(_, slope)| *slope = 0.0);
        *end = self.best_move(outset, &gradient);
        Some(axis)
    }

    /// The best of the finds, as exact points, each with the index of its atom in the master.
    pub fn propose(&mut self, master: &mut Master) -> Vec<(usize, Point)> {
        let mut finds = self.search(master);
        master.work += (master.atoms.len() * self.labelings.len()) as u64 * (2 + self.form.work());
        self.round += 1;
        finds.sort_by(|a, b| (b.surplus / b.cost).total_cmp(&(a.surplus / a.cost)));
        let (base, mut spent, mut points) = (&self.problem.worst.base, HashMap::new(), Vec::new());
        for Find { index, kind, end, cost, .. } in finds {
            let spent = spent.entry(kind).or_insert(0.0);
            if *spent > SURPLUS && self.order == 1.0 {
                continue;
            }
            *spent += master.atoms[index].weight * cost;
            let mut point = base.sample.points()[master.atoms[index].atom].clone();
            if self.order > 1.0 {
                let longest = 2.0 * self.whole_budget(master.atoms[index].weight);
                self.reach = self.reach.max(longest.min(4.0 * self.length(&self.moving(&point), &end)));
            }
            self.labelings[kind.0].iter().for_each(|(axis, label)| point[*axis] = label.clone());
            points.push((index, self.moved(point, end)));
        }
        points
    }

    /// A move each way along each axis, by atoms in turn. They make the master feel every variable that the worst case
    /// does, which a small sample may not.
    pub fn probes(&self, master: &Master) -> Vec<(usize, Point)> {
        let probe = |(turn, (axis, sign)): (usize, (usize, f64))| {
            let index = turn % master.atoms.len();
            let point = self.problem.worst.base.sample.points()[master.atoms[index].atom].clone();
            let length =
                if self.order == 1.0 { self.reach } else { 0.99 * self.whole_budget(master.atoms[index].weight) };
            let (mut end, Axis { scale, ends, .. }) = (self.moving(&point), &self.axes[axis]);
            end[axis] = (end[axis] + sign * length / scale).max(ends[0]).min(ends[1]);
            (index, self.moved(point, end))
        };
        (0..self.axes.len()).cartesian_product([-1.0, 1.0]).enumerate().map(probe).collect()
    }

    /// A point with its axes at some floats, each of which stands for a wall or for its own value if it is nearest.
    fn moved(&self, mut point: Point, end: Vec<f64>) -> Point {
        for (axis, end) in izip!(&self.axes, end).filter(|(_, end)| end.is_finite()) {
            let range = &self.problem.worst.base.domain.ranges[axis.index];
            let walls = [range.lower(), range.upper()];
            let wall = walls.iter().filter_map(Extended::finite).find(|wall| wall.to_f64() == end);
            if end != point[axis.index].to_f64() {
                point[axis.index] = wall.cloned().or_else(|| Ratio::from_f64(end)).unwrap_or_default();
            }
        }
        point
    }
}
