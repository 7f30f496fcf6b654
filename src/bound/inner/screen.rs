//! The affine pieces of a function with many, in intervals that all atoms share.
//!
//! Most of them cannot hold an atom's best move. Cheap bounds show that, so that only the others are moved to the
//! atom in exact arithmetic, and nothing is kept for each atom and piece.

use std::collections::HashMap;

use itertools::Itertools;

use crate::bound::algebra::formula::Formula;
use crate::bound::pieces::Piece;
use crate::bound::polyhedron::relaxation::{Polyhedron, add_up};
use crate::bound::region::penalty::{Penalty, norm_of};
use crate::number::{Interval, Ratio};
use crate::problem::Norm;

/// An affine function, with the dual norms of its gradient in the order of [`Norm::ALL`].
struct Row {
    entries: Vec<Interval>,
    slopes: [f64; 3],
}

impl Row {
    fn new(formula: &Formula, dimension: usize) -> Option<Row> {
        let entries = formula.of_degree(1)?.row(dimension).iter().map(Interval::from).collect_vec();
        Some(Row { slopes: Norm::ALL.map(|norm| norm_of(norm.dual(), entries[1..].iter().copied()).upper()), entries })
    }

    fn at(&self, point: &[Interval]) -> Interval {
        self.entries[1..].iter().zip(point).fold(self.entries[0], |sum, (&rate, &x)| sum + rate * x)
    }

    fn slope(&self, norm: Norm) -> f64 {
        self.slopes[Norm::ALL.iter().position(|&other| other == norm).unwrap_or(0)]
    }
}

/// An affine piece with affine guards.
struct Affine {
    piece: usize,
    value: Row,
    /// Indices into the list of distinct guards.
    guards: Vec<usize>,
}

pub struct Screen {
    guards: Vec<Row>,
    pieces: Vec<Affine>,
    /// Whether the function is continuous, and has no other pieces.
    is_polyhedral: bool,
}

/// The screen as seen from an origin.
pub struct Screening<'a> {
    screen: &'a Screen,
    origin: Vec<Interval>,
    level: Interval,
    /// Each guard's value at the origin.
    margins: Vec<Interval>,
}

impl Screen {
    pub fn new(pieces: &[Piece], dimension: usize, is_continuous: bool) -> Screen {
        let is_polyhedral = is_continuous && pieces.iter().all(Piece::is_affine);
        let (mut screen, mut known) =
            (Screen { guards: Vec::new(), pieces: Vec::new(), is_polyhedral }, HashMap::new());
        for (index, piece) in pieces.iter().enumerate().filter(|(_, piece)| piece.is_affine()) {
            let mut guards = Vec::new();
            for guard in &piece.cell.guards {
                guards.push(*known.entry(guard.of_degree(1).map(|affine| affine.row(dimension))).or_insert_with(
                    || {
                        screen.guards.extend(Row::new(guard, dimension));
                        screen.guards.len() - 1
                    },
                ));
            }
            screen.pieces.extend(Row::new(&piece.value, dimension).map(|value| Affine { piece: index, value, guards }));
        }
        screen
    }

    pub fn around(&self, origin: &[Ratio], level: &Ratio) -> Screening<'_> {
        let origin = origin.iter().map(Interval::from).collect_vec();
        let margins = self.guards.iter().map(|guard| guard.at(&origin)).collect();
        Screening { screen: self, origin, level: level.into(), margins }
    }
}

impl Screening<'_> {
    /// For each affine piece, by its place in the screen, a bound on its gain less the penalty.
    ///
    /// A guard that fails at the origin keeps the cell at some distance d. A move of length t ≥ d gains at most
    /// c + st, which for any μ ≥ s is at most c − (μ − s)d + μt.
    ///
    /// If the function is continuous, with none but affine pieces, more can be left out.
    /// On the way to a nearest best move, the last piece outruns the charge. So a piece that never does, and that
    /// does not hold the origin, has no move that is better than those of the others.
    pub fn bounds(&self, penalty: &Penalty, longest: f64, work: &mut u64) -> Vec<(f64, usize)> {
        let Screen { guards, pieces, is_polyhedral } = self.screen;
        *work += 1 + (pieces.len() * (self.origin.len() + 8) / 50) as u64;
        let distance = |(guard, margin): (&Row, &Interval)| (-*margin / guard.slope(penalty.norm)).lower().max(0.0);
        let distances = guards.iter().zip(&self.margins).map(distance).collect_vec();
        let is_linear = penalty.order.finite().is_some_and(|order| *order == 1);
        let least_price = if is_linear { Interval::from(&penalty.multiplier).lower() } else { 0.0 };
        let bound = |affine: &Affine| {
            let distance = affine.guards.iter().map(|&guard| distances[guard]).fold(0.0, f64::max);
            let slope = affine.value.slope(penalty.norm);
            let is_shallow = || *is_polyhedral && distance > 0.0 && slope <= least_price;
            if (penalty.is_cap() && distance > penalty.unit()) || is_shallow() {
                return f64::NEG_INFINITY;
            }
            let steeper = if penalty.is_cap() { slope } else { slope.max(penalty.price_at(distance) * (1.0 - 1e-12)) };
            let constant = affine.value.at(&self.origin) - self.level + (Interval::point(slope) - steeper) * distance;
            add_up(constant.upper(), penalty.conjugate(steeper, longest))
        };
        pieces.iter().map(bound).zip(0..).collect()
    }

    /// The index among the function's pieces of the one at a place in the screen.
    pub fn piece(&self, place: usize) -> usize {
        self.screen.pieces[place].piece
    }

    /// The constant and gradient of the gain of the piece at a place, and the moves that its guards allow.
    pub fn around(&self, place: usize) -> (Vec<Interval>, Polyhedron) {
        let Affine { value, guards, .. } = &self.screen.pieces[place];
        let (mut gain, mut polyhedron) = (value.entries.clone(), Polyhedron::of(std::iter::empty(), self.origin.len()));
        gain[0] = value.at(&self.origin) - self.level;
        for &guard in guards {
            polyhedron.require(self.margins[guard], self.screen.guards[guard].entries[1..].iter().copied());
        }
        (gain, polyhedron)
    }
}
