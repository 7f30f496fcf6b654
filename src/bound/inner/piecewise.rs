//! A function on a slice, as the largest of its pieces.

use std::cell::OnceCell;
use std::rc::Rc;

use super::screen::Screen;
use crate::bound::algebra::formula::Formula;
use crate::bound::curved::piece::{Shape, form_of};
use crate::bound::enclosure::growth::{Beyond, Growth};
use crate::bound::enclosure::tape::Tape;
use crate::bound::global::steepness::Steepness;
use crate::bound::pieces::Piece;
use crate::bound::polyhedron::exact;
use crate::bound::region::penalty::Penalty;
use crate::bound::region::slice::Slice;
use crate::number::{Extended, Interval, Ratio, Real};

/// The t from which on a function that is not a polynomial is compared with powers along a ray.
const FAR: f64 = 1e40;

/// The most pieces for which each atom gets its own copy of every affine one.
const FEW_PIECES: usize = 32;

/// A function on a slice, as the largest of the pieces whose cells hold a point.
pub struct Piecewise {
    pub slice: Slice,
    pub(crate) pieces: Rc<[Piece]>,
    shapes: Vec<OnceCell<Rc<Shape>>>,
    screen: OnceCell<Rc<Screen>>,
    /// The function before it was split, if it has no labels.
    pub(crate) whole: OnceCell<Steepness>,
}

impl Piecewise {
    pub(crate) fn of_pieces(slice: Slice, pieces: Vec<Piece>) -> Rc<Piecewise> {
        Rc::new(Piecewise {
            slice,
            shapes: vec![OnceCell::new(); pieces.len()],
            screen: OnceCell::new(),
            pieces: pieces.into(),
            whole: OnceCell::new(),
        })
    }

    /// The function with some coordinates pinned to a point's, which shares its pieces; none unless all are affine.
    ///
    /// The pinned coordinates stay variables, between walls that meet, which is two more constraints on each piece.
    pub fn pinned(&self, point: &[Ratio], fixed: &[usize]) -> Option<Rc<Piecewise>> {
        self.pieces.iter().all(Piece::is_affine).then(|| {
            Rc::new(Piecewise {
                slice: self.slice.pinned(point, fixed),
                pieces: self.pieces.clone(),
                shapes: Vec::new(),
                screen: self.screen().cloned().map(OnceCell::from).unwrap_or_default(),
                whole: OnceCell::new(),
            })
        })
    }

    pub(crate) fn shape(&self, piece: usize) -> Rc<Shape> {
        self.shapes[piece].get_or_init(|| Rc::new(Shape::new(&self.pieces[piece], &self.slice))).clone()
    }

    /// The affine pieces in the form that all atoms share, if the pieces are many.
    pub(super) fn screen(&self) -> Option<&Rc<Screen>> {
        // Only the pieces of an expression without labels are known to be continuous.
        let is_continuous = self.whole.get().is_some();
        let screen =
            || self.screen.get_or_init(|| Rc::new(Screen::new(&self.pieces, self.slice.dimension(), is_continuous)));
        (self.pieces.len() > FEW_PIECES).then(screen)
    }

    /// Roughly the bytes that an inner problem in floats takes.
    pub fn footprint(&self) -> usize {
        let (dimension, is_screened) = (self.slice.dimension(), self.pieces.len() > FEW_PIECES);
        let walls: usize = self.slice.walls.iter().map(|walls| walls.0.iter().chain(&walls.1).count()).sum();
        let copied = self.pieces.iter().filter(|piece| !(is_screened && piece.is_affine()));
        let rows = |piece: &Piece| piece.cell.guards.len() + walls + if piece.is_affine() { 2 } else { dimension + 10 };
        copied.map(|piece| 24 * rows(piece) * (dimension + 1)).sum()
    }

    /// The work that a piece takes in exact arithmetic, if it can be bounded so.
    pub(crate) fn exact_work_of(&self, piece: &Piece, penalty: &Penalty) -> Option<u64> {
        let degree = piece.value.of_degree(2)?.degree();
        piece.cell.guards.iter().all(|guard| guard.of_degree(1).is_some()).then_some(())?;
        let walls: usize = self.slice.walls.iter().map(|walls| walls.0.iter().chain(&walls.1).count()).sum();
        let has_form = degree < 2 || form_of(piece, self.slice.dimension()).is_some();
        exact::work(penalty, self.slice.dimension(), walls + piece.cell.guards.len(), has_form)
    }

    /// The same for each piece.
    pub fn exact_works(&self, penalty: &Penalty) -> impl Iterator<Item = Option<u64>> {
        self.pieces.iter().map(|piece| self.exact_work_of(piece, penalty))
    }

    pub fn is_piecewise_affine(&self) -> bool {
        self.pieces.iter().all(|piece| piece.value.of_degree(1).is_some())
    }

    /// A lower bound on the function at a point of the slice, or at least on its limits there.
    pub fn at_least(&self, point: &[Ratio]) -> Extended {
        let values = self.pieces.iter().filter(|piece| piece.cell.holds(point)).map(|piece| piece.value.at(point));
        values.filter(Real::is_defined).map(|value| value.lower().clone()).max().unwrap_or(Extended::NegativeInfinity)
    }

    /// A point of a piece's cell very near a point that rounding may have put outside it.
    pub fn nudged(&self, piece: usize, point: Vec<Ratio>) -> Vec<Ratio> {
        let cell = &self.pieces[piece].cell;
        let toward = |bits: isize| {
            let moved = |(from, to): (&Ratio, &Ratio)| from + (to - from) * Ratio::dyadic(1, -bits);
            point.iter().zip(cell.anchor.iter()).map(moved).collect::<Vec<_>>()
        };
        if cell.holds(&point) {
            return point;
        }
        [48, 42, 36, 30].into_iter().map(toward).find(|moved| cell.holds(moved)).unwrap_or(point)
    }

    /// A lower bound, at least 0, on the limit of the function divided by t^order at `start + t · direction`.
    /// The ray is in the slice.
    pub fn rate(&self, start: &[Ratio], direction: &[Ratio], order: &Ratio) -> Extended {
        let stays = |guard: &Rc<Formula>| {
            let (coefficient, _) = leading_term(&guard.on_line(start, direction));
            coefficient.is_positive() || (coefficient.is_zero() && guard.of_degree(1).is_some())
        };
        let rate = |piece: &Piece| match leading_term(&piece.value.on_line(start, direction)) {
            (coefficient, degree) if !coefficient.is_positive() || degree < *order => None,
            (coefficient, degree) => {
                let rate = if degree == *order { coefficient.into() } else { Extended::Infinity };
                piece.cell.guards.iter().all(stays).then_some(rate)
            }
        };
        self.pieces.iter().filter_map(rate).max().unwrap_or(Extended::ZERO)
    }
}

/// Numbers c and e such that a function of t is at least (c − o(1))·tᵉ; for a polynomial, its leading term.
fn leading_term(function: &Formula) -> (Ratio, Ratio) {
    if let Some(polynomial) = &function.polynomial {
        return (polynomial.leading(), (polynomial.degree() as i64).into());
    }
    let term = Beyond(FAR).growth(&Tape::new(&function.expr), &[Growth::linear(Interval::ONE)]).negative;
    Ratio::from_f64(-term.coefficient).zip(Ratio::from_f64(term.degree)).unwrap_or((-Ratio::ONE, Ratio::ZERO))
}
