//! The verifier rejects what it must, and no proof of any kind makes it state a falsehood.

use std::fs;

use wasserproof::certificate::{Certificate, Checkable};
use wasserproof::number::{Ratio, Real, ratio};
use wasserproof::problem::finite::{FiniteError, FiniteProblem};
use wasserproof::solver::Accuracy;
use wasserproof::transport::{Distribution, Ground, Norm, Order};
use wasserproof::worst_case::finite;

use super::instances::{Instances, ORDERS};
use crate::program::repository;

#[test]
fn each_rule_rejects_its_file() {
    let rules = [
        "format",
        "problem",
        "precision",
        "index",
        "mass",
        "fixed",
        "marginal",
        "multiplier",
        "budget",
        "reach",
        "result",
    ];
    for rule in rules {
        let text = fs::read_to_string(repository(&format!("tests/rejected/finite-worst-case/{rule}.json"))).unwrap();
        let certificate: Certificate<FiniteProblem> = serde_json::from_str(&text).unwrap();
        assert_eq!(certificate.verify().unwrap_err().rule, rule);
    }
}

/// The dual function, by its definition.
fn dual(problem: &FiniteProblem, multiplier: &Ratio) -> Real {
    let best = |from: &Vec<Ratio>| {
        let reachable = (0..problem.size()).filter(|&to| problem.ground.connects(from, problem.point(to)));
        Real::largest(reachable.map(|to| problem.loss(to) - multiplier * problem.ground.cost(from, problem.point(to))))
    };
    multiplier * problem.ground.budget(&problem.radius) + problem.nominal.mean(best)
}

#[test]
fn the_upper_bound_is_the_dual_function_whatever_the_proof_says() {
    let nudge = Ratio::from(10).pow(-19);
    let small = (0..250).map(|seed| (seed, Instances::new(seed).problem(4, 30, &["1", "1", "2", "3", "3/2"])));
    for (seed, problem) in small.chain((250..262).map(|seed| (seed, Instances::new(seed).cones(16, 240)))) {
        let optimal = finite::solve(&problem, &Accuracy::FINITE).unwrap().proof();
        let idle = finite::solve(&FiniteProblem { radius: Ratio::ZERO, ..problem.clone() }, &Accuracy::FINITE).unwrap();
        for factor in [Ratio::ZERO, ratio(1, 2), 1 - &nudge, Ratio::ONE, 1 + &nudge] {
            let (mut proof, multiplier) = (idle.proof(), optimal.multiplier.clone().unwrap() * factor);
            let expected = dual(&problem, &multiplier);
            proof.multiplier = Some(multiplier);
            let proved = problem.check(&proof).unwrap();
            assert!(proved.upper() >= expected.lower(), "seed {seed}");
            assert!(expected.exact().is_none() || proved.upper() == expected.upper(), "seed {seed}");
        }
    }
}

#[test]
fn a_proof_for_a_smaller_radius_still_encloses_the_value_and_one_for_a_larger_fails() {
    let mut rejected = 0;
    for seed in 0..300 {
        let small = Instances::new(seed).problem(4, 20, &ORDERS);
        let large = FiniteProblem { radius: &small.radius * 2, ..small.clone() };
        let [near, far] = [&small, &large].map(|problem| finite::solve(problem, &Accuracy::FINITE).unwrap());
        assert!(large.check(&near.proof()).unwrap().upper() >= far.value.lower(), "seed {seed}");
        if near.value.is_below(&far.value) {
            assert!(["budget", "reach"].contains(&small.check(&far.proof()).unwrap_err().rule), "seed {seed}");
            rejected += 1;
        }
    }
    assert!(rejected > 100);
}

#[test]
fn a_malformed_problem_is_refused_by_the_solver_and_the_verifier() {
    let (nominal, ground) = (Distribution::dirac(vec![Ratio::ZERO]), Ground::new(Norm::L1, Order::ONE));
    let sound = FiniteProblem::tabulate(nominal, vec![vec![Ratio::ONE]], |x| x[0].clone(), ground, Ratio::ONE);
    let proof = finite::solve(&sound, &Accuracy::FINITE).unwrap().proof();
    let assert_refused = |error: FiniteError, damage: fn(&mut FiniteProblem)| {
        let mut problem = sound.clone();
        damage(&mut problem);
        assert_eq!(problem.validate(), Err(error));
        assert!(finite::solve(&problem, &Accuracy::FINITE).is_err());
        assert_eq!(problem.check(&proof).unwrap_err().rule, "problem");
    };
    assert_refused(FiniteError::LossCount, |problem| problem.nominal_losses.clear());
    assert_refused(FiniteError::Ragged(1), |problem| problem.support[0].clear());
    assert_refused(FiniteError::Fixed(1), |problem| problem.ground.fixed.push(1));
    assert_refused(FiniteError::Radius, |problem| problem.radius = ratio(-1, 2));
    assert_refused(FiniteError::Loss(1), |problem| problem.support_losses[0] = Real::INFINITY);
    assert_refused(FiniteError::Loss(0), |problem| problem.nominal_losses[0] = Real::undefined());
    assert_refused(FiniteError::TwoLosses(0, 1), |problem| problem.support[0][0] = Ratio::ZERO);
    assert_refused(FiniteError::TooLong, |problem| problem.radius = Ratio::dyadic(1, 300_000));
}
