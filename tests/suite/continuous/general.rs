//! Problems with prices, scales, cuts, indicators and tails, against grids and closed forms.

use std::collections::BTreeMap;

use itertools::Itertools;
use wasserproof::certificate::continuous::Move;
use wasserproof::certificate::{Checkable, verify_json};
use wasserproof::expr::Expr;
use wasserproof::number::{Ratio, Real, ratio};
use wasserproof::problem::continuous::{ContinuousProblem, Domain, Envelope};
use wasserproof::problem::finite::FiniteProblem;
use wasserproof::problem::general::{CvarProblem, Embedding, Event, Extras, General, Metric};
use wasserproof::solver::{Accuracy, Solvable};
use wasserproof::transport::{Distribution, Ground, Norm, Point};

use super::random::{Draws, FAMILIES};

type Problem = General<ContinuousProblem>;

const ACCURACY: Accuracy = Accuracy { tolerance: 1e-6, budget: 300_000 };

fn instances(seeds: std::ops::Range<u64>) -> impl Iterator<Item = Problem> {
    seeds.map(|seed| Draws::new(seed).general(FAMILIES[seed as usize % 8]))
}

fn is_inside(problem: &Problem, point: &Point) -> bool {
    problem.base.domain.contains(point) && problem.extras.keeps(point)
}

/// The points of the domain on a grid of halves.
fn grid(problem: &Problem) -> Vec<Point> {
    let axes = (0..problem.base.domain.dimension()).map(|_| (-3..=5).map(|halves| ratio(halves, 2)));
    axes.multi_cartesian_product().filter(|point| is_inside(problem, point)).collect()
}

/// The distance by its definition, for a label in the last coordinate.
fn distance(metric: &Metric, ground: &Ground, from: &Point, to: &Point) -> Real {
    let mut changes = from.iter().zip(to).map(|(from, to)| to - from).collect_vec();
    metric.scales.iter().for_each(|(axis, scale)| changes[*axis] *= scale);
    match (metric.prices.first(), from.last() == to.last()) {
        (_, false) if !ground.fixed.is_empty() => Real::INFINITY,
        (Some((label, price)), false) => ground.norm.of(&changes[..*label]) + price,
        _ => ground.norm.of(&changes),
    }
}

fn loss_at(problem: &Problem, point: &Point) -> Real {
    problem.extras.value_to(&problem.base.loss, point, Real::DEFAULT_PRECISION)
}

/// A lower bound from the finite solver. Each atom gets a line of its own, with the grid's points at their distances.
fn on_grid(problem: &Problem, loss: impl Fn(&Point) -> Real) -> Real {
    let (ContinuousProblem { sample, ground, radius, .. }, mut best) = (&problem.base, BTreeMap::<Point, Ratio>::new());
    let start = |atom: usize| vec![Ratio::from(atom as i64), Ratio::ZERO];
    for to in grid(problem) {
        let value = loss(&to).lower().finite().unwrap().clone();
        for (atom, from) in sample.points().iter().enumerate() {
            if let Some(length) = distance(&problem.extras.metric, ground, from, &to).upper().finite() {
                let length = if length.size() > 64 { length.round_up(40) } else { length.clone() };
                let known = best.entry(vec![start(atom).remove(0), length]).or_insert(value.clone());
                *known = value.clone().max(known.clone());
            }
        }
    }
    let nominal = Distribution::new((0..sample.points().len()).map(start).collect(), sample.weights().to_vec());
    let (support, ground) = (best.keys().cloned().collect(), Ground { fixed: vec![0], ..ground.clone() });
    let finite = FiniteProblem::tabulate(nominal.unwrap(), support, |at| best[at].clone(), ground, radius.clone());
    finite.enclose(&Accuracy::FINITE).unwrap().value
}

#[track_caller]
fn assert_in_ball(problem: &Problem, moves: &[Move]) {
    let ContinuousProblem { sample, ground, radius, .. } = &problem.base;
    let length = |step: &Move| distance(&problem.extras.metric, ground, &sample.points()[step.atom], &step.to);
    let spent = match ground.order.finite() {
        Some(order) => moves.iter().map(|step| length(step).pow(order) * &step.mass).sum(),
        None => Real::largest(moves.iter().map(length)),
    };
    assert!(!ground.budget(radius).is_below(spent), "{problem:?}");
    assert!(moves.iter().all(|step| is_inside(problem, &step.to)), "{problem:?}");
    for (atom, weight) in sample.weights().iter().enumerate() {
        assert_eq!(moves.iter().filter(|step| step.atom == atom).map(|step| &step.mass).sum::<Ratio>(), *weight);
    }
}

/// Whether a distribution's value is the lower end of a finite enclosure, but for the last stretch of an escape.
fn is_lower_end(value: &Real, enclosure: &Real) -> bool {
    let lower = enclosure.lower().to_f64();
    !enclosure.is_finite() || (value.to_f64() - lower).abs() <= 1e-5 * (1.0 + lower.abs())
}

#[test]
fn a_worst_case_is_above_the_grid_s_and_is_reached_within_the_ball() {
    let (mut narrow, mut gaining) = (0, 0);
    // A network has so many pieces that they are screened.
    let networks = Norm::ALL.into_iter().zip(["1", "2", "inf"]).zip(0..).map(|((norm, order), seed)| {
        let mut base = Draws::new(seed).network(Ground::new(norm, order.parse().unwrap()));
        base.sample = Distribution::dirac(vec![Ratio::ZERO; 2]);
        base.loss = base.loss + Expr::coordinate(2) * 9;
        let [x, y] = [0, 1].map(Expr::coordinate);
        General {
            base,
            extras: Extras { events: vec![Event::less(&x + &y, -1)], cuts: vec![x - y - 8], ..Extras::default() },
        }
    });
    for problem in instances(0..96).chain(networks) {
        let worst = problem.solve(&ACCURACY).unwrap();
        assert!(!worst.value.is_below(on_grid(&problem, |at| loss_at(&problem, at))), "{problem:?}");
        assert_in_ball(&problem, &worst.moves);
        assert!(is_lower_end(&worst.distribution().mean(|at| loss_at(&problem, at)), &worst.value), "{problem:?}");
        let certificate = problem.certificate(&worst).unwrap_or_else(|error| panic!("{error}: {problem:?}"));
        assert!(verify_json(&certificate.to_json().unwrap()).unwrap().result.overlaps(&worst.value), "{problem:?}");
        narrow += usize::from(worst.shortfall.is_none());

        let mut proof = certificate.proof().clone();
        if let (Some(ceilings), true) = (&mut proof.ceilings, worst.shortfall.is_none() && worst.gain.to_f64() > 1e-9) {
            ceilings.iter_mut().for_each(|ceiling| *ceiling -= &(worst.gain.midpoint().unwrap() / 1000));
            assert_eq!(problem.check(&proof).unwrap_err().rule, "ceiling", "{problem:?}");
            gaining += 1;
        }
    }
    assert!(narrow >= 94 && gaining >= 50, "{narrow} were narrow, and {gaining} gained");
}

#[test]
fn an_envelope_is_above_every_point_of_the_grid_and_is_reached() {
    let mut narrow = 0;
    let finite = instances(200..280).filter(|problem| problem.base.ground.order.finite().is_some()).collect_vec();
    for (problem, multiplier) in
        finite.iter().zip([0, 1, 2, 10].map(|halves| ratio(halves, 2)).iter().cycle().skip(1).step_by(3))
    {
        let ContinuousProblem { loss, sample, domain, ground, .. } = problem.base.clone();
        let (point, multiplier) = (sample.points()[0].clone(), multiplier.clone());
        let base = Envelope { function: loss, point, domain, ground, multiplier };
        let surplus = |to: &Point| {
            let length = distance(&problem.extras.metric, &base.ground, &base.point, to);
            length
                .is_finite()
                .then(|| loss_at(problem, to) - length.pow(base.ground.order.exponent()) * &base.multiplier)
        };
        let certificate = General { base: base.clone(), extras: problem.extras.clone() }.certify(&ACCURACY).unwrap();
        let value = verify_json(&certificate.to_json().unwrap()).unwrap().result;
        assert!(!value.is_below(Real::largest(grid(problem).iter().filter_map(surplus))), "{problem:?}");
        assert!(is_lower_end(&surplus(&certificate.proof().point).unwrap(), &value), "{problem:?}");
        let is_narrow = value.is_infinite() || value.width() <= 1e-6 * value.to_f64().abs() + 1e-12;
        narrow += usize::from(is_narrow);
    }
    assert!(narrow * 10 >= finite.len() * 9, "{narrow} of {} were narrow", finite.len());
}

#[test]
fn a_tail_is_above_the_grid_s_and_is_reached_within_the_ball() {
    let mut narrow = 0;
    let shares = [ratio(1, 10), ratio(1, 3), ratio(1, 2), ratio(3, 4), Ratio::ONE].into_iter().cycle();
    let pluses = [0.into(), 0.into(), -Expr::coordinate(0)].into_iter().cycle();
    for ((worst, share), plus) in instances(400..424).zip(shares).zip(pluses) {
        let problem = CvarProblem { worst: worst.clone(), share: share.clone(), plus: plus.clone() };
        let solution = problem.solve(&ACCURACY).unwrap();
        let (value, law) = (&solution.worst.value, solution.worst.distribution());
        let bound = |at: &Point, t: &Real| (loss_at(&worst, at) - t).max(0) / &share + t + plus.at(at);
        assert!(!value.is_below(on_grid(&worst, |at| bound(at, &(&solution.threshold).into()))), "{problem:?}");
        assert_in_ball(&worst, &solution.worst.moves);
        let thresholds = law.points().iter().map(|at| loss_at(&worst, at));
        assert!(is_lower_end(&Real::smallest(thresholds.map(|t| law.mean(|at| bound(at, &t)))), value), "{problem:?}");
        let certificate = solution.certificate(&problem).unwrap_or_else(|error| panic!("{error}: {problem:?}"));
        assert!(verify_json(&certificate.to_json().unwrap()).unwrap().result.overlaps(value), "{problem:?}");
        narrow += usize::from(solution.worst.shortfall.is_none());
    }
    assert!(narrow >= 22, "only {narrow} were narrow");
}

/// An affine loss on the plane with scales, and the dual norm of its gradient.
fn affine(seed: u64) -> (Problem, Real) {
    let mut draws = Draws::new(seed);
    let mut pair = |choices: &[i64]| [(); 2].map(|()| ratio(draws.pick(choices), 2));
    let (rates, scales) = (pair(&[-3, -1, 2, 5]), pair(&[1, 2, 6]));
    let sample = Distribution::uniform((0..5).map(|_| pair(&[-4, -3, -1, 0, 1, 2, 5]).into()).collect()).unwrap();
    let order = ["1", "2", "3/2", "inf"][seed as usize / 3 % 4].parse().unwrap();
    let (ground, radius) = (Ground::new(Norm::ALL[seed as usize % 3], order), ratio(draws.pick(&[1, 3, 10]), 10));
    let slope = ground.norm.dual().of([0, 1].map(|axis| &rates[axis] / &scales[axis]));
    let loss = Expr::coordinate(0) * &rates[0] + Expr::coordinate(1) * &rates[1];
    let metric = Metric { scales: scales.into_iter().enumerate().collect(), prices: Vec::new() };
    let base = ContinuousProblem { loss, sample, domain: Domain::whole(2), ground, radius };
    (General { base, extras: Extras { metric, ..Extras::default() } }, slope)
}

#[track_caller]
fn assert_is(value: Real, truth: Real) {
    assert!(value.overlaps(&truth) && value.width() <= 1e-5, "{value:.12} is not {truth:.12}");
}

/// The whole budget goes into the tail, whose share a then moves by r / a^(1/k).
#[test]
fn the_tail_of_an_affine_loss_rises_by_its_slope() {
    for (seed, share) in (0..24).zip([1, 2, 5, 7, 10].map(|tenths| ratio(tenths, 10)).into_iter().cycle()) {
        let (worst, slope) = affine(seed);
        let ContinuousProblem { loss, sample, ground, radius, .. } = &worst.base;
        let spread = ground.order.finite().map_or(Real::ONE, |order| Real::from(&share).pow(1 / order));
        let truth = sample.cvar(|at| loss.at(at), &share) + slope * radius / spread;
        assert_is(CvarProblem { worst, share, plus: 0.into() }.enclose(&ACCURACY).unwrap().value, truth);
    }
}

/// The atoms nearest to a half-space go there first.
#[test]
fn the_probability_of_a_half_space_is_a_knapsack_of_distances() {
    for (seed, is_open) in (0..24).cartesian_product([false, true]) {
        let (mut problem, slope) = affine(seed);
        let ContinuousProblem { loss, sample, ground, radius, .. } = problem.base.clone();
        let (mut left, mut truth) = (ground.budget(&radius) * 5, Real::ZERO);
        for value in sample.points().iter().map(|at| loss.at(at)).sorted_by_key(|value| value.lower().clone()).rev() {
            let length = (1 - value).max(0) / &slope;
            truth += &match ground.order.finite() {
                None => {
                    Real::from(i64::from(if is_open { length.is_below(&radius) } else { length.is_at_most(&radius) }))
                }
                Some(_) if length == Real::ZERO => Real::ONE,
                Some(order) => {
                    let moved = (&left / length.pow(order)).min(1);
                    left = (&left - length.pow(order)).max(0);
                    moved
                }
            };
        }
        problem.extras.events = vec![if is_open { Event::less(1, loss) } else { Event::at_most(1, loss) }];
        problem.base.loss = Expr::coordinate(2);
        assert_is(problem.enclose(&ACCURACY).unwrap().value, truth / 5);
    }
}

#[test]
fn a_ray_counts_only_within_the_cuts_and_its_event() {
    let (x, indicator) = (Expr::coordinate(0), Expr::coordinate(1));
    let base = ContinuousProblem { loss: &x * indicator, ..super::problem("0", "0", "R", "l2 1", "1") };
    let far = Extras { events: vec![Event::less(5, &x)], ..Extras::default() };
    let certificate = General { base: base.clone(), extras: far.clone() }.certify(&ACCURACY).unwrap();
    let mut proof = certificate.proof().clone();
    (proof.moves, proof.ceilings) = (vec![Move { atom: 0, to: vec![Ratio::ZERO], mass: Ratio::ONE }], None);
    let lower = |extras| General { base: base.clone(), extras }.check(&proof).unwrap().lower().to_f64();
    assert_eq!(lower(far.clone()), 1.0);
    assert_eq!(lower(Extras { cuts: vec![&x - 5], ..far }), 0.0);
    assert_eq!(lower(Extras { events: vec![Event::less(&x, 0)], ..Extras::default() }), 0.0);
}

#[test]
fn an_embedding_keeps_every_distance() {
    let mut priced = 0;
    for problem in instances(600..640) {
        let (points, metric, ground) = (grid(&problem), &problem.extras.metric, &problem.base.ground);
        let Ok(embedding) = Embedding::new(metric, ground, points.iter()) else {
            assert!(ground.norm == Norm::L2 && points[0].len() == 3 && !metric.prices.is_empty());
            continue;
        };
        for (from, to) in points.iter().step_by(7).cartesian_product(points.iter().step_by(5)) {
            let length = embedding.ground.distance(&embedding.point(from), &embedding.point(to));
            assert!(length.overlaps(&distance(metric, ground, from, to)), "{problem:?}");
        }
        priced += metric.prices.len();
    }
    assert!(priced >= 10);
}
