//! The float filter: it rules points out, so that few are left for rationals. A point in doubt is kept.
//!
//! The order, the multiplier and the radius enter only as enclosures, so none is taken for a number that it rounds to.

use crate::number::{Interval, Ratio, Real};
use crate::problem::Norm;
use crate::problem::finite::{Class, Domain, FiniteProblem};

/// A sum of squares neither overflows nor underflows while its root lies between these.
const SHORTEST: f64 = 1e-150;
const LONGEST: f64 = 1e150;

/// The multiplier times a cost, as (rate · distance)ᵏ, which stays in the range of floats at high orders.
pub struct Penalty {
    rate: Interval,
    order: Interval,
}

impl Penalty {
    pub fn new(multiplier: &Ratio, order: &Ratio) -> Penalty {
        let rate = Real::from(multiplier.round_down(64)).pow(1 / order).to_f64_bounds().0;
        let (least, greatest) = order.to_f64_bounds();
        Penalty { rate: Interval::point(rate), order: Interval::new(least, greatest) }
    }

    /// A lower bound of the penalty of any move at least this long.
    fn least(&self, distance: f64) -> Interval {
        let base = self.rate * Interval::point(distance);
        Interval::point(if self.order == Interval::ONE { base } else { base.powf(self.order) }.lower())
    }
}

/// The points of a class, from the greatest loss to the least.
pub struct FloatFilter<'a> {
    problem: &'a FiniteProblem,
    domain: &'a Domain,
    points: Vec<usize>,
    /// An upper bound of each loss.
    losses: Vec<f64>,
    /// The nearest floats to the moving coordinates, a point at a time.
    coordinates: Vec<f64>,
}

impl<'a> FloatFilter<'a> {
    pub fn new(problem: &'a FiniteProblem, domain: &'a Domain, class: &Class) -> FloatFilter<'a> {
        let keyed = class.points.iter().map(|&point| (problem.greatest_loss(point).to_f64(), point));
        let mut keyed: Vec<_> = keyed.collect();
        // Rounding to the nearest float keeps the order, except that it may make ties.
        let exactly = |a: usize, b: usize| problem.greatest_loss(a).cmp(problem.greatest_loss(b));
        keyed.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| exactly(b.1, a.1)));
        let (losses, points): (_, Vec<_>) = keyed.into_iter().map(|(loss, point)| (loss.next_up(), point)).unzip();
        let coordinates = points.iter().flat_map(|&point| rounded(problem, domain, point)).collect();
        FloatFilter { problem, domain, points, losses, coordinates }
    }

    /// The points that have a greater loss than an atom and may lie within a radius of it, in order.
    pub fn within(&self, atom: usize, radius: f64) -> impl Iterator<Item = usize> {
        let better = self.above(atom, self.problem.greatest_loss(atom));
        better.filter(move |&(_, distance)| distance <= radius).map(|(rank, _)| self.points[rank])
    }

    /// The points whose score may be above `floor`, given that such a score is above it by at least `spacing`.
    pub fn rivals(&self, atom: usize, floor: &Ratio, penalty: &Penalty, spacing: f64) -> Vec<usize> {
        let (better, floor) = (self.above(atom, floor), Interval::point(floor.to_f64().next_down()));
        let mut rivals = Vec::new();
        // Once a point is ruled out at some distance, so is every later point at least as far.
        let mut ruled_out = f64::INFINITY;
        better.for_each(|(rank, distance)| {
            if distance < ruled_out {
                let excess = Interval::point(self.losses[rank]) - floor - penalty.least(distance);
                if excess.upper() < spacing { ruled_out = distance } else { rivals.push(self.points[rank]) }
            }
        });
        rivals
    }

    /// The rank of each point whose loss is above `floor`, with a lower bound of its distance from an atom.
    ///
    /// With u = 2⁻⁵³, rounding moves the atom x by at most u‖x‖, and the other point by at most u(‖x‖ + distance).
    /// `absolute` is twice the part in ‖x‖, taken in l1, the largest norm. The norm of d differences and the last
    /// two operations bring the relative part to under (d + 6)u, and `factor` takes off (2d + 16)u. Underflow adds at
    /// most 2⁻¹⁰⁷⁴ to a coordinate or a square, and so under `SHORTEST` to the distance. If anything overflows, the
    /// distance is above `LONGEST`, or else the atom is so far out that `absolute` is.
    fn above(&self, atom: usize, floor: &Ratio) -> impl Iterator<Item = (usize, f64)> + use<'_> {
        let origin: Vec<f64> = rounded(self.problem, self.domain, atom).collect();
        let absolute = 2.0 * f64::EPSILON * origin.iter().map(|x| x.abs()).sum::<f64>() + SHORTEST;
        let factor = 1.0 - (origin.len() + 8) as f64 * f64::EPSILON;
        let count = self.points.partition_point(|&point| self.problem.greatest_loss(point) > floor);
        (0..count).map(move |rank| {
            let point = &self.coordinates[rank * origin.len()..][..origin.len()];
            let gaps = point.iter().zip(&origin).map(|(to, from)| (to - from).abs());
            let distance = match self.domain.norm {
                Norm::L1 => gaps.sum(),
                Norm::L2 => gaps.map(|gap| gap * gap).sum::<f64>().sqrt(),
                Norm::Max => gaps.fold(0.0, f64::max),
            };
            // A NaN needs an infinite coordinate of the atom; then `absolute` is infinite and the bound is 0.
            (rank, (distance.min(LONGEST) * factor - absolute).max(0.0))
        })
    }
}

fn rounded<'a>(problem: &'a FiniteProblem, domain: &'a Domain, point: usize) -> impl Iterator<Item = f64> + 'a {
    domain.axes.iter().map(move |&axis| problem.point(point)[axis].to_f64())
}
