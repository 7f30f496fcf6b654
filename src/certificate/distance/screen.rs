//! Lower bounds of all the costs from one point, in vectorized floats.
//!
//! Only IEEE operations are used, in a fixed order, so every CPU gives the same bits.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

use dashu_base::BitTest;
use dashu_int::{IBig, UBig};
use multiversion::multiversion;

use super::lattice::{Block, Lattice, degree};
use crate::problem::Norm;

/// The number of targets that are handled together.
pub const LANES: usize = 32;
type Tile = [f64; LANES];

/// `value / 2^shift`, to a relative error of 2^-52 unless it leaves the range of floats.
pub fn to_float(value: &IBig, shift: isize) -> f64 {
    let dropped = value.bit_len().saturating_sub(100);
    let exponent = (dropped as isize - shift).clamp(-5000, 5000);
    libm::scalbn((value >> dropped).to_f64().value(), exponent as i32)
}

/// A block's points as floats in `[-1, 1]`, centred on their median so that an offset costs no digits.
pub struct Screen {
    /// The coordinates on each side, point after point.
    pub points: [Vec<f64>; 2],
    /// A gap between these floats is the lattice's gap over 2 to this power.
    pub gap_shift: usize,
    dimension: usize,
}

impl Screen {
    /// The block's first side must have a point.
    pub fn new(lattice: &Lattice, block: &Block) -> Screen {
        let median = |axis: usize| {
            let mut column: Vec<_> = block.first.iter().map(|&index| &lattice.point(0, index)[axis]).collect();
            *column.select_nth_unstable(block.first.len() / 2).1
        };
        let centre: Vec<&IBig> = (0..lattice.dimension).map(median).collect();
        let centred = [(0, &block.first), (1, &block.second)].map(|(side, indices)| {
            let coordinates = indices.iter().flat_map(|&index| lattice.point(side, index).iter().zip(&centre));
            coordinates.map(|(x, centre)| x - *centre).collect::<Vec<IBig>>()
        });
        let shift = centred.iter().flatten().map(BitTest::bit_len).max().unwrap_or(0);
        let points = centred.map(|side| side.iter().map(|x| to_float(x, shift as isize)).collect());
        Screen { points, gap_shift: shift * degree(lattice.norm), dimension: lattice.dimension }
    }

    pub fn point(&self, side: usize, place: usize) -> &[f64] {
        &self.points[side][place * self.dimension..][..self.dimension]
    }

    /// The second side, set up to bound the gaps themselves.
    pub fn gaps(&self, lattice: &Lattice) -> Targets {
        let offsets = vec![0.0; self.points[1].len() / self.dimension];
        Targets::new(Metric::new(lattice.norm, 1.0, 0), &self.points[1], &offsets)
    }

    /// A float strictly above a gap of the lattice.
    pub fn above(&self, gap: &UBig) -> f64 {
        to_float(gap.as_ibig(), self.gap_shift as isize) * (1.0 + 1e-15) + 1e-280
    }
}

/// The cost `gap^exponent / 2^shift` between floats.
#[derive(Clone, Copy)]
pub struct Metric {
    norm: Norm,
    exponent: f64,
    pub shift: isize,
}

impl Metric {
    /// The shift keeps high powers in range. The exponents that need no logarithm do without it.
    pub fn new(norm: Norm, exponent: f64, shift: isize) -> Metric {
        Metric { norm, exponent, shift: if [0.5, 1.0, 2.0].contains(&exponent) { 0 } else { shift } }
    }

    /// A lower bound of the cost between two points.
    pub fn cost(&self, from: &[f64], to: &[f64]) -> f64 {
        self.costs(from, to.as_chunks::<1>().0)[0]
    }

    /// Lower bounds of the costs to N points, given coordinate by coordinate.
    ///
    /// Coordinates err by 2^-52 of their size, and `|y| ≤ |x| + |x − y|`. So the error of a
    /// difference is at most 2^-51 |x|, which is taken off, and a relative part, which `shrink`
    /// covers along with the roundings of the sum, of the exponent and of a square or root.
    #[inline(always)]
    fn costs<const N: usize>(&self, from: &[f64], to: &[[f64; N]]) -> [f64; N] {
        let mut gaps = [0.0; N];
        for (x, ys) in from.iter().zip(to) {
            let error = x.abs() * 1e-15 + 1e-150;
            let size = |y: f64| larger((x - y).abs() - error, 0.0);
            match self.norm {
                Norm::L1 => update(&mut gaps, ys, |gap, y| gap + size(y)),
                Norm::L2 => update(&mut gaps, ys, |gap, y| gap + size(y) * size(y)),
                Norm::Max => update(&mut gaps, ys, |gap, y| larger(gap, size(y))),
            }
        }
        let shrink = 1.0 - (from.len() + 16) as f64 * f64::EPSILON;
        let mut costs = [0.0; N];
        match self.exponent {
            0.5 => update(&mut costs, &gaps, |_, gap| (gap * shrink).sqrt()),
            1.0 => update(&mut costs, &gaps, |_, gap| gap * shrink),
            2.0 => update(&mut costs, &gaps, |_, gap| gap * shrink * gap * shrink),
            exponent => update(&mut costs, &gaps, |_, gap| power_below(gap * shrink, exponent, self.shift as f64)),
        }
        costs
    }
}

#[inline(always)]
fn update<const N: usize>(values: &mut [f64; N], others: &[f64; N], step: impl Fn(f64, f64) -> f64) {
    for lane in 0..N {
        values[lane] = step(values[lane], others[lane]);
    }
}

/// Unlike `f64::max`, this is one vector instruction.
#[inline(always)]
fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// A lower bound of `base^exponent / 2^shift`, without branches.
///
/// The series of `2 artanh z` at `|z| ≤ 0.172` and of `exp r` at `|r| ≤ 0.347` are cut below 1e-14.
/// As `|log2 base| < 1024`, the roundings move the binary logarithm of the result by under
/// `(1 + exponent) · 2^-40`; the margin is four times that.
#[inline(always)]
fn power_below(base: f64, exponent: f64, shift: f64) -> f64 {
    /// Adding this leaves the nearest integer in the low bits.
    const ROUND: f64 = (3_u64 << 51) as f64;
    let octave = (base.to_bits() + (1.0_f64.to_bits() - FRAC_1_SQRT_2.to_bits())) >> 52;
    let mantissa = f64::from_bits(base.to_bits() + (1023 << 52) - (octave << 52));
    let z = (mantissa - 1.0) / (mantissa + 1.0);
    let odd = [17.0, 15.0, 13.0, 11.0, 9.0, 7.0, 5.0, 3.0, 1.0];
    let artanh = z * odd.iter().fold(0.0, |sum, n| sum * (z * z) + 1.0 / n);
    let log = f64::from_bits(ROUND.to_bits() + octave) - (ROUND + 1023.0) + 2.0 * LOG2_E * artanh;
    let log = exponent * log - shift - (1.0 + exponent) * 4e-12;
    let capped = -larger(-larger(log, -1000.0), -1000.0);
    let rounded = capped + ROUND;
    let r = (capped - (rounded - ROUND)) * LN_2;
    let terms = [12.0, 11.0, 10.0, 9.0, 8.0, 7.0, 6.0, 5.0, 4.0, 3.0, 2.0, 1.0];
    let exp = terms.iter().fold(1.0, |sum, n| 1.0 + sum * (r * (1.0 / n)));
    let power = exp * f64::from_bits((rounded.to_bits() + 1023) << 52);
    if base > 1e-300 && log > -1000.0 { power } else { 0.0 }
}

/// Points to be scanned, each with an offset that is taken from its cost.
pub struct Targets {
    metric: Metric,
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
    pub fn new(metric: Metric, points: &[f64], offsets: &[f64]) -> Targets {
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
        Targets { metric, count, tiles, offsets: padded, row: vec![[0.0; LANES]; length] }
    }

    pub fn scan(&mut self, from: &[f64]) -> Row<'_> {
        let minima = fill_row(self.metric, from, &self.tiles, &self.offsets, &mut self.row);
        Row { values: &self.row.as_flattened()[..self.count], minima }
    }
}

#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2"))]
fn fill_row(metric: Metric, from: &[f64], tiles: &[Tile], offsets: &[Tile], row: &mut [Tile]) -> Tile {
    let mut minima = [f64::INFINITY; LANES];
    for ((tile, offsets), values) in tiles.chunks_exact(from.len()).zip(offsets).zip(row) {
        let mut costs = metric.costs(from, tile);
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
