//! Sums of terms in separate coordinates, against the same sums taken whole and against brute force.

use itertools::Itertools;
use wasserproof::certificate::{Checkable, verify_json};
use wasserproof::expr::Expr;
use wasserproof::number::{Extended, Ratio, Real, ratio};
use wasserproof::problem::continuous::{ContinuousProblem, Domain, Range};
use wasserproof::solver::{Accuracy, Solvable, SolveError};
use wasserproof::transport::{Distribution, Ground, Norm};
use wasserproof::worst_case::continuous::{ContinuousSolution, Shortfall};

use super::properties::worst_on_grid;
use super::random::Draws;
use super::{number, problem};

const ACCURACY: Accuracy = Accuracy { tolerance: 1e-6, budget: 200_000 };

/// The same problem with more coordinates, whose terms never gain, and with too many pieces to be taken whole.
fn padded(problem: &ContinuousProblem) -> ContinuousProblem {
    let (dimension, extra) = (problem.domain.dimension(), 12);
    let points = problem.sample.points().iter().map(|point| [point.clone(), vec![Ratio::ZERO; extra]].concat());
    ContinuousProblem {
        loss: (dimension..dimension + extra).fold(problem.loss.clone(), |sum, axis| sum - Expr::coordinate(axis).abs()),
        sample: Distribution::new(points.collect(), problem.sample.weights().to_vec()).unwrap(),
        domain: Domain::new([problem.domain.ranges.clone(), vec![Range::LINE; extra]].concat()),
        ..problem.clone()
    }
}

/// The solution, once its certificate is seen to go term by term and to verify from its text.
fn solve_by_terms(problem: &ContinuousProblem) -> ContinuousSolution {
    let worst = problem.solve(&ACCURACY).unwrap();
    let certificate = worst.certificate(problem).unwrap_or_else(|error| panic!("{error}: {problem:?}"));
    assert!(certificate.proof().separable.is_some(), "{problem:?}");
    assert_eq!(verify_json(&serde_json::to_string(&certificate).unwrap()).unwrap().result.upper(), worst.value.upper());
    worst
}

/// Compares the two ways on drawn sums, and counts those that are narrow term by term.
fn narrow_among(seeds: std::ops::Range<u64>, is_tabulated: bool) -> usize {
    let is_narrow = |&seed: &u64| {
        let problem = Draws::new(seed).sum(is_tabulated);
        let whole = problem.solve(&Accuracy { budget: 10_000, ..ACCURACY }).unwrap();
        let by_terms = solve_by_terms(&padded(&problem));
        assert!(whole.value.overlaps(&by_terms.value), "{problem:?}: {:.12}, {:.12}", whole.value, by_terms.value);
        assert!(seed % 4 > 0 || worst_on_grid(&problem).lower() <= by_terms.value.upper(), "{problem:?}");
        by_terms.shortfall.is_none()
    };
    seeds.filter(is_narrow).count()
}

#[test]
fn sums_of_piecewise_quadratics_agree_with_the_whole_and_with_a_grid() {
    let narrow = narrow_among(0..150, true);
    assert!(narrow >= 147, "only {narrow} of 150 are narrow");
}

#[test]
fn sums_with_smooth_terms_and_pairs_agree_with_the_whole_and_with_a_grid() {
    let narrow = narrow_among(0..24, false);
    assert!(narrow >= 18, "only {narrow} of 24 are narrow");
}

#[test]
fn ceilings_of_a_sum_lowered_below_the_truth_are_rejected() {
    let mut forged = 0;
    for problem in (200..240).map(|seed| padded(&Draws::new(seed).sum(true))) {
        let worst = problem.solve(&ACCURACY).unwrap();
        let Some((gain, ends)) =
            worst.gain.lower().finite().zip(worst.value.lower().finite().zip(worst.value.upper().finite()))
        else {
            continue;
        };
        let (mut proof, cut) =
            (worst.certificate(&problem).unwrap().proof().clone(), ends.1 - ends.0 + gain / 1_000_000);
        if gain.is_positive() {
            proof.ceilings.iter_mut().flatten().for_each(|ceiling| *ceiling -= &cut);
            assert_eq!(problem.check(&proof).unwrap_err().rule, "ceiling", "{problem:?}");
            forged += 1;
        }
    }
    assert!(forged >= 25, "only {forged} were forged");
}

/// Demands from 1 to 19 for so many products, each with the loss `term(product, demand)`.
fn newsvendor(products: usize, term: impl Fn(i64, Expr) -> Expr, range: &str, ground: Ground) -> ContinuousProblem {
    let demands =
        |day: i64| (0..products as i64).map(|j| ratio((7 * day + 5 * j * (day + 1) + j * j) % 19 + 1, 1)).collect();
    ContinuousProblem {
        loss: (0..products).map(|axis| term(axis as i64, Expr::coordinate(axis))).sum(),
        sample: Distribution::uniform((0..5).map(demands).collect()).unwrap(),
        domain: Domain::parse(&vec![range; products]).unwrap(),
        ground,
        radius: 30.into(),
    }
}

fn ground(norm: Norm, order: &str) -> Ground {
    Ground::new(norm, order.parse().unwrap())
}

#[test]
fn twenty_products_in_l1_are_a_fractional_knapsack() {
    let (price, stock) = (|j: i64| 1 + 2 * j % 5, |j: i64| 6 + j % 7);
    let problem = newsvendor(20, |j, demand| (stock(j) - demand).relu() * price(j), "[0, 20]", ground(Norm::L1, "1"));
    // Each term is convex and falling, so a demand that moves at all goes to 0.
    let items = problem.sample.points().iter().flat_map(|point| point.iter().zip(0..));
    let items = items.map(|(demand, j)| (demand.clone().min(stock(j).into()) * price(j) / demand, demand / 5));
    let (mut left, mut gain) = (problem.radius.clone(), Ratio::ZERO);
    for (rate, cost) in items.sorted().rev() {
        let spent = cost.min(left.clone());
        (gain, left) = (gain + rate * &spent, left - spent);
    }
    let worst = solve_by_terms(&problem);
    assert!(worst.shortfall.is_none() && worst.gain.contains(&gain.into()), "{:.12}", worst.gain);
}

#[test]
fn every_spelling_of_a_newsvendor_is_narrow_in_every_norm_and_order() {
    let spellings: [fn(i64, Expr) -> Expr; 3] = [
        |j, d| (8 - &d).relu() * (1 + j % 3) + (d - 8).relu() * (2 + j % 4),
        |j, d| ((8 - &d) * (1 + j % 3)).max((d - 8) * (2 + j % 4)),
        |j, d| ((8 - &d) * (1 + j % 3) * 2 + (&d - d.min(8)) * (3 + j % 3 + j % 4) * 2) / 2,
    ];
    let cases = Norm::ALL.into_iter().cartesian_product(["1", "2", "inf"]);
    for ((norm, order), range) in cases.cartesian_product(["[0, 20]", "[0, inf)", "(-inf, inf)"]) {
        let solutions = spellings.map(|term| solve_by_terms(&newsvendor(14, term, range, ground(norm, order))));
        for worst in &solutions {
            assert!(worst.shortfall.is_none() && worst.value.overlaps(&solutions[0].value), "{norm} {order} {range}");
        }
    }
}

#[test]
fn sums_with_known_values() {
    for [loss, atoms, ranges, ground, radius, value] in [
        ["(3*x + 4*y) / 5", "0 0", "R;R", "l2 1", "2", "2"],
        ["-(-x^2 - y^2) * pi", "3 4", "R;R", "l2 2", "1", "36*pi"],
        ["x^2 + y^2", "3 4", "R;R", "l1 2", "1", "34"],
        ["x^2 + y^2", "3 4", "R;R", "max 2", "1", "41"],
        ["x^2 + abs(y)", "0 0", "R;R", "l2 1", "1", "inf"],
        ["exp(x) + abs(y)", "0 0", "R;R", "max 2", "1", "inf"],
        ["softplus(x) + softplus(y + z)", "0 0 0", "R;R;R", "l2 1", "1", "2*log(2) + sqrt(3)"],
        ["sin(x) + sin(y)", "0 0", "R;R", "max 2", "1/2", "2*sin(1/2)"],
        ["exp(x) + exp(-y)", "0 0", "[-1, 1];[-1, 1]", "max inf", "1/2", "2*exp(1/2)"],
        ["exp(x) + exp(-y)", "0 0", "[-1, 1];[-1, 1]", "max 3", "1/2", "2*exp(1/2)"],
        ["sin(x) + sin(y)", "0 0", "R;R", "l2 inf", "1", "2*sin(sqrt(1/2))"],
        ["z * (relu(x) + relu(y)) + z^2", "0 0 1; 0 0 2", "R;R;R", "l1 1 z", "1", "9/2"],
        ["relu(1 - y*x) + abs(z)", "2 1 0", "[0, 2];{-1, 1};[0, 0]", "l1 1", "1", "3/2"],
        ["-abs(x) - y^2", "0 0", "R;R", "l2 1", "1", "0"],
    ] {
        let (worst, value) = (solve_by_terms(&padded(&problem(loss, atoms, ranges, ground, radius))), number(value));
        assert!(worst.value.overlaps(&value) && worst.shortfall.is_none(), "{loss}, {ground}: {:.12}", worst.value);
    }
}

#[test]
fn a_gap_between_the_terms_is_reported() {
    // Only one of the pairs can reach its kink, but a price on the length would let each go part of the way.
    let hinge = |first: usize| (Expr::coordinate(first) + Expr::coordinate(first + 1) - 3).relu();
    let pairs = ContinuousProblem {
        loss: hinge(0) + hinge(2),
        sample: Distribution::dirac(vec![Ratio::ZERO; 4]),
        domain: Domain::whole(4),
        ground: ground(Norm::L1, "inf"),
        radius: 4.into(),
    };
    let worst = solve_by_terms(&padded(&pairs));
    assert!(worst.value.contains(&Real::ONE) && worst.value.upper() < &Extended::from(3), "{}", worst.value);
    assert_eq!(worst.shortfall, Some(Shortfall::Gap));
}

#[test]
fn an_undefined_term_is_an_error_that_names_the_whole_point() {
    let problem = padded(&problem("x + 0*sqrt(y)", "7 1", "R;[-1, 1]", "l2 2", "1"));
    let error = problem.enclose(&ACCURACY).unwrap_err();
    assert!(matches!(&error, SolveError::Undefined(text) if text.contains("at x0 = 7, x1 = -1, x2 = 0")), "{error}");
    assert!(problem.undefined().is_some());
}
