//! Random instances of the kinds that claims ask about.

use itertools::Itertools;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use wasserproof::expr::Expr;
use wasserproof::number::{Ratio, ratio};
use wasserproof::problem::continuous::{ContinuousProblem, Domain, Range};
use wasserproof::problem::general::{Event, Extras, General, Metric};
use wasserproof::transport::{Distribution, Ground, Norm, Point};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Family {
    MaxAffine,
    PiecewiseLinear,
    Quadratic,
    Polynomial,
    HuberPlusQuadratic,
    ReluNetwork,
    RepuNetwork,
    Wavy,
}

pub const FAMILIES: [Family; 8] = {
    use Family::*;
    [MaxAffine, PiecewiseLinear, Quadratic, Polynomial, HuberPlusQuadratic, ReluNetwork, RepuNetwork, Wavy]
};

pub struct Draws(Pcg64);

impl Draws {
    pub fn new(seed: u64) -> Draws {
        Draws(Pcg64::seed_from_u64(seed))
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices.choose(&mut self.0).unwrap().clone()
    }

    fn number(&mut self) -> Ratio {
        ratio(self.0.random_range(-4..=4), self.pick(&[1, 1, 2, 3]))
    }

    fn affine(&mut self, dimension: usize) -> Expr {
        (0..dimension).map(|axis| Expr::coordinate(axis) * self.number()).sum::<Expr>() + self.number()
    }

    fn max_affine(&mut self, dimension: usize) -> Expr {
        (0..self.0.random_range(1..=3)).map(|_| self.affine(dimension)).reduce(|a, b| a.max(b)).unwrap()
    }

    fn polynomial(&mut self, dimension: usize, degree: usize) -> Expr {
        let monomials = (2..=degree).flat_map(|size| (0..dimension).combinations_with_replacement(size));
        let terms = monomials.map(|axes| {
            let coefficient = if axes.len() == 2 || self.0.random_bool(0.4) { self.number() } else { Ratio::ZERO };
            axes.into_iter().fold(Expr::from(coefficient), |term, axis| term * Expr::coordinate(axis))
        });
        terms.sum::<Expr>() + self.affine(dimension)
    }

    fn network_loss(&mut self, dimension: usize, power: i64) -> Expr {
        let network: Expr = (0..2).map(|_| self.affine(dimension - 1).relu().pow(power) * self.number()).sum();
        let residual = Expr::coordinate(dimension - 1) - network;
        self.pick(&[residual.huber(1), residual.pinball(ratio(1, 4)), residual.square()])
    }

    fn function(&mut self, family: Family, dimension: usize) -> Expr {
        match family {
            Family::MaxAffine => self.max_affine(dimension),
            Family::PiecewiseLinear => self.max_affine(dimension) - self.max_affine(dimension),
            Family::Quadratic => self.polynomial(dimension, 2),
            Family::Polynomial => self.polynomial(dimension, 4),
            Family::HuberPlusQuadratic => {
                let (inner, other) = (self.affine(dimension), self.polynomial(dimension, 2));
                // The second cancels Huber's parabola, so that a piece depends on less than it seems to.
                inner.huber(1) + self.pick(&[other.clone(), other, Expr::coordinate(0).pow(3) - inner.square() / 2])
            }
            Family::ReluNetwork => self.network_loss(dimension, 1),
            Family::RepuNetwork => self.network_loss(dimension, 2),
            Family::Wavy => {
                self.affine(dimension).sin() * self.affine(dimension).tanh() + self.affine(dimension).softplus()
            }
        }
    }

    fn point(&mut self, domain: &Domain) -> Point {
        let inside = |range: &Range| loop {
            let value = self.number() * self.pick(&[ratio(1, 1), ratio(1, 1), ratio(1, 4), ratio(100, 1)]);
            if range.contains(&value) {
                break value;
            }
        };
        domain.ranges.iter().map(inside).collect()
    }

    pub fn problem(&mut self, family: Family) -> ContinuousProblem {
        let dimension = self.0.random_range(1..=3);
        let kinds: &[&str] =
            self.pick(&[&["(-inf, inf)"][..], &["[0, 1]", "[-2, 3]"], &["[0, 1]", "[0, inf)", "(-inf, inf)"]]);
        let domain = Domain::parse(&(0..dimension).map(|_| self.pick(kinds)).collect_vec()).unwrap();
        let count = self.0.random_range(1..=3);
        let points = (0..count).map(|_| self.point(&domain)).collect();
        let weights =
            (0..count).map(|_| self.pick(&[ratio(1, 1), ratio(2, 1), ratio(3, 1), ratio(1, 100_000)])).collect();
        let mut ground =
            Ground::new(self.pick(&Norm::ALL), self.pick(&["1", "1", "3/2", "2", "2", "3", "inf"]).parse().unwrap());
        ground.fixed.extend(self.0.random_bool(0.15).then_some(dimension - 1));
        ContinuousProblem {
            loss: self.function(family, dimension),
            sample: Distribution::new(points, weights).unwrap(),
            radius: self.pick(&["1e-6", "1e-3", "1/10", "1/10", "1/2", "1", "3", "1000"]).parse().unwrap(),
            domain,
            ground,
        }
    }

    /// A term whose zeros often pass through a grid of halves, and may depend on the label in the last coordinate.
    fn boundary(&mut self, dimension: usize) -> Expr {
        let linear: Expr = (0..dimension).map(|axis| Expr::coordinate(axis) * self.pick(&[-1, 0, 1, 1, 2])).sum();
        let shift = self.pick(&[-2, -1, 0, 1, 2, 4].map(|halves| ratio(halves, 2)));
        self.pick(&[linear.clone(), linear.clone(), linear.abs(), linear * Expr::coordinate(dimension)]) - shift
    }

    fn event(&mut self, dimension: usize, depth: usize) -> Event {
        let event = match self.0.random_range(0..4 + 2 * depth) {
            0..3 => Event::at_most(self.boundary(dimension), 0),
            3 => Event::equal(self.boundary(dimension), 0),
            kind => [Event::All, Event::Any][kind % 2](vec![self.event(dimension, 0), self.event(dimension, 0)]),
        };
        if self.0.random() { event } else { !event }
    }

    /// A problem in one or two coordinates and a label, with some of each kind of extras. Its atoms are on a grid of
    /// halves, and its radius and price often make a ball touch an event.
    pub fn general(&mut self, family: Family) -> General<ContinuousProblem> {
        let dimension = self.0.random_range(1..=2);
        let kinds: &[&str] = self.pick(&[&["[0, 1]", "[-1, 2]"][..], &["[-1, 2]", "[0, inf)", "(-inf, inf)"]]);
        let ranges = (0..dimension).map(|_| self.pick(kinds)).collect_vec();
        let domain = Domain::parse(&[ranges, vec![self.pick(&["{-1, 1}", "{-1, 1, 2}"])]].concat()).unwrap();
        let point = |draws: &mut Draws| {
            let moving = (0..dimension).map(|_| ratio(draws.0.random_range(0..=2), 2)).collect_vec();
            [moving, vec![draws.pick(&[-1, 1]).into()]].concat()
        };
        let points: Vec<Point> = (0..self.0.random_range(1..=3)).map(|_| point(self)).collect();
        let mut ground = Ground::new(self.pick(&Norm::ALL), self.pick(&["1", "3/2", "2", "inf"]).parse().unwrap());
        let mut metric = Metric::default();
        match self.0.random_range(0..4) {
            0 => ground.fixed.push(dimension),
            1 => {}
            _ => metric.prices.push((dimension, self.pick(&[ratio(1, 10), ratio(1, 2), ratio(1, 1)]))),
        }
        metric.scales.extend(self.pick(&[None, None, Some((0, ratio(2, 1))), Some((0, ratio(1, 3)))]));
        let cuts = (0..self.pick(&[0, 0, 1, 2])).map(|_| self.boundary(dimension) * self.pick(&[1, -1])).collect_vec();
        let through = |cut: Expr| &cut - points.iter().map(|at| cut.at(at).exact().unwrap().clone()).max().unwrap();
        let cuts = cuts.into_iter().map(through).collect();
        let events = (0..self.pick(&[0, 1, 1, 2])).map(|_| self.event(dimension, 1)).collect_vec();
        let mut loss = self.function(family, dimension) * self.pick(&[1.into(), Expr::coordinate(dimension)]);
        loss = loss * if events.is_empty() { 1 } else { self.pick(&[0, 1]) };
        for event in 0..events.len() {
            let jump = [1.into(), self.number().into(), self.affine(dimension)];
            loss = loss + Expr::coordinate(dimension + 1 + event) * self.pick(&jump);
        }
        let radius = self.pick(&[ratio(1, 100), ratio(1, 5), ratio(1, 2), ratio(1, 2), ratio(1, 1), ratio(3, 2)]);
        let base = ContinuousProblem { loss, sample: Distribution::uniform(points).unwrap(), domain, ground, radius };
        General { base, extras: Extras { metric, cuts, events } }
    }

    /// A piecewise quadratic of one coordinate.
    fn piecewise_quadratic(&mut self, axis: usize) -> Expr {
        let [u, v] = [(); 2].map(|()| Expr::coordinate(axis) * self.pick(&[1, -1, 2, -3]) + self.number());
        let shapes =
            [u.relu(), u.abs(), u.max(&v), u.min(&v), u.clamp(0, 1), u.huber(1), u.square(), u.clamp(-1, 1).square()];
        self.pick(&shapes) * self.number() + v.relu() * self.number()
    }

    /// A problem whose loss is a sum of terms in separate coordinates, which are piecewise quadratics if `is_tabulated`.
    pub fn sum(&mut self, is_tabulated: bool) -> ContinuousProblem {
        let drawn = std::iter::repeat_with(|| self.problem(Family::MaxAffine));
        let problem = drawn.into_iter().find(|problem| problem.domain.dimension() > 1).unwrap();
        let (dimension, x) = (problem.domain.dimension(), Expr::coordinate(0));
        let pair = (&x - Expr::coordinate(dimension - 2) * 2 + self.number()).abs();
        let first = match is_tabulated {
            true => self.piecewise_quadratic(0),
            false => self.pick(&[x.sin(), x.softplus(), x.tanh(), x.square().min(2), pair]) * self.pick(&[1, -1, 2]),
        };
        let sum = (1..dimension).fold(first, |sum, axis| sum + self.piecewise_quadratic(axis));
        ContinuousProblem { loss: sum / self.pick(&[1, -1, 3]), ..problem }
    }

    /// A network of ten units in the plane, with about fifty pieces, around two atoms.
    pub fn network(&mut self, ground: Ground) -> ContinuousProblem {
        let domain = Domain::parse(&[self.pick(&["[-9, 9]", "(-inf, inf)"]); 2]).unwrap();
        let unit = |index: i64| {
            (Expr::coordinate(0) * (2 * index - 9) + Expr::coordinate(1) * 5 + self.number()).relu()
                * (index % 3 * 2 - 3)
        };
        let loss = (0..10).map(unit).sum();
        let points = (0..2).map(|_| vec![self.number(), self.number()]).collect();
        ContinuousProblem { loss, sample: Distribution::uniform(points).unwrap(), domain, ground, radius: ratio(1, 2) }
    }
}
