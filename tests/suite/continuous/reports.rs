//! What a solution says of itself: its width, its work, and whether it is attained.

use std::cell::RefCell;

use itertools::Itertools;
use wasserproof::certificate::Checkable;
use wasserproof::expr::Expr;
use wasserproof::number::{Ratio, Real, ratio};
use wasserproof::problem::continuous::{ContinuousProblem, Domain};
use wasserproof::solver::Accuracy;
use wasserproof::transport::{Distribution, Ground, Norm, Order};
use wasserproof::worst_case::continuous::{Attainment, Shortfall};

use super::properties::worst_on_grid;
use super::random::{Draws, FAMILIES};
use super::{number, problem};

const ACCURACY: Accuracy = Accuracy { tolerance: 1e-6, budget: 100_000 };

#[test]
fn a_tiny_loss_is_narrow_by_its_own_scale() {
    for [loss, ground, value] in [
        ["exp(-(x - 10)^2)", "l2 inf", "exp(-9.9^2)"],
        ["1e-40 * sin(x)", "l2 2", "1e-40 * sin(0.1)"],
        ["1e-40 * sin(x)", "l2 inf", "1e-40 * sin(0.1)"],
        ["1e-40 * min(relu(x - 5), 1)", "l2 3", "1e-43 / 216"],
        ["1e-100 * tanh(x)", "l2 3/2", "1e-100 * tanh(0.1)"],
    ] {
        let (worst, value) = (problem(loss, "0", "R", ground, "1/10").solve(&ACCURACY).unwrap(), number(value));
        let is_narrow = worst.shortfall.is_none() && worst.value.width() <= 1e-6 * value.to_f64();
        assert!(is_narrow && worst.value.overlaps(&value), "{loss}: {:.12}", worst.value);
    }
}

#[test]
fn a_loss_below_the_range_of_floats_is_called_narrow_only_if_it_is() {
    for [loss, ground, value] in
        [["exp(-(x - 100)^2)", "l2 inf", "exp(-99.9^2)"], ["1e-200 * tanh(x)", "l2 3/2", "1e-200 * tanh(0.1)"]]
    {
        let (worst, value) = (problem(loss, "0", "R", ground, "1/10").solve(&ACCURACY).unwrap(), number(value));
        let is_narrow = (&worst.value / &value).width() <= 1e-6;
        assert!(worst.value.overlaps(&value) && is_narrow == worst.shortfall.is_none(), "{loss}");
    }
}

#[test]
fn a_gain_of_zero_is_narrow() {
    let losses = ["-x^4", "1e-40 * cos(x)", "-1e-40 * abs(x)^3", "1e40 * min(x, 0)", "-relu(x - 5)^3", "0*x"];
    for (loss, ground) in losses.into_iter().cartesian_product(["l2 1", "l2 3", "l2 inf"]) {
        let worst = problem(loss, "0", "R", ground, "1/10").solve(&ACCURACY).unwrap();
        assert!(worst.gain.contains(&Real::ZERO) && worst.shortfall.is_none(), "{loss}, {ground}: {}", worst.gain);
    }
}

#[test]
fn scaling_a_loss_neither_hides_a_width_nor_makes_one() {
    let (factor, accuracy) = (Ratio::from(10).pow(-40), Accuracy { tolerance: 1e-3, budget: 30_000 });
    let mut changed = Vec::new();
    for problem in (0..48).map(|seed| Draws::new(seed).problem(FAMILIES[seed as usize % 8])) {
        let plain = problem.solve(&accuracy).unwrap();
        let tiny = ContinuousProblem { loss: &problem.loss * &factor, ..problem.clone() }.solve(&accuracy).unwrap();
        let (gain, size) = (&tiny.gain / &factor, problem.sample.mean(|point| problem.loss.at(point).abs()).to_f64());
        let is_narrow = gain.is_infinite() || gain.width() <= 1e-3 * gain.to_f64() + 1e-14 * size.max(1.0);
        assert!(gain.overlaps(&plain.gain) && (is_narrow || tiny.shortfall.is_some()), "{problem:?}");
        changed.extend((tiny.shortfall.is_some() != plain.shortfall.is_some()).then_some((problem, tiny.shortfall)));
    }
    assert!(changed.len() <= 1, "{changed:?}");
}

#[test]
fn attainment_is_denied_only_with_a_proof() {
    use Attainment::{Approached, Attained, NotAttained};
    for (loss, atoms, ranges, ground, expected) in [
        ("softplus(-x)", "0", "R", "l2 1", NotAttained),
        ("log(1 + exp(-y*(x + 2*z)))", "0 1 1; 1 -1 0", "R;{-1, 1};R", "l2 1 y", NotAttained),
        ("sqrt(1 + x^2)", "0; 3", "R", "l2 1", NotAttained),
        ("relu(x - 1)", "0", "R", "l2 1", NotAttained),
        ("relu(x - 1)", "0", "[0, inf)", "l2 1", Approached),
        ("relu(x - 1) - relu(-x - 1)/2", "0", "R", "l2 1", Approached),
        ("x^2", "0", "R", "l2 1", Approached),
        ("relu(x - 1)", "0; 2", "R", "l2 1", Attained),
        ("relu(x - 1)", "0", "[-3, 1000000]", "l2 1", Attained),
        ("abs(x)", "-1", "R", "l2 1", Attained),
        ("abs(x - 1) + 2*abs(y)", "0 3; 5 -1", "R;R", "l2 1", Attained),
        ("huber(x, 1)", "0; -4", "R", "l2 1", Attained),
        ("x^2 + y^2", "0 0", "R;R", "l2 2", Attained),
        ("softplus(x)", "0", "R", "l2 2", Attained),
        ("softplus(x)", "0", "[-5, 5]", "l2 1", Attained),
    ] {
        let problem = problem(loss, atoms, ranges, ground, "1/10");
        let worst = problem.solve(&ACCURACY).unwrap();
        assert_eq!(worst.attainment, expected, "{loss} on {ranges}");
        if expected == Attained {
            let mut proof = worst.certificate(&problem).unwrap().proof().clone();
            (proof.moves, proof.escape) = (worst.moves.clone(), None);
            assert!(problem.check(&proof).unwrap().width() <= 1e-6 * worst.gain.to_f64(), "{loss}");
            assert!(worst.moves.iter().flat_map(|step| &step.to).all(|value| value.abs() <= 1_000_000), "{loss}");
        }
    }
}

#[test]
fn a_spent_budget_names_the_flag_that_raises_it() {
    let problem = problem("sin(3*x*y) * cos(x - z)", "0 0 0", "R;R;R", "l2 inf", "3");
    let worst = problem.solve(&Accuracy { tolerance: 1e-12, budget: 500 }).unwrap();
    assert_eq!((worst.shortfall, worst.attainment), (Some(Shortfall::Budget), Attainment::Unknown));
    assert!(Shortfall::Budget.to_string().contains("--effort full"));
}

fn line(atoms: i64) -> ContinuousProblem {
    ContinuousProblem {
        loss: Expr::coordinate(0).abs(),
        sample: Distribution::uniform((0..atoms).map(|atom| vec![atom.into()]).collect()).unwrap(),
        domain: Domain::whole(1),
        ground: Ground::new(Norm::L2, Order::of(3, 1)),
        radius: ratio(1, 10),
    }
}

#[test]
fn the_default_budget_grows_with_the_sample_and_progress_is_reported() {
    let budget_of = |problem: &ContinuousProblem, accuracy: Accuracy| {
        let reports = RefCell::new(Vec::new());
        let worst = problem.solve_with(&accuracy, &|progress| reports.borrow_mut().push(progress)).unwrap();
        let reports = reports.into_inner();
        let last = reports.last().unwrap();
        assert!(reports.is_sorted_by_key(|progress| progress.work) && last.work == worst.work && last.width <= 1e-6);
        last.budget
    };
    assert_eq!(budget_of(&line(10), Accuracy::CONTINUOUS), Accuracy::CONTINUOUS.budget);
    assert!(budget_of(&line(2000), Accuracy::CONTINUOUS) > 2 * Accuracy::CONTINUOUS.budget);
    assert_eq!(budget_of(&line(2000), Accuracy { budget: 400_000, ..ACCURACY }), 400_000);
}

#[test]
fn a_proof_may_ask_for_work_in_proportion_to_its_sample() {
    let accepts = |problem: ContinuousProblem, work: u64| {
        let mut proof = problem.solve(&Accuracy::CONTINUOUS).unwrap().certificate(&problem).unwrap().proof().clone();
        assert_eq!(proof.work.replace(work), None);
        problem.check(&proof).map(|_| ()).map_err(|rejection| rejection.rule)
    };
    assert_eq!(accepts(line(10), 13 * Accuracy::CONTINUOUS.budget), Ok(()));
    assert_eq!(accepts(line(10), 14 * Accuracy::CONTINUOUS.budget), Err("work"));
    assert_eq!(accepts(line(1100), 14 * Accuracy::CONTINUOUS.budget), Ok(()));
}

#[test]
fn a_network_with_many_pieces_agrees_in_floats_with_exact_arithmetic_and_with_a_grid() {
    for (seed, (norm, order)) in (0..).zip([Norm::L1, Norm::Max].into_iter().cartesian_product(["1", "1", "2", "inf"]))
    {
        let problem = Draws::new(seed).network(Ground::new(norm, order.parse().unwrap()));
        let solved = |tolerance| {
            let worst = problem.solve(&Accuracy { tolerance, budget: 1_000_000 }).unwrap();
            (worst.certificate(&problem).unwrap().proof().exact, worst)
        };
        let ((is_exact, rough), (is_fine_exact, fine)) = (solved(2e-6), solved(1e-6));
        assert!(!is_exact && is_fine_exact && rough.shortfall.is_none(), "{problem:?}");
        assert!(
            rough.value.overlaps(&fine.value) && worst_on_grid(&problem).lower() <= rough.value.upper(),
            "{problem:?}"
        );
    }
}

#[test]
fn pieces_that_all_responses_share_agree_with_those_split_for_each() {
    for (seed, (norm, order)) in (0..).zip(Norm::ALL.into_iter().cartesian_product(["1", "2", "inf"])) {
        let (x, y) = (Expr::coordinate(0), Expr::coordinate(1));
        let network: Expr = (0..4)
            .map(|unit: i64| (&x * ratio(20 * unit - 31, 10) + (unit + seed) % 3).relu() * (unit % 3 * 2 - 1))
            .sum();
        let points = (0..34).map(|atom| vec![ratio((7 * atom + seed) % 11 - 5, 3), ratio(atom - 17, 7)]).collect();
        let problem = ContinuousProblem {
            loss: (&y - network).abs(),
            sample: Distribution::uniform(points).unwrap(),
            domain: Domain::parse(&[if seed % 2 == 0 { "(-inf, inf)" } else { "[-2, 2]" }, "(-inf, inf)"]).unwrap(),
            ground: Ground { norm, order: order.parse().unwrap(), fixed: vec![1] },
            radius: ratio(1, 2),
        };
        // A factor that is 1 wherever the response is keeps the loss from being affine in it.
        let apart = ContinuousProblem { loss: &problem.loss * (y.square() + 1).min(1), ..problem.clone() };
        let [shared, apart] = [problem, apart].map(|problem| {
            let worst = problem.solve(&Accuracy { tolerance: 2e-6, budget: 1_000_000 }).unwrap();
            (worst.certificate(&problem).unwrap().proof().shared, worst)
        });
        assert!(shared.0 && !apart.0 && shared.1.shortfall.is_none(), "{norm} {order}");
        assert!(shared.1.value.overlaps(&apart.1.value), "{norm} {order}");
    }
}
