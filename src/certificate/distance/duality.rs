//! Exact statements about every pair of atoms. Floats clear most pairs; integers decide the rest.

use dashu_base::{BitTest, EstimatedLog2, NthRoot};
use dashu_int::{IBig, UBig};
use itertools::Itertools;

use super::lattice::{Block, Lattice};
use super::screen::{Metric, Screen, Targets, to_float};
use crate::number::{Ratio, Real};

/// Roots up to this degree are taken in integers.
const MAX_ROOT: usize = 12;

/// The costs times a scale, rounded down to whole numbers.
pub struct Costs<'a> {
    lattice: &'a Lattice,
    pub scale: UBig,
    /// For the exponent p/q: p, q and `scale^q / unit^p`.
    by_root: Option<(usize, usize, UBig)>,
    /// A lower bound of `log2 (scale / unit^exponent)`.
    log_factor: f64,
    exponent: f64,
}

impl<'a> Costs<'a> {
    /// The scale must be a multiple of [`Lattice::least_scale`].
    pub fn new(lattice: &'a Lattice, scale: UBig) -> Costs<'a> {
        let parts =
            usize::try_from(lattice.exponent.numerator()).ok().zip(lattice.exponent.denominator().try_into().ok());
        let by_root = parts.filter(|(_, q)| *q <= MAX_ROOT).map(|(p, q)| (p, q, scale.pow(q) / lattice.unit.pow(p)));
        let exponent = lattice.exponent.to_f64();
        let log_factor = f64::from(scale.log2_bounds().0) - exponent * f64::from(lattice.unit.log2_bounds().1);
        Costs { lattice, scale, by_root, log_factor, exponent }
    }

    /// A lower bound of the scaled cost of a gap, which is exact if the exponent is whole.
    pub fn of(&self, gap: UBig) -> IBig {
        if let Some((p, q, factor)) = &self.by_root {
            return NthRoot::nth_root(&(gap.pow(*p) * factor), *q).into();
        }
        let precision = (self.log_factor + self.exponent * gap.bit_len() as f64) as usize + Real::DEFAULT_PRECISION;
        // Long potentials must not buy unbounded work; with fewer digits this is still a lower bound.
        let cost = self.lattice.cost(gap, precision.min(4 * super::MAX_PRECISION)) * Real::integer(self.scale.clone());
        cost.lower().finite().map_or(IBig::ZERO, |lower| lower.floor().numerator().clone())
    }

    /// Pairs of a block, by their places in it, whose scaled potentials sum to more than their cost.
    ///
    /// Each point of the first side that has such a pair yields from one to `per_row` of them,
    /// unless it repeats an earlier point and its potential.
    pub fn violations(
        &self,
        block: &Block,
        u: &[IBig],
        v: &[IBig],
        per_row: usize,
    ) -> impl Iterator<Item = (usize, usize)> {
        let mut filter = (!block.is_small() && self.lattice.dimension > 0).then(|| self.filter(block, u, v));
        let rows = (0..u.len()).unique_by(|&i| (self.lattice.point(0, block.first[i]), &u[i]));
        rows.flat_map(move |i| {
            let mut suspects: Vec<(usize, f64)> = match &mut filter {
                Some((screen, targets, limits)) => targets.scan(screen.point(0, i)).below(limits[i]).collect(),
                None => (0..v.len()).map(|j| (j, 0.0)).collect(),
            };
            if suspects.len() > per_row {
                suspects.select_nth_unstable_by(per_row, |a, b| a.1.total_cmp(&b.1));
            }
            let violated = |&(i, j): &(usize, usize)| self.is_below(block.first[i], block.second[j], &u[i] + &v[j]);
            suspects.into_iter().map(|(j, _)| (i, j)).filter(violated).take(per_row).collect::<Vec<_>>()
        })
    }

    fn is_below(&self, from: usize, to: usize, sum: IBig) -> bool {
        if sum <= IBig::ZERO {
            return false;
        }
        let gap = self.lattice.gap(from, to);
        // A high power is slow, and logarithms mostly settle the matter without it.
        let log_cost = || self.log_factor + self.exponent * f64::from(gap.log2_bounds().0);
        let far_above = self.exponent > 4.0 && log_cost() > sum.bit_len() as f64 + 1.0;
        !far_above && self.of(gap) < sum
    }

    /// The points as floats, with upper bounds of both potentials in the units of the float costs.
    fn filter(&self, block: &Block, u: &[IBig], v: &[IBig]) -> (Screen, Targets, Vec<f64>) {
        let screen = Screen::new(self.lattice, block);
        let float_unit = self.lattice.cost(UBig::ONE << screen.gap_shift, Real::DEFAULT_PRECISION);
        let float_unit = float_unit * Real::integer(self.scale.clone());
        let longest = u.iter().chain(v).map(BitTest::bit_len).max().unwrap_or(0) as isize;
        let magnitude = float_unit.midpoint().map_or(0, |middle| middle.magnitude());
        let mantissa = (float_unit * Ratio::dyadic(1, -magnitude)).to_f64();
        let metric = Metric::new(self.lattice.norm, self.exponent, longest - magnitude);
        // The conversion errs by under 2^-50; the rest of the margin covers the scan's subtraction.
        let above = |potential: &IBig| {
            let near = (to_float(potential, magnitude + metric.shift) / mantissa).max(-1e300);
            if mantissa.is_normal() { near + near.abs() * 1e-14 + 1e-280 } else { f64::INFINITY }
        };
        let targets = Targets::new(metric, &screen.points[1], &v.iter().map(above).collect::<Vec<_>>());
        (screen, targets, u.iter().map(above).collect())
    }
}

/// The smallest gap in a block, unless one of its sides is empty.
pub fn least_gap(lattice: &Lattice, block: &Block) -> Option<UBig> {
    let gap = |i: usize, j: usize| lattice.gap(block.first[i], block.second[j]);
    if block.is_small() || lattice.dimension == 0 {
        return itertools::iproduct!(0..block.first.len(), 0..block.second.len()).map(|(i, j)| gap(i, j)).min();
    }
    let screen = Screen::new(lattice, block);
    let mut targets = screen.gaps(lattice);
    let mut least = gap(0, 0);
    for i in 0..block.first.len() {
        let limit = screen.above(&least);
        least = targets.scan(screen.point(0, i)).below(limit).map(|(j, _)| gap(i, j)).fold(least, UBig::min);
    }
    Some(least)
}
