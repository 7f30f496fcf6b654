//! Turns the plans of a search into an exact distribution in the ball, which splits at most one atom.

use itertools::Itertools;

use super::multiplier::Search;
use super::source::Source;
use crate::bound::{Ray, along};
use crate::certificate::continuous::limits::work_for;
use crate::certificate::continuous::{ContinuousProof, Escape, Move};
use crate::number::{Extended, Ratio};
use crate::problem::Point;
use crate::problem::general::Task;

/// A destination, with a cost that is at least the true one, and roughly its gain.
#[derive(Clone)]
struct Stop {
    to: Point,
    cost: Ratio,
    gain: Ratio,
}

impl Stop {
    fn new(problem: Task, source: &Source, to: Point, gain: Ratio) -> Option<Stop> {
        let cost = problem.cost(&problem.sample.points()[source.atom.index], &to).upper().finite()?.clone();
        Some(Stop { to, cost, gain })
    }

    fn at_rest(problem: Task, source: &Source) -> Stop {
        Stop { to: problem.sample.points()[source.atom.index].clone(), cost: Ratio::ZERO, gain: Ratio::ZERO }
    }

    /// A stop so far along a ray that it gains almost the ray's rate.
    fn far_along(problem: Task, source: &Source, ray: &Ray) -> Option<Stop> {
        let size = ray.start.iter().map(Ratio::abs).sum::<Ratio>() + &problem.radius / &source.atom.weight + 1;
        let step = size.ceil() * if ray.rate == Extended::Infinity { 100 } else { 1_000_000_000 };
        let stop = Stop::new(
            problem,
            source,
            source.landing(&along(&ray.start, &step, &ray.direction), &problem.radius)?,
            Ratio::ZERO,
        )?;
        Some(Stop { gain: source.atom.value_at(problem, &stop.to).lower().finite()? - &source.level, ..stop })
    }

    fn slope_to(&self, other: &Stop) -> Ratio {
        (&other.gain - &self.gain) / (&other.cost - &self.cost)
    }
}

/// The upper concave hull of some stops, which include the one at rest.
fn hull(mut stops: Vec<Stop>) -> Vec<Stop> {
    stops.sort_by(|a, b| a.cost.cmp(&b.cost).then_with(|| b.gain.cmp(&a.gain)));
    let mut hull: Vec<Stop> = Vec::new();
    for stop in stops {
        if hull.last().is_none_or(|last| stop.gain > last.gain) {
            while let [.., before, last] = &hull[..]
                && before.slope_to(last) < last.slope_to(&stop)
            {
                hull.pop();
            }
            hull.push(stop);
        }
    }
    hull
}

/// Spends the budget on the hulls' edges, steepest first, down to a slope.
fn knapsack(search: &Search, hulls: &[Vec<Stop>], least_slope: &Extended) -> Vec<Move> {
    let edges = hulls
        .iter()
        .enumerate()
        .flat_map(|(atom, hull)| hull.windows(2).map(move |ends| (ends[0].slope_to(&ends[1]), atom)));
    let edges = edges.filter(|(slope, _)| Extended::from(slope) >= *least_slope).sorted_by(|a, b| b.0.cmp(&a.0));
    let mut left = search.penalty.budget.lower().finite().cloned().unwrap_or_default();
    let (mut reached, mut split) = (vec![0; hulls.len()], None);
    for (_, atom) in edges {
        let price = &hulls[atom][reached[atom] + 1].cost - &hulls[atom][reached[atom]].cost;
        let whole = &price * &search.sources[atom].atom.weight;
        if whole > left {
            let mass = left / price;
            split = Some((atom, if search.exact || mass.size() <= 64 { mass } else { mass.round_down(56) }));
            break;
        }
        (left, reached[atom]) = (left - whole, reached[atom] + 1);
    }
    let mut moves = Vec::new();
    for (index, (source, hull)) in search.sources.iter().zip(hulls).enumerate() {
        let onward = split.iter().find(|split| split.0 == index).map_or(Ratio::ZERO, |split| split.1.clone());
        for (step, mass) in
            [&source.atom.weight - &onward, onward].into_iter().enumerate().filter(|(_, mass)| mass.is_positive())
        {
            moves.push(Move { atom: source.atom.index, to: hull[reached[index] + step].to.clone(), mass });
        }
    }
    moves
}

/// At order ∞ each atom takes its best move, drawn back if rounding put that beyond the radius.
fn within_radius(problem: Task, search: &Search) -> Vec<Move> {
    let go = |(index, source): (usize, &Source)| {
        let maximizer = search.plans.last().map(|plan| &plan.maximizers[index]);
        let tolerance = search.setting.accuracy.tolerance;
        let ends =
            maximizer.into_iter().flat_map(|maximizer| source.destinations(maximizer, search.penalty, tolerance));
        let stop = ends
            .filter_map(|end| Stop::new(problem, source, end, Ratio::ZERO))
            .find(|stop| stop.cost <= problem.radius);
        Move {
            atom: source.atom.index,
            to: stop.unwrap_or_else(|| Stop::at_rest(problem, source)).to,
            mass: source.atom.weight.clone(),
        }
    };
    search.sources.iter().enumerate().map(go).collect()
}

/// The moves to an explicit distribution, and the proof of the search's bounds.
pub fn realize(problem: Task, search: &Search, exact: bool) -> (Vec<Move>, ContinuousProof) {
    let dual = search.dual.as_ref().filter(|_| !search.is_infinite());
    let proof = |moves, escape| ContinuousProof {
        moves,
        escape,
        multiplier: dual.map(|dual| dual.multiplier.clone()).unwrap_or_default(),
        ceilings: dual
            .map(|dual| search.sources.iter().zip(&dual.bounds).map(|(source, bound)| &source.level + bound).collect()),
        exact,
        separable: search.is_separable().then(|| dual.map(|dual| dual.search.clone()).unwrap_or_default()),
        shared: false,
        work: dual.and_then(|dual| work_for(dual.work)),
    };
    if search.penalty.is_cap() {
        let moves = within_radius(problem, search);
        return (moves.clone(), proof(moves, None));
    }
    let stops = |(index, source): (usize, &Source)| {
        let maximizers = [search.mixture.cheap]
            .into_iter()
            .chain(search.mixture.dear)
            .map(|plan| &search.plans[plan].maximizers[index]);
        let maximizers = maximizers
            .filter(|maximizer| maximizer.gain.is_positive())
            .dedup_by(|a, b| (a.branch, &a.offset) == (b.branch, &b.offset));
        let stops = maximizers.filter_map(|maximizer| {
            Stop::new(
                problem,
                source,
                source.destinations(maximizer, search.penalty, search.setting.accuracy.tolerance).next()?,
                maximizer.gain.clone(),
            )
        });
        hull(stops.chain([Stop::at_rest(problem, source)]).collect())
    };
    let mut hulls = search.sources.iter().enumerate().map(stops).collect_vec();
    let Some((index, ray)) = search.ray.as_ref().filter(|_| search.mixture.dear.is_none() || search.is_infinite())
    else {
        let moves = knapsack(search, &hulls, &Extended::ZERO);
        return (moves.clone(), proof(moves, None));
    };
    let source = &search.sources[*index];
    let (slice, before_escape) = (source.atom.loss.slice(), knapsack(search, &hulls, &ray.rate));
    let start = slice.embed(source.end_of(&ray.start));
    let escape = Escape { atom: source.atom.index, start, direction: slice.embed_direction(ray.direction.clone()) };
    hulls[*index] = hull(hulls[*index].iter().cloned().chain(Stop::far_along(problem, source, ray)).collect());
    (knapsack(search, &hulls, &Extended::ZERO), proof(before_escape, Some(escape)))
}
