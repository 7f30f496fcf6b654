//! A piecewise function around one point: the supremum of the gain of a move, less its penalty.

use std::cell::OnceCell;
use std::rc::Rc;

use super::piecewise::Piecewise;
use crate::bound::algebra::polynomial::along;
use crate::bound::algebra::quadratic::Quadratic;
use crate::bound::algebra::simplex::Simplex;
use crate::bound::curved::branch_and_bound::{BranchAndBound, Goal, Shortfall};
use crate::bound::curved::piece::{CurvedPiece, Probe, form_of, rows_of};
use crate::bound::polyhedron::exact::Program;
use crate::bound::polyhedron::relaxation::{Polyhedron, add_up};
use crate::bound::region::moves::{Maximizer, Ray};
use crate::bound::region::penalty::{Penalty, norm_of};
use crate::number::{Extended, Interval, Ratio, Real};
use crate::problem::Norm;

/// Exact pieces give no bound until all are done, so they may take this much work whatever the budget.
const EXACT_ALLOWANCE: u64 = 300_000;

/// A rational at most a value, and very near it, from which gains are measured. It is below the last digits of an
/// enclosure, so that the room under a stated ceiling does not shrink with the way in which the value was computed.
pub fn level_of(value: &Real) -> Result<Ratio, String> {
    let level = value.lower().finite().filter(|_| value.is_finite());
    let level = value.exact().cloned().or(level.map(|level| level.round_down(116)));
    level.ok_or_else(|| "the function's value at a given point is too large to work with".to_owned())
}

/// What is known of the supremum.
#[derive(Clone, Debug)]
pub struct Supremum {
    /// An upper bound on it.
    pub bound: Extended,
    /// The best move found.
    pub maximizer: Maximizer,
    /// A ray along which it is infinite.
    pub ray: Option<Ray>,
    /// Why the bound is above the goal.
    pub shortfall: Option<Shortfall>,
}

impl Supremum {
    /// What staying put shows, in so many variables.
    pub fn at_rest(dimension: usize) -> Supremum {
        Supremum { bound: Extended::ZERO, maximizer: Maximizer::rest(dimension), ray: None, shortfall: None }
    }

    /// The same, after a search in floats that started from its best move.
    pub(crate) fn raised_by(mut self, search: BranchAndBound, penalty: &Penalty) -> Supremum {
        let exact = |value: f64| if value == 0.0 { Ratio::ZERO } else { Ratio::from_f64(value).unwrap_or_default() };
        if let Some((probe, length, piece)) = search.best {
            let cost = exact(penalty.share(length)) * penalty.budget.lower().finite().unwrap_or(&Ratio::ZERO);
            let offset = probe.offset.into_iter().map(exact).collect();
            self.maximizer = Maximizer {
                offset,
                cost: cost.round_down(64),
                gain: exact(probe.gain),
                piece: Some(piece),
                branch: None,
            };
        }
        self.bound = self.bound.max(Extended::from_f64(search.bound).unwrap_or(Extended::Infinity));
        Supremum { shortfall: search.shortfall, ..self }
    }
}

/// An affine piece with affine guards, which needs no subdivision.
struct Plane {
    piece: usize,
    /// The gain's constant and gradient.
    gain: Vec<Interval>,
    polyhedron: Polyhedron,
}

impl Plane {
    /// The piece within some walls. A variable whose walls meet is left out, which floats solve better than an equation.
    fn new(piece: usize, mut gain: Vec<Interval>, mut polyhedron: Polyhedron, walls: &[Interval]) -> Plane {
        for axis in (0..walls.len()).filter(|&axis| walls[axis] == Interval::ZERO) {
            gain[axis + 1] = Interval::ZERO;
            polyhedron.hold(axis);
        }
        polyhedron.confine_to_box(walls);
        Plane { piece, gain, polyhedron }
    }

    /// A bound on the gain less the penalty that ignores the constraints.
    fn free_bound(&self, penalty: &Penalty, longest: f64) -> f64 {
        let slope = norm_of(penalty.norm.dual(), self.gain[1..].iter().copied()).upper();
        add_up(self.gain[0].upper(), penalty.conjugate(slope, longest))
    }

    /// A bound on the gain less the penalty, and a move that roughly attains it.
    fn solve(&self, penalty: &Penalty, longest: f64, work: &mut u64) -> (f64, Option<Probe>) {
        let (bound, point) = self.polyhedron.bound(&self.gain[1..], penalty, longest);
        *work += self.polyhedron.work();
        let probe = |offset: Vec<f64>| {
            let gain = self.gain[1..].iter().zip(&offset).fold(self.gain[0], |sum, (&rate, &by)| sum + rate * by);
            Probe { offset, gain: gain.lower() }
        };
        (add_up(self.gain[0].upper(), bound), point.map(probe))
    }
}

/// The pieces of a function, as functions of the move from one point.
pub struct InnerProblem {
    pub piecewise: Rc<Piecewise>,
    /// The variables of the point from which moves start.
    pub origin: Vec<Ratio>,
    /// What gains are measured from. Bounds are never below 0, so it should be at most the supremum.
    pub level: Ratio,
    programs: Vec<Program>,
    planes: Vec<Plane>,
    /// Whether the affine pieces are left to the function's screen.
    is_screened: bool,
    curved_pieces: Vec<(usize, CurvedPiece)>,
    /// Each variable's range, as seen from the origin.
    walls: OnceCell<Vec<Interval>>,
}

impl InnerProblem {
    /// Prepares for penalties that differ from this one in the multiplier alone. If `exact`, the pieces
    /// that allow it are bounded in rational arithmetic; if not, the order and the radius may differ too.
    pub fn new(
        piecewise: Rc<Piecewise>,
        origin: Vec<Ratio>,
        level: Ratio,
        penalty: &Penalty,
        exact: bool,
    ) -> InnerProblem {
        let mut inner = InnerProblem {
            piecewise: piecewise.clone(),
            origin,
            level,
            programs: Vec::new(),
            planes: Vec::new(),
            is_screened: false,
            curved_pieces: Vec::new(),
            walls: OnceCell::new(),
        };
        let (slice, has_screen) = (&piecewise.slice, !exact && piecewise.screen().is_some());
        for (index, piece) in piecewise.pieces.iter().enumerate() {
            let (origin, level) = (&inner.origin, &inner.level);
            let exactly =
                piece.value.of_degree(2).filter(|_| exact && piecewise.exact_work_of(piece, penalty).is_some());
            if let Some(polynomial) = exactly {
                let value = Quadratic::around(polynomial, origin, level);
                let form = if value.matrix.is_empty() {
                    Some(value.affine[1..].to_vec())
                } else {
                    form_of(piece, origin.len())
                };
                inner.programs.push(Program::new(value, rows_of(piece, slice, origin), form, slice.is_bounded()));
            } else if has_screen && piece.is_affine() {
                inner.is_screened = true;
            } else if let Some(plane) = inner.plane(index) {
                let plane = (!inner.is_cut_off(index)).then_some(plane);
                inner.planes.extend(plane);
            } else {
                let curved = CurvedPiece::new(piecewise.shape(index), piece, slice, origin, level, penalty);
                inner.curved_pieces.push((index, curved));
            }
        }
        inner
    }

    fn walls(&self) -> &[Interval] {
        let walls = &self.piecewise.slice.walls;
        self.walls.get_or_init(|| walls.iter().zip(&self.origin).map(|(walls, at)| walls.seen_from(at)).collect())
    }

    /// A piece, if it is affine. It is moved to the origin exactly, so that a tiny gain is not lost to cancellation.
    fn plane(&self, index: usize) -> Option<Plane> {
        let piece = Some(&self.piecewise.pieces[index]).filter(|piece| piece.is_affine())?;
        let mut gain = piece.value.row_from(&self.origin)?;
        gain[0] -= &self.level;
        let guards = piece.cell.guards.iter().filter_map(|guard| guard.row_from(&self.origin));
        let polyhedron = Polyhedron::of(guards, self.origin.len());
        Some(Plane::new(index, gain.iter().map(Interval::from).collect(), polyhedron, self.walls()))
    }

    /// Whether walls that meet leave nothing of a piece's cell, which floats cannot show on an unbounded slice.
    fn is_cut_off(&self, index: usize) -> bool {
        let rows = || rows_of(&self.piecewise.pieces[index], &self.piecewise.slice, &self.origin).concat();
        self.walls().contains(&Interval::ZERO)
            && Simplex::start(&rows(), &vec![Ratio::ZERO; self.origin.len()], Norm::L1).is_err()
    }

    /// Whether every piece is bounded in rational arithmetic.
    pub fn is_exact(&self) -> bool {
        self.planes.is_empty() && !self.is_screened && self.curved_pieces.is_empty()
    }

    /// The variables at the end of a move.
    pub fn end_of(&self, offset: &[Ratio]) -> Vec<Ratio> {
        self.piecewise.slice.clamp(along(&self.origin, &Ratio::ONE, offset))
    }

    /// Bounds the supremum of the gain less the penalty.
    pub fn supremum(&self, penalty: &Penalty, goal: Goal, work: &mut u64) -> Supremum {
        let (mut supremum, mut surplus) = (Supremum::at_rest(self.origin.len()), Ratio::ZERO);
        let rate = |direction: &[Ratio]| self.piecewise.rate(&self.origin, direction, &Ratio::ONE);
        if let Some(whole) = self.piecewise.whole.get().filter(|_| !self.curved_pieces.is_empty())
            && let Some((value, ray)) = whole.settle(&self.piecewise.slice, &self.origin, penalty, rate)
        {
            *work += 30;
            return Supremum { bound: (value - &self.level).max(0).upper().clone(), ray, ..supremum };
        }
        let limit = work.saturating_add(goal.budget.max(EXACT_ALLOWANCE));
        for program in &self.programs {
            if *work > limit {
                return Supremum { bound: Extended::Infinity, shortfall: Some(Shortfall::Budget), ..supremum };
            }
            let Some(found) = program.supremum(penalty, work) else { continue };
            let own = &found.maximizer.gain - &penalty.multiplier * &found.maximizer.cost;
            if (&own, &supremum.maximizer.cost) > (&surplus, &found.maximizer.cost) {
                (surplus, supremum.maximizer) = (own, found.maximizer);
            }
            supremum.bound = supremum.bound.max(found.bound);
            supremum.ray = supremum.ray.into_iter().chain(found.ray).max_by(|a, b| a.rate.cmp(&b.rate));
        }
        if supremum.ray.is_some() || self.is_exact() {
            return supremum;
        }
        let mut search = BranchAndBound::new(penalty, goal, surplus.to_f64());
        let longest = norm_of(penalty.norm, self.walls().iter().copied()).upper();
        self.bound_planes(penalty, longest, &mut search);
        self.bound_screened(penalty, longest, &mut search);
        search.run(&self.curved_pieces);
        *work += search.work + 3;
        supremum.raised_by(search, penalty)
    }

    /// Takes the planes in the order of their bounds without constraints, which often settle the later ones.
    fn bound_planes(&self, penalty: &Penalty, longest: f64, search: &mut BranchAndBound) {
        let mut planes: Vec<_> = self.planes.iter().map(|plane| (plane.free_bound(penalty, longest), plane)).collect();
        planes.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (free, plane) in planes {
            if free <= search.known() {
                return search.close(free);
            }
            let (bound, probe) = plane.solve(penalty, longest, &mut search.work);
            search.close(free.min(bound));
            probe.into_iter().for_each(|probe| search.offer(probe, plane.piece));
        }
    }

    /// Likewise for the pieces of the screen. Only those that stay above the goal are moved to the origin exactly.
    fn bound_screened(&self, penalty: &Penalty, longest: f64, search: &mut BranchAndBound) {
        let Some(screen) = self.piecewise.screen().filter(|_| self.is_screened) else { return };
        let screening = screen.around(&self.origin, &self.level);
        let mut places = screening.bounds(penalty, longest, &mut search.work);
        places.retain(|place| place.0 > 0.0);
        places.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut contenders = Vec::new();
        for (bound, place) in places {
            if bound <= search.known() {
                search.close(bound);
                break;
            }
            let (gain, polyhedron) = screening.around(place);
            let plane = Plane::new(screening.piece(place), gain, polyhedron, self.walls());
            let (solved, probe) = plane.solve(penalty, longest, &mut search.work);
            if bound.min(solved) > search.known() && self.is_cut_off(plane.piece) {
                search.work += 30;
                continue;
            }
            contenders.push((bound.min(solved), plane.piece));
            probe.into_iter().for_each(|probe| search.offer(probe, plane.piece));
        }
        for (bound, piece) in contenders {
            let plane = (bound > search.enough()).then(|| self.plane(piece)).flatten();
            let exact = plane
                .map(|plane| plane.solve(penalty, longest, &mut search.work).0.min(plane.free_bound(penalty, longest)));
            search.close(exact.map_or(bound, |exact| exact.min(bound)));
        }
    }
}
