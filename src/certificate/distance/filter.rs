//! The float filter: lower bounds of all the costs from one point, in vectorized floats.
//!
//! Only IEEE operations are used, in a fixed order, so every CPU gives the same bits. In the derivations u is 2⁻⁵³,
//! the relative error of one operation, and η is 2⁻¹⁰⁷⁴, which bounds what an underflow adds to that.

use dashu_base::BitTest;
use dashu_int::{IBig, UBig};
use multiversion::multiversion;

use super::float_cost::{FloatCost, update};
use super::lattice::{Block, Lattice, degree};
use crate::number::{Ratio, Real};

/// The number of targets that are handled together.
pub const LANES: usize = 32;
type Tile = [f64; LANES];

/// The most points that are looked at for a median. Any centre would be sound.
const MEDIAN_SAMPLE: usize = 64;

/// Far more than the few η that underflow can add to a cost, or take from a limit.
const UNDERFLOW: f64 = 1e-280;

/// `value / 2^shift`, to within 2u of its size plus η; infinite beyond the range of floats.
///
/// Keeping 62 bits errs by 2⁻⁶¹, rounding them by u, and the scaling is exact unless it underflows. Beyond ±5000 an
/// exponent gives ∞ or 0 all the same.
fn to_float(value: &IBig, shift: isize) -> f64 {
    let dropped = value.bit_len().saturating_sub(62);
    let kept = match i128::try_from(value) {
        Ok(short) => (short >> dropped) as i64,
        Err(_) => i64::try_from(value >> dropped).expect("62 bits fit"),
    };
    libm::scalbn(kept as f64, (dropped as isize - shift).clamp(-5000, 5000) as i32)
}

/// A potential with a margin of 90u, and of more than any underflow, above a floor that keeps sums finite.
pub fn raised(potential: f64) -> f64 {
    let near = potential.max(-1e300);
    near + near.abs() * 1e-14 + UNDERFLOW
}

/// A block's points as floats in `[-1, 1]`, centred near their median so that an offset costs no digits.
pub struct FloatPoints {
    /// The coordinates on each side, point after point.
    pub points: [Vec<f64>; 2],
    /// A gap between these floats is the lattice's gap over 2 to this power.
    gap_shift: usize,
    dimension: usize,
}

impl FloatPoints {
    /// The block's first side must have a point.
    pub fn new(lattice: &Lattice, block: &Block) -> FloatPoints {
        let median = |axis: usize| {
            let sample = block.first.iter().step_by(block.first.len().div_ceil(MEDIAN_SAMPLE));
            let mut column: Vec<_> = sample.map(|&index| &lattice.point(0, index)[axis]).collect();
            let middle = column.len() / 2;
            *column.select_nth_unstable(middle).1
        };
        let centre: Vec<&IBig> = (0..lattice.dimension).map(median).collect();
        let centred = [(0, &block.first), (1, &block.second)].map(|(side, indices)| {
            let mut centred = Vec::with_capacity(indices.len() * lattice.dimension);
            for &index in indices {
                centred.extend(lattice.point(side, index).iter().zip(&centre).map(|(x, centre)| x - *centre));
            }
            centred
        });
        let shift = centred.iter().flatten().map(BitTest::bit_len).max().unwrap_or(0);
        let points = centred.map(|side| side.iter().map(|x| to_float(x, shift as isize)).collect());
        FloatPoints { points, gap_shift: shift * degree(lattice.norm), dimension: lattice.dimension }
    }

    pub fn point(&self, side: usize, place: usize) -> &[f64] {
        &self.points[side][place * self.dimension..][..self.dimension]
    }

    /// The second side, set up to bound the gaps themselves.
    pub fn gaps(&self, lattice: &Lattice) -> Targets {
        let offsets = vec![0.0; self.points[1].len() / self.dimension];
        Targets::new(FloatCost::new(lattice.norm, &Ratio::ONE, 0), &self.points[1], &offsets)
    }

    /// A float strictly above the bound that [`FloatPoints::gaps`] gives for any gap of the lattice up to this one.
    ///
    /// The conversion, the product and the sum lose at most 4u, and the factor is above 1 + 9u.
    pub fn above(&self, gap: &UBig) -> f64 {
        to_float(gap.as_ibig(), self.gap_shift as isize) * (1.0 + 1e-15) + UNDERFLOW
    }

    /// A gap is certainly at most `g` if its bound plus this is below `above(g)`.
    ///
    /// In d coordinates of size at most 1, a difference is at most 2 and its bound is under 20u lower, so its square
    /// is under 80u lower. A gap is at most 4d, and the roundings of the sum and the factor of [`FloatCost`] take
    /// (3d + 36)u of that, while `above` adds 14u of it. The total, (12d² + 280d)u, is below 90(d + 16)²u.
    pub fn shortfall(&self) -> f64 {
        (self.dimension + 16).pow(2) as f64 * 1e-14
    }

    /// The second side with its potentials as offsets, and a limit for each point of the first.
    ///
    /// The potentials `u` and `v` are in units of 1/`scale`. If a scan's value for a pair is not below the limit,
    /// then its potentials sum to at most its cost.
    pub fn with_potentials(&self, lattice: &Lattice, scale: &UBig, u: &[IBig], v: &[IBig]) -> (Targets, Vec<f64>) {
        // A cost of 1 between the floats is `unit · 2^magnitude` in the potentials' units.
        let unit = lattice.cost(UBig::ONE << self.gap_shift, Real::DEFAULT_PRECISION) * Real::integer(scale.clone());
        let magnitude = unit.midpoint().map_or(0, |middle| middle.magnitude());
        let (least, greatest) = (unit * Ratio::dyadic(1, -magnitude)).to_f64_bounds();
        let longest = u.iter().chain(v).map(BitTest::bit_len).max().unwrap_or(0) as isize;
        let cost = FloatCost::new(lattice.norm, &lattice.exponent, longest - magnitude);
        // The end of `unit` is the one that makes the quotient larger. The conversion, the quotient and the two sums
        // err by at most 5u, and a scan's `cost − offset`, where it is near the limit, by u of the limit. The margin
        // is 90u. A negative potential that overflows is below −2¹⁰²⁴/4, so the floor is above it. The floor also
        // keeps `cost − offset` finite, and an offset or a limit of +∞ clears no pair.
        let above = |potential: &IBig| {
            if least < 0.25 || greatest > 4.0 {
                return f64::INFINITY;
            }
            let near = to_float(potential, magnitude + cost.shift());
            raised(near / if near > 0.0 { least } else { greatest })
        };
        let offsets: Vec<f64> = v.iter().map(above).collect();
        (Targets::new(cost, &self.points[1], &offsets), u.iter().map(above).collect())
    }
}

/// Points to be scanned, each with an offset that is taken from its cost.
pub struct Targets {
    bound: FloatCost,
    count: usize,
    tiles: Vec<Tile>,
    offsets: Vec<Tile>,
    row: Vec<Tile>,
}

/// For each target, a lower bound of its cost, less its offset. Target j lies in lane `j % LANES`.
pub struct Row<'a> {
    pub values: &'a [f64],
    /// The least value in each lane.
    pub minima: Tile,
}

impl Targets {
    pub fn new(bound: FloatCost, points: &[f64], offsets: &[f64]) -> Targets {
        let count = offsets.len();
        let (dimension, length) = (points.len() / count, count.div_ceil(LANES));
        let mut tiles = vec![[0.0; LANES]; length * dimension];
        for (j, point) in points.chunks(dimension).enumerate() {
            for (axis, x) in point.iter().enumerate() {
                tiles[j / LANES * dimension + axis][j % LANES] = *x;
            }
        }
        let mut padded = vec![[f64::NEG_INFINITY; LANES]; length];
        padded.as_flattened_mut()[..count].copy_from_slice(offsets);
        Targets { bound, count, tiles, offsets: padded, row: vec![[0.0; LANES]; length] }
    }

    pub fn scan(&mut self, from: &[f64]) -> Row<'_> {
        let minima = fill_row(self.bound, from, &self.tiles, &self.offsets, &mut self.row);
        Row { values: &self.row.as_flattened()[..self.count], minima }
    }
}

#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2"))]
fn fill_row(bound: FloatCost, from: &[f64], tiles: &[Tile], offsets: &[Tile], row: &mut [Tile]) -> Tile {
    let mut minima = [f64::INFINITY; LANES];
    for ((tile, offsets), values) in tiles.chunks_exact(from.len()).zip(offsets).zip(row) {
        let mut costs = bound.for_targets(from, tile);
        update(&mut costs, offsets, |cost, offset| cost - offset);
        update(&mut minima, &costs, |least, value| if least < value { least } else { value });
        *values = costs;
    }
    minima
}

impl<'a> Row<'a> {
    /// The targets whose value is below a limit, with that value.
    pub fn below(self, limit: f64) -> impl Iterator<Item = (usize, f64)> + 'a {
        let Row { values, minima } = self;
        let lanes = (0..LANES).filter(move |&lane| minima[lane] < limit);
        let members = lanes.flat_map(move |lane| (lane..values.len()).step_by(LANES));
        members.map(move |j| (j, values[j])).filter(move |(_, value)| *value < limit)
    }
}
