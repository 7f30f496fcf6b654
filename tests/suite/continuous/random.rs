//! Random instances of the kinds that claims ask about.

use itertools::Itertools;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use wasserproof::expr::Expr;
use wasserproof::number::{Ratio, ratio};
use wasserproof::problem::continuous::{ContinuousProblem, Domain, Range};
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
