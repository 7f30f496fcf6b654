//! One curved piece as seen from an atom, and the bound on it over a box.
//!
//! Boxes are in the piece's features: its variables, or the one linear form that it depends on.

use std::cell::OnceCell;
use std::rc::Rc;

use itertools::Itertools;

use super::radial::Radial;
use crate::bound::algebra::formula::{Formula, Span};
use crate::bound::algebra::polynomial::{Row, axis, dot};
use crate::bound::enclosure::model::Model;
use crate::bound::enclosure::smooth::{Local, SmoothPiece};
use crate::bound::enclosure::tape::known;
use crate::bound::pieces::Piece;
use crate::bound::polyhedron::exact::extent;
use crate::bound::polyhedron::relaxation::{Polyhedron, add_up};
use crate::bound::region::penalty::{Penalty, norm_of};
use crate::bound::region::slice::{Slice, Walls};
use crate::bound::steering::subdivision::axis_to_split;
use crate::number::{Interval, Ratio};

/// What does not depend on the atom.
pub struct Shape {
    form: Option<Vec<Ratio>>,
    /// Each feature's range; none for a variable that the piece ignores, which therefore stays put.
    ranges: Vec<Option<Walls>>,
    value: Rc<SmoothPiece>,
    curved_guards: Vec<Rc<SmoothPiece>>,
    /// The affine guards, if the features are the variables.
    pub flat_guards: Vec<Rc<SmoothPiece>>,
    /// Whether it is no polynomial, has no guards, and has the variables for features.
    is_plain: bool,
    radial: Option<Radial>,
}

/// The one linear form that a piece's value and curved guards depend on.
pub fn form_of(piece: &Piece, dimension: usize) -> Option<Vec<Ratio>> {
    let curved = piece.cell.guards.iter().filter(|guard| guard.of_degree(1).is_none());
    match curved.fold(piece.value.span(), |span, guard| span.join(guard.span())) {
        Span::One(form) => Some(form.row(dimension).split_off(1)),
        Span::Constant | Span::Many => None,
    }
}

/// A piece's affine guards and its slice's walls, as functions of the offset from an origin.
pub fn rows_of(piece: &Piece, slice: &Slice, origin: &[Ratio]) -> Vec<Row> {
    piece.cell.guards.iter().filter_map(|guard| guard.row_from(origin)).chain(slice.rows_from(origin)).collect()
}

impl Shape {
    pub fn new(piece: &Piece, slice: &Slice) -> Shape {
        let (dimension, zero) = (slice.dimension(), vec![Ratio::ZERO; slice.dimension()]);
        let (flat, curved): (Vec<&Formula>, Vec<_>) =
            piece.cell.guards.iter().map(Rc::as_ref).partition(|guard| guard.of_degree(1).is_some());
        let form = form_of(piece, dimension);
        let smooth = |formula: &Formula| match &form {
            Some(form) => {
                // The form's last coefficient is 1, so along that variable's axis the form is the variable.
                let last = form.iter().rposition(|rate| !rate.is_zero()).unwrap_or(0);
                SmoothPiece::new(formula.on_line(&zero, &axis(last, dimension)), 1)
            }
            None => SmoothPiece::new(formula.clone(), dimension),
        };
        let range_of = |form: &[Ratio]| {
            let [lower, upper] = extent(&rows_of(piece, slice, &zero), form);
            Walls(lower, upper)
        };
        let ranges = match &form {
            Some(form) => vec![Some(range_of(form))],
            None => {
                let used = |j| piece.value.expr.uses(j) || piece.cell.guards.iter().any(|guard| guard.expr.uses(j));
                let range = |j| {
                    if flat.iter().any(|guard| guard.expr.uses(j)) {
                        range_of(&axis(j, dimension))
                    } else {
                        slice.walls[j].clone()
                    }
                };
                (0..dimension).map(|j| used(j).then(|| range(j))).collect()
            }
        };
        let flat_guards = flat.into_iter().filter(|_| form.is_none()).map(smooth).collect();
        let is_plain = form.is_none() && piece.cell.guards.is_empty() && piece.value.polynomial.is_none();
        Shape {
            is_plain,
            radial: is_plain.then(|| Radial::of(&piece.value.expr, dimension)).flatten(),
            ranges,
            value: smooth(&piece.value),
            curved_guards: curved.into_iter().map(smooth).collect(),
            flat_guards,
            form,
        }
    }
}

/// A move, and a lower bound on what it gains.
pub struct Probe {
    pub offset: Vec<f64>,
    pub gain: f64,
}

/// What is known of a box.
pub struct Assessment {
    /// An upper bound on the gain less the penalty, wherever that is positive.
    pub bound: f64,
    /// A good move in the box.
    pub probe: Option<Probe>,
    /// The feature to split; none if only rounding errors are left.
    pub axis: Option<usize>,
}

/// A piece as a function of the move from one atom.
pub struct CurvedPiece {
    pub shape: Rc<Shape>,
    pub form: Option<Vec<Interval>>,
    /// The features at the atom.
    pub origin: Vec<Interval>,
    /// The ranges of the features' changes.
    pub root: Vec<Interval>,
    pub value: Local,
    pub guards: Vec<Local>,
    /// The moves that the affine guards allow, and the walls unless the boxes stand for them.
    pub polyhedron: Polyhedron,
    /// The longest move in the slice.
    longest: f64,
    /// An upper bound on the gain.
    pub ceiling: f64,
    /// For a form and its negative, numbers c and s such that it changes by at most c + s·length.
    pub supports: [OnceCell<(f64, f64)>; 2],
    /// Pairs c and s such that the gain is at most the largest c + s·length, if there are any.
    pub cones: OnceCell<Option<Vec<(f64, f64)>>>,
    /// Enclosures of each variable's two walls, if first-order conditions are to contract the boxes.
    pub walls: Option<Vec<[Interval; 2]>>,
}

/// A box as its center, and the offsets from that.
pub fn centered(cell: &[Interval]) -> (Vec<f64>, Vec<Interval>) {
    cell.iter().map(|&range| (range.midpoint(), range - range.midpoint())).unzip()
}

impl CurvedPiece {
    pub fn new(
        shape: Rc<Shape>,
        piece: &Piece,
        slice: &Slice,
        atom: &[Ratio],
        level: &Ratio,
        penalty: &Penalty,
    ) -> CurvedPiece {
        let origin = shape.form.as_ref().map_or_else(|| atom.to_vec(), |form| vec![dot(form, atom)]);
        let seen =
            |(walls, at): (&Option<Walls>, _)| walls.as_ref().map_or(Interval::ZERO, |walls| walls.seen_from(at));
        let root = shape.ranges.iter().zip(&origin).map(seen).collect_vec();
        let walls = slice.walls.iter().zip(atom).map(|(walls, at)| walls.seen_from(at)).collect_vec();
        let mut polyhedron =
            Polyhedron::of(piece.cell.guards.iter().filter_map(|guard| guard.row_from(atom)), atom.len());
        if shape.form.is_some() {
            polyhedron.confine_to_box(&walls);
        }
        let value = Local::new(&shape.value, &origin, level);
        let ends = |(walls, at): (&Option<Walls>, &Ratio)| {
            let Some(Walls(lower, upper)) = walls else { return [Interval::ZERO; 2] };
            let end =
                |end: &Option<Ratio>, far: f64| end.as_ref().map_or(far.into(), |end| Interval::from(&(end - at)));
            [end(lower, f64::NEG_INFINITY), end(upper, f64::INFINITY)]
        };
        CurvedPiece {
            walls: shape.is_plain.then(|| shape.ranges.iter().zip(atom).map(ends).collect()),
            form: shape.form.as_ref().map(|form| form.iter().map(Interval::from).collect()),
            guards: shape.curved_guards.iter().map(|guard| Local::new(guard, &origin, &Ratio::ZERO)).collect(),
            origin: origin.iter().map(Interval::from).collect(),
            longest: norm_of(penalty.norm, walls.into_iter()).upper(),
            ceiling: value.range(&root).upper(),
            supports: Default::default(),
            cones: OnceCell::new(),
            shape,
            root,
            value,
            polyhedron,
        }
    }

    /// For a round piece, a piece in the length of a move that is at least this one, and the direction in which they agree.
    pub fn profile(&self, penalty: &Penalty) -> Option<(CurvedPiece, Vec<f64>)> {
        let (radial, (atom, level)) = self.shape.radial.as_ref().zip(self.value.exact())?;
        let (piece, lengths, direction) = radial.profile(atom, penalty.norm)?;
        let shape = Rc::new(Shape::new(&piece, &lengths));
        Some((CurvedPiece::new(shape, &piece, &lengths, &[Ratio::ZERO], level, penalty), direction))
    }

    /// The part of a box within a distance of the atom.
    pub fn within(&self, cell: &[Interval], length: f64, penalty: &Penalty) -> Option<Vec<Interval>> {
        let ball = Interval::new(-length, length) * self.stretch(penalty);
        cell.iter().map(|range| range.intersect(ball)).collect()
    }

    /// The most that a feature changes in a move of length 1.
    pub fn stretch(&self, penalty: &Penalty) -> Interval {
        self.form.as_ref().map_or(Interval::ONE, |form| norm_of(penalty.norm.dual(), form.iter().copied()))
    }

    /// Bounds on the length of a move into a box.
    pub fn lengths(&self, cell: &[Interval], penalty: &Penalty) -> (f64, f64) {
        let size = norm_of(penalty.norm, cell.iter().copied());
        match self.form {
            Some(_) => ((size / self.stretch(penalty)).lower().max(0.0), self.longest),
            None => (size.lower(), size.upper()),
        }
    }

    /// The affine function of the move that a model's slope and a constant make, in a box with this center.
    fn lift(&self, constant: f64, model: &Model, center: &[f64]) -> (Interval, Vec<Interval>) {
        let constant = model.slope.iter().zip(center).fold(Interval::point(constant), |sum, (&g, &x)| sum - g * x);
        match &self.form {
            Some(form) => (constant, form.iter().map(|&rate| rate * model.slope[0]).collect()),
            None => (constant, model.slope.clone()),
        }
    }

    /// The moves into a box at which each guard's model, with a chosen constant, is nonnegative.
    fn relax(&self, cell: &[Interval], center: &[f64], guards: &[Model], constant: fn(Interval) -> f64) -> Polyhedron {
        let mut polyhedron = self.polyhedron.clone();
        match &self.form {
            Some(form) => polyhedron.confine(form.iter().copied(), cell[0]),
            None => polyhedron.confine_to_box(cell),
        }
        for guard in guards.iter().filter(|guard| guard.offset.is_bounded()) {
            let (constant, coefficients) = self.lift(constant(guard.offset), guard, center);
            if constant.is_bounded() {
                polyhedron.require(constant, coefficients);
            }
        }
        polyhedron
    }

    /// What a move adds to the features.
    fn features(&self, offset: &[f64]) -> Vec<Interval> {
        match &self.form {
            Some(form) => vec![form.iter().zip(offset).map(|(&rate, &by)| rate * by).sum()],
            None => offset.iter().map(|&by| Interval::point(by)).collect_vec(),
        }
    }

    /// A move's gain, if it certainly meets the curved guards.
    fn probe(&self, offset: Vec<f64>) -> Option<Probe> {
        let features = self.features(&offset);
        let is_inside = self.guards.iter().all(|guard| guard.at(&features).lower() > 0.0);
        is_inside.then(|| Probe { gain: self.value.at(&features).lower(), offset })
    }

    /// Bounds the gain less the penalty on a bounded box. A bound below `enough` is not improved.
    pub fn assess(&self, cell: &[Interval], penalty: &Penalty, enough: f64, work: &mut u64) -> Assessment {
        let (center, spread) = centered(cell);
        let rough = self.assess_with(&self.value.model(&center, &spread), cell, penalty, enough, work);
        let is_stuck = rough.bound > enough && rough.axis.is_none();
        let Some(model) = is_stuck.then(|| self.value.precise_model(&center, &spread, work)).flatten() else {
            return rough;
        };
        let precise = self.assess_with(&model, cell, penalty, enough, work);
        let probe = precise.probe.or(rough.probe).map(|probe| {
            let gain = self.value.precisely_at(&self.features(&probe.offset), work);
            Probe { gain: gain.map_or(probe.gain, Interval::lower), ..probe }
        });
        Assessment { bound: precise.bound.min(rough.bound), probe, axis: precise.axis }
    }

    fn assess_with(
        &self,
        model: &Model,
        cell: &[Interval],
        penalty: &Penalty,
        enough: f64,
        work: &mut u64,
    ) -> Assessment {
        let settled = |bound| Assessment { bound, probe: None, axis: None };
        let ((center, spread), (shortest, longest)) = (centered(cell), self.lengths(cell, penalty));
        *work += self.value.work() + self.guards.iter().map(Local::work).sum::<u64>();
        let most = model.range.upper().min(self.ceiling);
        let crude = add_up(most, -penalty.charge(shortest));
        if crude <= enough {
            return settled(crude);
        }
        let mut guards = self.guards.iter().map(|guard| guard.model(&center, &spread)).collect_vec();
        if guards.iter().any(|guard| guard.range.upper() < 0.0) {
            return settled(f64::NEG_INFINITY);
        }
        guards.retain(|guard| guard.range.lower() <= 0.0);

        let (constant, gradient) = self.lift(model.offset.upper().min(f64::MAX), model, &center);
        let constant = if model.offset.upper().is_finite() { known(constant).upper() } else { f64::INFINITY };
        let (outer, longest) = (self.relax(cell, &center, &guards, Interval::upper), longest.min(penalty.reach(most)));
        *work += outer.work();
        let (linear, point) = outer.bound(&gradient, penalty, longest);
        let bound = crude.min(add_up(constant, linear));
        let probe = point.and_then(|point| self.probe(point));
        // The guards' errors matter only if they let in a move that the guards forbid.
        let blamed = if probe.is_some() { &[] } else { &guards[..] };
        let probe = probe.or_else(|| {
            let inner = |offset: Interval| offset.lower() - offset.width() / 64.0;
            let inner = (bound > enough && !guards.is_empty()).then(|| self.relax(cell, &center, &guards, inner))?;
            self.probe(inner.bound(&gradient, penalty, longest).1?)
        });
        Assessment { bound, probe, axis: axis_to_split(cell, model, blamed, bound, linear.is_finite()) }
    }
}
