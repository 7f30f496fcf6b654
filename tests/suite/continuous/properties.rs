//! What must hold of every enclosure and every certificate.

use std::fs;

use itertools::Itertools;
use wasserproof::certificate::{Certificate, Checkable};
use wasserproof::number::{Extended, Interval, Ratio, Real, ratio};
use wasserproof::problem::continuous::{ContinuousProblem, Domain, Envelope, Lipschitz, Maximum, Smoothness};
use wasserproof::problem::finite::FiniteProblem;
use wasserproof::problem::general::{CvarProblem, General};
use wasserproof::solver::{Accuracy, Solvable};
use wasserproof::transport::{Norm, Point};

use super::random::{Draws, FAMILIES, Family};
use crate::program::repository;

const ROUGH: Accuracy = Accuracy { tolerance: 1e-3, budget: 30_000 };
const FINE: Accuracy = Accuracy { tolerance: 1e-6, budget: 30_000 };

fn instances(each: u64) -> impl Iterator<Item = ContinuousProblem> {
    (0..each * 8).map(|seed| Draws::new(seed).problem(FAMILIES[seed as usize % 8]))
}

/// The points of the domain on a grid around a center, which keep its fixed coordinates.
fn grid(problem: &ContinuousProblem, center: &Point, reach: &Ratio) -> Vec<Point> {
    let steps = [40, 6, 2][center.len() - 1];
    let values = center.iter().enumerate().map(|(axis, value)| {
        let steps = if problem.ground.fixed.contains(&axis) { 0..=0 } else { -steps..=steps };
        let last = (*steps.end()).max(1);
        steps.map(|step| value + reach * ratio(step, last)).collect_vec()
    });
    values.multi_cartesian_product().filter(|point| problem.domain.contains(point)).collect()
}

/// The worst case on grids around the atoms, which is at most that on the whole domain.
pub fn worst_on_grid(problem: &ContinuousProblem) -> Real {
    let reaches = [problem.radius.clone(), &problem.radius * 5, ratio(3, 1)];
    let grids = problem.sample.points().iter().cartesian_product(&reaches);
    let support = grids.flat_map(|(atom, reach)| grid(problem, atom, reach)).collect();
    let ContinuousProblem { loss, sample, ground, radius, .. } = problem.clone();
    let at = |point: &[Ratio]| Real::from(loss.eval(&point.iter().map(Interval::from).collect_vec()));
    FiniteProblem::tabulate(sample, support, |point| at(point), ground, radius).enclose(&ROUGH).unwrap().value
}

fn not_above(found: &Real, enclosure: &Real) -> bool {
    found.lower() <= enclosure.upper()
}

#[test]
fn a_worst_case_is_never_below_that_on_a_grid_and_its_certificate_verifies() {
    let mut narrow = 0;
    for problem in instances(25) {
        let [rough, fine] = [ROUGH, FINE].map(|accuracy| problem.solve(&accuracy).unwrap());
        assert!(rough.value.overlaps(&fine.value), "{problem:?}");
        assert_eq!(rough.certificate(&problem).unwrap().verify().unwrap().upper(), rough.value.upper());
        narrow += usize::from(rough.shortfall.is_none());

        let on_grid = worst_on_grid(&problem);
        assert!(not_above(&on_grid, &rough.value) && not_above(&on_grid, &fine.value), "{problem:?}");
    }
    assert!(narrow >= 190, "only {narrow} of 200 are narrow");
}

#[test]
fn a_convex_piecewise_affine_loss_on_the_whole_space_pays_its_lipschitz_constant_at_order_1() {
    for seed in 0..60 {
        let mut problem = Draws::new(seed).problem(Family::MaxAffine);
        problem.domain = Domain::whole(problem.domain.dimension());
        problem.ground.order = "1".parse().unwrap();
        let ContinuousProblem { loss, domain, ground, radius, .. } = problem.clone();
        let lipschitz = Lipschitz { function: loss, domain, norm: ground.norm, fixed: ground.fixed };
        let (worst, penalty) =
            (problem.solve(&FINE).unwrap(), lipschitz.enclose(&FINE).unwrap().value * Real::from(radius));
        assert!(worst.gain.overlaps(&penalty) && worst.shortfall.is_none(), "{problem:?}");
        assert!(ground.norm == Norm::L2 || worst.gain == penalty, "{problem:?}");
    }
}

#[test]
fn suprema_are_never_below_their_values_on_a_grid() {
    for problem in instances(10) {
        let ContinuousProblem { loss: function, domain, ground, radius: multiplier, sample } = problem.clone();
        let (point, norm, fixed) = (sample.points()[0].clone(), ground.norm, ground.fixed.clone());
        let maximum = Maximum { function: function.clone(), domain: domain.clone() }.certify(&ROUGH).unwrap().result();
        let lipschitz = Lipschitz { function: function.clone(), domain: domain.clone(), norm, fixed: fixed.clone() };
        let smoothness = Smoothness { function: function.clone(), domain: domain.clone(), norm, fixed: fixed.clone() };
        let (lipschitz, smoothness) =
            (lipschitz.certify(&ROUGH).unwrap().result(), smoothness.certify(&ROUGH).unwrap().result());
        let envelope =
            Envelope { function: function.clone(), point: point.clone(), domain, ground: ground.clone(), multiplier };
        let enveloped = envelope.certify(&ROUGH).map(|certificate| certificate.result());
        assert_eq!(enveloped.is_ok(), ground.order.finite().is_some());

        let points = grid(&problem, &point, &ratio(7, 3));
        for (from, to) in points.iter().step_by(points.len() / 12 + 1).tuple_windows() {
            let (value, distance) = (function.at(to), ground.distance(from, to));
            assert!(not_above(&value, &maximum), "{problem:?}");
            assert!(not_above(&((&value - function.at(from)).abs() / &distance), &lipschitz), "{problem:?}");
            let surplus = value - ground.cost(&point, to) * Real::from(&envelope.multiplier);
            assert!(enveloped.iter().all(|enveloped| not_above(&surplus, enveloped)), "{problem:?}");
            if let Some((here, there)) = function.gradient(from).zip(function.gradient(to)) {
                let change =
                    (0..here.len()).filter(|axis| !fixed.contains(axis)).map(|axis| &here[axis] - &there[axis]);
                assert!(not_above(&(norm.dual().of(change) / distance), &smoothness), "{problem:?}");
            }
        }
    }
}

#[test]
fn ceilings_lowered_below_the_truth_are_rejected() {
    let mut forged = 0;
    for problem in instances(10) {
        let worst = problem.solve(&ROUGH).unwrap();
        let mut proof = worst.certificate(&problem).unwrap().proof().clone();
        let ends = worst.value.lower().finite().zip(worst.value.upper().finite());
        if let Some(((lower, upper), ceilings)) =
            ends.zip(proof.ceilings.as_mut()).filter(|_| worst.gain.lower() > &Extended::ZERO)
        {
            let cut = upper - lower + worst.gain.lower().finite().unwrap() / 100;
            ceilings.iter_mut().for_each(|ceiling| *ceiling -= &cut);
            assert_eq!(problem.check(&proof).unwrap_err().rule, "ceiling", "{problem:?}");
            forged += 1;
        }
    }
    assert!(forged >= 40, "only {forged} were forged");
}

fn assert_each_rule_rejects<P: Checkable>(rules: &[&str]) {
    let folder = repository(&format!("tests/rejected/{}", P::KIND));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), rules.len());
    for &rule in rules {
        let text = fs::read_to_string(folder.join(format!("{rule}.json"))).unwrap();
        assert_eq!(serde_json::from_str::<Certificate<P>>(&text).unwrap().verify().unwrap_err().rule, rule);
    }
}

#[test]
fn each_rule_rejects_its_file() {
    assert_each_rule_rejects::<ContinuousProblem>(&[
        "problem",
        "defined",
        "multiplier",
        "marginal",
        "destination",
        "budget",
        "ray",
        "separable",
        "work",
        "ceilings",
        "ceiling",
        "result",
    ]);
    assert_each_rule_rejects::<General<ContinuousProblem>>(&["problem", "destination", "budget", "ceiling", "result"]);
    assert_each_rule_rejects::<General<Envelope>>(&["problem", "point", "ceiling", "result"]);
    assert_each_rule_rejects::<CvarProblem>(&["problem", "budget", "ceiling", "result"]);
    assert_each_rule_rejects::<Maximum>(&["defined", "point", "ray", "ceiling", "result"]);
    assert_each_rule_rejects::<Envelope>(&["problem", "point", "ceiling"]);
    assert_each_rule_rejects::<Lipschitz>(&["problem", "ceiling", "result"]);
    assert_each_rule_rejects::<Smoothness>(&["kink", "ceiling", "result"]);
}
