//! The verifier accepts true proofs and rejects each kind of false one.

use std::fs;

use wasserproof::certificate::distance::{Bound, Proof};
use wasserproof::certificate::{Certificate, Checkable};
use wasserproof::number::{Ratio, Real};
use wasserproof::problem::distance::DistanceProblem;
use wasserproof::solver::{Accuracy, Solvable};
use wasserproof::transport::{Distribution, Ground, Norm, Order};

use super::instance;
use crate::program::repository;

#[test]
fn each_rule_rejects_its_file() {
    let files: Vec<_> =
        fs::read_dir(repository("tests/rejected/distance")).unwrap().map(|file| file.unwrap().path()).collect();
    assert_eq!(files.len(), 14);
    for path in files {
        let certificate: Certificate<DistanceProblem> =
            serde_json::from_str(&fs::read_to_string(&path).unwrap()).unwrap();
        assert_eq!(certificate.verify().unwrap_err().rule, path.file_stem().unwrap());
    }
}

#[test]
fn a_certificate_survives_storage() {
    for seed in 0..24 {
        let certificate = instance(seed, 15, true).certify(&Accuracy::FINITE).unwrap();
        let stored: Certificate<DistanceProblem> =
            serde_json::from_str(&serde_json::to_string(&certificate).unwrap()).unwrap();
        assert_eq!(stored.verify(), Ok(certificate.result()), "seed {seed}");
    }
}

#[test]
fn a_monotone_proof_without_its_coupling_proves_as_much_on_a_line_and_nothing_elsewhere() {
    let bare = Proof { coupling: Vec::new(), bound: Bound::Monotone, precision: 128 };
    let mut lines = 0;
    for seed in 0..60 {
        let problem = instance(seed, 7, true);
        let certificate = problem.certify(&Accuracy::FINITE).unwrap();
        let is_line = matches!(certificate.proof().bound, Bound::Monotone);
        assert_eq!(problem.check(&bare).ok(), is_line.then(|| certificate.result()), "seed {seed}");
        lines += usize::from(is_line);
    }
    assert!(lines > 10);
}

#[test]
fn a_violation_far_below_the_resolution_of_floats_is_caught() {
    let mut caught = 0;
    for seed in 0..120 {
        let problem = instance(seed, 26, false);
        let mut proof = problem.certify(&Accuracy::FINITE).unwrap().proof().clone();
        let Bound::Potentials { first: u, second: v } = &mut proof.bound else { continue };
        let from = seed as usize % u.len();
        let costs = problem.second.points().iter().map(|to| problem.ground.cost(&problem.first.points()[from], to));
        let most = Real::smallest(costs.zip(&*v).map(|(cost, v)| cost - v));
        let most = most.upper().finite().unwrap();
        u[from] = most + Ratio::dyadic(1, most.magnitude() - 200);
        assert_eq!(problem.check(&proof).unwrap_err().rule, "potentials", "seed {seed}");
        caught += 1;
    }
    assert!(caught > 50);
}

#[test]
fn potentials_are_checked_when_no_coordinate_moves() {
    let points = Distribution::uniform(vec![vec![Ratio::ZERO]; 13]).unwrap();
    let ground = Ground { norm: Norm::L2, order: Order::ONE, fixed: vec![0] };
    let problem = DistanceProblem { first: points.clone(), second: points, ground };
    let mut proof = problem.certify(&Accuracy::FINITE).unwrap().proof().clone();
    proof.bound = Bound::Potentials { first: vec![Ratio::ONE; 13], second: vec![Ratio::ZERO; 13] };
    assert_eq!(problem.check(&proof).unwrap_err().rule, "potentials");
}

#[test]
fn a_violation_between_near_points_that_round_apart_is_caught() {
    // The last points are 2 apart, and their floats 256. The others put the median at 0.
    let side = |last: i64| {
        let points = (0..15).map(|y| [0, y]).chain([[(1 << 60) + last, 0]]);
        Distribution::uniform(points.map(|point| point.map(Ratio::from).to_vec()).collect()).unwrap()
    };
    let problem = DistanceProblem { first: side(127), second: side(129), ground: Ground::new(Norm::L1, Order::ONE) };
    let check = |potential: i64| {
        let (mut first, second) = (vec![Ratio::ZERO; 16], vec![Ratio::ZERO; 16]);
        first[15] = potential.into();
        problem.check(&Proof { coupling: Vec::new(), bound: Bound::Potentials { first, second }, precision: 128 })
    };
    assert!(check(2).is_ok());
    assert_eq!(check(3).unwrap_err().rule, "potentials");
}
