//! The points that can matter to an atom at any radius and order.
//!
//! A point is of no use if another has at least its loss and is no farther. With the points sorted
//! by loss, the *frontier* that remains is those nearer than all before them. This scan is the only
//! step that meets every move, so it is laid out for vector instructions.

use std::ops::Range;

use multiversion::multiversion;
use rayon::prelude::*;

use super::model::Model;
use super::sketch::{Blur, Sketch, larger};
use crate::transport::Norm;

const LANES: usize = u32::BITS as usize;
/// A scan of fewer moves is over before threads have started.
const PARALLEL_MOVES: usize = 1 << 22;

/// One coordinate, or the gauge, of the points in a block of consecutive positions.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Lanes([f64; LANES]);

/// The part of a frontier that lies in one block. It is never empty.
#[derive(Clone, Copy)]
pub struct Run {
    block: u32,
    /// A bit for each position of the block.
    members: u32,
    /// The least computed distance of a member.
    pub nearest: f64,
}

impl Run {
    /// The member of the greatest loss.
    pub fn first(self) -> usize {
        self.block as usize * LANES + self.members.trailing_zeros() as usize
    }

    pub fn count(self) -> usize {
        self.members.count_ones() as usize
    }

    pub fn positions(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let position = (self.members != 0).then(|| self.first());
            self.members &= self.members.wrapping_sub(1);
            position
        })
    }
}

/// The runs of one atom's frontier, from the greatest loss down to the atom itself. Points in doubt are included.
pub struct Runs<'a> {
    blocks: &'a [Lanes],
    origin: &'a [f64],
    norm: Norm,
    blur: Blur,
    /// The positions not yet scanned.
    ahead: Range<usize>,
    /// A point whose computed gauge is above this is certainly farther than an earlier one.
    limit: f64,
}

impl Iterator for Runs<'_> {
    type Item = Run;

    fn next(&mut self) -> Option<Run> {
        let squared = self.norm == Norm::L2;
        while !self.ahead.is_empty() {
            let blocks = self.ahead.start / LANES..self.ahead.end.div_ceil(LANES);
            let mut gauges = Lanes([0.0; LANES]);
            let (block, near) = next_block(self.norm, self.blocks, self.origin, blocks, self.limit, &mut gauges)?;
            let mut run = Run { block: block as u32, members: 0, nearest: f64::INFINITY };
            for position in (Run { members: near, ..run }).positions() {
                let gauge = gauges.0[position % LANES];
                if gauge <= self.limit && self.ahead.contains(&position) {
                    run.members |= 1 << (position % LANES);
                    run.nearest = run.nearest.min(if squared { gauge.sqrt() } else { gauge });
                    // One margin is for this point's rounding, and one for the later point's.
                    let limit = self.blur.greatest(self.blur.greatest(run.nearest));
                    self.limit = self.limit.min(if squared { limit * limit } else { limit });
                }
            }
            self.ahead.start = (block + 1) * LANES;
            if run.members != 0 {
                return Some(run);
            }
        }
        None
    }
}

/// A function of each atom and its frontier, in a sketch arranged by loss.
pub fn map<T: Send>(model: &Model, sketch: &Sketch, function: impl Fn(usize, Runs) -> T + Sync) -> Vec<T> {
    let mut blocks = vec![Lanes([f64::INFINITY; LANES]); sketch.points.len().div_ceil(LANES) * sketch.dimension];
    for position in 0..sketch.points.len() {
        for (axis, &x) in sketch.point(position).iter().enumerate() {
            blocks[position / LANES * sketch.dimension + axis].0[position % LANES] = x;
        }
    }
    let at = |atom: usize| {
        let place = &sketch.atoms[atom];
        let (origin, ahead) = (sketch.point(place.position), place.class.start..place.position + 1);
        function(
            atom,
            Runs { blocks: &blocks, origin, norm: sketch.norm, blur: sketch.blur(atom), ahead, limit: f64::MAX },
        )
    };
    let atoms = 0..sketch.atoms.len();
    if model.domain.pairs() < PARALLEL_MOVES {
        atoms.map(at).collect()
    } else {
        atoms.into_par_iter().map(at).collect()
    }
}

/// The first block in a range with any gauge at most `limit`, and a bit for each such lane. It leaves its gauges.
#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2"))]
fn next_block(
    norm: Norm,
    blocks: &[Lanes],
    origin: &[f64],
    range: Range<usize>,
    limit: f64,
    gauges: &mut Lanes,
) -> Option<(usize, u32)> {
    let block = match norm {
        Norm::L1 => scan(blocks, origin, range, limit, gauges, f64::abs, |sum, size| sum + size),
        Norm::L2 => scan(blocks, origin, range, limit, gauges, |gap| gap * gap, |sum, square| sum + square),
        Norm::Max => scan(blocks, origin, range, limit, gauges, f64::abs, larger),
    }?;
    Some((block, (0..LANES).fold(0, |near, lane| near | u32::from(gauges.0[lane] <= limit) << lane)))
}

#[inline(always)]
fn scan(
    blocks: &[Lanes],
    origin: &[f64],
    range: Range<usize>,
    limit: f64,
    found: &mut Lanes,
    size: impl Fn(f64) -> f64,
    join: impl Fn(f64, f64) -> f64,
) -> Option<usize> {
    for block in range {
        let mut gauges = [0.0; LANES];
        for (lanes, from) in blocks[block * origin.len()..][..origin.len()].iter().zip(origin) {
            for (gauge, to) in gauges.iter_mut().zip(&lanes.0) {
                *gauge = join(*gauge, size(to - from));
            }
        }
        if gauges.iter().fold(false, |any, &gauge| any | (gauge <= limit)) {
            found.0 = gauges;
            return Some(block);
        }
    }
    None
}
