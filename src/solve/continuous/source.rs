//! An atom as the search sees it: its best move and its bound at any multiplier.

use itertools::Itertools;

use super::branches::Best;
use super::rays;
use crate::bound::{Aim, Atom, Goal, InnerProblem, Maximizer, Penalty, PreparedLoss, Ray, Supremum, along};
use crate::number::{Extended, Ratio, ratio};
use crate::problem::Point;

/// The most bytes that the atoms' inner problems take together. The others are built anew for each multiplier.
const MAX_KEPT: usize = 48 << 20;
/// The most work spent on finding a ray along which one term of a sum outgrows the cost.
const RAY_WORK: u64 = 5000;

pub struct Source<'a> {
    pub atom: &'a Atom,
    /// What its gains are measured from.
    pub level: Ratio,
    /// Whether the pieces that allow it are bounded in rational arithmetic.
    exact: bool,
    /// Its inner problems, unless they are built anew each time.
    kept: Vec<InnerProblem>,
    /// The work of building them.
    setup: u64,
}

/// The sources of some atoms, with their levels.
pub fn sources<'a>(atoms: &'a [Atom], levels: &[Ratio], penalty: &Penalty, exact: bool) -> Vec<Source<'a>> {
    let (mut bytes, mut last) = (0, (Vec::new(), 0));
    let source = |(atom, level): (&'a Atom, &Ratio)| {
        let functions = atom.loss.functions();
        if !functions.iter().map(|&function| std::ptr::from_ref(function)).eq(last.0.iter().copied()) {
            last.1 = functions.iter().map(|function| function.footprint()).sum();
            last.0 = functions.into_iter().map(std::ptr::from_ref).collect();
        }
        let mut source = Source { atom, level: level.clone(), exact, kept: Vec::new(), setup: last.1 as u64 / 400 };
        if exact || bytes + last.1 <= MAX_KEPT {
            // The work that exact pieces may take is limited, and so is their memory.
            source.kept = atom.inner_problems(level, penalty, exact);
            bytes += if source.is_exact() { 0 } else { last.1 };
            if !source.is_exact() && bytes > MAX_KEPT {
                source.kept = Vec::new();
            }
        }
        source
    };
    atoms.iter().zip(levels).map(source).collect()
}

impl Source<'_> {
    /// Whether every piece is bounded in rational arithmetic.
    pub fn is_exact(&self) -> bool {
        !self.kept.is_empty() && self.kept.iter().all(InnerProblem::is_exact)
    }

    /// Bounds the gain less the penalty. If that gives no bound, it looks for a ray, and harder if `is_first_failure`.
    pub fn supremum(&self, penalty: &Penalty, goal: Goal, is_first_failure: bool, work: &mut u64) -> Supremum {
        let built = self.kept.is_empty().then(|| self.atom.inner_problems(&self.level, penalty, self.exact));
        let inners = built.as_ref().unwrap_or(&self.kept);
        *work += built.as_ref().map_or(0, |_| self.setup);
        let with_ray = |inner: &InnerProblem, penalty: &Penalty, goal, work: &mut u64| {
            let supremum = inner.supremum(penalty, goal, work);
            Supremum { ray: find_ray(inner, &supremum, penalty, is_first_failure, work), ..supremum }
        };
        match &self.atom.loss {
            PreparedLoss::Whole(_) => with_ray(&inners[0], penalty, goal, work),
            PreparedLoss::Branched(branches) => {
                let mut best = Best::new(branches, &self.atom.origin, &self.level, penalty);
                for (index, inner) in inners.iter().enumerate() {
                    best.try_branch(index, inner, goal, |penalty, goal| with_ray(inner, penalty, goal, work));
                }
                best.supremum
            }
            PreparedLoss::Separable(sum) => {
                let supremum = sum.supremum(&self.atom.origin, penalty, goal, work);
                let is_sought = is_first_failure && supremum.bound == Extended::Infinity;
                let mut terms = sum.terms.iter().filter(|term| is_sought && term.may_outgrow(penalty.order.exponent()));
                let ray = terms.find_map(|term| {
                    let inner = term.around(term.own(&self.atom.origin), penalty)?;
                    let goal =
                        Goal::new(Aim::Within { absolute: 0.0, relative: 0.5, base: 0.0 }, RAY_WORK.min(goal.budget));
                    let ray = find_ray(&inner, &inner.supremum(penalty, goal, work), penalty, true, work)?;
                    let lift = |own: Vec<Ratio>| {
                        let mut vector = vec![Ratio::ZERO; self.atom.origin.len()];
                        term.variables.iter().zip(own).for_each(|(&variable, by)| vector[variable] = by);
                        vector
                    };
                    Some(Ray { start: lift(ray.start), direction: lift(ray.direction), rate: ray.rate })
                });
                Supremum { ray, ..supremum }
            }
        }
    }

    /// The variables at the end of a move.
    pub fn end_of(&self, offset: &[Ratio]) -> Vec<Ratio> {
        self.atom.loss.slice().clamp(along(&self.atom.origin, &Ratio::ONE, offset))
    }

    /// The point at the end of a move; where the loss jumps, one next to it on the higher side.
    pub fn landing(&self, offset: &[Ratio], radius: &Ratio) -> Option<Point> {
        let point = self.atom.loss.slice().embed(self.end_of(offset));
        let PreparedLoss::Branched(branches) = &self.atom.loss else { return Some(point) };
        let touching = branches.all.iter().filter_map(|branch| Some((branch, branch.move_to(&point)?)));
        let (branch, (offset, _)) = touching.max_by_key(|(_, (_, value))| value.lower().clone())?;
        branch.landings(&offset, radius).next()
    }

    /// The point at the end of a move, in numbers that are short but still serve a tolerance. Then points that are
    /// drawn back ever more, in case rounding put that one beyond the radius.
    pub fn destinations<'s>(
        &'s self,
        maximizer: &'s Maximizer,
        penalty: &Penalty,
        tolerance: f64,
    ) -> Box<dyn Iterator<Item = Point> + 's> {
        let slice = self.atom.loss.slice();
        let first = match (&self.atom.loss, maximizer.branch) {
            (PreparedLoss::Branched(branches), Some(branch)) => {
                return Box::new(branches.all[branch].landings(&shortened(maximizer), &penalty.radius));
            }
            (PreparedLoss::Separable(_), _) => {
                let digits = (6.0 - libm::log10(tolerance)).clamp(12.0, 17.0) as i32;
                slice.clamp(decimal_end(&self.atom.origin, &maximizer.offset, digits, penalty.is_cap()))
            }
            _ => self.end_of(&shortened(maximizer)),
        };
        let drawn = |bits| self.end_of(&along(&maximizer.offset, &Ratio::dyadic(-1, bits), &maximizer.offset));
        Box::new([first].into_iter().chain([-48, -38, -28].into_iter().map(drawn)).map(|end| slice.embed(end)))
    }
}

/// An exact ray if a supremum has one, or else a guessed one along which the function outgrows the cost.
fn find_ray(
    inner: &InnerProblem,
    supremum: &Supremum,
    penalty: &Penalty,
    is_first: bool,
    work: &mut u64,
) -> Option<Ray> {
    let order = penalty.order.finite().filter(|_| supremum.bound == Extended::Infinity)?;
    let outgrowing = || {
        let mut rays = (!inner.piecewise.is_piecewise_affine()).then(|| rays::suggested(inner, supremum))?.into_iter();
        let (start, direction) = rays.find(|ray| inner.piecewise.rate(&ray.0, &ray.1, order) == Extended::Infinity)?;
        let start = start.iter().zip(&inner.origin).map(|(to, from)| to - from).collect();
        Some(Ray { start, direction, rate: Extended::Infinity })
    };
    let curving = || (is_first && *order < 2).then(|| rays::curving_up(inner, work)).flatten();
    supremum.ray.clone().or_else(outgrowing).or_else(curving)
}

/// The variables at the end of a move in an inner problem.
pub fn destination(inner: &InnerProblem, maximizer: &Maximizer) -> Vec<Ratio> {
    inner.end_of(&shortened(maximizer))
}

/// A move's offset. Entries found in floats become short fractions where rounding hid one.
fn shortened(maximizer: &Maximizer) -> Vec<Ratio> {
    let short = |by: &Ratio| maximizer.piece.and_then(|_| short_fraction(by.to_f64())).unwrap_or_else(|| by.clone());
    maximizer.offset.iter().map(short).collect()
}

/// The fraction with a small denominator that a float is but for rounding, by its continued fraction.
fn short_fraction(value: f64) -> Option<Ratio> {
    let (mut rest, mut numerators, mut denominators) = (value, (0.0, 1.0), (1.0, 0.0));
    while denominators.1 <= 1e6 && value.abs() < 1e9 {
        if denominators.1 > 0.0 && (numerators.1 / denominators.1 - value).abs() <= 2e-15 * value.abs() {
            return Some(ratio(numerators.1 as i64, denominators.1 as i64));
        }
        let whole = rest.floor();
        numerators = (numerators.1, whole * numerators.1 + numerators.0);
        denominators = (denominators.1, whole * denominators.1 + denominators.0);
        rest = 1.0 / (rest - whole);
    }
    None
}

/// The end of a move in decimals, to so many digits of its longest entry, so that sums over many stay short.
///
/// The end itself is rounded where floats can tell it, which hits walls and kinks. A capped move is only shortened.
fn decimal_end(origin: &[Ratio], offset: &[Ratio], digits: i32, is_capped: bool) -> Vec<Ratio> {
    let offset = offset.iter().map(Ratio::to_f64).collect_vec();
    let longest = offset.iter().fold(1e-280f64, |longest, by| longest.max(by.abs()));
    let places = digits - libm::log10(longest).ceil() as i32;
    let (scale, step) = (libm::pow(10.0, places.into()), Ratio::from(10).pow((-places).into()));
    let end = |(from, by): (&Ratio, f64)| match (from.to_f64() + by) * scale {
        _ if by == 0.0 => from.clone(),
        steps if !is_capped && steps.abs() < 1e15 => &step * steps.round() as i64,
        _ => from + &step * (by * scale) as i64,
    };
    origin.iter().zip(offset).map(end).collect()
}
