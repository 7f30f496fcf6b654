//! The float filter against exact arithmetic, where floats are at their worst.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use wasserproof::certificate::Checkable;
use wasserproof::certificate::distance::{Bound, Proof};
use wasserproof::number::{Ratio, Real, ratio};
use wasserproof::problem::distance::DistanceProblem;
use wasserproof::solver::Accuracy;
use wasserproof::transport::distance::solve;
use wasserproof::transport::{Distribution, Ground, Norm, Order, Point};

/// Enough points a side for the filter to be used.
const SIZE: usize = 13;
/// Orders with a method of their own, those that round to them, and high ones.
const ORDERS: [&str; 14] = [
    "1",
    "2",
    "4",
    "1.0000000000000001",
    "1.9999999999999999",
    "2.0000000000000002",
    "2.0000000000000002",
    "3.9999999999999998",
    "4.0000000000000004",
    "1.000000000000001",
    "3/2",
    "7",
    "40.1",
    "101",
];

/// Two clusters of side about 2^-depth, and one point of each side at 1, which sets the floats' scale.
///
/// The depths put a difference, its square or its fourth power next to the least normal or subnormal float.
fn clusters(random: &mut Pcg64, order: &str) -> DistanceProblem {
    let depth = *[0, 30, 60, 240, 262, 268, 400, 480, 497, 512, 535, 1020, 1072, 1200].choose(random).unwrap();
    let order: Order = order.parse().unwrap();
    let depth = if *order.exponent() > 8 { depth / 40 } else { depth };
    let (dimension, scale) =
        (random.random_range(2..=3), Ratio::dyadic(1, *[0, 0, -1100, 1100].choose(random).unwrap()));
    let scale = if *order.exponent() > 8 { Ratio::ONE } else { scale };
    let norm = *Norm::ALL.choose(random).unwrap();
    let mut side = |offset: i64| {
        let mut near = |axis: usize| {
            let shift = if axis == 0 { offset << 56 } else { 0 };
            Ratio::dyadic(shift + random.random_range(0..1_i64 << 40), -depth - 57) * &scale
        };
        let mut points: Vec<Point> = (1..SIZE).map(|_| (0..dimension).map(&mut near).collect()).collect();
        points.push(vec![scale.clone(); dimension]);
        Distribution::uniform(points).unwrap()
    };
    DistanceProblem { first: side(0), second: side(1), ground: Ground::new(norm, order) }
}

fn accepts(problem: &DistanceProblem, first: Vec<Ratio>, second: Vec<Ratio>) -> bool {
    let proof = Proof { coupling: Vec::new(), bound: Bound::Potentials { first, second }, precision: 128 };
    problem.check(&proof).map_err(|rejection| assert_eq!(rejection.rule, "potentials")).is_ok()
}

#[test]
fn potentials_are_accepted_just_below_a_cost_and_rejected_just_above() {
    for seed in 0..280 {
        let random = &mut Pcg64::seed_from_u64(seed);
        let problem = clusters(random, ORDERS[seed as usize % ORDERS.len()]);
        let (from, to) = (random.random_range(0..SIZE - 1), random.random_range(0..SIZE));
        let cost = problem.ground.cost(&problem.first.points()[from], &problem.second.points()[to]);
        let (least, greatest) = (cost.lower().finite().unwrap(), cost.upper().finite().unwrap());
        // The two potentials may be far larger than their sum, or beyond floats. All others are too low to matter.
        let share = greatest.round_up(8)
            * [0.into(), 0.into(), ratio(1, 2), 1000.into(), Ratio::dyadic(-1, 1500)].choose(random).unwrap();
        let low = -(share.abs() + greatest).round_up(8) * 2;
        let accepts_sum = |sum: Ratio| {
            let (mut first, mut second) = (vec![low.clone(); SIZE], vec![low.clone(); SIZE]);
            (first[from], second[to]) = (sum - &share, share.clone());
            accepts(&problem, first, second)
        };
        let nudge = Ratio::dyadic(1, greatest.magnitude() - 90);
        assert!(accepts_sum(least.round_down(100) - &nudge), "seed {seed}");
        assert!(!accepts_sum(greatest.round_up(100) + &nudge), "seed {seed}");
    }
}

#[test]
fn a_cut_proves_exactly_the_shortest_move_across_it() {
    for seed in 0..60 {
        let mut problem = clusters(&mut Pcg64::seed_from_u64(seed), "inf");
        let kept = [&problem.second.points()[..SIZE - 1], &problem.second.points()[..1]].concat();
        problem.second = Distribution::uniform(kept).unwrap();
        let DistanceProblem { first, second, ground } = &problem;
        let moves = itertools::iproduct!(first.points(), second.points()).map(|(from, to)| ground.cost(from, to));
        let shortest = Real::smallest(moves);
        let bound = Bound::Cut { first: (0..SIZE).collect(), second: [].into() };
        let proved = problem.check(&Proof { coupling: Vec::new(), bound, precision: 128 }).unwrap();
        assert!(
            shortest.overlaps(&Real::between(
                proved.lower().clone(),
                proved.lower().finite().unwrap() * (1 + Ratio::dyadic(1, -100))
            )),
            "seed {seed}"
        );
    }
}

#[test]
fn the_lower_bound_holds_at_an_order_that_rounds_to_a_simpler_one() {
    for (seed, order) in ORDERS[3..9].iter().enumerate() {
        for norm in [Norm::L1, Norm::L2] {
            // Every move within the clusters is the same to 16 digits, and costs about 10⁻¹⁴ more or less than at the rounded order.
            let random = &mut Pcg64::seed_from_u64(seed as u64);
            let mut side = |x: Ratio| {
                let mut points: Vec<Point> =
                    (1..SIZE).map(|_| vec![x.clone(), Ratio::dyadic(random.random_range(0..99), -290)]).collect();
                points.push(vec![Ratio::ONE; 2]);
                Distribution::uniform(points).unwrap()
            };
            let ground = Ground::new(norm, order.parse().unwrap());
            let problem = DistanceProblem { first: side(Ratio::ZERO), second: side(Ratio::dyadic(1, -230)), ground };
            let solution = solve(&problem, &Accuracy { tolerance: 1e-30, ..Accuracy::FINITE }).unwrap();
            let Bound::Potentials { first: u, second: v } = &solution.proof.bound else { panic!("{solution:?}") };
            for ((from, u), (to, v)) in
                itertools::iproduct!(problem.first.points().iter().zip(u), problem.second.points().iter().zip(v))
            {
                assert!(!problem.ground.cost(from, to).is_below(u + v), "order {order}, {norm}");
            }
            assert!(solution.cost.lower() <= solution.cost.upper(), "order {order}, {norm}");
        }
    }
}
