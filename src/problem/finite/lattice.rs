//! Ties, settled in integers.
//!
//! A point's *score* for an atom is its loss less a multiplier times the cost of moving there. When
//! the coordinates have a common denominator, and so do the losses, all scores are multiples of one
//! rational. Two scores that floats show to be nearer than that are equal, and the rest can be
//! compared as integers, with no fractions to reduce.

use std::sync::OnceLock;

use dashu_base::{BitTest, Gcd, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::{Domain, FiniteProblem};
use crate::number::Ratio;
use crate::transport::Norm;

/// Beyond this length a common denominator costs more than it saves.
const MAX_DENOMINATOR_BITS: usize = 256;

/// A problem's moving coordinates and greatest losses, over their common denominators.
pub struct Lattice<'a> {
    problem: &'a FiniteProblem,
    domain: &'a Domain,
    /// A cost is the gauge to this power.
    power: usize,
    coordinate_denominator: UBig,
    loss_denominator: UBig,
    /// For each point in turn, the numerators of its loss and of its coordinates.
    numerators: OnceLock<Vec<IBig>>,
}

/// The scores at one multiplier.
pub struct Scores<'a> {
    lattice: &'a Lattice<'a>,
    /// The multiplier, in units of the two denominators.
    multiplier: Ratio,
}

impl<'a> Lattice<'a> {
    /// There is none if costs may be irrational, or a common denominator is too long.
    pub fn new(problem: &'a FiniteProblem, domain: &'a Domain) -> Option<Lattice<'a>> {
        let power = (problem.ground.order.finite()? / domain.gauge_power()).to_i64()? as usize;
        let points = (0..problem.size()).map(|number| problem.point(number));
        let coordinates = points.flat_map(|point| domain.axes.iter().map(|&axis| &point[axis]));
        Some(Lattice {
            problem,
            domain,
            power,
            coordinate_denominator: common_denominator(coordinates)?,
            loss_denominator: common_denominator((0..problem.size()).map(|number| problem.greatest_loss(number)))?,
            numerators: OnceLock::new(),
        })
    }

    pub fn scores(&self, multiplier: &Ratio) -> Scores<'_> {
        let cost_denominator = self.coordinate_denominator.pow(self.power * self.domain.gauge_power() as usize);
        Scores { lattice: self, multiplier: multiplier * Ratio::new(self.loss_denominator.clone(), cost_denominator) }
    }

    fn numerators(&self, number: usize) -> &[IBig] {
        let over = |value: &Ratio, denominator: &UBig| value.numerator() * (denominator / value.denominator());
        let width = self.domain.axes.len() + 1;
        let all = self.numerators.get_or_init(|| {
            let mut all = Vec::with_capacity(self.problem.size() * width);
            for number in 0..self.problem.size() {
                let point = self.problem.point(number);
                all.push(over(self.problem.greatest_loss(number), &self.loss_denominator));
                all.extend(self.domain.axes.iter().map(|&axis| over(&point[axis], &self.coordinate_denominator)));
            }
            all
        });
        &all[number * width..][..width]
    }
}

impl Scores<'_> {
    /// Every score is an integer multiple of this.
    pub fn spacing(&self) -> Ratio {
        Ratio::new(1, &self.lattice.loss_denominator * self.multiplier.denominator())
    }

    /// A point of the highest score for an atom, among some points of its class.
    pub fn best(&self, atom: usize, points: &[usize]) -> Option<usize> {
        if points.len() <= 1 {
            return points.first().copied();
        }
        let from = self.lattice.numerators(atom);
        points.iter().copied().max_by_key(|&point| {
            let to = self.lattice.numerators(point);
            let gaps = from.iter().zip(to).skip(1).map(|(from, to)| (to - from).unsigned_abs());
            let gauge: UBig = match self.lattice.domain.norm {
                Norm::L1 => gaps.sum(),
                Norm::L2 => gaps.map(|gap| gap.sqr()).sum(),
                Norm::Max => gaps.max().unwrap_or_default(),
            };
            &to[0] * self.multiplier.denominator() - self.multiplier.numerator() * gauge.pow(self.lattice.power)
        })
    }
}

fn common_denominator<'a>(mut values: impl Iterator<Item = &'a Ratio>) -> Option<UBig> {
    values.try_fold(UBig::ONE, |common, value| {
        let denominator = value.denominator();
        if (&common % denominator).is_zero() {
            return Some(common);
        }
        let multiple = denominator / (&common).gcd(denominator) * common;
        (multiple.bit_len() <= MAX_DENOMINATOR_BITS).then_some(multiple)
    })
}
