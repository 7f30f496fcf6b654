//! A piecewise function around one point: the supremum of the gain of a move, less its penalty.

use std::rc::Rc;

use super::piecewise::Piecewise;
use crate::bound::algebra::polynomial::along;
use crate::bound::algebra::quadratic::Quadratic;
use crate::bound::curved::branch_and_bound::{BranchAndBound, Goal, Shortfall};
use crate::bound::curved::piece::{CurvedPiece, Probe, form_of, rows_of};
use crate::bound::polyhedron::exact::Program;
use crate::bound::polyhedron::relaxation::{Polyhedron, add_up};
use crate::bound::region::moves::{Maximizer, Ray};
use crate::bound::region::penalty::{Penalty, norm_of};
use crate::number::{Extended, Interval, Ratio};

/// Exact pieces give no bound until all are done, so they may take this much work whatever the budget.
const EXACT_ALLOWANCE: u64 = 300_000;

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

/// An affine piece with affine guards, which needs no subdivision.
struct Plane {
    piece: usize,
    /// The gain's constant and gradient.
    gain: Vec<Interval>,
    polyhedron: Polyhedron,
    longest: f64,
}

pub struct InnerProblem {
    pub piecewise: Rc<Piecewise>,
    /// The variables of the point from which moves start.
    pub origin: Vec<Ratio>,
    /// What gains are measured from. Bounds are never below 0, so it should be at most the supremum.
    pub level: Ratio,
    programs: Vec<Program>,
    planes: Vec<Plane>,
    curved_pieces: Vec<(usize, CurvedPiece)>,
}

impl InnerProblem {
    /// Prepares for penalties that differ from this one in the multiplier alone. If `exact`, the pieces
    /// that allow it are bounded in rational arithmetic.
    pub fn new(
        piecewise: Rc<Piecewise>,
        origin: Vec<Ratio>,
        level: Ratio,
        penalty: &Penalty,
        exact: bool,
    ) -> InnerProblem {
        let (mut programs, mut planes, mut curved_pieces) = (Vec::new(), Vec::new(), Vec::new());
        let (slice, dimension) = (&piecewise.slice, origin.len());
        let walls = || slice.walls.iter().zip(&origin).map(|(walls, at)| walls.seen_from(at)).collect::<Vec<_>>();
        let walls = std::cell::LazyCell::new(walls);
        for (index, piece) in piecewise.pieces.iter().enumerate() {
            let is_flat = piece.cell.guards.iter().all(|guard| guard.of_degree(1).is_some());
            let exactly =
                piece.value.of_degree(2).filter(|_| exact && piecewise.exact_work_of(piece, penalty).is_some());
            if let Some(polynomial) = exactly {
                let value = Quadratic::around(polynomial, &origin, &level);
                let form =
                    if value.matrix.is_empty() { Some(value.affine[1..].to_vec()) } else { form_of(piece, dimension) };
                programs.push(Program::new(value, rows_of(piece, slice, &origin), form, slice.is_bounded()));
            } else if let Some(mut gain) = piece.value.row_from(&origin).filter(|_| is_flat) {
                gain[0] -= &level;
                let guards = piece.cell.guards.iter().filter_map(|guard| guard.row_from(&origin));
                let mut polyhedron = Polyhedron::of(guards, dimension);
                polyhedron.confine_to_box(&walls);
                let longest = norm_of(penalty.norm, walls.iter().copied()).upper();
                planes.push(Plane {
                    piece: index,
                    gain: gain.iter().map(Interval::from).collect(),
                    polyhedron,
                    longest,
                });
            } else {
                curved_pieces
                    .push((index, CurvedPiece::new(piecewise.shape(index), piece, slice, &origin, &level, penalty)));
            }
        }
        drop(walls);
        InnerProblem { piecewise, origin, level, programs, planes, curved_pieces }
    }

    /// Whether every piece is bounded in rational arithmetic.
    pub fn is_exact(&self) -> bool {
        self.planes.is_empty() && self.curved_pieces.is_empty()
    }

    /// The move that stays put.
    pub fn rest(&self) -> Maximizer {
        Maximizer { offset: vec![Ratio::ZERO; self.origin.len()], cost: Ratio::ZERO, gain: Ratio::ZERO, piece: None }
    }

    /// The variables at the end of a move.
    pub fn end_of(&self, offset: &[Ratio]) -> Vec<Ratio> {
        self.piecewise.slice.clamp(along(&self.origin, &Ratio::ONE, offset))
    }

    /// Bounds the supremum of the gain less the penalty.
    pub fn supremum(&self, penalty: &Penalty, goal: Goal, work: &mut u64) -> Supremum {
        let mut supremum = Supremum { bound: Extended::ZERO, maximizer: self.rest(), ray: None, shortfall: None };
        let rate = |direction: &[Ratio]| self.piecewise.rate(&self.origin, direction, &Ratio::ONE);
        if let Some(whole) = self.piecewise.whole.get().filter(|_| !self.curved_pieces.is_empty())
            && let Some((value, ray)) = whole.settle(&self.piecewise.slice, &self.origin, penalty, rate)
        {
            *work += 30;
            return Supremum { bound: (value - &self.level).max(0).upper().clone(), ray, ..supremum };
        }
        let mut surplus = Ratio::ZERO;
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
        let mut refinement = BranchAndBound::new(penalty, goal, surplus.to_f64());
        self.bound_planes(penalty, &mut refinement);
        refinement.run(&self.curved_pieces);
        *work += refinement.work + 3;
        let exact = |value: f64| Ratio::from_f64(value).unwrap_or_default();
        if let Some((probe, length, piece)) = refinement.best {
            let cost = exact(penalty.share(length)) * penalty.budget.lower().finite().unwrap_or(&Ratio::ZERO);
            let offset = probe.offset.into_iter().map(exact).collect();
            supremum.maximizer =
                Maximizer { offset, cost: cost.round_down(64), gain: exact(probe.gain), piece: Some(piece) };
        }
        supremum.bound = supremum.bound.max(Extended::from_f64(refinement.bound).unwrap_or(Extended::Infinity));
        Supremum { shortfall: refinement.shortfall, ..supremum }
    }

    /// Takes the planes in the order of their bounds without constraints, which often settle the later ones.
    fn bound_planes(&self, penalty: &Penalty, refinement: &mut BranchAndBound) {
        let free = |plane: &Plane| {
            let slope = norm_of(penalty.norm.dual(), plane.gain[1..].iter().copied()).upper();
            add_up(plane.gain[0].upper(), penalty.conjugate(slope, plane.longest))
        };
        let mut planes: Vec<_> = self.planes.iter().map(|plane| (free(plane), plane)).collect();
        planes.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (free, plane) in planes {
            if free <= refinement.known() {
                return refinement.close(free);
            }
            let (bound, point) = plane.polyhedron.bound(&plane.gain[1..], penalty, plane.longest);
            refinement.work += plane.polyhedron.work();
            refinement.close(free.min(add_up(plane.gain[0].upper(), bound)));
            if let Some(offset) = point {
                let gain = plane.gain[1..].iter().zip(&offset).fold(plane.gain[0], |sum, (&rate, &by)| sum + rate * by);
                refinement.offer(Probe { offset, gain: gain.lower() }, plane.piece);
            }
        }
    }
}
