//! The brackets of the worst-case fits, against the rigorous solver and against nearby functions.

use itertools::{Itertools, iproduct};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use wasserproof::expr::Expr;
use wasserproof::number::{Ratio, ratio};
use wasserproof::problem::continuous::{ContinuousProblem, Domain};
use wasserproof::solver::{Accuracy, Solvable};
use wasserproof::spline::{Ball, Degree, FitError, Loss, Response, Site, Spline, WorstCase};
use wasserproof::transport::{Distribution, Ground, Norm, Order};

const PROBLEMS: [(Ball, Loss<f64>); 4] = [
    (Ball::OrderOne, Loss::Huber(0.5)),
    (Ball::OrderTwo, Loss::Huber(0.5)),
    (Ball::OrderTwo, Loss::Quadratic),
    (Ball::Labels, Loss::Quadratic),
];

/// Responses around a tent, or labels whose mean is one, with random weights that are exact in floats.
fn sample(ball: Ball, sites: u32, spread: f64) -> Vec<Site> {
    let mut rng = Pcg64::seed_from_u64(sites.into());
    let site = |index: u32| {
        let x = (f64::from(index) + 0.5) / f64::from(sites);
        let (tent, tilt) = (0.5 - (x - 0.5).abs(), f64::from(rng.random_range(-2..=2)) / 128.0);
        let responses = match ball {
            Ball::Labels => vec![(1.0, (1.0 + tent) / 2.0 + tilt), (-1.0, (1.0 - tent) / 2.0 - tilt)],
            _ => vec![(tent - 2.0, 0.25 + tilt), (tent, 0.5), (tent + 2.0, 0.25 - tilt)],
        };
        let weighted = |(y, share): (f64, f64)| Response { y, spread, weight: share / f64::from(sites) };
        Site { x, responses: responses.into_iter().map(weighted).collect() }
    };
    (0..sites).map(site).collect()
}

fn space(ball: Ball, cells: usize) -> Spline {
    Spline::zero(if ball == Ball::OrderOne { Degree::Linear } else { Degree::Quadratic }, cells)
}

/// The worst case of a spline by the rigorous solver, with its weights rounded by less than 1e-9.
fn rigorous(WorstCase { loss, ball, radius }: WorstCase, spline: &Spline, sample: &[Site]) -> (f64, f64) {
    let exact = |value: f64| Ratio::from_f64(value).unwrap();
    let atoms = sample.iter().flat_map(|site| site.responses.iter().map(|it| (site.x, it)));
    let (points, weights) = atoms.map(|(x, it)| (vec![exact(x), exact(it.y)], exact(it.weight))).unzip();
    let network = spline.network().map(|weight| Ratio::simplest_between(&exact(weight - 1e-9), &exact(weight + 1e-9)));
    let residual = Expr::coordinate(1) - network.forward(&[Expr::coordinate(0)]);
    let problem = ContinuousProblem {
        loss: if let Loss::Huber(threshold) = loss { residual.huber(exact(threshold)) } else { residual.square() },
        sample: Distribution::new(points, weights).unwrap(),
        domain: Domain::parse(&["[0, 1]", if ball == Ball::Labels { "{-1, 1}" } else { "(-inf, inf)" }]).unwrap(),
        ground: Ground::new(Norm::Max, Order::of(if ball == Ball::OrderOne { 1 } else { 2 }, 1)),
        radius: exact(radius),
    };
    problem.enclose(&Accuracy { tolerance: 1e-5, ..Accuracy::CONTINUOUS }).unwrap().value.to_f64_bounds()
}

#[test]
fn brackets_hold_the_rigorous_worst_case_of_the_fit() {
    for ((ball, loss), radius) in iproduct!(PROBLEMS, [1.0 / 256.0, 1.0 / 8.0]) {
        let (worst, sample) = (WorstCase { loss, ball, radius }, sample(ball, 4, 0.0));
        let fit = worst.minimize(&space(ball, 2), 4.0, &sample, 1e-10).unwrap();
        let (lower, upper) = rigorous(worst, &fit.function, &sample);
        let agree = fit.least.lower <= upper + 1e-7 && lower <= fit.least.upper + 1e-7 && upper - lower < 1e-4;
        assert!(agree, "{worst:?}: {:?} against [{lower}, {upper}]", fit.least);
    }
}

#[test]
fn no_spline_within_the_budget_beats_the_lower_bound() {
    let problems = PROBLEMS.into_iter().chain([(Ball::OrderOne, Loss::Check(0.3))]);
    for ((ball, loss), radius, budget) in iproduct!(problems, [1e-6, 1e-3, 0.1, 3.0], [1.0, 100.0]) {
        let sample = sample(ball, 16, if loss == Loss::Check(0.3) { 1.0 } else { 0.0 });
        let worst = WorstCase { loss, ball, radius };
        let fit = worst.minimize(&space(ball, 4), budget, &sample, 1e-10).unwrap();
        let (norm, gap) = (fit.function.network().kappa(), fit.least.width());
        assert!(norm <= budget * (1.0 + 1e-9) && gap >= -1e-12, "{worst:?}: {fit:?}");
        assert!(
            radius > 1e-3 || gap < 1e-8 + 10.0 * budget * radius * radius && (norm > 0.999 * budget) == (budget == 1.0),
            "{worst:?}: {fit:?}"
        );
        for (index, change) in iproduct!(0..fit.function.coefficients().len(), [-0.02, -0.001, 0.001, 0.02]) {
            let mut coefficients = fit.function.coefficients().to_vec();
            coefficients[index] += change;
            let scale = (budget / fit.function.with_coefficients(coefficients.clone()).network().kappa()).min(1.0);
            let neighbor = fit.function.with_coefficients(coefficients.iter().map(|it| scale * it).collect());
            assert!(worst.at_most(&neighbor, &sample).unwrap() >= fit.least.lower, "{worst:?}: {neighbor:?}");
        }
    }
}

#[test]
fn a_larger_radius_flattens_the_fit() {
    for (ball, loss) in PROBLEMS {
        let slope = |radius| {
            let fit = WorstCase { loss, ball, radius }.minimize(&space(ball, 4), 100.0, &sample(ball, 16, 0.0), 1e-9);
            fit.unwrap().function.lipschitz()
        };
        let slopes = [1e-6, 0.01, 0.1].map(slope);
        assert!(slopes.is_sorted_by(|steep, flat| steep > flat) && slopes[2] < 0.7 * slopes[0], "{ball:?}: {slopes:?}");
    }
}

#[test]
fn problems_beyond_a_method_are_refused() {
    let (plain, line) = (sample(Ball::OrderOne, 8, 0.0), Spline::zero(Degree::Linear, 2));
    let fit = |ball, loss, radius, space: &Spline, budget, sample: &[Site]| {
        WorstCase { loss, ball, radius }.minimize(space, budget, sample, 1e-9).map(|fit| fit.least)
    };
    let huber = Loss::Huber(1.0);
    let refusals = [
        fit(Ball::OrderOne, Loss::Quadratic, 0.1, &line, 1.0, &plain),
        fit(Ball::OrderOne, Loss::Check(0.5), 0.1, &line, 1.0, &plain),
        fit(Ball::OrderOne, huber, 0.1, &Spline::zero(Degree::Quadratic, 2), 1.0, &plain),
        fit(Ball::OrderOne, huber, 0.1, &line.clone().squeezed_into(0.5), 1.0, &plain),
        fit(Ball::OrderOne, huber, 0.1, &line, 0.0, &plain),
        fit(Ball::OrderOne, huber, 0.1, &line, 1.0, &[]),
        fit(Ball::OrderTwo, huber, f64::NAN, &line, 1.0, &plain),
        fit(Ball::OrderTwo, Loss::Check(0.5), 0.1, &line, 1.0, &plain),
        fit(Ball::OrderTwo, huber, 0.1, &line, 1.0, &sample(Ball::OrderTwo, 8, 0.1)),
        fit(Ball::Labels, Loss::Quadratic, 0.1, &line, 1.0, &plain),
    ];
    assert!(refusals.iter().all(|fit| matches!(fit, Err(FitError::Needs(_)))), "{refusals:?}");
}

#[test]
fn means_over_a_bin_are_those_of_its_points() {
    for (loss, u) in iproduct!([Loss::Quadratic, Loss::Huber(0.5), Loss::Check(0.3)], [-2.0, -0.25, 0.5]) {
        let points = (0..2000).map(|i| u - 1.0 + (f64::from(i) + 0.5) / 1000.0).collect_vec();
        let mean = |of: &dyn Fn(f64) -> f64| points.iter().map(|&u| of(u)).sum::<f64>() / 2000.0;
        let summed = [mean(&|u| loss.value(u)), mean(&|u| loss.slope(u))];
        approx::assert_abs_diff_eq!(loss.averaged(u, 1.0)[..2], summed[..], epsilon = 1e-6);
        let step = (loss.averaged(u + 1e-6, 1.0)[1] - loss.averaged(u - 1e-6, 1.0)[1]) / 2e-6;
        approx::assert_abs_diff_eq!(loss.averaged(u, 1.0)[2], step, epsilon = 1e-6);
    }
}

#[test]
fn uniform_means_are_exact() {
    let ends = || (ratio(-1, 1), ratio(3, 1));
    let means = [Loss::Quadratic, Loss::Huber(ratio(1, 1)), Loss::Check(ratio(1, 4))]
        .map(|it| it.uniform_mean(ends().0, ends().1));
    assert_eq!(means, [ratio(7, 3), ratio(5, 6), ratio(3, 8)]);
}
