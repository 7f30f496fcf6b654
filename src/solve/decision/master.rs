//! The problem in which each atom has only a few destinations, solved in floats by a barrier method.
//!
//! It minimizes λ + t + Σ pᵢ maxⱼ ((lossᵢⱼ(w) − t) / share − λ cᵢⱼ) over the decision w, a price λ ≥ 0 and a
//! threshold t, with costs c in units of the budget. For a tail, each maximum also has the alternative 0; for the mean,
//! t is 0. Each maximum is smoothed by a barrier of weight μ, so Newton's system has the size of the decision, however
//! large the sample is. A constraint is one more maximum, of 0 and a steep multiple of its excess, so it needs no point
//! strictly inside.

use itertools::{Itertools, izip};

use super::hessian::{Cholesky, Hessian, dot};
use super::maximum::{Alternative, CAUTION, Maximum};
use super::smooth::{Smooth, shape};
use crate::certificate::decision::form::Loss;
use crate::number::Interval;
use crate::problem::Point;

/// How far a wall that stands in for an infinite end is from the start, at first.
const FIRST_REACH: f64 = 1e3;
/// How far a decision may run along an unbounded range.
pub const MAX_REACH: f64 = 1e12;

/// An end of a variable's range.
struct Wall {
    axis: usize,
    /// 1 for a lower end, and −1 for an upper.
    sign: f64,
    at: f64,
    /// The point from which it moves out, if the true end is infinite.
    anchor: Option<f64>,
    dual: f64,
}

impl Wall {
    fn room(&self, point: &[f64]) -> f64 {
        self.sign * (point[self.axis] - self.at)
    }
}

pub struct Master<'a> {
    pub loss: &'a Loss<'a>,
    pub cell: Vec<Interval>,
    pub atoms: Vec<Maximum>,
    pub rows: Vec<Maximum>,
    /// What each constraint's excess is multiplied by.
    pub steepness: Vec<f64>,
    walls: Vec<Wall>,
    /// The variables that keep their values.
    pinned: Vec<usize>,
    /// The decision, then λ, then t.
    pub point: Vec<f64>,
    /// The μ of the atoms.
    pub blur: f64,
    /// The weight of a wall or a constraint, beside the atoms' total of 1.
    lightness: f64,
    /// The share of the budget that is spent. The rest is a margin for rounding.
    pub budget: f64,
    pub share: f64,
    /// About how much the loss changes over a unit step from the start, or how large it is.
    pub size: f64,
    /// Whether the loss is convex at every destination so far.
    pub is_convex: bool,
    pub work: u64,
}

/// The point of a range that is nearest to 0 and a little inside.
pub fn inside(range: Interval) -> f64 {
    let margin = |end: f64| (range.width() / 2.0).min(1f64.max(1e-6 * end.abs().min(f64::MAX)));
    0f64.max(range.lower() + margin(range.lower())).min(range.upper() - margin(range.upper()))
}

impl<'a> Master<'a> {
    pub fn new(loss: &'a Loss<'a>, budget: f64) -> Master<'a> {
        let (problem, cell) = (loss.problem, loss.problem.whole_cell());
        let (count, share) = (cell.len(), problem.counted().to_f64());
        let mut master = Master {
            loss,
            point: cell.iter().map(|&range| inside(range)).chain([0.0, 0.0]).collect(),
            lightness: 1.0 / (count + problem.constraints.len() + 1) as f64,
            pinned: if share < 1.0 { Vec::new() } else { vec![count + 1] },
            walls: vec![Wall { axis: count, sign: 1.0, at: 0.0, anchor: None, dual: 0.0 }],
            cell,
            atoms: Vec::new(),
            rows: Vec::new(),
            steepness: Vec::new(),
            blur: 0.0,
            budget,
            share,
            size: 0.0,
            is_convex: true,
            work: 0,
        };
        for (atom, weight) in problem.worst.base.sample.weights().iter().enumerate().filter(|(_, p)| p.is_positive()) {
            let rest = (share < 1.0).then(Alternative::default);
            let alternatives = rest.into_iter().chain([master.alternative(atom, None, 0.0)]).collect();
            master.atoms.push(Maximum { atom, weight: weight.to_f64(), alternatives });
        }
        master.add_walls();
        master.measure();
        master
    }

    fn add_walls(&mut self) {
        for (axis, (range, &start)) in izip!(&self.cell, &self.point).enumerate() {
            if range.width() <= 1e-14 * range.magnitude() && range.is_bounded() {
                self.pinned.push(axis);
                continue;
            }
            for (sign, end) in [(1.0, range.lower()), (-1.0, range.upper())] {
                let anchor = end.is_infinite().then_some(start);
                let at = anchor.map_or(end, |start| start - sign * FIRST_REACH * start.abs().max(1.0));
                self.walls.push(Wall { axis, sign, at, anchor, dual: 0.0 });
            }
        }
    }

    /// Takes the scale of the loss at the start, and sets all else by it.
    fn measure(&mut self) {
        let (count, stay) = (self.cell.len(), self.stay());
        let (mut size, mut steepest, mut mean) = (0.0, 0.0, 0.0);
        for Maximum { weight, alternatives, .. } in &mut self.atoms {
            let (function, mut gradient) = (&mut alternatives[stay].function, vec![0.0; count + 2]);
            let value = self.share * function.evaluate(&self.point, 0.0);
            function.add_gradient(self.share, &mut gradient);
            let changes = izip!(&gradient, &self.cell).map(|(slope, range)| slope.abs() * range.width().min(1.0));
            size += *weight * changes.fold(value.abs(), f64::max);
            steepest += *weight * gradient[..count].iter().fold(0.0, |most, slope| slope.abs().max(most));
            mean += *weight * value;
        }
        self.size = if size.is_normal() { size } else { 1.0 };
        self.blur = self.size / 10.0;
        self.point[count] = self.size;
        self.point[count + 1] = if self.share < 1.0 { mean } else { 0.0 };
        let steepest = if steepest.is_normal() { steepest } else { self.size };
        for row in &self.loss.problem.constraints {
            let largest = row.coefficients.iter().map(|entry| entry.to_f64().abs()).fold(0.0, f64::max);
            self.steepness.push(if largest > 0.0 { 100.0 * steepest / largest } else { 0.0 });
        }
        self.rows = (0..self.steepness.len()).map(|index| self.row(index)).collect();
    }

    fn row(&self, index: usize) -> Maximum {
        let (row, factor) = (&self.loss.problem.constraints[index], self.steepness[index] / self.lightness);
        let linear = row.coefficients.iter().map(|entry| factor * entry.to_f64()).enumerate().collect();
        let function = Smooth { constant: -factor * row.bound.to_f64(), linear, ..Smooth::default() };
        let alternatives = vec![Alternative::default(), Alternative { function, ..Alternative::default() }];
        Maximum { atom: index, weight: self.lightness, alternatives }
    }

    /// The index of the alternative in which an atom stays and counts.
    pub fn stay(&self) -> usize {
        usize::from(self.share < 1.0)
    }

    /// An atom's alternative of going to a point, at a cost in units of the budget.
    pub fn alternative(&mut self, atom: usize, to: Option<Point>, cost: f64) -> Alternative {
        let form = self.loss.at(to.as_ref().unwrap_or(&self.loss.problem.worst.base.sample.points()[atom]));
        self.is_convex &= shape(&form, &self.cell)[0];
        self.work += 4 * form.work();
        let (mut function, count) = (Smooth::new(&form, 1.0 / self.share), self.cell.len());
        function.linear.extend([(count, -cost), (count + 1, -1.0 / self.share)]);
        Alternative { function, to, cost, ..Alternative::default() }
    }

    /// The smoothed objective, which is NaN where it is undefined.
    pub fn evaluate(&mut self, point: &[f64]) -> f64 {
        let (count, blur) = (self.cell.len(), self.blur);
        let maxima: f64 = self.atoms.iter_mut().chain(&mut self.rows).map(|each| each.evaluate(point, blur)).sum();
        let barrier: f64 = self.walls.iter().map(|wall| libm::log(wall.room(point))).sum();
        self.work += self.alternatives() as u64 * self.loss.form.work() / 8 + 1;
        self.budget * point[count] + point[count + 1] + maxima - blur * self.lightness * barrier
    }

    pub fn alternatives(&self) -> usize {
        self.atoms.iter().map(|atom| atom.alternatives.len()).sum()
    }

    fn gradient(&self) -> Vec<f64> {
        let mut gradient = [vec![0.0; self.cell.len()], vec![self.budget, 1.0]].concat();
        for Maximum { weight, alternatives, .. } in self.atoms.iter().chain(&self.rows) {
            alternatives.iter().for_each(|choice| choice.function.add_gradient(weight * choice.share, &mut gradient));
        }
        for wall in &self.walls {
            gradient[wall.axis] -= wall.sign * self.blur * self.lightness / wall.room(&self.point);
        }
        gradient
    }

    /// The factor of Newton's matrix, if only these atoms respond to a step.
    pub fn factor<'b>(&self, atoms: impl Iterator<Item = &'b Maximum>) -> Cholesky {
        let (size, mut hessian) = (self.point.len(), Hessian::zero(self.point.len()));
        for atom in atoms {
            if atom.alternatives.len() > 1 {
                atom.add_curvature(size, |rate, gap| hessian.add_outer(rate, |vector| vector.copy_from_slice(gap)));
            }
            atom.alternatives
                .iter()
                .for_each(|choice| choice.function.add_hessian(atom.weight * choice.dual, &mut hessian));
        }
        self.walls.iter().for_each(|wall| hessian.add_diagonal(wall.axis, wall.dual / wall.room(&self.point)));
        self.pinned.iter().for_each(|&axis| hessian.add_diagonal(axis, 1e200));
        let mut factor = hessian.factor();
        for row in &self.rows {
            row.add_curvature(size, |rate, gap| factor.add_outer(gap.iter().map(|x| x * rate.sqrt()).collect()));
        }
        factor
    }

    /// Newton's step at the point that was last evaluated, and the decrease that it promises.
    pub fn newton(&mut self) -> (Vec<f64>, f64) {
        let descent = self.gradient().into_iter().map(|slope| -slope).collect_vec();
        let mut step = self.factor(self.atoms.iter()).solve(descent.clone());
        self.pinned.iter().for_each(|&axis| step[axis] = 0.0);
        self.work += self.alternatives() as u64 * (self.loss.form.work() / 4 + self.point.len().pow(2) as u64 / 2000);
        let decrease = dot(&descent, &step);
        (step, decrease)
    }

    /// Minimizes at the present μ: roughly, or until the multipliers have settled.
    pub fn center(&mut self, is_final: bool) {
        let (mut value, pressure) = (self.evaluate(&self.point.clone()), self.blur * self.lightness);
        for wall in self.walls.iter_mut().filter(|wall| wall.dual == 0.0) {
            wall.dual = pressure / wall.room(&self.point);
        }
        let mut stalls = 0;
        for _ in 0..if is_final { 100 } else { 50 } {
            let (step, decrease) = self.newton();
            if !decrease.is_finite() {
                return;
            }
            let mut change = 0f64;
            self.atoms.iter_mut().chain(&mut self.rows).for_each(|each| change = change.max(each.follow(&step)));
            let mut length = 1f64;
            for wall in &mut self.walls {
                let (room, approach) = (wall.room(&self.point), -wall.sign * step[wall.axis]);
                let dual = (pressure + wall.dual * approach) / room;
                change = change.max((dual / wall.dual - 1.0).abs());
                wall.dual = dual.max((1.0 - CAUTION) * wall.dual).max(1e-8 * pressure / room);
                length = if approach > 0.0 { length.min(CAUTION * room / approach) } else { length };
            }
            let noise = 1e-14 * (value.abs() + self.point[self.cell.len()] + 1e-2 * self.size);
            let accepted = (0..60).find_map(|_| {
                let point = izip!(&self.point, &step).map(|(at, by)| at + length * by).collect_vec();
                let next = self.evaluate(&point);
                length /= 2.0;
                (next <= value - 2e-4 * length * decrease + noise).then_some((point, next))
            });
            let Some(accepted) = accepted else {
                self.evaluate(&self.point.clone());
                return;
            };
            (self.point, value) = accepted;
            stalls += usize::from(decrease < noise);
            if if is_final {
                change < 1e-3 && decrease < 1e-6 * self.blur || stalls > 8
            } else {
                decrease < self.blur / 2.0
            } {
                return;
            }
        }
    }

    /// Steepens each constraint that gives way, and says whether there was one.
    pub fn stiffen(&mut self) -> bool {
        let yielding = self.rows.iter().positions(|row| row.alternatives[1].share > 0.9).collect_vec();
        for &index in &yielding {
            self.steepness[index] *= 100.0;
            self.rows[index] = self.row(index);
        }
        !yielding.is_empty()
    }

    /// Moves out the walls that stand in for infinite ends, if one holds the decision back. It gives their distance.
    pub fn widen(&mut self) -> Option<f64> {
        let reach = |wall: &Wall| wall.anchor.map_or(0.0, |anchor| (wall.at - anchor).abs());
        let limit = 30.0 * self.alternatives() as f64 / self.atoms.len() as f64;
        let presses = |wall: &&Wall| self.lightness * reach(wall) > limit * wall.room(&self.point);
        let farthest = self.walls.iter().filter(presses).map(reach).reduce(f64::max)?;
        for wall in &mut self.walls {
            if let Some(anchor) = wall.anchor {
                (wall.at, wall.dual) = (anchor + 100.0 * (wall.at - anchor), 0.0);
            }
        }
        Some(farthest)
    }

    /// The best λ at a point, and the objective there with no smoothing and no constraints.
    pub fn sharp(&mut self, point: &[f64]) -> (f64, f64) {
        let (count, mut free) = (self.cell.len(), point.to_vec());
        free[count] = 0.0;
        let (mut lines, mut ends) = (Vec::new(), Vec::new());
        for atom in &mut self.atoms {
            lines.extend(atom.alternatives.iter_mut().map(|each| (each.function.evaluate(&free, 0.0), each.cost)));
            ends.push((lines.len() - atom.alternatives.len()..lines.len(), atom.weight));
        }
        self.work += lines.len() as u64 * (self.loss.form.work() / 8 + 1);
        if lines.iter().any(|(value, _)| value.is_nan()) {
            return (point[count], f64::NAN);
        }
        // The objective is the highest of some lines in λ, of which this gives the one at a price.
        let line = |price: f64| {
            ends.iter().fold((point[count + 1], self.budget), |(level, slope), (run, weight)| {
                let net = |line: &&(f64, f64)| line.0 - price * line.1;
                let best = lines[run.clone()].iter().max_by(|a, b| net(a).total_cmp(&net(b))).unwrap_or(&(0.0, 0.0));
                (level + weight * best.0, slope - weight * best.1)
            })
        };
        let (mut falling, mut rising, mut price) = (line(0.0), line(1e200), 0.0);
        for _ in 0..100 {
            if falling.1 >= 0.0 {
                break;
            }
            price = ((falling.0 - rising.0) / (rising.1 - falling.1)).max(0.0);
            let next = line(price);
            if next == falling || next == rising {
                break;
            }
            *(if next.1 < 0.0 { &mut falling } else { &mut rising }) = next;
        }
        (price, if falling.1 >= 0.0 && price == 0.0 { falling.0 } else { rising.0 + price * rising.1 })
    }

    /// Puts λ just above its best value, and gives the objective with no smoothing.
    pub fn reprice(&mut self) -> f64 {
        let (price, value) = self.sharp(&self.point.clone());
        self.point[self.cell.len()] = price + self.blur / (self.atoms.len() as f64).sqrt();
        value
    }
}
