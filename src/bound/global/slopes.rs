//! A set that holds every gradient of a function, from the chain rule with each step's whole range of slopes.
//!
//! A maximum and a log-sum-exp have gradients between those of their operands. The root of a nonnegative quadratic
//! with the matrix Q rises by at most √(dᵀQd) along d. For a convex function built from these, the set's support
//! function is the recession function.

use std::rc::Rc;

use itertools::Itertools;
use nalgebra::DVector;

use super::gram::{Gram, Radicand, highest};
use crate::bound::algebra::ball::corners;
use crate::bound::enclosure::tape::{Step, Tape};
use crate::bound::region::penalty::norm_of;
use crate::bound::region::slice::Slice;
use crate::bound::steering::directions::{Support, in_fractions};
use crate::expr::Expr;
use crate::number::{Interval, Ratio};
use crate::problem::Norm;

/// The most numbers in the centers of one set, beyond which a box takes its place.
const MAX_ENTRIES: usize = 16_384;

/// A box plus some ellipsoids about 0, each given by the matrix Q of its support function √(dᵀQd).
#[derive(Clone)]
struct Body {
    center: Vec<Interval>,
    ellipsoids: Vec<Rc<Gram>>,
}

/// The convex hull of some bodies.
#[derive(Clone)]
pub struct Slopes(Vec<Body>);

impl Body {
    fn times(&self, factor: Interval) -> Body {
        let ellipsoids = self.ellipsoids.iter().map(|gram| Rc::new(gram.scaled(factor.square()))).collect();
        Body { center: self.center.iter().map(|&rate| rate * factor).collect(), ellipsoids }
    }

    fn plus(&self, other: &Body) -> Body {
        let center = self.center.iter().zip(&other.center).map(|(&a, &b)| a + b).collect();
        Body { center, ellipsoids: [&self.ellipsoids[..], &other.ellipsoids].concat() }
    }

    /// The range of one coordinate.
    fn range(&self, index: usize) -> Interval {
        let reach: Interval = self.ellipsoids.iter().map(|gram| gram.diagonal(index).sqrt()).sum();
        self.center[index] + reach.hull(-reach)
    }

    fn rough(&self) -> Support {
        let outermost = |range: &Interval| if range.midpoint() < 0.0 { range.lower() } else { range.upper() };
        Support {
            center: DVector::from_iterator(self.center.len(), self.center.iter().map(outermost)),
            ellipsoids: self.ellipsoids.iter().map(|gram| gram.rough()).collect(),
        }
    }

    /// An upper bound on the dual norm of its points.
    fn largest(&self, norm: Norm) -> f64 {
        let apart = self.ellipsoids.iter().map(|gram| up_to(gram.largest(norm)).sqrt()).sum::<Interval>();
        let plain = highest([norm_of(norm.dual(), self.center.iter().copied()) + apart]);
        if self.ellipsoids.is_empty() {
            return plain;
        } else if let Some(corners) = corners(norm, self.center.len()) {
            let at = |corner: &Vec<f64>| {
                let rise = self.center.iter().zip(corner).map(|(&rate, &by)| rate * by).sum::<Interval>().abs();
                rise + self.ellipsoids.iter().map(|gram| gram.at(corner).sqrt()).sum::<Interval>()
            };
            return highest(corners.iter().map(at));
        }
        // (Σ √aᵢ)² ≤ Σ wᵢ · Σ aᵢ/wᵢ for all positive weights, with equality where wᵢ = √aᵢ.
        let support = self.rough();
        let (value, direction) = support.steepest(norm, &vec![[true; 2]; self.center.len()]);
        let weights = support.radii(&direction).chain([support.center.dot(&direction)]);
        let weights = weights.map(|weight| Interval::point(weight.max(1e-15 * value).max(1e-300))).collect_vec();
        let grams = self.ellipsoids.iter().map(|gram| (**gram).clone()).chain([Gram::outer(&self.center)]);
        let joint = grams.zip(&weights).map(|(gram, weight)| gram.scaled(weight.recip())).reduce(|a, b| a.plus(&b));
        let joint = joint.map_or(f64::INFINITY, |joint| joint.largest(norm));
        plain.min(highest([(weights.into_iter().sum::<Interval>() * up_to(joint)).sqrt()]))
    }
}

fn up_to(end: f64) -> Interval {
    Interval::new(0.0, end)
}

impl Slopes {
    /// The gradients in some of a slice's variables, if they are shown to be bounded.
    pub fn of(function: &Expr, slice: &Slice, moving: &[usize]) -> Option<Slopes> {
        let ((tape, steps), walls) = (Tape::indexed(function), slice.ranges());
        let (ranges, roots) = (tape.ranges(|j| walls[j]), Radicand::of_roots(&steps, slice.dimension()));
        let unit = |axis| Slopes::point(moving.iter().map(|&j| f64::from(Some(j) == axis).into()).collect());
        let mut sets: Vec<Option<Slopes>> = Vec::with_capacity(tape.steps.len());
        for (at, step) in tape.steps.iter().enumerate() {
            let of = |operand: usize| sets[operand].as_ref();
            let set = || match *step {
                _ if let Some(radicand) = roots.get(&at) => Some(Slopes::of_root(radicand, moving)),
                Step::Constant(_) => Some(unit(None)),
                Step::Variable(j) => Some(unit(Some(j))),
                Step::Map(map, a) => of(a)?.times(map.slope(ranges[a], ranges[at])),
                Step::Add(a, b) => Some(of(a)?.plus(of(b)?)),
                Step::Multiply(a, b) => Some(of(a)?.times(ranges[b])?.plus(&of(b)?.times(ranges[a])?)),
                Step::Max(a, b) | Step::LogAddExp(a, b) => Some(of(a)?.union(of(b)?)),
            };
            sets.push(set());
        }
        sets.pop()?.filter(|_| tape.is_complete())
    }

    fn point(center: Vec<Interval>) -> Slopes {
        Slopes(vec![Body { center, ellipsoids: Vec::new() }])
    }

    /// An ellipsoid of one square is a segment.
    fn of_root(radicand: &Radicand, moving: &[usize]) -> Slopes {
        match radicand.roots(moving).exactly_one() {
            Ok(end) => Slopes::point(end.iter().map(|&rate| -rate).collect()).union(&Slopes::point(end)),
            Err(_) => Slopes(vec![Body {
                center: vec![Interval::ZERO; moving.len()],
                ellipsoids: vec![Rc::new(radicand.gram(moving))],
            }]),
        }
    }

    fn dimension(&self) -> usize {
        self.0[0].center.len()
    }

    fn is_zero(&self) -> bool {
        self.0.iter().all(|body| body.ellipsoids.is_empty() && body.center.iter().all(|&rate| rate == Interval::ZERO))
    }

    /// The smallest box around the set.
    fn boxed(&self) -> Slopes {
        let range = |j| self.0.iter().map(|body| body.range(j)).reduce(Interval::hull).unwrap_or(Interval::ENTIRE);
        Slopes::point((0..self.dimension()).map(range).collect())
    }

    /// Its multiples by the factors in a range, which lie between those by the two ends.
    fn times(&self, factor: Interval) -> Option<Slopes> {
        let by = |factor: Interval| match self.is_zero() || factor == Interval::ZERO {
            true => Slopes::point(vec![Interval::ZERO; self.dimension()]),
            false => Slopes(self.0.iter().map(|body| body.times(factor)).collect()),
        };
        if self.is_zero() || (factor.is_bounded() && factor.width() <= 1e-13 * factor.magnitude()) {
            return Some(by(factor));
        }
        factor.is_bounded().then(|| by(factor.lower().into()).union(&by(factor.upper().into())))
    }

    fn union(&self, other: &Slopes) -> Slopes {
        let union = Slopes([&self.0[..], &other.0].concat());
        if union.0.len() * self.dimension() > MAX_ENTRIES { union.boxed() } else { union }
    }

    fn plus(&self, other: &Slopes) -> Slopes {
        let (few, many) = if self.0.len() < other.0.len() { (self, other) } else { (other, self) };
        let is_round = |set: &Slopes| set.0.iter().any(|body| !body.ellipsoids.is_empty());
        let room = if is_round(few) || is_round(many) { MAX_ENTRIES / 64 } else { MAX_ENTRIES };
        if few.0.len() > 1 && few.0.len() * many.0.len() * self.dimension() > room {
            return few.plus(&many.boxed());
        }
        Slopes(self.0.iter().cartesian_product(&other.0).map(|(a, b)| a.plus(b)).collect())
    }

    /// An upper bound on the Lipschitz constant.
    pub fn largest(&self, norm: Norm) -> f64 {
        self.0.iter().map(|body| body.largest(norm)).fold(0.0, f64::max)
    }

    /// A guess at the direction, in the slice's variables, in which it has no end and the function is steepest.
    pub fn steepest(&self, norm: Norm, slice: &Slice, moving: &[usize]) -> Option<Vec<Ratio>> {
        let open = moving.iter().map(|&j| [slice.walls[j].0.is_none(), slice.walls[j].1.is_none()]).collect_vec();
        let best = self.0.iter().map(|body| body.rough().steepest(norm, &open)).max_by(|a, b| a.0.total_cmp(&b.0))?;
        let mut direction = vec![Ratio::ZERO; slice.dimension()];
        moving.iter().zip(in_fractions(&best.1)?).for_each(|(&j, by)| direction[j] = by);
        Some(slice.recede(direction))
    }
}
