//! The distinct points of a valid problem, grouped by which can reach which.

use super::{FiniteError, FiniteProblem, MAX_COST_BITS};
use crate::number::Ratio;
use crate::problem::{Norm, Point};

/// Points that agree in every fixed coordinate, so that mass moves only among them.
pub struct Class {
    /// Its distinct points, each by the first number under which it is listed.
    pub points: Vec<usize>,
    /// Its points of positive nominal weight, with repeats.
    pub atoms: Vec<usize>,
}

/// The layout of a problem that has been found valid.
pub struct Domain {
    /// The classes that hold any mass.
    pub classes: Vec<Class>,
    /// For each point, the first number under which it is listed.
    pub first: Vec<usize>,
    /// The coordinates that can move.
    pub axes: Vec<usize>,
    /// The problem's norm; on a line, where all norms agree, the simplest.
    pub norm: Norm,
}

impl FiniteProblem {
    /// Checks that the problem is well formed, as the solvers and the verifier do.
    pub fn validate(&self) -> Result<(), FiniteError> {
        Domain::new(self).map(drop)
    }
}

impl Domain {
    pub fn new(problem: &FiniteProblem) -> Result<Domain, FiniteError> {
        check_shape(problem)?;
        let first = first_listings(problem)?;
        let fixed = &problem.ground.fixed;
        let axes: Vec<usize> = (0..problem.nominal.dimension()).filter(|axis| !fixed.contains(axis)).collect();
        let norm = if axes.len() <= 1 { Norm::Max } else { problem.ground.norm };
        Ok(Domain { classes: classes(problem, &first), first, axes, norm })
    }

    /// The number of moves from an atom to a point of its class.
    pub fn pairs(&self) -> usize {
        self.classes.iter().map(|class| class.atoms.len() * class.points.len()).sum()
    }

    /// The least power of a distance that is always rational. That power is the distance's *gauge*.
    pub fn gauge_power(&self) -> i64 {
        if self.norm == Norm::L2 { 2 } else { 1 }
    }
}

fn check_shape(problem: &FiniteProblem) -> Result<(), FiniteError> {
    let (points, dimension) = (problem.nominal.points(), problem.nominal.dimension());
    if points.len() != problem.nominal_losses.len() || problem.support.len() != problem.support_losses.len() {
        return Err(FiniteError::LossCount);
    }
    if let Some(&axis) = problem.ground.fixed.iter().find(|&&axis| axis >= dimension) {
        return Err(FiniteError::Fixed(axis));
    }
    if problem.radius.is_negative() {
        return Err(FiniteError::Radius);
    }
    let mut longest = problem.radius.size();
    for number in 0..problem.size() {
        let point = problem.point(number);
        if point.len() != dimension {
            return Err(FiniteError::Ragged(number));
        }
        if !problem.loss(number).is_finite() {
            return Err(FiniteError::Loss(number));
        }
        longest = point.iter().map(Ratio::size).fold(longest, usize::max);
    }
    if Ratio::integer(longest) * problem.ground.order.exponent() > MAX_COST_BITS as i64 {
        return Err(FiniteError::TooLong);
    }
    Ok(())
}

fn first_listings(problem: &FiniteProblem) -> Result<Vec<usize>, FiniteError> {
    let mut keyed: Vec<_> = (0..problem.size()).map(|number| (fingerprint(problem.point(number)), number)).collect();
    keyed.sort_unstable_by_key(|&(fingerprint, _)| fingerprint);
    let mut first: Vec<usize> = (0..problem.size()).collect();
    for alike in keyed.chunk_by_mut(|a, b| a.0 == b.0).filter(|alike| alike.len() > 1) {
        alike.sort_unstable_by_key(|&(_, number)| (problem.point(number), number));
        for same in alike.chunk_by(|a, b| problem.point(a.1) == problem.point(b.1)) {
            same.iter().for_each(|&(_, number)| first[number] = same[0].1);
        }
    }
    let differs = |&number: &usize| first[number] != number && problem.loss(first[number]) != problem.loss(number);
    match (0..problem.size()).find(differs) {
        Some(number) => Err(FiniteError::TwoLosses(first[number], number)),
        None => Ok(first),
    }
}

/// Equal for equal points, and seldom otherwise, so that few points are compared as rationals.
fn fingerprint(point: &Point) -> u64 {
    let mix = |hash: u64, x: &Ratio| (hash.rotate_left(23) ^ x.to_f64().to_bits()).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    point.iter().fold(0, mix)
}

fn classes(problem: &FiniteProblem, first: &[usize]) -> Vec<Class> {
    let label = |number: usize| problem.ground.fixed.iter().map(move |&axis| &problem.point(number)[axis]);
    let has_mass = |number: &usize| problem.nominal.weights().get(*number).is_some_and(Ratio::is_positive);
    let mut numbers: Vec<usize> = (0..problem.size()).collect();
    numbers.sort_by(|&a, &b| label(a).cmp(label(b)));
    let class = |members: &[usize]| Class {
        points: members.iter().copied().filter(|&number| first[number] == number).collect(),
        atoms: members.iter().copied().filter(has_mass).collect(),
    };
    numbers.chunk_by(|&a, &b| label(a).eq(label(b))).map(class).filter(|class| !class.atoms.is_empty()).collect()
}
