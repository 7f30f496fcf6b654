//! Drafts of instances, and the hard shapes that they are bent into.

use itertools::Itertools;
use rand::seq::{IndexedMutRandom, IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use serde_json::Value as Tree;

use super::dial::within;
use super::evaluate::Evaluator;
use super::family::{MAX_PIECES, Shape};
use super::line::Line;
use super::mend::secant;
use super::step::shortened;
use super::variable::{Assignment, Atom, MAX_ATOMS, Value, Values};
use crate::checks::Case;
use crate::checks::case::draw::{Drawer, Style};
use crate::checks::case::oracle::FINE;
use crate::checks::case::oracle::{Oracle, Source};
use crate::expr::{Binary, Expr, Node, Scope, Unary};
use crate::number::{Extended, Ratio, ratio};
use crate::problem::Point;
use crate::problem::continuous::Range as Coordinate;

/// A source of instances for one line.
pub struct Shaper<'a> {
    pub line: &'a Line,
    /// The variables that it may change.
    pub free: Vec<usize>,
    pub rng: Pcg64,
    /// The work that it has spent on hypotheses.
    pub work: u64,
}

impl<'a> Shaper<'a> {
    pub fn new(line: &'a Line, rng: Pcg64) -> Shaper<'a> {
        Shaper { line, free: line.variables.clone(), rng, work: 0 }
    }

    /// The values in a tree; those that it lacks are drawn in a style.
    pub fn complete(&mut self, tree: &Tree, style: Style) -> Option<Assignment> {
        let drawer = Drawer::new(style, Pcg64::from_rng(&mut self.rng));
        let oracle = Oracle::new(Source::Solver { accuracy: FINE, cross_check: false });
        self.line.read(&mut Case::new(tree, Some(drawer), oracle)).ok()
    }

    /// A new instance. The styles take turns, and most are then bent into a hard shape.
    pub fn draft(&mut self, index: u64) -> Option<Assignment> {
        let turns = [Style::Small, Style::Numbered(index / 6), Style::Small, Style::Hard, Style::Generic, Style::Mixed];
        let turn = index as usize % turns.len();
        let mut assignment = self.complete(&Tree::Null, turns[turn])?;
        for _ in 0..self.rng.random_range(0..=[4, 0, 2, 1, 2, 2][turn]) {
            assignment = self.bend(&assignment).unwrap_or(assignment);
        }
        Some(assignment)
    }

    /// An instance with one variable bent into a hard shape, or moved to the boundary of a hypothesis or to a seam.
    pub fn bend(&mut self, assignment: &Assignment) -> Option<Assignment> {
        let boundary = match self.rng.random_range(0..8) {
            0 => self.line.assumed().choose(&mut self.rng),
            1 => self.line.assertion.seams.choose(&mut self.rng),
            _ => None,
        };
        if let Some(boundary) = boundary {
            return self.tighten(assignment, boundary);
        }
        let variable = *self.free.choose(&mut self.rng)?;
        let mut bent = assignment.clone();
        match &mut bent[variable] {
            value if self.rng.random_ratio(1, 8) => {
                *value = self.complete(&Tree::Null, Style::Small)?.swap_remove(variable)
            }
            Value::Number(number) => *number = self.bend_number(assignment, variable)?,
            Value::Function(shape) => self.bend_function(shape)?,
            Value::Law(atoms) => self.bend_law(assignment, atoms)?,
            Value::Unused => {}
        }
        Some(bent)
    }

    pub fn sign(&mut self) -> i64 {
        if self.rng.random() { 1 } else { -1 }
    }

    fn power_of_ten(&mut self, most: i64) -> Ratio {
        Ratio::from(10).pow(self.rng.random_range(1..=most))
    }

    /// One of the instance's numbers, or of the file's.
    pub fn familiar(&mut self, assignment: &Assignment) -> Option<Ratio> {
        let own = assignment
            .iter()
            .filter_map(|value| if let Value::Number(number) = value { number.finite() } else { None });
        let pool = if self.rng.random() { own.collect_vec() } else { self.line.assertion.landmarks.iter().collect() };
        Some((*pool.choose(&mut self.rng)?).clone())
    }

    fn bend_number(&mut self, assignment: &Assignment, variable: usize) -> Option<Extended> {
        let variable = &self.line.assertion.variables[variable];
        if let Values::Set(members) = &variable.values {
            return members.choose(&mut self.rng).cloned();
        }
        let range = variable.range()?;
        let value = match self.rng.random_range(0..6) {
            0 if variable.may_be_infinite() => return Some(Extended::Infinity),
            _ if variable.is_order => ratio(self.rng.random_range(2..=8), 2),
            0 | 1 => self.power_of_ten(6) * self.sign(),
            2 | 3 => {
                let (end, inward) =
                    [(range.lower(), 1), (range.lower(), 1), (range.upper(), -1)][self.rng.random_range(0..3)];
                end.finite().unwrap_or(&Ratio::ZERO) + inward / self.power_of_ten(6)
            }
            _ => {
                self.familiar(assignment)?
                    * [ratio(1, 1), ratio(99, 100), ratio(101, 100), ratio(1, 2)].choose(&mut self.rng)?
            }
        };
        within(&range, value).map(Extended::from)
    }

    fn bend_function(&mut self, shape: &mut Shape) -> Option<()> {
        let (has_pieces, size) = (shape.family.has_pieces(), shape.halves[0][0].len());
        let pieces = shape.halves.choose_mut(&mut self.rng)?;
        match self.rng.random_range(0..if has_pieces { 8 } else { 5 }) {
            // Equal slopes in all coordinates tell the norms apart.
            0 => shape.coefficients().for_each(|value| *value = self.rng.random_range(-1..=1).into()),
            1 => shape.coefficients().for_each(|value| *value = value.signum()),
            2 => shape.coefficients().for_each(|value| *value *= i64::from(self.rng.random::<bool>())),
            3 => {
                let kept = self.rng.random_range(1..size);
                let piece = pieces.choose_mut(&mut self.rng)?;
                *piece = (0..size).map(|index| (i64::from(index == kept) * self.sign()).into()).collect();
            }
            4 => {
                let factor = self.power_of_ten(3).pow(self.sign());
                let piece = pieces.choose_mut(&mut self.rng)?;
                piece.iter_mut().for_each(|value| *value *= &factor);
            }
            5 => drop(pieces.drain(self.rng.random_range(1..=pieces.len())..)),
            // A piece beside its negation is an absolute value, and beside zero a hinge.
            roll => {
                pieces.truncate(self.rng.random_range(1..MAX_PIECES));
                pieces.push(pieces[0].iter().map(|value| value * (roll - 7)).collect());
            }
        }
        Some(())
    }

    fn direction(&mut self) -> Point {
        let assertion = &self.line.assertion;
        (0..assertion.coordinates.len())
            .map(|axis| if assertion.fixed.contains(&axis) { 0 } else { self.rng.random_range(-1..=1) }.into())
            .collect()
    }

    fn bend_law(&mut self, assignment: &Assignment, atoms: &mut Vec<Atom>) -> Option<()> {
        let assertion = &self.line.assertion;
        let (index, direction) = (self.rng.random_range(0..atoms.len()), self.direction());
        let along =
            |point: &[Ratio], length: &Ratio| assertion.place(point, |axis, value| value + &direction[axis] * length);
        let others =
            assignment.iter().filter_map(|value| if let Value::Law(other) = value { Some(other) } else { None });
        let others = others.filter(|other| *other != atoms).collect_vec();
        match self.rng.random_range(0..if others.is_empty() { 10 } else { 14 }) {
            0 | 1 => *atoms = vec![Atom { weight: Ratio::ONE, ..atoms[index].clone() }],
            2 => atoms.iter_mut().for_each(|atom| atom.weight = Ratio::ONE),
            3 => {
                let (far, thinness) = (self.power_of_ten(3), self.rng.random_range(0..=3));
                let tail =
                    Atom { point: along(&atoms[index].point, &far), weight: &atoms[index].weight / far.pow(thinness) };
                atoms.truncate(self.rng.random_range(1..MAX_ATOMS));
                atoms.push(tail);
            }
            4 => {
                let length = self.power_of_ten(2).pow(self.rng.random_range(-1..=1));
                let ends = [along(&atoms[index].point, &length), along(&atoms[index].point, &-length)];
                *atoms = ends.map(|point| Atom { point, weight: Ratio::ONE }).into();
            }
            5 => atoms.iter_mut().for_each(|atom| atom.point = self.corner(&atom.point)),
            6 => atoms[index].point = self.corner(&atoms[index].point),
            7..10 => {
                let feature = self.feature(assignment, &atoms[index].point)?;
                let offset = match self.rng.random_range(0..3) {
                    0 => Ratio::ZERO,
                    1 => 1 / self.power_of_ten(4),
                    _ => self.familiar(assignment).unwrap_or_default() / self.rng.random_range(1..=2),
                };
                atoms[index].point = along(&feature, &offset);
                if self.rng.random() {
                    *atoms = vec![atoms.swap_remove(index)];
                }
            }
            roll => {
                // A copy of another distribution, of which all the mass, one atom or part of one has moved.
                *atoms = (*others.choose(&mut self.rng)?).clone();
                let length = self.familiar(assignment).unwrap_or(Ratio::ONE);
                if roll == 13 && atoms.len() < MAX_ATOMS {
                    atoms[0].weight /= 2;
                    atoms.insert(0, atoms[0].clone());
                }
                let moved = if roll < 12 { atoms.len() } else { 1 };
                atoms[..moved].iter_mut().for_each(|atom| atom.point = along(&atom.point, &length));
            }
        }
        Some(())
    }

    /// A point with its coordinates at the ends of their ranges, where they have any.
    fn corner(&mut self, point: &[Ratio]) -> Point {
        let end = |(value, range): (&Ratio, &Coordinate)| {
            let end = match range {
                Coordinate::Labels(labels) => labels.choose(&mut self.rng).cloned(),
                _ => [range.lower(), range.upper()].choose(&mut self.rng).and_then(Extended::finite).cloned(),
            };
            end.unwrap_or_else(|| value.clone())
        };
        point.iter().zip(&self.line.assertion.domain.ranges).map(end).collect()
    }

    /// A point near this one at which one of the instance's functions has a kink, a peak or its steepest slope.
    pub fn feature(&mut self, assignment: &Assignment, point: &[Ratio]) -> Option<Point> {
        const COST: u64 = 200;
        let (assertion, relation) = (&self.line.assertion, self.line.relation());
        let mut evaluator = Evaluator::new(assertion, assignment, None);
        let _ = [&relation.left, &relation.right].map(|side| evaluator.lower(side));
        let functions = evaluator
            .functions
            .iter()
            .filter(|function| (1..=point.len()).contains(&function.dimension()))
            .collect_vec();
        let (function, axis) = (*functions.choose(&mut self.rng)?, self.rng.random_range(0..point.len()));
        let (slope, kinks) = (function.derivative(axis), kinks(function));
        let vanishing = match self.rng.random_range(0..4) {
            0 if slope.size() < 200 => slope.derivative(axis),
            1 => slope,
            _ => kinks.choose(&mut self.rng).cloned().unwrap_or(slope),
        };
        self.work += COST + 10 * vanishing.size() as u64;
        let moved =
            |t: &Ratio| assertion.place(point, |other, value| if other == axis { value + t } else { value.clone() });
        let root = secant([Ratio::ZERO, ratio(self.sign(), 8)], |t| {
            vanishing.at(&moved(t)).midpoint().filter(|value| t.abs() < 1_000_000 && value.size() < 4000)
        })?;
        Some(moved(&root).iter().map(shortened).collect())
    }
}

/// The terms inside a function at whose zeros it may change its character.
fn kinks(function: &Expr) -> Vec<Expr> {
    const MOST: usize = 64;
    let (mut pending, mut found) = (vec![function], Vec::new());
    while let Some(term) = pending.pop().filter(|_| found.len() < MOST) {
        pending.extend(term.node().children().filter(|child| child.dimension() > 0));
        match term.node() {
            Node::Unary(Unary::Abs | Unary::Tanh | Unary::Softplus, u) | Node::Power(u, _) => found.push(u.clone()),
            Node::Binary(Binary::Min | Binary::Max, a, b) => found.push(a - b),
            Node::Huber(u, threshold) => found.extend([u.clone(), u - threshold, u + threshold]),
            _ => {}
        }
    }
    found
}
