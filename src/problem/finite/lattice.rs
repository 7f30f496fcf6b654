//! Ties, settled in integers.
//!
//! A point's *score* for an atom is its loss less a multiplier times the cost of moving there. When
//! the coordinates have a common denominator, and so do the losses, all scores are multiples of one
//! rational, and two that floats show to be nearer than that are equal. At order 1, where a linear
//! loss ties whole cones of points, the rest are compared in machine integers.

use std::sync::OnceLock;

use dashu_base::Gcd;

use super::{Domain, FiniteProblem};
use crate::number::Ratio;
use crate::transport::Norm;

/// The most bits in the numerator of a loss or of a distance.
const NUMERATOR_BITS: u32 = 82;
/// Each part of a multiplier is cut into two halves of so many bits, so that no sum of two products overflows.
const HALF_BITS: u32 = 43;

/// A problem's moving coordinates and greatest losses, over their common denominators.
pub struct Lattice<'a> {
    problem: &'a FiniteProblem,
    domain: &'a Domain,
    order: i64,
    coordinate_denominator: u128,
    loss_denominator: u128,
    /// For each point in turn, the numerators of its loss and of its coordinates, if all are short enough.
    numerators: OnceLock<Option<Vec<i128>>>,
}

/// The scores at one multiplier.
pub struct Scores<'a> {
    lattice: &'a Lattice<'a>,
    /// The multiplier, in units of the two denominators.
    multiplier: Ratio,
    /// The high and the low half of its numerator and of its denominator, at order 1 and if they are short enough.
    halves: Option<[[i64; 2]; 2]>,
}

impl<'a> Lattice<'a> {
    /// There is none if costs may be irrational, or a common denominator is too long to be of use.
    pub fn new(problem: &'a FiniteProblem, domain: &'a Domain) -> Option<Lattice<'a>> {
        let order = problem.ground.order.finite()?.to_i64().filter(|order| order % domain.gauge_power() == 0)?;
        let points = (0..problem.size()).map(|number| problem.point(number));
        let coordinates = points.flat_map(|point| domain.axes.iter().map(|&axis| &point[axis]));
        Some(Lattice {
            problem,
            domain,
            order,
            coordinate_denominator: common_denominator(coordinates)?,
            loss_denominator: common_denominator((0..problem.size()).map(|number| problem.greatest_loss(number)))?,
            numerators: OnceLock::new(),
        })
    }

    pub fn scores(&self, multiplier: &Ratio) -> Scores<'_> {
        let cost_denominator = Ratio::integer(self.coordinate_denominator).pow(self.order);
        let multiplier = multiplier * Ratio::integer(self.loss_denominator) / cost_denominator;
        let cut = |part: u128| {
            (part >> (2 * HALF_BITS) == 0)
                .then_some([part >> HALF_BITS, part % (1 << HALF_BITS)].map(|half| half as i64))
        };
        let [top, bottom] = [u128::try_from(multiplier.numerator()), u128::try_from(multiplier.denominator())];
        let halves = top.ok().and_then(cut).zip(bottom.ok().and_then(cut)).filter(|_| self.order == 1).map(Into::into);
        Scores { lattice: self, multiplier, halves }
    }

    fn tabulate(&self) -> Option<Vec<i128>> {
        let limit = (1 << NUMERATOR_BITS) / (2 * self.domain.axes.len().max(1) as u128);
        let over = |value: &Ratio, common: u128| {
            let factor = i128::try_from(common / u128::try_from(value.denominator()).ok()?).ok()?;
            i128::try_from(value.numerator()).ok()?.checked_mul(factor).filter(|top| top.unsigned_abs() < limit)
        };
        let mut numerators = Vec::with_capacity(self.problem.size() * (self.domain.axes.len() + 1));
        for number in 0..self.problem.size() {
            numerators.push(over(self.problem.greatest_loss(number), self.loss_denominator)?);
            for &axis in &self.domain.axes {
                numerators.push(over(&self.problem.point(number)[axis], self.coordinate_denominator)?);
            }
        }
        Some(numerators)
    }
}

impl Scores<'_> {
    /// Every score is an integer multiple of this.
    pub fn spacing(&self) -> Ratio {
        Ratio::new(1, self.multiplier.denominator() * self.lattice.loss_denominator)
    }

    /// A point of the highest score for an atom, among several of its class, if machine integers can tell.
    pub fn best(&self, atom: usize, points: &[usize]) -> Option<usize> {
        let [top, bottom] = self.halves.filter(|_| points.len() > 2)?;
        let (lattice, width) = (self.lattice, self.lattice.domain.axes.len() + 1);
        let numerators = lattice.numerators.get_or_init(|| lattice.tabulate()).as_ref()?;
        let from = &numerators[atom * width..][..width];
        points.iter().copied().max_by_key(|&point| {
            let to = &numerators[point * width..][..width];
            let gaps = from[1..].iter().zip(&to[1..]).map(|(from, to)| (to - from).abs());
            let distance = if lattice.domain.norm == Norm::L1 { gaps.sum() } else { gaps.fold(0, i128::max) };
            let [high, low] = [0, 1].map(|half| to[0] * i128::from(bottom[half]) - distance * i128::from(top[half]));
            (high + (low >> HALF_BITS), low.rem_euclid(1 << HALF_BITS) as u64)
        })
    }
}

fn common_denominator<'a>(mut values: impl Iterator<Item = &'a Ratio>) -> Option<u128> {
    values.try_fold(1, |common: u128, value| {
        let denominator = u128::try_from(value.denominator()).ok()?;
        if common.is_multiple_of(denominator) {
            Some(common)
        } else {
            (denominator / common.gcd(denominator)).checked_mul(common)
        }
    })
}
