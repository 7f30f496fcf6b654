//! The brackets of the worst-case fits, against the rigorous solver and against nearby functions.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use wasserproof::expr::Expr;
use wasserproof::number::{Ratio, ratio};
use wasserproof::problem::continuous::{ContinuousProblem, Domain};
use wasserproof::solver::{Accuracy, Solvable};
use wasserproof::spline::{Degree, Expansion, FitError, Loss, Observation, Ridges, Spline, WorstCase};
use wasserproof::transport::{Distribution, Ground, Norm, Order};

fn sample<const D: usize>(size: usize, seed: u64) -> Vec<Observation<D>> {
    let mut rng = Pcg64::seed_from_u64(seed);
    let draw = |_| {
        let x: [f64; D] = std::array::from_fn(|_| f64::from(rng.random_range(0..=1024)) / 1024.0);
        (x, x.iter().sum::<f64>() + f64::from(rng.random_range(-64..=64)) / 128.0)
    };
    (0..size).map(draw).collect()
}

/// The function, with each coefficient in turn moved either way.
fn neighbors<const D: usize, F: Expansion<D>>(function: &F) -> impl Iterator<Item = F> {
    itertools::iproduct!(0..function.coefficients().len(), [-0.02, -0.001, 0.001, 0.02]).map(|(index, change)| {
        let mut coefficients = function.coefficients().to_vec();
        coefficients[index] += change;
        function.with_coefficients(coefficients)
    })
}

#[test]
fn brackets_hold_the_rigorous_worst_case() {
    let exact = |value: f64| Ratio::from_f64(value).unwrap();
    let sample = sample::<1>(8, 3);
    let law = Distribution::uniform(sample.iter().map(|&([x], y)| vec![exact(x), exact(y)]).collect()).unwrap();
    let cases = [
        (1, Loss::Check(0.25)),
        (1, Loss::Huber(0.25)),
        (1, Loss::Huber(32.0)),
        (2, Loss::Quadratic),
        (2, Loss::Huber(0.25)),
    ];
    for ((order, loss), radius) in itertools::iproduct!(cases, [1.0 / 512.0, 0.25]) {
        let spline = match order {
            1 => Spline::zero(Degree::Linear, 2).with_coefficients(vec![0.5, 0.25, 1.0]),
            _ => Spline::zero(Degree::Quadratic, 2).with_coefficients(vec![0.5, 0.0, 0.75, 1.0]),
        };
        let network =
            spline.network().map(|weight| Ratio::simplest_between(&exact(weight - 1e-12), &exact(weight + 1e-12)));
        let residual = Expr::coordinate(1) - network.forward(&[Expr::coordinate(0)]);
        let problem = ContinuousProblem {
            loss: match loss {
                Loss::Quadratic => residual.square(),
                Loss::Huber(threshold) => residual.huber(exact(threshold)),
                Loss::Check(level) => residual.pinball(exact(level)),
            },
            sample: law.clone(),
            domain: Domain::parse(&["[0, 1]", "(-inf, inf)"]).unwrap(),
            ground: Ground::new(Norm::Max, Order::of(order, 1)),
            radius: exact(radius),
        };
        let (lower, upper) =
            problem.enclose(&Accuracy { tolerance: 1e-4, ..Accuracy::CONTINUOUS }).unwrap().value.to_f64_bounds();
        let worst = WorstCase { loss, radius };
        let found =
            if order == 1 { worst.of_order_one(&spline, &sample) } else { worst.of_order_two(&spline, &sample) }
                .unwrap();
        let agree = found.lower <= upper + 1e-12 && lower <= found.upper + 1e-12 && upper - lower < 1e-3;
        assert!(agree, "{worst:?} at order {order}: {found:?} against [{lower}, {upper}]");
    }
}

#[test]
fn no_neighbor_beats_the_lower_bound_at_any_radius() {
    for (seed, radius) in (0..).zip([1e-5, 1e-3, 1e-2, 0.1, 3.0]) {
        let sample = sample::<1>(120, seed);
        for loss in [Loss::Check(0.3), Loss::Huber(0.2), Loss::Huber(50.0)] {
            let worst = WorstCase { loss, radius };
            let fit = worst.minimize_order_one(&Spline::zero(Degree::Linear, 3), &sample).unwrap();
            assert!(
                fit.least.width() >= -1e-12 && (radius > 1e-2 || fit.least.width() < 1e-2 * radius + 1e-5),
                "{fit:?}"
            );
            assert!(
                neighbors(&fit.function).all(|it| worst.of_order_one(&it, &sample).unwrap().upper >= fit.least.lower)
            );
        }
        for loss in [Loss::Quadratic, Loss::Huber(0.3)] {
            let worst = WorstCase { loss, radius };
            let fit = worst.minimize_order_two(&Spline::zero(Degree::Quadratic, 3), &sample).unwrap();
            assert!(fit.least.width() >= -1e-12 && (radius > 1e-2 || fit.least.width() < 0.1 * radius), "{fit:?}");
            assert!(
                neighbors(&fit.function).all(|it| worst.of_order_two(&it, &sample).unwrap().upper >= fit.least.lower)
            );
        }
    }
}

#[test]
fn ridges_are_their_network_and_close_the_gap() {
    let (sample, worst) = (sample::<2>(300, 7), WorstCase { loss: Loss::Quadratic, radius: 1e-4 });
    let fit = worst.minimize_order_two(&Ridges::zero(4), &sample).unwrap();
    assert!((0.0..1e-6).contains(&fit.least.width()), "{:?}", fit.least);
    let network = fit.function.to_network();
    for (x, _) in sample {
        let gradient = network.gradient(&x);
        approx::assert_abs_diff_eq!(fit.function.at(x), network.value(&x), epsilon = 1e-10);
        approx::assert_abs_diff_eq!(fit.function.gradient(x)[..], gradient[..], epsilon = 1e-10);
        assert!(gradient[0].abs() + gradient[1].abs() <= fit.function.lipschitz_bound());
    }
}

#[test]
fn problems_beyond_a_method_are_refused() {
    let (sample, line) = (sample::<1>(50, 0), Spline::zero(Degree::Linear, 2));
    let worst = |loss, radius| WorstCase { loss, radius };
    let refusals = [
        worst(Loss::Quadratic, 0.1).minimize_order_one(&line, &sample),
        worst(Loss::Check(0.5), 0.1).minimize_order_two(&line, &sample),
        worst(Loss::Huber(1.0), f64::NAN).minimize_order_two(&line, &sample),
        worst(Loss::Huber(1.0), 0.1).minimize_order_one(&Spline::zero(Degree::Quadratic, 2), &sample),
    ];
    assert!(refusals.iter().all(|fit| matches!(fit, Err(FitError::Needs(_)))), "{refusals:?}");
    assert_eq!(worst(Loss::Huber(1.0), 0.1).minimize_order_one(&line, &[]).unwrap_err(), FitError::Undetermined);
}

#[test]
fn uniform_means_are_exact() {
    let ends = || (ratio(-1, 1), ratio(3, 1));
    let means = [Loss::Quadratic, Loss::Huber(ratio(1, 1)), Loss::Check(ratio(1, 4))]
        .map(|it| it.uniform_mean(ends().0, ends().1));
    assert_eq!(means, [ratio(7, 3), ratio(5, 6), ratio(3, 8)]);
}
