//! The float filters of the solver and the verifier against rationals, at orders that floats cannot hold.

use wasserproof::certificate::Checkable;
use wasserproof::number::{Ratio, Real};
use wasserproof::problem::finite::FiniteProblem;
use wasserproof::solver::Accuracy;
use wasserproof::transport::{Distribution, Ground, Norm, Order, Point};
use wasserproof::worst_case::finite;

const ORDERS: [&str; 6] =
    ["1.0000000000000001", "1.5000000000000001", "1.9999999999999999", "2.0000000000000002", "2", "61/2"];

/// From the origin, every point of the support scores 0 at the multiplier 1, to 20 digits, but for one that scores more.
///
/// The points lie from 1 down to 2^-depth. At the rounded order their scores would differ from the 14th digit on.
fn near_ties(order: &Order, norm: Norm, depth: isize, best: isize) -> FiniteProblem {
    let ground = Ground::new(norm, order.clone());
    let origin = vec![Ratio::ZERO; 2];
    let support: Vec<Point> = (0..50)
        .map(|step| vec![Ratio::dyadic(3 + step % 5, -depth * step / 49), Ratio::dyadic(step, -depth - 6)])
        .collect();
    let loss = |point: &Point| {
        let cost = ground.cost(&origin, point).lower().finite().unwrap().round_down(100);
        let sign = if *point == support[best as usize] { 1 } else { -1 };
        &cost + &cost * Ratio::dyadic(sign, -70)
    };
    let radius = Ratio::dyadic(1, -depth - 2);
    FiniteProblem::tabulate(Distribution::dirac(origin.clone()), support.clone(), loss, ground.clone(), radius)
}

#[test]
fn the_one_point_that_beats_a_near_tie_is_found() {
    let cases =
        itertools::iproduct!(ORDERS, [20, 480, 530, 1060]).filter(|&(order, depth)| order != "61/2" || depth < 500);
    for (case, (order, depth)) in cases.enumerate() {
        let best = [49, 48, 25, 1, 40][case % 5];
        let problem = near_ties(&order.parse().unwrap(), Norm::ALL[case % 3], depth, best);
        let accuracy = Accuracy { tolerance: 1e-30, ..Accuracy::FINITE };
        let worst = finite::solve(&problem, &accuracy).unwrap();
        assert!(worst.coupling.iter().any(|step| step.to == 1 + best as usize), "order {order}, depth {depth}");

        let mut proof =
            finite::solve(&FiniteProblem { radius: Ratio::ZERO, ..problem.clone() }, &accuracy).unwrap().proof();
        proof.multiplier = Some(Ratio::ONE);
        let score =
            problem.loss(1 + best as usize) - problem.ground.cost(problem.point(0), &problem.support[best as usize]);
        let proved = problem.check(&proof).unwrap();
        let excess = Real::from(proved.upper().clone()) - problem.ground.budget(&problem.radius);
        assert!((score / 2).is_below(excess), "order {order}, depth {depth}");
    }
}
