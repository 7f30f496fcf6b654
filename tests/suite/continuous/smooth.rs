//! Losses written with `log`, `exp` and `sqrt`: logistic, cross-entropy, log-sum-exp and pseudo-Huber.

use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use wasserproof::certificate::Checkable;
use wasserproof::expr::Expr;
use wasserproof::number::{Ratio, Real, ratio};
use wasserproof::problem::continuous::{ContinuousProblem, Domain, Envelope, Lipschitz, Maximum, Smoothness};
use wasserproof::solver::{Accuracy, Solvable};
use wasserproof::transport::{Distribution, Ground, Norm};

use super::random::Draws;
use super::{domain, function, number, problem};
use crate::program::Folder;

const ACCURACY: Accuracy = Accuracy { tolerance: 1e-6, budget: 400_000 };
const ROUGH: Accuracy = Accuracy { tolerance: 1e-4, budget: 20_000 };
const SOFTMAX: &str = "-log(exp(x)/(exp(x) + exp(y) + exp(z)))";

/// What is wrong with the verified enclosure of a value, whose width must be small beside its distance from a base.
fn fault(problem: &impl Solvable, expected: &str, base: &Real) -> Option<String> {
    let (value, found) = (number(expected), problem.certify(&ACCURACY).and_then(|proof| Ok(proof.verify()?)));
    let is_right = |found: &Real| found.overlaps(&value) && found.width() <= 1e-6 * (&value - base).to_f64().abs();
    (!found.as_ref().is_ok_and(|found| *found == value || is_right(found)))
        .then(|| format!("{problem:?}\n  is {expected}, not {:?}\n", found.map(|found| format!("{found:.12}"))))
}

#[track_caller]
fn assert_none(faults: impl IntoIterator<Item = Option<String>>) {
    let faults: String = faults.into_iter().flatten().collect();
    assert!(faults.is_empty(), "{faults}");
}

/// Each row has the loss, the atoms, the domain, the ground cost, the radius and the worst case less the nominal risk.
#[track_caller]
fn assert_gains(rows: &[[&str; 6]]) {
    assert_none(rows.iter().map(|[loss, atoms, ranges, ground, radius, gain]| {
        let problem = problem(loss, atoms, ranges, ground, radius);
        let (worst, gain) = (problem.solve(&ACCURACY), number(gain));
        let found = worst.and_then(|worst| Ok(worst.certificate(&problem)?.verify()? - worst.nominal));
        let is_right = |found: &Real| found.overlaps(&gain) && found.width() <= 1e-6 * gain.to_f64();
        (!found.as_ref().is_ok_and(is_right))
            .then(|| format!("{problem:?}\n  gains {gain:.12}, not {:?}\n", found.map(|found| format!("{found:.12}"))))
    }));
}

#[test]
fn the_logistic_loss_is_solved_in_each_spelling() {
    for loss in [
        "-log(1 - 1/(1 + exp(-x)))",
        "-log(exp(-x)/(1 + exp(-x)))",
        "log(1/(1 - exp(x)/(1 + exp(x))))",
        "-log(1/2 - tanh(x/2)/2)",
        "-log(1 - exp(-softplus(-x)))",
        "log(exp(x/2) + exp(-x/2)) + x/2",
        "log(1 + 2*exp(x) + exp(x)^2)/2",
    ] {
        assert_gains(&[
            [loss, "0; 800; -800", "R", "l2 1", "1/10", "1/10"],
            [loss, "0", "R", "l1 inf", "1/10", "softplus(1/10) - log(2)"],
            [loss, "800", "R", "max 2", "3", "3"],
            [loss, "0", "[-1, 2]", "l2 1", "1", "(softplus(2) - log(2))/2"],
        ]);
    }
}

#[test]
fn cross_entropy_with_a_fixed_label_pays_the_dual_norm_of_its_weights() {
    let p = "(1/(1 + exp(-(3*x - 4*y))))";
    let (binary, mixed) = (format!("-z*log({p}) - (1 - z)*log(1 - {p})"), format!("-log(z*{p} + (1 - z)*(1 - {p}))"));
    let signed = "log(1 + exp(-z*(3*x - 4*y)))";
    assert_gains(&[
        [&binary, "1 2 0; -1 0 1", "R;R;R", "l2 1 z", "1/10", "1/2"],
        [&binary, "1 2 0; -1 0 1", "R;R;{0, 1}", "max 1 z", "1/10", "7/10"],
        [&binary, "0 0 1/4", "R;R;R", "l1 1 z", "1/10", "3/10"],
        [&mixed, "0 0 1; 0 0 0", "R;R;R", "l2 inf z", "1/10", "softplus(1/2) - log(2)"],
        [signed, "1 2 -1; -1 0 1", "R;R;R", "l1 1 z", "1/10", "2/5"],
    ]);
}

#[test]
fn a_convex_loss_on_the_whole_space_pays_its_lipschitz_constant_at_order_1() {
    let rows = [
        ["log(exp(x) + exp(-2*x))", "2", "2", "2"],
        ["log((exp(x - y) + exp(y - x))/2)", "1", "sqrt(2)", "2"],
        [SOFTMAX, "1", "sqrt(2)", "2"],
        ["0.5*log(2*exp(2*x) + exp(2*y) + 1)", "1", "1", "1"],
        ["log(exp(x + y) + exp(2*z - x) + 3)/log(2)", "2/log(2)", "sqrt(5)/log(2)", "3/log(2)"],
        ["sqrt(1 + x^2 + y^2 + z^2)", "1", "1", "sqrt(3)"],
        ["sqrt(1 + x^2 + y^2) + 3*x - 4*y", "5", "6", "7 + sqrt(2)"],
        ["sqrt(2 + x^2 + x*y + y^2)", "1", "sqrt(3/2)", "sqrt(3)"],
        ["sqrt(1 + 4*x^2 + y^2) + 3*y", "4", "4", "3 + sqrt(5)"],
        ["sqrt(1 + 16*x^2 + y^2) + 3*y", "4", "sqrt(128/5)", "3 + sqrt(17)"],
        ["4*(sqrt(1 + ((y - 3*x)/2)^2) - 1) + softplus(z)", "6", "sqrt(41)", "9"],
        ["softplus(x) + softplus(y - x) + huber(z, 2) - y/2", "2", "sqrt(21)/2", "7/2"],
    ];
    let (mut faults, ranges) = (Vec::new(), "R;R;R");
    for ([loss, constants @ ..], (index, norm)) in rows.iter().cartesian_product(["l1", "l2", "max"].iter().enumerate())
    {
        let problem = problem(loss, "0 0 0; 1 -20 3", ranges, &format!("{norm} 1"), "1/2");
        let (nominal, worst) = (problem.sample.mean(|point| problem.loss.at(point)), problem.solve(&ACCURACY).unwrap());
        let gain = (worst.certificate(&problem).unwrap().verify().unwrap() - nominal) * 2;
        let is_right = gain.overlaps(&number(constants[index])) && worst.shortfall.is_none() && worst.work < 2000;
        faults.push((!is_right).then(|| format!("{problem:?}\n  {gain:.12} after {}\n", worst.work)));
        let ContinuousProblem { loss: function, domain, ground, .. } = problem;
        let lipschitz = Lipschitz { function, domain, norm: ground.norm, fixed: Vec::new() };
        faults.push(fault(&lipschitz, constants[index], &Real::ZERO));
    }
    assert_none(faults);
}

#[test]
fn other_orders_and_domains_have_their_closed_forms() {
    let (round, sum) = ("sqrt(1 + x^2 + y^2 + z^2)", "log(exp(x) + exp(y))");
    assert_gains(&[
        [round, "0 0 0", "R;R;R", "l2 2", "1", "sqrt(2) - 1"],
        [round, "0 0 0", "R;R;R", "max 2", "1/10", "sqrt(1.03) - 1"],
        [round, "1 2 2", "R;R;R", "l2 inf", "4", "sqrt(50) - sqrt(10)"],
        [round, "1 0 0", "[0, 2];[0, 1];[0, 1]", "max inf", "2", "sqrt(7) - sqrt(2)"],
        [SOFTMAX, "0 0 0", "R;R;R", "max inf", "1", "log(1 + 2*exp(2)) - log(3)"],
        [SOFTMAX, "0 0 0", "R;R;R", "l1 inf", "1", "log(1 + 2*exp(1)) - log(3)"],
        [SOFTMAX, "0 0 0", "R;R;R", "l2 inf", "1/2", "log(1 + 2*exp(sqrt(3/8))) - log(3)"],
        ["1/sqrt(1 + x^2 + y^2)", "3 4", "R;R", "l2 inf", "2", "1/sqrt(10) - 1/sqrt(26)"],
        ["-log(exp(x) + exp(y))", "0 0", "R;R", "l2 inf", "1", "1/sqrt(2)"],
        [sum, "0 0", "R;R", "max 2", "5", "5"],
        [sum, "0 0", "R;R", "l2 inf", "1e-12", "1e-12/sqrt(2)"],
        [sum, "800 -800", "R;R", "l2 2", "1", "1"],
        [sum, "0 0", "[-1, 1];[-1, 1]", "max 1", "1/2", "1/2"],
        ["log(exp(x) + exp(-3*y))", "0 0", "R;[0, inf)", "l2 1", "1/2", "1/2"],
        ["-log(1/(1 + exp(-x)))", "30", "R", "l2 inf", "1", "softplus(-29) - softplus(-30)"],
        ["-log(1e-3 + 1/(1 + exp(-x)))", "0", "R", "l2 inf", "9", "log(0.501) - log(1e-3 + 1/(1 + exp(9)))"],
    ]);
}

#[test]
fn the_gradient_of_a_convex_loss_has_its_lipschitz_constant() {
    let rows = [
        ["-log(1 - 1/(1 + exp(-2*x)))", "R", "l2", "1"],
        ["log(exp(x) + exp(-2*x))", "R", "l2", "9/4"],
        ["log(exp(3*x) + exp(-4*y + 7))", "R;R", "l2", "25/4"],
        ["log(exp(3*x) + exp(-4*y))", "R;R", "max", "49/4"],
        [SOFTMAX, "R;R;R", "l2", "1/2"],
        ["0.5*log(2*exp(2*x) + exp(2*y) + 1) - x", "R;R", "l1", "1/2"],
        ["sqrt(4 + (x - 9)^2 + y^2)", "R;R", "l2", "1/2"],
        ["sqrt(1 + x^2 + y^2) + softplus(x + y)", "R;R", "max", "3"],
        ["-2*softplus(x) + softplus(y) + x", "R;R", "l1", "1/2"],
        ["softplus(x)", "[1, 2]", "l2", "exp(1)/(1 + exp(1))^2"],
    ];
    assert_none(rows.map(|[text, ranges, norm, expected]| {
        let (function, domain) = (function(text), domain(ranges));
        fault(&Smoothness { function, domain, norm: norm.parse().unwrap(), fixed: Vec::new() }, expected, &Real::ZERO)
    }));
}

#[test]
fn a_multiplier_may_equal_the_steepest_slope_but_not_be_below_it() {
    let envelope = |multiplier: &str| {
        let ContinuousProblem { loss, domain, ground, radius, .. } =
            problem("log(exp(x) + exp(2*y))", "0 0", "R;R", "l2 1", multiplier);
        Envelope { function: loss, point: vec![Ratio::ZERO; 2], domain, ground, multiplier: radius }
    };
    assert_none([fault(&envelope("2"), "log(2)", &Real::ZERO), fault(&envelope("1.999999999"), "inf", &Real::ZERO)]);
}

#[test]
fn a_ceiling_just_below_the_value_at_rest_is_rejected() {
    let ContinuousProblem { loss, domain, ground, radius, sample } =
        problem("exp(x*y + x)", "1/2 0", "[-1, 1];[-1, 1]", "l2 1", "10");
    let envelope = Envelope { function: loss, point: sample.points()[0].clone(), domain, ground, multiplier: radius };
    let (mut proof, at_rest) = (envelope.certify(&ACCURACY).unwrap().proof().clone(), number("exp(1/2)"));
    assert!(envelope.check(&proof).unwrap().overlaps(&at_rest));
    proof.ceiling = at_rest.lower().clone();
    assert_eq!(envelope.check(&proof).unwrap_err().rule, "ceiling");
}

#[test]
fn tiny_suprema_have_a_small_relative_width() {
    let maximum = |text, ranges| Maximum { function: function(text), domain: domain(ranges) };
    let (function, whole) = (function("1e-40 * sin(x) * exp(-x)"), domain("[0, 3]"));
    assert_none([
        fault(&maximum("exp(-(x - 10)^2)", "[-1, 1/10]"), "exp(-9.9^2)", &Real::ZERO),
        fault(&maximum("1e-40 * sin(x) * exp(-x)", "[0, 3]"), "1e-40 * exp(-pi/4)/sqrt(2)", &Real::ZERO),
        fault(&maximum("1e-200 * (x - exp(x) + y - exp(y))", "[-1, 2];[-3, 1]"), "-2e-200", &Real::ZERO),
        fault(&Lipschitz { function, domain: whole, norm: Norm::L2, fixed: Vec::new() }, "1e-40", &Real::ZERO),
    ]);
}

#[test]
fn a_rewritten_loss_is_still_refused_where_it_is_undefined() {
    for loss in [
        "log(exp(x) - 1)",
        "log((exp(x) - 1)/(exp(x) - 1))",
        "log(1 - 2/(1 + exp(-x)))",
        "log(exp(1/x)/exp(1/x))",
        "log(exp(log(x)) + 1)",
    ] {
        assert!(problem(loss, "1", "R", "l2 1", "1").undefined().is_some(), "{loss}");
    }
    for loss in ["1/(1 - 1/(1 + exp(-x)))", "sqrt(-exp(x)/(1 + exp(x)) + 1)", "log(1 - tanh(x)^2)"] {
        assert_eq!(problem(loss, "1", "R", "l2 1", "1").undefined(), None, "{loss}");
    }
}

#[test]
fn softmax_in_eight_coordinates_is_narrow_in_each_norm_and_order() {
    let mut rng = Pcg64::seed_from_u64(3);
    let mut point = || (0..8).map(|_| ratio(rng.random_range(-300..300), 100)).collect_vec();
    let sample = Distribution::uniform((0..3).map(|_| point()).collect()).unwrap();
    let loss = -(Expr::coordinate(0).exp() / (0..8).map(|j| Expr::coordinate(j).exp()).sum::<Expr>()).ln();
    assert_none(Norm::ALL.into_iter().cartesian_product(["1", "2", "inf"]).map(|(norm, order)| {
        let (ground, domain) = (Ground::new(norm, order.parse().unwrap()), Domain::whole(8));
        let problem =
            ContinuousProblem { loss: loss.clone(), sample: sample.clone(), domain, ground, radius: ratio(1, 10) };
        let worst = problem.solve(&ACCURACY).unwrap();
        worst.shortfall.map(|cause| format!("{norm:?} {order}: {cause}, {:.12} after {}\n", worst.gain, worst.work))
    }));
}

/// A loss in two coordinates that is convex, or only looks so.
fn random_problem(seed: u64) -> ContinuousProblem {
    let mut draws = Draws::new(seed);
    let shapes = [
        "log(exp(A) + 2*exp(B))",
        "-log(exp(A)/(exp(A) + exp(B) + 1))",
        "sqrt(1 + (A)^2 + (B)^2) + A",
        "log(2 + (x - 1)^2 + y^2)",
        "sqrt(1 + x^2 + y^2) - softplus(A)",
        "softplus(A) - log(exp(B) + exp(x))",
        "sin(A) + tanh(B)",
        "max(softplus(A) + y, sqrt(4 + (B)^2))",
    ];
    let mut affine =
        || format!("({}*x + {}*y + {})", draws.pick(&[-2, 1, 3]), draws.pick(&[-1, 0, 2]), draws.pick(&[0, 1]));
    let loss = shapes[seed as usize % shapes.len()].replace('A', &affine()).replace('B', &affine());
    let atom = draws.pick(&["0 0", "1 1/3", "1/5 2", "2 0"]);
    let ranges = draws.pick(&["R;R", "R;R", "[0, 2];[-1/3, 2]", "[0, inf);R", "R;[0, 3]"]);
    let ground = format!("{} {}", draws.pick(&["l1", "l2", "max"]), draws.pick(&["1", "3/2", "2", "2", "inf", "inf"]));
    problem(&loss, atom, ranges, &ground, draws.pick(&["1/100", "1/4", "1", "3"]))
}

/// Points of the domain in many directions and at many distances from a center.
fn around(center: &[Ratio], radius: f64, domain: &Domain) -> Vec<[f64; 2]> {
    let wall = |axis: usize, value: f64| {
        value.clamp(domain.ranges[axis].lower().to_f64_bounds().1, domain.ranges[axis].upper().to_f64_bounds().0)
    };
    let polar = (0..96).map(|step| f64::from(step) * std::f64::consts::PI / 48.0).cartesian_product(-24..40);
    let point = |(angle, size): (f64, i32)| {
        let length = radius * 1.1f64.powi(size);
        [wall(0, center[0].to_f64() + length * angle.cos()), wall(1, center[1].to_f64() + length * angle.sin())]
    };
    polar.map(point).collect()
}

#[test]
fn no_sampled_point_is_above_a_ceiling_and_a_lowered_ceiling_is_rejected() {
    let mut narrow = 0;
    for problem in (0..64).map(random_problem) {
        let worst = problem.solve(&ROUGH).unwrap();
        let mut proof = worst.certificate(&problem).unwrap().proof().clone();
        let (ceiling, atom) = (proof.ceilings.as_ref().unwrap()[0].to_f64(), &problem.sample.points()[0]);
        let (radius, multiplier) = (problem.radius.to_f64(), proof.multiplier.to_f64());
        for point in around(atom, radius, &problem.domain) {
            let [a, b] = [0, 1].map(|axis| (point[axis] - atom[axis].to_f64()).abs());
            let length = [a + b, a.hypot(b), a.max(b)][problem.ground.norm as usize];
            let charge = match problem.ground.order.finite() {
                Some(order) => multiplier * length.powf(order.to_f64()),
                None if length <= radius => 0.0,
                None => continue,
            };
            assert!(problem.loss.eval(&point) - charge <= ceiling + 1e-11, "{problem:?} at {point:?}");
        }
        if worst.shortfall.is_none() && worst.gain.to_f64() > 0.0 {
            narrow += 1;
            proof.ceilings.as_mut().unwrap()[0] -= &Ratio::from_f64(worst.gain.to_f64() / 1000.0).unwrap();
            assert_eq!(problem.check(&proof).unwrap_err().rule, "ceiling", "{problem:?}");
        }
    }
    assert!(narrow >= 56, "only {narrow} of 64 are narrow");
}

#[test]
fn no_sampled_slope_or_curvature_is_above_its_constant() {
    for ContinuousProblem { loss: function, domain, ground, sample, .. } in (100..124).map(random_problem) {
        let (norm, accuracy) = (ground.norm, Accuracy { budget: 2000, ..ROUGH });
        let lipschitz = Lipschitz { function: function.clone(), domain: domain.clone(), norm, fixed: Vec::new() };
        let smoothness = Smoothness { function: function.clone(), domain: domain.clone(), norm, fixed: Vec::new() };
        let highest = [lipschitz.enclose(&accuracy), smoothness.enclose(&accuracy)].map(|found| found.unwrap().value);
        let [steepest, most_curved] = highest.map(|value| value.upper().to_f64() + 1e-9);
        let size = |norm: Norm, [a, b]: [f64; 2]| [a.abs() + b.abs(), a.hypot(b), a.abs().max(b.abs())][norm as usize];
        let rates = [0, 1].map(|axis| function.derivative(axis));
        let points = around(&sample.points()[0], 0.5, &domain);
        for (from, to) in points.iter().zip(&points[65..]).step_by(7) {
            let length = size(norm, [to[0] - from[0], to[1] - from[1]]);
            let change = size(norm.dual(), rates.each_ref().map(|rate| rate.eval(to) - rate.eval(from)));
            assert!((function.eval(to) - function.eval(from)).abs() <= steepest * length + 1e-12, "{lipschitz:?}");
            assert!(!change.is_finite() || length == 0.0 || change <= most_curved * length + 1e-12, "{smoothness:?}");
        }
    }
}

#[test]
fn claims_about_log_sum_exp_on_the_plane_are_decided() {
    for (factor, verdict, code) in [("1", "supported", 0), ("0.999", "refuted", 1)] {
        let claim = format!(
            "domain = {{ x = '(-inf, inf)', y = '(-inf, inf)' }}\n\
             claim = 'worst(f, P, r, 1) == mean(f, P) + {factor} * r * max(abs(a), abs(b))'\n\
             forall = {{ P = 'distribution', r = '(0, inf)', a = '[-3, 3]', b = '[-3, 3]' }}\n\
             let = {{ f = 'log(exp(a*x) + exp(b*y))' }}\n"
        );
        let output = Folder::with(&[("claim.toml", &claim)]).run(&["check", "claim.toml"]);
        assert!(output.code == code && output.stdout.contains(verdict), "{}", output.stdout);
    }
}
